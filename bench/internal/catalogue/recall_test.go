//go:build bench

package catalogue_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/bench/internal/catalogue"
	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/disguise"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// seeds is how many trials each target gets.
func seeds() uint64 {
	if sample.Long() {
		return 5
	}
	return 1
}

// disguised changes all that it can.
func disguised(seed uint64) disguise.Disguise {
	return disguise.Disguise{Mirror: seed%2 == 0, Turn: true, Shuffle: true, Seed: seed}
}

// search runs a claim in disguise, with the default budget.
func search(t *testing.T, e catalogue.Entry, n int, seed uint64) fuzz.Result {
	t.Helper()
	report, err := e.Claim.Run(t.Context(), catalogue.Settings{Sizes: []int{n}, Seed: seed, SearchOnly: true, Disguise: disguised(seed)})
	require.NoError(t, err)
	return report.Results[0]
}

func TestFaultsAreFoundHoweverTheyAreSpelled(t *testing.T) {
	for _, fault := range []struct {
		name string
		n    int
	}{
		{"kstate-n-1-large", 14}, {"le-central", 9}, {"a-b-c", 12}, {"unison-short-tail", 10}, {"kstate-holding-8", 9},
		{"wide-ignores-ffff", 5}, {"wide-sign-bit", 5}, {"kstate-step-bound", 12},
		{"table-1", 0}, {"table-2", 0}, {"table-3", 0},
	} {
		t.Run(fault.name, func(t *testing.T) {
			e, err := catalogue.Named(fault.name)
			require.NoError(t, err)
			n := fault.n
			if n == 0 {
				n = e.Large[0]
			}
			for seed := range seeds() {
				assert.Equal(t, fuzz.Violated, search(t, e, n, seed+1).Verdict, "seed %d", seed+1)
			}
		})
	}
}

func TestDeepFaultsAreFoundInDisguise(t *testing.T) {
	disguises := []disguise.Disguise{disguised(2)}
	if sample.Long() {
		disguises = append(disguises, disguise.Disguise{}, disguised(1))
	}
	for _, name := range []string{
		"lap-2500", "one-pattern", "queues-fill", "slip-stabilizes", "half-apart", "half-apart-1000", "gap-in-window",
		"phases-13", "phases-37-advancing", "fibonacci-at-rest", "read-write", "bound-one-short",
	} {
		t.Run(name, func(t *testing.T) {
			e, err := catalogue.Named("deep-" + name)
			require.NoError(t, err)
			for _, d := range disguises {
				report, err := e.Claim.Run(t.Context(), catalogue.Settings{Sizes: e.Large[:1], SearchOnly: !e.NeedsProvers, Disguise: d})
				require.NoError(t, err)
				assert.Equal(t, fuzz.Violated, report.Verdict(), "%+v", d)
			}
		})
	}
}

// Its trap goes through every value of a counter, and so takes the whole budget of a stalled run.
func TestTheDeepSearchFollowsALongCycleOnALargeRing(t *testing.T) {
	e, err := catalogue.Named("deep-slip-stabilizes")
	require.NoError(t, err)
	assert.Equal(t, fuzz.Violated, search(t, e, 24, 1).Verdict)
}

// The trap at N=9 is a block that can be repeated.
func TestARepeatedBlockIsFoundOnALargeRing(t *testing.T) {
	e, err := catalogue.Named("a-b-c")
	require.NoError(t, err)
	r := search(t, e, 90, 1)
	require.Equal(t, fuzz.Violated, r.Verdict, r.Reason)
	assert.Equal(t, 90, r.Counterexample.Size)

	report, err := e.Claim.Run(t.Context(), catalogue.Settings{Sizes: []int{17}, Cases: 200, SearchOnly: true})
	require.NoError(t, err)
	assert.Equal(t, fuzz.Passed, report.Results[0].Verdict)
	assert.Equal(t, []int{17}, report.Results[0].SearchedSizes)
	assert.Equal(t, 200, report.Results[0].Cases, "a number of cases is kept to")
}

// tossing is a generated table in which one value of the livelock has a twin. Rules
// treat the two alike, and write either on a coin.
func tossing(seed uint64) fuzz.Suite[int] {
	table := catalogue.Generate(seed)
	twinned, twin := table.Rules[0][2], table.Values
	plain := func(value int) int {
		if value == twin {
			return twinned
		}
		return value
	}
	next := map[[2]int]int{}
	for _, rule := range table.Rules {
		next[[2]int{rule[0], rule[1]}] = rule[2]
	}
	lookup := func(v ring.View[int]) (int, bool) {
		value, enabled := next[[2]int{plain(v.Left()), plain(v.Self())}]
		return value, enabled
	}
	p := ring.Protocol[int]{Name: "tossing", Max: func(int) int { return twin }, Actions: []ring.Action[int]{{
		Name:  "rule",
		Guard: func(v ring.View[int]) bool { _, enabled := lookup(v); return enabled },
		Do: func(v ring.View[int], c ring.Coins) int {
			value, _ := lookup(v)
			if value == twinned && c.Flip() {
				return twin
			}
			return value
		},
	}}}
	return fuzz.Suite[int]{
		Protocol: p, Daemon: ring.Central, Sizes: []int{table.FailsAt}, SearchOnly: true,
		Properties: []properties.Property[int]{properties.Converges(properties.Exactly(0, "enabled", p.Enabled))},
	}
}

// In the last two, one run meets too little of the trap to guide the solver round it.
func TestALivelockIsFoundThoughCoinsFallInIt(t *testing.T) {
	for _, seed := range []uint64{3, 7, 19} {
		report, err := tossing(seed).Run(t.Context())
		require.NoError(t, err)
		assert.Equal(t, fuzz.Violated, report.Results[0].Verdict, "table %d", seed)
	}
}
