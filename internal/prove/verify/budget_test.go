package verify

import (
	"errors"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/testkit/sample"
)

// soundProof is a true claim with its certificate, and the work that confirming it takes.
type soundProof struct {
	name    string
	work    int
	confirm func(Budget) (Bound, error)
}

// fromFading returns the check of a variant of [fading].
func fromFading(change func(*proofOf)) func(Budget) (Bound, error) {
	return func(budget Budget) (Bound, error) {
		p := fading()
		change(p)
		return p.confirm(budget)
	}
}

// soundProofs has one for each part of the checker.
func soundProofs() []soundProof {
	everyMark := Formula{Op: All}
	stabilizes, firstMoves := newExample(), newExample()
	stabilizes.stabilizes()
	// On an odd ring the one privilege is at process 0, which passes it on.
	firstMoves.cert.Passes[0].Into.Accepts[2] = false
	firstMoves.cert.Passes = append(firstMoves.cert.Passes, Pass{First: true, Move: map[Letter][]Letter{0: {1, 1}}, Into: Automaton{
		Accepts: []bool{false, false, false, true},
		Edges:   [][]Edge{{{Letter: 0, To: 1}}, {{Letter: 0, To: 2}}, {{Letter: 1, To: 3}}, {{Letter: 0, To: 2}}},
	}})
	return []soundProof{
		{"a toll", 5710, fading().confirm},
		{"weights by index", 11782, drifting().confirm},
		{"coins, tokens and a victim", 66280, fromFading(func(p *proofOf) {
			p.byLevels(Circulates)
			p.rule(func(v View) []State { return when(v.Self == 0, 0, 1) })
			weight := inState(1, -1)
			unused := Term{Surroundings: Surroundings{Tokens: 1}}
			p.cert.Levels = &Levels{Levels: []Level{{weight, unused}}, Coins: slices.Repeat([]uint16{1}, 16)}
		})},
		{"a target in which the ring never rests", 3638, fromFading(func(p *proofOf) {
			p.byLevels(Converges)
			p.claim.Everyone = true
			p.rule(func(View) []State { return []State{0} })
		})},
		{"a premise that is left on the way", 6666, fromFading(func(p *proofOf) {
			p.byLevels(Attracts)
			p.claim.Premise = everyMark
		})},
		{"each process", 4664, fromFading(func(p *proofOf) { p.bySafety(PreservesEach, Safety{}) })},
		{"each process, with both neighbours", 7723, fromFading(func(p *proofOf) {
			p.bySafety(PreservesEach, Safety{})
			p.claim.Premise = everyMark
			p.code.allows = func(before, _ View) bool {
				p.code.right = true
				return before.Right == 1
			}
		})},
		{"each process, on rings too small for a fault", 4366, fromFading(func(p *proofOf) {
			p.flipping(PreservesEach)
			p.cert.Sizes = only(4)
			p.claim.Premise = Formula{Op: Count, Least: 4, Most: 4}
			p.code.allows = func(before, _ View) bool { return before.Self != before.Left }
		})},
		{"a sum", 5594, fromFading(func(p *proofOf) { p.bySafety(NeverGrows, Safety{}) })},
		{"an invariant of small rings, with both neighbours", 42662, fromFading(func(p *proofOf) {
			p.bySafety(Always, Safety{})
			p.cert.Sizes, p.claim.Target = only(3), Formula{Op: Count, Most: 3}
			p.code.labels = func(v View) uint32 {
				p.code.right = true
				return uint32(v.Self ^ v.Right)
			}
		})},
		{"a closed set, by letters", 5281, fromFading(func(p *proofOf) {
			p.bySafety(Closed, Safety{LetterOf: []Letter{0, 1, 0}})
			p.states, p.claim.Premise = 3, everyMark.Not()
		})},
		{"a closed target", 3821, fromFading(func(p *proofOf) {
			p.bySafety(Always, Safety{})
			p.claim.Premise, p.claim.Target = exactly(1), Formula{Op: Count, Most: 1}
		})},
		{"a target that is closed only within the premise", 5879, fromFading(func(p *proofOf) {
			p.bySafety(Always, Safety{WithinPremise: true, LetterOf: []Letter{0, 1, 0}})
			p.states, p.claim.Premise, p.claim.Target = 3, noMark, exactly(1).Not()
		})},
		{"a sweep into a closed set", 1533, stabilizes.confirmWithin},
		{"a move of process 0", 982, firstMoves.confirmWithin},
		{"fairness, of the strong part", 3318, func(budget Budget) (Bound, error) {
			e := newExample()
			table, err := e.tabulatePart(Strong, budget)
			if err != nil {
				return Bound{}, err
			}
			return Confirm(table, Claim{Kind: Fair}, &Certificate{Sizes: e.sizes, Part: Strong, Sweep: &Sweep{Service: ByRule}}, budget)
		}},
	}
}

// tally is a budget that adds up the work.
type tally struct{ work int }

func (*tally) Fit(int64) error { return nil }

func (t *tally) Spend(work int) error {
	t.work += work
	return nil
}

// Many conditions only keep a graph small. Losing one changes no answer here, but would put
// real proofs out of reach.
func TestSoundProofsAreConfirmedWithTheirUsualWork(t *testing.T) {
	for _, p := range soundProofs() {
		budget := new(tally)
		_, err := p.confirm(budget)
		assert.NoError(t, err, p.name)
		assert.Equal(t, p.work, budget.work, p.name)
	}
}

var errRanOut = errors.New("ran out")

// failsOnce is a budget that refuses one request: the first after so many whose chain of
// callers it has never refused.
type failsOnce struct {
	asked, after int
	refused      map[[24]uintptr]bool
	failed       bool
}

func (f *failsOnce) Fit(int64) error { return f.Spend(0) }

func (f *failsOnce) Spend(int) error {
	if f.asked++; f.failed || f.asked <= f.after {
		return nil
	}
	var callers [24]uintptr
	runtime.Callers(0, callers[:])
	if f.refused[callers] {
		return nil
	}
	f.refused[callers], f.after, f.failed = true, f.asked, true
	return errRanOut
}

func TestNothingIsConfirmedOnceTheBudgetHasRefused(t *testing.T) {
	for _, p := range soundProofs() {
		for budget := (&failsOnce{refused: map[[24]uintptr]bool{}}); ; budget.asked, budget.failed = 0, false {
			_, err := p.confirm(budget)
			if !budget.failed {
				break
			}
			require.ErrorIs(t, err, errRanOut, "%s, request %d", p.name, budget.after)
		}
	}
}

// endsAt is a budget that refuses every request after so many.
type endsAt struct{ left int }

func (e *endsAt) Fit(int64) error { return e.Spend(0) }

func (e *endsAt) Spend(int) error {
	if e.left--; e.left < 0 {
		return errRanOut
	}
	return nil
}

func TestTheCheckerStopsSoonAfterTheBudgetEnds(t *testing.T) {
	sample.SkipUnlessWhole(t)
	p := fading()
	p.bySafety(PreservesEach, Safety{})
	p.code.labels = func(v View) uint32 {
		p.code.right = true
		return uint32(v.Right)
	}
	p.claim.Single = true
	table, err := p.code.table(p.states, false, ample{})
	require.NoError(t, err)
	for requests := 0; ; requests++ {
		budget := &endsAt{left: requests}
		if _, err := Confirm(table, p.claim, &p.cert, budget); err == nil {
			break
		}
		require.Less(t, -budget.left, 10, "after %d requests", requests)
	}
}
