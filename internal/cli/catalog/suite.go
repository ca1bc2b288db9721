package catalog

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
	"github.com/ringcheck/ringcheck/ring"
)

// Suite is a copy of a protocol's [fuzz.Suite], of any state type.
type Suite struct {
	Checker
	// Fields points into the copy.
	Fields   settings.Fields
	Simulate func(context.Context, Scenario) (fuzz.Simulation, error)
	Worst    func(ctx context.Context, unit ring.Unit, n int, to Predicate) (WorstCase, error)
	Measure  func(ctx context.Context, unit ring.Unit, to Predicate) (fuzz.Measurement, error)

	progress *func(fuzz.Progress)
}

// Checker is the methods of a [fuzz.Suite] that do not mention its state type.
type Checker interface {
	Run(context.Context) (fuzz.Report, error)
	Prove(context.Context) (fuzz.Report, error)
	Replay(context.Context, *fuzz.Transcript) (fuzz.Result, error)
	Shrink(context.Context, *fuzz.Transcript) (fuzz.Result, error)
	Mutate(context.Context) (fuzz.Mutation, error)
}

// Scenario is a [fuzz.Scenario] from a random start.
type Scenario struct {
	Size, Steps   int
	Faults        []fuzz.Fault
	Check, Record bool
}

// WorstCase is a [fuzz.WorstCase] of any state type.
type WorstCase struct {
	Figure interface {
		fmt.Stringer
		json.Marshaler
	}
	Sample, Trap *fuzz.Transcript
	Stalled      bool
}

// Defaults returns the settings of the protocol's own suite.
func (p *Protocol) Defaults() settings.Fields { return p.typed.open(nil).Fields }

// Suite returns the protocol's suite with the properties in some lists, or with its
// claims if they name none.
func (p *Protocol) Suite(lists ...string) (Suite, error) {
	var chosen []recipe
	for _, list := range lists {
		recipes, err := p.readList(list)
		if err != nil {
			return Suite{}, err
		}
		chosen = appendNew(chosen, recipes...)
	}
	if len(chosen) == 0 {
		chosen = p.claimRecipes()
	}
	return p.typed.open(chosen), nil
}

// SuiteFor returns the suite that can replay a counterexample to a property. It has
// the claims too, for what they mark in pictures.
func (p *Protocol) SuiteFor(property string) (Suite, error) {
	r, err := p.read(property)
	if err != nil {
		return Suite{}, err
	}
	return p.typed.open(appendNew(p.claimRecipes(), r)), nil
}

func (p *Protocol) claimRecipes() []recipe {
	recipes := make([]recipe, p.claims)
	for i := range recipes {
		recipes[i] = p.declaredAt(i)
	}
	return recipes
}

// appendNew leaves out the properties that are there already.
func appendNew(recipes []recipe, more ...recipe) []recipe {
	for _, r := range more {
		if !slices.ContainsFunc(recipes, func(other recipe) bool { return other.name == r.name }) {
			recipes = append(recipes, r)
		}
	}
	return recipes
}

// Listen has the suite tell hear of its progress, as well as its own Progress.
func (s Suite) Listen(hear func(fuzz.Progress)) {
	own := *s.progress
	*s.progress = func(p fuzz.Progress) {
		hear(p)
		if own != nil {
			own(p)
		}
	}
}
