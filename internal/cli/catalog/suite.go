package catalog

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/jobs/check"
)

// Suite returns the protocol's suite with the properties in some lists, or with its
// claims if they name none.
func (p *Protocol) Suite(lists ...string) (check.Suite, error) {
	var chosen []recipe
	for _, list := range lists {
		recipes, err := p.readList(list)
		if err != nil {
			return check.Suite{}, err
		}
		chosen = appendNew(chosen, recipes...)
	}
	if len(chosen) == 0 {
		chosen = p.claimRecipes()
	}
	return p.suiteOf(chosen), nil
}

// SuiteFor returns the suite that can replay a counterexample to a property. It has
// the claims too, for what they mark in pictures.
func (p *Protocol) SuiteFor(property string) (check.Suite, error) {
	r, err := p.read(property)
	if err != nil {
		return check.Suite{}, err
	}
	return p.suiteOf(appendNew(p.claimRecipes(), r)), nil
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

// Timing returns the suite of a measure.Question: how long the protocol takes to reach a
// predicate, from anywhere or from one other.
func (p *Protocol) Timing(to Predicate, from ...Predicate) check.Suite {
	asked := []recipe{{kind: converges, to: to}, {kind: closed, to: to}}
	for _, starts := range from {
		asked = append(asked, recipe{kind: attracts, from: starts, to: to})
	}
	return p.suiteOf(p.claimRecipes(), asked...)
}

func (p *Protocol) suiteOf(recipes []recipe, query ...recipe) check.Suite {
	return check.Suite{Program: p.typed.program(recipes, query...), Settings: p.Defaults}
}
