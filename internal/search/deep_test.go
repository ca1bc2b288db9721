package search

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/testkit/enginetest"
	"github.com/ringcheck/ringcheck/internal/testkit/modeltest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

type (
	pair     = modeltest.State
	pairView = ring.View[pair]
)

func oneAction(most pair, guard func(pairView) bool, do func(pairView, ring.Coins) pair) ring.Protocol[pair] {
	if guard == nil {
		guard = func(pairView) bool { return true }
	}
	return ring.Protocol[pair]{Name: "deep", Max: func(int) pair { return most }, Actions: []ring.Action[pair]{{Name: "act", Guard: guard, Do: do}}}
}

func privileged(v pairView) bool { return (v.Role() == 0) == (v.Self().A == v.Left().A) }

// tokenRing is K-state on A. A follower's next state goes through follow.
func tokenRing(most pair, follow func(self, next pair) pair) ring.Protocol[pair] {
	p := oneAction(most, privileged, func(v pairView, _ ring.Coins) pair {
		if v.Role() == 0 {
			return pair{A: (v.Self().A + 1) % (most.A + 1)}
		}
		return follow(v.Self(), pair{A: v.Left().A, B: v.Self().B})
	})
	p.Role = func(index, _ int) int { return min(index, 1) }
	return p
}

// slipsAt has a follower write a wrong value on its way to one.
func slipsAt(values, value int) ring.Protocol[pair] {
	return tokenRing(pair{A: values - 1}, func(self, next pair) pair {
		if self.A == value-1 && next.A == value {
			return pair{A: 77}
		}
		return next
	})
}

var (
	onePrivilege = properties.Exactly(1, "privilege", privileged)
	allZero      = properties.All("zero", func(v pairView) bool { return v.Self() == pair{} })
)

// foundByDefault returns the confirmed witness that the default budget gives.
func foundByDefault(t *testing.T, c properties.Claim[pair], sizes ...int) *engine.Witness {
	t.Helper()
	claim := enginetest.Claim(t, c, engine.TableViews)
	w := runTask(t, claim, Scheduler{}, sizes...).Witness
	enginetest.Certify(t, claim, w)
	return w
}

func TestALongRunIsFollowedFromAPremiseThatCannotBeSampled(t *testing.T) {
	const laps = 2500
	p := tokenRing(pair{A: 8, B: laps}, func(_, next pair) pair {
		if next.B+1 >= laps {
			return pair{}
		}
		return pair{A: next.A, B: next.B + 1}
	})
	w := foundByDefault(t, properties.Claim[pair]{Protocol: p, Property: properties.Always(allZero, onePrivilege)}, 3)
	assert.Len(t, w.Steps, 3*laps-1)
}

func TestAVariableThatOnlyOnePatternOfPicksRaisesIsRaised(t *testing.T) {
	const limit = 40
	p := oneAction(pair{A: 4, B: limit}, nil, func(v pairView, _ ring.Coins) pair {
		self := v.Self()
		raised := v.Left().A == (self.A+2)%5 && v.Right().A == (self.A+4)%5
		return pair{A: (self.A + 1) % 5, B: min(self.B+1, limit) * count(raised)}
	})
	low := properties.All("low", func(v pairView) bool { return v.Self().B < limit })
	for _, d := range []ring.Daemon{ring.Central, ring.Distributed, "bounded:5"} {
		foundByDefault(t, properties.Claim[pair]{Protocol: p, Daemon: d, Property: properties.Always(allZero, low)}, 5)
	}
}

func TestARareRelapseIsFoundAmongManySizes(t *testing.T) {
	const values = 2000
	w := foundByDefault(t, properties.Claim[pair]{Protocol: slipsAt(values, 1234), Property: properties.Stabilizes(onePrivilege)}, 3, 8, 16, 32, 64)
	assert.Greater(t, len(w.Trap), 3*values)
}

