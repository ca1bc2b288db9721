package network_test

import (
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/cli/catalog"
	"github.com/ringcheck/ringcheck/internal/testkit/nettest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
	"github.com/ringcheck/ringcheck/ring/network"
)

type suite = fuzz.Suite[network.State]

func suiteFor(claim nettest.Claim, sizes ...int) suite {
	return suite{Protocol: claim.Protocol, Properties: []properties.Property[network.State]{claim.Property}, Sizes: sizes}
}

func result(t *testing.T, s suite) fuzz.Result {
	t.Helper()
	report, err := s.Run(t.Context())
	require.NoError(t, err)
	return report.Results[len(report.Results)-1]
}

func TestACounterOneTooSmallIsFoundAtEachSizeAlone(t *testing.T) {
	type ringOf struct{ n, capacity int }
	for _, c := range sample.Some([]ringOf{{4, 1}, {5, 1}, {6, 1}, {7, 1}, {8, 1}, {3, 2}, {4, 2}}) {
		k := c.n*(c.capacity+1) - 2
		plain := flushing(k, network.Links{Capacity: c.capacity})
		for _, protocol := range sample.Either([]nettest.Flushing{plain}, []nettest.Flushing{plain, plain.Disguised(c.n)}) {
			r := result(t, suiteFor(protocol.Stabilizes(), c.n))
			require.Equal(t, fuzz.Violated, r.Verdict, "%+v, mirrored %t", c, protocol.Mirrored)
			assert.LessOrEqual(t, r.Counterexample.Nodes, 2*c.n*k, "each number goes once round the ring")
		}
	}
}

func TestARealCounterPasses(t *testing.T) {
	s := suiteFor(nettest.Flushing{Greatest: math.MaxUint64}.Stabilizes())
	s.Cases = sample.Either(2, 50)
	r := result(t, s)
	assert.Equal(t, fuzz.Passed, r.Verdict)
	assert.Equal(t, []int{2, 3, 4, 5, 6, 7, 8}, r.SearchedSizes)
	assert.Equal(t, []string{"OnMessage", "OnTick"}, slices.Sorted(maps.Keys(r.Fired)))
	assert.Nil(t, r.Coverage, "no prover of classes covers a network")
	assert.Equal(t, "counter-flushing: stabilizes:at-most-one-token on a network "+
		"(capacity 1, one way, lossy, no duplicates, in order, ticks at any time)", r.Claim())
}

func TestALargeRingIsNotMistakenForAStalledOne(t *testing.T) {
	s := suiteFor(nettest.Flushing{Greatest: math.MaxUint64, Mirrored: true}.Circulates(), sample.Either(20, 200))
	s.Cases = 1
	assert.Equal(t, fuzz.Passed, result(t, s).Verdict)
}

// stuckAtTheTop is counter flushing whose 64-bit number does not wrap round.
func stuckAtTheTop() nettest.Claim {
	saturating := func(number uint64) uint64 { return max(number, number+1) }
	return nettest.Flushing{Greatest: math.MaxUint64, Next: saturating}.Circulates()
}

func TestAWideCounterexampleIsShrunkSavedAndReplayed(t *testing.T) {
	s := suiteFor(stuckAtTheTop(), 5)
	found := result(t, s)
	require.Equal(t, fuzz.Violated, found.Verdict)
	s.Sizes = nil
	shrunk, err := s.Shrink(t.Context(), found.Counterexample)
	require.NoError(t, err)
	assert.Equal(t, 2, shrunk.Counterexample.Size)
	assert.True(t, shrunk.Counterexample.Minimal)

	path := filepath.Join(t.TempDir(), "stuck.json")
	require.NoError(t, shrunk.Counterexample.Save(path))
	saved, err := fuzz.LoadTranscript(path)
	require.NoError(t, err)
	claim, cx, err := s.Certificate(t.Context(), saved)
	require.NoError(t, err)
	require.NoError(t, claim.Confirm(cx))
	assert.Contains(t, cx.Start[0].String(), "{number=18446744073709551615 holding=")

	_, err = suiteFor(nettest.Flushing{Greatest: math.MaxUint64}.Circulates()).Replay(t.Context(), saved)
	assert.ErrorIs(t, err, fuzz.ErrStale)
	assert.Regexp(t, `at c\d+, when node 0 \{number=18446744073709551615 .*, it now ends with number=0`, err)
}

