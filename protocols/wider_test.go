//go:build whole

package protocols_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	. "github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// Only the gate compiles the tests of the classics. Plain go test checks their claims in cmd/ringcheck.

// byUnit holds a figure for each size, from some size up.
type byUnit map[ring.Unit][]float64

// assertWorst checks exact worst cases and, where no coin matters, that ConvergesIn
// holds for each and fails for one less.
func assertWorst[S comparable](t *testing.T, s fuzz.Suite[S], to properties.Predicate[S], from int, want byUnit) {
	t.Helper()
	for unit, figures := range want {
		for i, figure := range figures {
			n := from + i
			worst, err := s.WorstIn(t.Context(), unit, n, to)
			require.NoError(t, err)
			require.True(t, worst.Exact)
			require.Equal(t, unit, worst.Unit)
			require.InDelta(t, figure, worst.Expected, 6e-6, "%s at N=%d in %s", s.Protocol.Name, n, unit)
			if worst.Low != worst.High {
				continue
			}
			s.Sizes = []int{n}
			s.Properties = []properties.Property[S]{
				properties.ConvergesIn("worst", to, unit, func(int) int { return int(figure) }),
				properties.ConvergesIn("less", to, unit, func(int) int { return int(figure) - 1 }),
			}
			report, err := s.Prove(t.Context())
			require.NoError(t, err)
			results := report.Results[len(report.Results)-2:]
			assert.Equal(t, []fuzz.Verdict{fuzz.Proved, fuzz.Violated}, []fuzz.Verdict{results[0].Verdict, results[1].Verdict}, report)
		}
	}
}

func TestWorstCasesInEachUnit(t *testing.T) {
	assertWorst(t, suiteOf(KStateClaims()), KStateOnePrivilege(), 3,
		byUnit{ring.Steps: {3, 13, 24}, ring.Moves: {8, 17, 29}, ring.Rounds: {3, 5, 7}})
	assertWorst(t, suiteOf(FourStateClaims()), FourStateOnePrivilege(), 3,
		byUnit{ring.Steps: {2, 6, 12, 20}, ring.Moves: {3, 7, 13, 21}, ring.Rounds: {1, 3, 4, 5}})
	assertWorst(t, suiteOf(MatchingClaims()), MatchingLegitimate(), 4, byUnit{ring.Moves: {8, 11, 14}, ring.Rounds: {4, 3, 4}})
	assertWorst(t, suiteOf(UnisonClaims()), UnisonLegitimate(), 4, byUnit{ring.Moves: {15, 28}, ring.Rounds: {5, 7}})
	assertWorst(t, suiteOf(SSCTCClaims()), SSCTCOnePrivilege(), 3, byUnit{ring.Moves: {4, 32, 16.23684}, ring.Rounds: {2, 12.01429, 6.678571}})
}

func TestMatchingCyclesUnderTheDistributedDaemon(t *testing.T) {
	for _, n := range []int{3, 4, 5, 6, sample.Either(12, 40)} {
		assertFails(t, suiteFor(Matching(), ring.Distributed, properties.Converges(MatchingLegitimate())), failure{n, fuzz.Trap, 0}, n)
	}
}

func TestUnisonCyclesIfItResetsTooLittle(t *testing.T) {
	short := suiteFor(UnisonWith(func(n int) int { return n - 3 }), ring.Distributed, properties.Converges(UnisonLegitimate()))
	for _, n := range []int{4, 5} {
		assertFails(t, short, failure{n, fuzz.Trap, 0}, n)
	}
}

func TestTheElectionPassesHoweverIdentifiersAreArranged(t *testing.T) {
	s := suiteOf(LeastIDClaims())
	s.Sizes = sample.Either([]int{2, 3, 9}, []int{2, 3, 4, 9, 24})
	s.Cases = 25
	if sample.Long() {
		s.Sizes, s.Cases = sizes.Range(2, 24), 0
	}
	report, err := s.Run(t.Context())
	require.NoError(t, err)
	assert.Equal(t, fuzz.Passed, report.Verdict(), report)
	assert.Equal(t, "closed:distinct-ids", report.Results[0].Property)
}

