package fuzz_test

import (
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// Each further state type costs this package two seconds of compiling, so the tests
// share a few.
type (
	view     = ring.View[int]
	config   = ring.Config[int]
	property = properties.Property[int]
	token    = protocols.Token
)

// huge is a Max that no table could cover.
const huge = math.MaxInt32

func suiteOf[S comparable](p ring.Protocol[S], sizes []int, ps ...properties.Property[S]) fuzz.Suite[S] {
	return fuzz.Suite[S]{Protocol: p, Properties: ps, Sizes: sizes, Cases: 25}
}

func fairness(name string, less int) properties.Property[token] {
	return properties.Fair[token](name, func(n int) int { return n - less })
}

// fairDTC holds at every size.
func fairDTC(sizes ...int) fuzz.Suite[token] {
	return suiteOf(protocols.DTC(), sizes, fairness("n-1", 1), properties.NoDeadlock[token]())
}

// opaqueDTC holds at every size, but only exhaustion can prove that.
func opaqueDTC(sizes ...int) fuzz.Suite[token] {
	anywhere := properties.Where("anywhere", func(ring.Config[token]) bool { return true })
	changes := func(before, after ring.Config[token]) bool { return !slices.Equal(before.States(), after.States()) }
	return suiteOf(protocols.DTC(), sizes, properties.Preserves("change", anywhere, changes), properties.Closed(anywhere))
}

// unfairDTC fails at every size N, by a trace of N steps.
func unfairDTC(sizes ...int) fuzz.Suite[token] {
	return suiteOf(protocols.DTC(), sizes, fairness("n-2", 2))
}

// trappedCTC fails from N=4, by a trap.
func trappedCTC(sizes ...int) fuzz.Suite[protocols.Privilege] {
	return suiteOf(protocols.CTC(), sizes, properties.Converges(protocols.CTCOnePrivilege()))
}

// spread copies a larger left neighbour, until all are level.
func spread(most int) ring.Protocol[int] {
	return ring.Protocol[int]{
		Name: "spread",
		Max:  func(int) int { return most },
		Actions: []ring.Action[int]{{
			Name:  "copy",
			Guard: func(v view) bool { return v.Left() > v.Self() },
			Do:    func(v view, _ ring.Coins) int { return v.Left() },
		}},
	}
}

var level = properties.All("level", func(v view) bool { return v.Left() == v.Self() })

// levelling holds at every size.
func levelling(most int, sizes ...int) fuzz.Suite[int] {
	return suiteOf(spread(most), sizes, properties.Converges(level), properties.Closed(level))
}

// opaqueLevelling is levelling that only exhaustion can prove.
func opaqueLevelling(most int, sizes ...int) fuzz.Suite[int] {
	return suiteOf(spread(most), sizes, properties.Converges(opaque(level)), properties.Closed(opaque(level)))
}

// opaque returns the same predicate, in a form that only exhaustion can see into.
func opaque[S comparable](p properties.Predicate[S]) properties.Predicate[S] {
	anywhere := properties.Where("anywhere", func(ring.Config[S]) bool { return true })
	return properties.And(p, anywhere).Named(p.Name())
}

// doing is one action that is always enabled.
func doing(most int, do func(view, ring.Coins) int) ring.Protocol[int] {
	p := spread(most)
	p.Name, p.Actions[0] = "toy", ring.Action[int]{Name: "act", Guard: always[int], Do: do}
	return p
}

func always[S comparable](ring.View[S]) bool { return true }

func is(state int) func(view) bool { return func(v view) bool { return v.Self() == state } }

func idle(v view, _ ring.Coins) int { return v.Self() }
