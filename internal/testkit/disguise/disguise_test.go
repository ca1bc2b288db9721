//go:build bench

package disguise_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/testkit/disguise"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

type (
	state  = [2]int
	view   = ring.View[state]
	config = ring.Config[state]
)

// randomSuite has roles, coins and a property of each kind, none of them symmetric.
func randomSuite(seed uint64) (fuzz.Suite[state], properties.Predicate[state]) {
	// draw is a fixed random function of its arguments.
	draw := func(n, salt int, v view) int {
		key := salt*2 + v.Role()
		for _, s := range []state{v.Left(), v.Self()} {
			key = (key*3+s[0])*2 + s[1]
		}
		if seed%2 == 1 {
			key = key*3 + v.Right()[0]
		}
		return rand.New(rand.NewPCG(seed, uint64(key))).IntN(n)
	}
	enabled := func(v view) bool { return draw(4, 0, v) == 0 }
	p := ring.Protocol[state]{
		Name: "random",
		Max:  func(int) state { return state{2, 1} },
		Role: func(index, _ int) int { return min(index, 1) },
		Actions: []ring.Action[state]{{
			Name:  "A",
			Guard: enabled,
			Do:    func(v view, c ring.Coins) state { return state{draw(3, 1, v), draw(2, 2+c.IntN(2), v)} },
		}},
	}
	silent := properties.Exactly(0, "enabled", enabled)
	rising := properties.Where("rising", func(c config) bool { return c.State(0)[0] < c.State(1)[0] && !enabled(c.View(1)) })
	target := properties.Or(silent, rising)
	return fuzz.Suite[state]{Protocol: p, Properties: []properties.Property[state]{
		properties.NoDeadlock[state](),
		properties.Closed(properties.And(rising, properties.Not(properties.Where("root", func(c config) bool { return enabled(c.View(0)) })))),
		properties.Preserves("second", rising, func(before, after config) bool { return before.State(1) == after.State(1) }),
		properties.Converges(target),
		properties.Attracts(rising, silent),
		properties.ConvergesWithin("2n", target, func(n int) int { return 2 * n }),
		properties.Fair[state]("n", func(n int) int { return n }),
		properties.EventuallyUnique("enabled", enabled),
		properties.Circulates("idle", func(v view) bool { return !enabled(v) }),
	}}, target
}

func TestVerdictsAndWorstCasesAreUnchanged(t *testing.T) {
	type answer struct {
		verdict fuzz.Verdict
		steps   int
	}
	answers := func(s fuzz.Suite[state]) (all []answer) {
		report, err := s.Prove(t.Context())
		require.NoError(t, err)
		for _, result := range report.Results {
			a := answer{verdict: result.Verdict}
			if cx := result.Counterexample; cx != nil && cx.Kind == fuzz.Trace {
				a.steps = cx.Steps
			}
			all = append(all, a)
		}
		return all
	}
	seen := map[fuzz.Verdict]int{}
	for seed := range uint64(sample.Of(21)) {
		switches := 1 + seed%7
		d := disguise.Disguise{Mirror: switches&1 != 0, Turn: switches&2 != 0, Shuffle: switches&4 != 0, Seed: seed}
		plain, target := randomSuite(seed)
		n := 3 + int(seed%4/3)
		plain.Sizes = []int{n}
		plain.Daemon = []ring.Daemon{ring.Central, ring.Distributed, ring.Synchronous}[seed%3]
		disguised := disguise.Suite(d, plain)

		want := answers(plain)
		assert.Equal(t, want, answers(disguised), "%+v", d)
		for _, a := range want {
			seen[a.verdict]++
		}
		before, err := plain.Worst(t.Context(), n, target)
		require.NoError(t, err)
		after, err := disguised.Worst(t.Context(), n, disguise.Predicate(d, plain.Protocol, target))
		require.NoError(t, err)
		assert.InDelta(t, 1/(1+before.Expected), 1/(1+after.Expected), 1e-6, "%+v", d)
	}
	assert.Greater(t, min(seen[fuzz.Proved], seen[fuzz.Violated]), sample.Floor(20), seen)
}

func TestEachSwitchChangesItsOwnThing(t *testing.T) {
	const n = 9
	type spelling struct {
		readsRight, rootIsFirst, rootAddsOne bool
	}
	spell := func(d disguise.Disguise, values int) (s spelling) {
		p := disguise.Suite(d, fuzz.Suite[state]{Protocol: ring.Protocol[state]{
			Max:  func(int) state { return state{values - 1, 0} },
			Role: protocols.KState().Role,
			Actions: []ring.Action[state]{{
				Guard: func(v view) bool { return v.Left() == v.Self() },
				Do:    func(v view, _ ring.Coins) state { return state{(v.Self()[0] + 1) % values, 0} },
			}},
		}}).Protocol
		var reads core.Reads
		v := view(core.NewView(&state{}, &state{}, &state{}, 0, core.NewSize(n, &reads)))
		require.True(t, p.Enabled(v))
		s.rootAddsOne = p.Actions[0].Do(v, ring.Coins{}) == state{1, 0}
		s.readsRight = reads.Right
		s.rootIsFirst = p.Role(0, n) == protocols.KState().Role(0, n)
		return s
	}
	assert.Equal(t, spelling{false, true, true}, spell(disguise.Disguise{}, 100))
	assert.Equal(t, spelling{true, true, true}, spell(disguise.Disguise{Mirror: true}, 100))
	assert.Equal(t, spelling{false, false, true}, spell(disguise.Disguise{Turn: true}, 100))
	assert.Equal(t, spelling{false, true, false}, spell(disguise.Disguise{Shuffle: true}, 100))
	assert.Equal(t, spelling{false, true, true}, spell(disguise.Disguise{Shuffle: true}, disguise.MaxShuffled+1))
}
