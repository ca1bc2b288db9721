//go:build bench

// Package catalogue lists the faults that the search is measured on, with their
// state types hidden, so that they make one list and another process can be given
// one by name.
package catalogue

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/disguise"
	"github.com/ringcheck/ringcheck/internal/testkit/faults"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// Entry is a claim, with its right answer.
type Entry struct {
	// Name is one word.
	Name string
	// Violated and Holds list small sizes at which the answer is known.
	Violated, Holds []int
	// Large lists sizes at which it is violated, past those that a check exhausts.
	Large []int
	// OrInconclusive is set if saying that the ring is too large is a right answer too.
	OrInconclusive bool
	// NeedsProvers is set if it takes a whole check to find it, and not the search alone.
	NeedsProvers bool
	Claim        Claim
}

// Claim is a protocol, a daemon and one property, of any state type.
type Claim interface {
	// Run and Prove are those of [fuzz.Suite].
	Run(context.Context, Settings) (fuzz.Report, error)
	Prove(context.Context, Settings) (fuzz.Report, error)
}

// Settings are fields of [fuzz.Suite], and a disguise for it.
type Settings struct {
	Sizes      []int
	Seed       uint64
	Cases      int
	SearchOnly bool
	Progress   func(fuzz.Progress) `json:"-"`
	Disguise   disguise.Disguise
}

// Faults returns the faults that the search may be tuned on, besides [Tables].
func Faults() []Entry {
	open := slices.DeleteFunc(planted(), isHeldOut)
	return slices.Concat(open, hard(), variants(), deep())
}

// Correct returns true claims that a plain harness can judge only by a step limit.
func Correct() []Entry {
	leads := ring.OnWeak[protocols.Token](protocols.IsLeader)
	return []Entry{
		{Name: "ssctc-converges", Claim: converges(protocols.SSCTC(), ring.Distributed, protocols.SSCTCOnePrivilege())},
		{Name: "ssle-converges", Claim: converges(protocols.SSLE(), ring.Distributed, protocols.SSLELegitimate())},
		{Name: "ssle-unique-leader", Claim: claimOf(protocols.SSLE(), ring.Distributed, properties.EventuallyUnique("leader", leads))},
	}
}

// Named returns any entry of this package.
func Named(name string) (Entry, error) {
	family, number, _ := strings.Cut(name, "-")
	seed, err := strconv.ParseUint(number, 10, 64)
	switch {
	case err == nil && family == "table":
		return Generate(seed).entry(name), nil
	case err == nil && family == "mutant":
		return Mutant(seed)
	}
	for _, e := range slices.Concat(Faults(), HeldOut(), Correct()) {
		if e.Name == name {
			return e, nil
		}
	}
	return Entry{}, fmt.Errorf("the catalogue has no %q", name)
}

// planted returns the faults of package faults.
func planted() []Entry {
	return slices.Concat(
		erase(faults.DTC()...), erase(faults.CTC()...), erase(faults.SSCTC()...), erase(faults.CappedAtFive()),
		erase(faults.SSLE()...), erase(faults.KState()...), erase(faults.RareView()),
	)
}

func erase[S comparable](typed ...faults.Fault[S]) (all []Entry) {
	for _, f := range typed {
		claim := claimOf(f.Protocol, f.Daemon, f.Property)
		all = append(all, Entry{Name: f.Name, Violated: f.Violated, Holds: f.Holds, Large: f.Large, Claim: claim})
	}
	return all
}

type claim[S comparable] struct{ declared fuzz.Suite[S] }

func claimOf[S comparable](p ring.Protocol[S], d ring.Daemon, property properties.Property[S]) Claim {
	return claim[S]{fuzz.Suite[S]{Protocol: p, Daemon: d, Properties: []properties.Property[S]{property}}}
}

func converges[S comparable](p ring.Protocol[S], d ring.Daemon, to properties.Predicate[S]) Claim {
	return claimOf(p, d, properties.Converges(to))
}

func (c claim[S]) suite(settings Settings) fuzz.Suite[S] {
	s := disguise.Suite(settings.Disguise, c.declared)
	s.Sizes = settings.Sizes
	s.Seed = settings.Seed
	s.Cases = settings.Cases
	s.SearchOnly = settings.SearchOnly
	s.Progress = settings.Progress
	return s
}

func (c claim[S]) Run(ctx context.Context, settings Settings) (fuzz.Report, error) {
	return c.suite(settings).Run(ctx)
}

func (c claim[S]) Prove(ctx context.Context, settings Settings) (fuzz.Report, error) {
	return c.suite(settings).Prove(ctx)
}

func at(sizes ...int) []int { return sizes }