// The run from a rare view is one step, so this needs no exploration.
func TestASurveyMeetsEveryValueAndFindsThresholds(t *testing.T) {
	gap := slipsAt(math.MaxInt32, 0)
	gap.Actions = append(gap.Actions, gap.Actions[0])
	gap.Actions[0].Guard = func(v pairView) bool { return privileged(v) && v.Self().A < 123_456_789 }
	gap.Actions[1].Guard = func(v pairView) bool { return privileged(v) && v.Self().A > 123_456_789 }
	gap.Actions[1].Name = "high"
	for rare, p := range map[engine.State]ring.Protocol[pair]{6542: slipsAt(10000, 6543), 123_456_789: gap} {
		claim := enginetest.Claim(t, properties.Claim[pair]{Protocol: p, Property: properties.NoDeadlock[pair]()}, engine.TableViews)
		r, dice := NewRunner(t.Context(), enginetest.At(t, claim, 4)), engine.NewDice()
		var examples []engine.State
		for _, kind := range r.newSurvey(t.Context(), &dice, 1<<20).kinds {
			examples = append(examples, kind.example.Self)
		}
		assert.Contains(t, examples, rare)
		assert.Less(t, r.work(), int64(1<<20+1<<10))
	}
}

func TestNeighboursHalfTheDomainApartAreDrawn(t *testing.T) {
	const values = 50000
	p := slipsAt(values, 0)
	p.Actions[0].Guard = func(v pairView) bool { return privileged(v) && (v.Left().A-v.Self().A+values)%values != values/2 }
	foundByDefault(t, properties.Claim[pair]{Protocol: p, Property: properties.NoDeadlock[pair]()}, 6)
}

// phases are done once they do not follow each other, which they can all round if m divides N.
func phases(m int, coin bool) properties.Claim[pair] {
	p := oneAction(pair{A: m, B: 1}, nil, func(v pairView, c ring.Coins) pair {
		if left := v.Left().A; left == m || v.Self().A != (left+1)%m {
			return pair{A: m}
		}
		return pair{A: v.Self().A, B: count(coin && c.Flip())}
	})
	someDone := properties.AtLeast(1, "done", func(v pairView) bool { return v.Self().A == m })
	return properties.Claim[pair]{Protocol: p, Daemon: ring.Synchronous, Property: properties.Converges(someDone)}
}

func TestARingThatClosesUpAtOneSizeIsSolvedFor(t *testing.T) {
	w := foundByDefault(t, phases(29, false), 28, 29, 30)
	assert.Len(t, w.Start, 29)
}

func TestTheRingSolverAgreesWithTryingEveryRing(t *testing.T) {
	const states, n = 3, 5
	claim := enginetest.Claim(t, properties.Claim[pair]{Protocol: oneAction(pair{A: states - 1}, nil, func(v pairView, _ ring.Coins) pair {
		return v.Right()
	}), Property: properties.NoDeadlock[pair]()}, engine.TableViews)
	r, dice := NewRunner(t.Context(), enginetest.At(t, claim, n)), engine.NewDice()
	s := r.newSurvey(t.Context(), &dice, 1<<10)
	solved := map[bool]int{}
	for seed := range uint64(sample.Of(90)) {
		readsLeft, readsRight := seed%3 != 0, seed%3 != 1
		like := func(v engine.View) bool {
			return hashOf(seed, v.Left*uint64(count(readsLeft)), v.Self, v.Right*uint64(count(readsRight)))%2 == 0
		}
		allLike := func(row []engine.State) bool {
			all := true
			for p := range row {
				all = all && like(r.ring.ViewOf(row, p))
			}
			return all
		}
		exists := false
		for code := range uint64(states * states * states * states) {
			exists = exists || allLike([]engine.State{0, code % 3, code / 3 % 3, code / 9 % 3, code / 27})
		}
		rs := ringSolver{
			survey: s, wanted: []condition{like}, readsLeft: readsLeft, readsRight: readsRight,
			row: make([]engine.State, n), deadEnds: map[uint64]bool{}, triesLeft: math.MaxInt,
		}
		require.Equal(t, exists, rs.extend(1), "seed %d", seed)
		require.True(t, !exists || allLike(rs.row), "seed %d", seed)
		solved[exists]++
	}
	assert.Len(t, solved, 2)
}

