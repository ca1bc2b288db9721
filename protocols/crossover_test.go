package protocols_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	. "github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// The rules here are Protocols 5.3 and 5.5 written out, with nothing shared with
// the package. Each gives the next states' probabilities, or nil if disabled.

func protocol53(left, self SSCTCState, m int) map[SSCTCState]float64 {
	dt, t := (left.Strong.DT+1)%m, (left.Weak.T+1)%m
	if self.Strong.DT == dt {
		return nil
	}
	kept := SSCTCState{Weak: self.Weak, Strong: Token{DT: dt}}
	if self.Weak.T == t {
		return map[SSCTCState]float64{kept: 1}
	}
	return map[SSCTCState]float64{kept: 0.5, {Weak: Privilege{T: t}, Strong: kept.Strong}: 0.5}
}

func protocol55(left, self SSLEState, m int) map[SSLEState]float64 {
	dt, t, lm := (left.Strong.DT+1)%m, (left.Weak.T+1)%m, (left.Weak.LM+1)%m
	with := func(e Election) SSLEState { return SSLEState{Weak: e, Strong: Token{DT: dt}} }
	kept := with(self.Weak)
	switch leader := self.Weak.LM != lm; {
	case self.Strong.DT == dt:
		return nil
	case self.Weak.T == t:
		return map[SSLEState]float64{kept: 1}
	case leader && self.Weak.C != left.Weak.C:
		return map[SSLEState]float64{kept: 0.5, with(Election{LM: lm, T: t, C: left.Weak.C}): 0.5}
	case leader:
		return map[SSLEState]float64{kept: 0.5, with(Election{LM: self.Weak.LM, T: t}): 0.25, with(Election{LM: self.Weak.LM, T: t, C: true}): 0.25}
	}
	return map[SSLEState]float64{kept: 0.5, with(Election{LM: self.Weak.LM, T: t, C: left.Weak.C}): 0.5}
}

func ssctcStates(m int) (states []SSCTCState) {
	for i := range m * m {
		states = append(states, SSCTCState{Weak: Privilege{T: i % m}, Strong: Token{DT: i / m}})
	}
	return states
}

func ssleStates(m int) (states []SSLEState) {
	for _, s := range ssctcStates(m) {
		for i := range 2 * m {
			states = append(states, SSLEState{Weak: Election{LM: i % m, T: s.Weak.T, C: i >= m}, Strong: s.Strong})
		}
	}
	return states
}

func TestCrossoverEqualsProtocols53And55(t *testing.T) {
	for n, m := range map[int]int{2: 3, 3: 2, 4: 3, 6: 4, 7: 2} {
		assertSameViews(t, SSCTC(), n, ssctcStates(m), func(left, self SSCTCState) map[SSCTCState]float64 { return protocol53(left, self, m) })
		assertSameViews(t, SSLE(), n, ssleStates(m), func(left, self SSLEState) map[SSLEState]float64 { return protocol55(left, self, m) })
	}
}

func assertSameViews[S comparable](t *testing.T, p ring.Protocol[S], n int, states []S, byHand func(left, self S) map[S]float64) {
	config := make([]S, n)
	for i, left := range states {
		for j, self := range states {
			config[2%n] = states[(7*i+j)%len(states)] // the right neighbour must not matter
			config[0], config[1] = left, self
			outcomes, err := p.Outcomes(p.Config(config...).View(1))
			require.NoError(t, err)
			var got map[S]float64
			for _, o := range outcomes {
				if got == nil {
					got = map[S]float64{}
				}
				got[o.Next] += o.Probability
			}
			require.Equal(t, byHand(left, self), got, "N=%d, left %v, self %v", n, left, self)
		}
	}
}

func TestProjectionsOfACrossoverAreComputationsOfItsParts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := 2; n <= 8; n++ {
		assertProjections(t, random, SSCTC(), CTC(), n, ssctcStates(ring.SmallestNonDivisor(n)))
		assertProjections(t, random, SSLE(), LE(), n, ssleStates(ring.SmallestNonDivisor(n)))
	}
}

func assertProjections[W comparable](t *testing.T, random *rand.Rand, whole ring.Protocol[ring.Pair[W, Token]], weak ring.Protocol[W], n int, states []ring.Pair[W, Token]) {
	start := make([]ring.Pair[W, Token], n)
	for p := range start {
		start[p] = states[random.IntN(len(states))]
	}
	split := func(c ring.Config[ring.Pair[W, Token]]) (ring.Config[W], ring.Config[Token]) {
		weaks, strongs := make([]W, n), make([]Token, n)
		for p, s := range c.States() {
			weaks[p], strongs[p] = s.Weak, s.Strong
		}
		return weak.Config(weaks...), DTC().Config(strongs...)
	}
	before, weakMoves := whole.Config(start...), 0
	for range 200 {
		var step ring.Step
		for p := 0; len(step) == 0 || p%n > 0; p++ {
			outcomes, err := whole.Outcomes(before.View(p))
			require.NoError(t, err)
			if len(outcomes) > 0 && random.IntN(2) == 0 {
				o := outcomes[random.IntN(len(outcomes))]
				step = append(step, ring.Move{Process: p % n, Action: o.Action, Coins: o.Coins})
			}
		}
		after, err := whole.Apply(before, step)
		require.NoError(t, err)
		weakBefore, strongBefore := split(before)
		weakAfter, strongAfter := split(after)
		require.Equal(t, len(step), movesOfPart(t, DTC(), strongBefore, strongAfter, step))
		weakMoves += movesOfPart(t, weak, weakBefore, weakAfter, step)
		before = after
	}
	assert.Positive(t, weakMoves)
}

// movesOfPart requires that the movers whom a part enables made a move of it, and
// that everybody else kept its state.
func movesOfPart[S comparable](t *testing.T, part ring.Protocol[S], before, after ring.Config[S], step ring.Step) (moves int) {
	for p := range before.N() {
		outcomes, err := part.Outcomes(before.View(p))
		require.NoError(t, err)
		if len(outcomes) == 0 || !slices.ContainsFunc(step, func(m ring.Move) bool { return m.Process == p }) {
			require.Equal(t, before.State(p), after.State(p))
			continue
		}
		require.True(t, slices.ContainsFunc(outcomes, func(o ring.Outcome[S]) bool { return o.Next == after.State(p) }))
		moves++
	}
	return moves
}

func TestCoherentFollowsItsDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range sample.Of(3000) {
		n := 2 + i%6
		m := ring.SmallestNonDivisor(n)
		states := make([]Election, n)
		for p := range states {
			states[p] = Election{LM: (p + random.IntN(8)/7) % m, T: (p + random.IntN(8)/7) % m, C: random.IntN(4) == 0}
		}
		c := LE().Config(states...)
		want := slices.Repeat([]bool{true}, n)
		for p := range n {
			for q := p + 1; !IsLeader(c.View(q)) && !IsPrivileged(c.View(q)); q++ {
				want[p] = want[p] && c.State(q).C == c.State(p).C
			}
		}
		require.Equal(t, want, Coherent(c), c)
		leaders := 0
		for p := range n {
			if IsLeader(c.View(p)) {
				leaders++
			}
		}
		require.Equal(t, LEOnePrivilege().Holds(c) && leaders == 1 && !slices.Contains(want, false), LELegitimate().Holds(c), c)
	}
}