func TestAWideTraceIsShrunkToTheLeastValuesThatFail(t *testing.T) {
	r := nettest.Flushing{Greatest: math.MaxUint64}.Ring()
	small := properties.All("small", r.Node(func(n *nettest.Node) bool { return n.Value <= 1<<40 }))
	s := suiteFor(nettest.Claim{Protocol: r.Protocol(), Property: properties.Closed(small)})
	_, cx, err := s.Certificate(t.Context(), result(t, s).Counterexample)
	require.NoError(t, err)
	assert.Contains(t, []string{
		"[{number=0 holding=false right=[{number=1099511627777}]} {number=0 holding=false right=[]}]",
		"[{number=1099511627776 holding=true right=[]} {number=0 holding=false right=[]}]",
	}, fmt.Sprint(cx.Start))
}

func TestAnAssumptionBindsTheStartsOfTheSearch(t *testing.T) {
	// The numbers go round in 0..8, which is enough. One above that would never be replaced.
	counter := nettest.Flushing{Greatest: math.MaxUint64, Next: func(number uint64) uint64 {
		if number > 8 {
			return number
		}
		return (number + 1) % 9
	}}
	r, s := counter.Ring(), suiteFor(counter.Circulates(), 3)
	s.Cases = 10
	require.Equal(t, fuzz.Violated, result(t, s).Verdict)
	s.Assume = properties.Where("small", func(c ring.Config[network.State]) bool {
		isLarge := func(m nettest.Message) bool { return m.Value > 8 }
		for p := range c.N() {
			if r.NodeAt(c, p).Value > 8 || slices.ContainsFunc(r.InFlight(c, p, network.Right), isLarge) {
				return false
			}
		}
		return true
	})
	assert.Equal(t, fuzz.Passed, result(t, s).Verdict)
}

func TestTheCommandCountsEachContentOfALinkOnce(t *testing.T) {
	d, err := catalog.New(suiteFor(flushing(4, network.Links{Capacity: 2}).Stabilizes()), nil).Describe([]int{2})
	require.NoError(t, err)
	assert.Equal(t, ring.Daemon("network"), d.Daemon)
	assert.Equal(t, int64(4*2*(1+4+16)), d.Space[0].States.Int64())
}

func TestTheSearchDoesNotDependOnTheCores(t *testing.T) {
	s := suiteFor(nettest.Flushing{Greatest: math.MaxUint64}.Circulates(), 3)
	s.Cases = 30
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := result(t, s)
	runtime.GOMAXPROCS(4)
	assert.Equal(t, alone, result(t, s))
}

func TestARunThatNeverRecoversAndNeverRepeatsIsNoPass(t *testing.T) {
	sample.SkipUnlessWhole(t)
	r := nettest.Flushing{Greatest: math.MaxUint64}.Ring()
	r.OnTick = func(n *nettest.Node) { n.Value++ }
	s := suiteFor(nettest.Claim{Protocol: r.Protocol(), Property: properties.Converges(properties.Or[network.State]())}, 2)
	s.Cases = 1
	stalled := result(t, s)
	assert.Equal(t, fuzz.Inconclusive, stalled.Verdict)
	assert.Contains(t, stalled.Reason, "a counter that keeps rising")
}

func TestAnIgnoredFieldThatMattersDrawsAWarning(t *testing.T) {
	for _, lastTick := range []uint64{3, math.MaxUint64} {
		r := flushing(3, network.Links{}).Ring()
		r.State = func(n *nettest.Node, f *network.Fields) {
			network.Any(f, "flag", &n.Flag)
			network.Ignore(f, &n.Value)
		}
		r.OnMessage = func(*nettest.Node, network.Side, nettest.Message) {}
		r.OnTick = func(n *nettest.Node) {
			n.Value++
			n.Flag = n.Value <= lastTick
		}
		anything := properties.Closed(properties.And[network.State]())
		report, err := suiteFor(nettest.Claim{Protocol: r.Protocol(), Property: anything}, 2).Run(t.Context())
		require.NoError(t, err)
		assert.Equal(t, lastTick == 3, strings.Contains(strings.Join(report.Warnings, " "), "a field that State ignores"))
	}
}