// Everybody flips, and tosses a coin that does not matter. Picking everybody is a trap,
// in which each pick has 2^N outcomes.
func TestATrapWithTooManyOutcomesToListIsReported(t *testing.T) {
	p := oneAction(pair{A: 1, B: 1}, nil, func(v pairView, c ring.Coins) pair { return pair{A: 1 - v.Self().A, B: c.IntN(2)} })
	edge := properties.AtLeast(1, "edge", func(v pairView) bool { return v.Self().A != v.Left().A })
	claim := enginetest.Claim(t, properties.Claim[pair]{Protocol: p, Property: properties.Converges(edge)}, engine.TableViews)
	task := runTask(t, claim, Scheduler{Plan: Plan{Cases: 4 * BatchSize}}, 16)
	assert.Nil(t, task.Witness)
	assert.Equal(t, []int{16}, task.TrapSearchLimitedAt)
}

func TestABatchKeepsToItsShareOfTheWork(t *testing.T) {
	counters := oneAction(pair{A: 1 << 30}, nil, func(v pairView, _ ring.Coins) pair { return pair{A: (v.Self().A + 1) % (1 << 30)} })
	unmet := properties.Where("unmet", func(c ring.Config[pair]) bool { return c.State(0).A == 12345 && c.State(1).A == -1 })
	task := new(Task)
	for n := 2; n <= 64; n++ {
		task.Sizes = append(task.Sizes, n)
	}
	for _, c := range []properties.Claim[pair]{
		{Protocol: slipsAt(1<<30, 0), Property: properties.Always(allZero, onePrivilege)},
		{Protocol: counters, Property: properties.Always(unmet, allZero)},
		{Protocol: counters, Daemon: ring.WeaklyFair, Property: properties.Fair[pair]("huge", func(int) int { return 1e9 })},
		{Protocol: counters, Daemon: ring.WeaklyFair, Property: properties.Fair[pair]("large", func(int) int { return 2e6 })},
	} {
		p := enginetest.At(t, enginetest.Claim(t, c, engine.TableViews), 60)
		r, plan := NewRunner(t.Context(), p), Plan{}.at(p, task)
		_, err := r.Batch(t.Context(), plan, 1)
		require.NoError(t, err)
		assert.Less(t, r.work(), 8*plan.caseWork, c.Property.Name())
	}
}

func TestAPremiseThatTiesAVariableToTheIdentifierIsMetAtEverySize(t *testing.T) {
	const widest = 1<<20 - 1
	passOnLargest := oneAction(pair{A: widest, B: widest}, func(v pairView) bool { return v.Left().B > v.Self().B },
		func(v pairView, _ ring.Coins) pair { return pair{A: v.Self().A, B: v.Left().B} })
	identifiers := properties.Distinct("ids", func(s pair) int { return s.A })
	own := properties.All("own", func(v pairView) bool { return v.Self().B == v.Self().A })
	noLess := properties.All("no-less", func(v pairView) bool { return v.Self().B >= v.Self().A })
	sizes := []int{6, 16, 24, 31}
	for _, c := range []properties.Claim[pair]{
		{Protocol: passOnLargest, Property: properties.Always(own, noLess), Assume: identifiers},
		{Protocol: passOnLargest, Property: properties.Always(properties.And(identifiers, own), noLess)},
	} {
		task := runTask(t, enginetest.Claim(t, c, engine.TableViews), Scheduler{Plan: Plan{Cases: BatchSize}}, sizes...)
		for _, n := range sizes {
			assert.Greater(t, task.TestedAt[n], 1, "N=%d", n)
		}
	}
}

func TestAStallOnALargeRingCountsForMore(t *testing.T) {
	assert.False(t, GivesUpAfter([]Stall{{Size: 2}, {Size: 31}}))
	assert.True(t, GivesUpAfter([]Stall{{Size: 2}, {Size: 2}, {Size: 2}}))
	assert.True(t, GivesUpAfter([]Stall{{Size: 60}}))
}