// This election works on a sorted ring, and on every ring of 3.
func TestAnElectionThatListensOnlyToSmallerIdentifiersFails(t *testing.T) {
	best := func(v ring.View[Voter]) Voter {
		vote := Voter{ID: v.Self().ID, Leader: v.Self().ID}
		for _, other := range []Voter{v.Left(), v.Right()} {
			heard := Voter{ID: vote.ID, Leader: other.Leader, Distance: other.Distance + 1}
			better := heard.Leader < vote.Leader || heard.Leader == vote.Leader && heard.Distance < vote.Distance
			if better && other.ID < vote.ID && heard.Distance < v.N() {
				vote = heard
			}
		}
		return vote
	}
	s := suiteFor(LeastID(), ring.Distributed, properties.EventuallyUnique("leader", IsElected))
	s.Assume, s.Sizes = LeastIDDistinct(), sizes.Range(2, sample.Either(4, 6))
	s.Protocol.Max = func(n int) Voter { return Voter{ID: n, Leader: n, Distance: n - 1} }
	s.Protocol.Actions[0].Guard = func(v ring.View[Voter]) bool { return v.Self() != best(v) }
	s.Protocol.Actions[0].Do = func(v ring.View[Voter], _ ring.Coins) Voter { return best(v) }
	s.Cases = 25
	report, err := s.Run(t.Context())
	require.NoError(t, err)
	require.Equal(t, fuzz.Violated, report.Results[1].Verdict, report)
	assert.Equal(t, 4, report.Results[1].Counterexample.Size)
}

// Hoepman's ring orientation, with its three bits in one number.
func orientation() ring.Protocol[int] {
	const colour, phase, direction = 1, 2, 4
	next := func(v ring.View[int]) int {
		left, self, right := v.Left(), v.Self(), v.Right()
		if left&colour == right&colour {
			return self&direction | ^left&colour
		}
		alike, other := left, right
		if right&colour == self&colour {
			alike, other = right, left
		}
		switch {
		case alike&phase == self&phase:
			return self ^ phase
		case self&phase == 0 && other&phase == 0:
			return ^self&colour | phase | (right&phase)*(direction/phase)
		}
		return self
	}
	return ring.Protocol[int]{Name: "orientation", Max: func(int) int { return colour | phase | direction }, Actions: []ring.Action[int]{{
		Name:  "turn",
		Guard: func(v ring.View[int]) bool { return next(v) != v.Self() },
		Do:    func(v ring.View[int], _ ring.Coins) int { return next(v) },
	}}}
}

func TestAnOrientationStabilizesThoughItIsNotClosed(t *testing.T) {
	oriented := properties.All("oriented", func(v ring.View[int]) bool { return v.Self()/4 == v.Left()/4 })
	s := suiteFor(orientation(), ring.Central, properties.Stabilizes(oriented))
	requireProved(t, s, 3, 5)
	assertFails(t, s, failure{4, fuzz.Trap, 0}, 3, 4, 5)
	for _, n := range []int{3, 5} {
		assertFails(t, suiteFor(orientation(), ring.Central, properties.Closed(oriented)), failure{n, fuzz.Trace, 1}, n)
	}
}

func TestTheClassicsAreProvedOnSmallRings(t *testing.T) {
	sample.SkipUnlessWhole(t)
	proveClaims(t, KStateClaims(), 2, 3, 4, 5)
	proveClaims(t, ThreeStateClaims(), 3, 4, 5, 6, 7)
	proveClaims(t, HermanClaims(), 3, 5, 7, 9)
	proveClaims(t, HuangClaims(), 3, 5)
	proveClaims(t, ColouringClaims(), 3, 4, 5, 6, 7)
	proveClaims(t, FourStateClaims(), 2, 3, 4, 5, 6)
	proveClaims(t, MatchingClaims(), 3, 4, 5, 6, 7)
	proveClaims(t, UnisonClaims(), 3, 4)
	proveClaims(t, LeastIDClaims(), 2, 3)
}

func proveClaims[S comparable](t *testing.T, claims []properties.Claim[S], at ...int) {
	t.Helper()
	requireProved(t, suiteOf(claims), at...)
}

func TestTheClassicsKeepToTheirSizes(t *testing.T) {
	upTo12 := func(supports func(int) bool) (sizes []int) {
		for n := 2; n <= 12; n++ {
			if supports(n) {
				sizes = append(sizes, n)
			}
		}
		return sizes
	}
	assert.Equal(t, []int{3, 5, 7, 11}, upTo12(Huang().Supports))
	assert.Equal(t, []int{3, 5, 7, 9, 11}, upTo12(Herman().Supports))
	assert.Equal(t, []int{11, 12}, upTo12(KStateWith(func(n int) int { return n - 9 }).Supports))
	assertFails(t, suiteFor(Colouring(), ring.Distributed, properties.Converges(ColouringLegitimate())), failure{3, fuzz.Trap, 0})
}