func TestADrawnCaseIsALegalRun(t *testing.T) {
	s := suiteFor(flushing(5, network.Links{Capacity: 2, BothWays: true, Reorder: true}).Circulates(), 2, 3)
	runner, err := s.Runner()
	require.NoError(t, err)
	for seed := range 4 {
		c, err := runner.Generate(func(string, int) int { seed = seed*31%1009 + 1; return seed })
		require.NoError(t, err)
		trial, err := runner.Try(c)
		require.NoError(t, err)
		assert.Empty(t, trial.Violated)
		assert.NotEmpty(t, trial.Steps)
	}
}

func TestASimulationTakesLegalEvents(t *testing.T) {
	for _, lockstep := range []bool{false, true} {
		r := nettest.Flushing{Greatest: 9, Links: network.Links{Capacity: 2, Duplicate: true, Reorder: true}}.Ring()
		r.Lockstep = lockstep
		notNine := properties.All("not-nine", r.Node(func(n *nettest.Node) bool { return n.Value != 9 }))
		s := suiteFor(nettest.Claim{Protocol: r.Protocol(), Property: properties.Closed(notNine)})
		sim, err := s.Simulate(t.Context(), fuzz.Scenario[network.State]{Size: 3, Steps: 2000, Check: true, Record: true})
		require.NoError(t, err)
		assert.NotNil(t, sim.Violation)
	}
}

func TestWhatCannotHandleANetworkSaysSo(t *testing.T) {
	claim, ctx := flushing(3, network.Links{}).Stabilizes(), t.Context()
	s, anywhere := suiteFor(claim, 2), properties.And[network.State]()
	changed := func(change func(*suite)) error {
		other := suiteFor(flushing(3, network.Links{}).Stabilizes(), 2)
		change(&other)
		_, err := other.Run(ctx)
		return err
	}
	assert.ErrorContains(t, changed(func(s *suite) { s.Daemon = ring.Distributed }), "a network takes no daemon")
	assert.ErrorContains(t, changed(func(s *suite) { s.Protocol.Actions = s.Protocol.Actions[:1] }), "cannot be changed")
	assert.ErrorContains(t, changed(func(s *suite) { s.Protocol.Role = ring.Rooted }), "cannot be changed")
	assert.ErrorContains(t, changed(func(s *suite) { s.Protocol.Actions[0].Guard = func(ring.View[network.State]) bool { return false } }), "cannot be changed")
	assert.ErrorContains(t, changed(func(s *suite) { s.Sizes = []int{1001} }), "come to 2002, past the limit of 2000")
	bound := func(int) int { return 5 }
	for _, p := range []properties.Property[network.State]{
		properties.NoDeadlock[network.State](), properties.Fair[network.State]("five", bound),
		properties.ConvergesWithin("five", anywhere, bound), properties.ConvergesIn("five", anywhere, ring.Rounds, bound),
	} {
		assert.ErrorContains(t, changed(func(s *suite) { s.Properties[0] = p }), "cannot be checked on a network")
	}
	_, err := s.Mutate(ctx)
	assert.ErrorContains(t, err, "is a network")
	_, err = fuzz.Diff(ctx, claim.Protocol, claim.Protocol)
	assert.ErrorContains(t, err, "networks cannot be compared")
	_, err = s.Worst(ctx, 2, anywhere)
	assert.ErrorContains(t, err, "network")
	_, err = s.Measure(ctx, ring.Steps, anywhere)
	assert.ErrorContains(t, err, "network")
	_, err = s.LeastProbability(ctx, 2, anywhere, anywhere, 1)
	assert.ErrorContains(t, err, "network")
	if sample.Tagged {
		assert.ErrorContains(t, ring.Crossover(claim.Protocol, claim.Protocol).Validate(2), "a network cannot be part of a cross-over")
	}
}
