package verify

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// proofOf is a claim with its certificate, which a test may spoil.
type proofOf struct {
	code   *callbacks
	states int
	roles  bool
	claim  Claim
	cert   Certificate
}

func (p *proofOf) confirm(budget Budget) (Bound, error) {
	table, err := p.code.table(p.states, p.roles, budget)
	if err != nil {
		return Bound{}, err
	}
	return Confirm(table, p.claim, &p.cert, budget)
}

// rule makes the protocol one in which a process goes to one of some states, if there are any.
func (p *proofOf) rule(next func(View) []State) {
	p.code.actions = func(v View) []Action {
		if outcomes := next(v); outcomes != nil {
			return []Action{{Name: "A", Next: outcomes}}
		}
		return nil
	}
}

func when(holds bool, outcomes ...State) []State {
	if holds {
		return outcomes
	}
	return nil
}

func inState(s State, weight int64) Term {
	return Term{Surroundings: Surroundings{Any, Any, s, Any, Any, Any}, Weight: weight}
}

var noMark = Formula{Op: Count}

// fading proves that every process with 1, the mark, goes to 0 within N moves.
func fading() *proofOf {
	p := &proofOf{
		code:   &callbacks{labels: func(v View) uint32 { return uint32(v.Self & 1) }},
		states: 2,
		claim:  Claim{Kind: Within, Target: noMark},
		cert:   Certificate{Sizes: Sizes{Step: 1, Only: EveryLength()}, Levels: &Levels{Levels: []Level{{inState(1, 1)}}, Toll: 1}},
	}
	p.rule(func(v View) []State { return when(v.Self == 1, 0) })
	return p
}

func (p *proofOf) byLevels(kind Kind) { p.claim.Kind, p.cert.Levels.Toll = kind, 0 }

func (p *proofOf) bySafety(kind Kind, cert Safety) {
	p.claim.Kind, p.cert.Levels, p.cert.Safety = kind, nil, &cert
	p.code.allows = func(before, after View) bool { return after.Self <= before.Self }
	p.code.weight = func(v View) int { return int(v.Self) }
	if kind == PreservesEach || kind == NeverGrows {
		p.claim.Test = p.code
	}
}

// flipping makes the protocol one in which every process flips, and the mark is a difference
// from the left neighbour. So swapping the two states is a symmetry.
func (p *proofOf) flipping(kind Kind) {
	p.bySafety(kind, Safety{Symmetries: [][]Letter{{1, 0}}})
	p.claim.Everyone = true
	p.code.labels = func(v View) uint32 { return uint32(v.Self ^ v.Left) }
	p.rule(func(v View) []State { return []State{1 - v.Self} })
}

// drifting proves that a mark which moves right, but never from the last process to the
// first, comes to rest. That takes a weight for each index.
func drifting() *proofOf {
	p := fading()
	p.roles = true
	p.code.labels = func(v View) uint32 { return uint32(len(p.code.actions(v))) }
	p.rule(func(v View) []State { return when(v.Place != First && v.Self != v.Left, v.Left) })
	p.byLevels(Converges)
	p.claim.Single = true
	var count, distance Level
	for _, place := range []Place{Middle, Last} {
		for s := range State(2) {
			differing := Surroundings{place, 1 - s, s, Any, Any, Any}
			count, distance = append(count, Term{differing, 1, 0}), append(distance, Term{differing, 0, -1})
		}
	}
	p.cert.Levels.Levels = []Level{count, distance}
	return p
}

func TestABoundCountsTheFirstStepExactly(t *testing.T) {
	bound, err := fading().confirm(ample{})
	require.NoError(t, err)
	assert.Equal(t, Bound{PerProcess: 1, Divisor: 1}, bound)

	p := fading() // a first move that lowers the level by 3, and is charged 2
	p.states, p.claim.Single = 3, true
	p.code.labels = func(v View) uint32 { return uint32(min(v.Self, 1)) }
	p.rule(func(v View) []State { return when(v.Self > 0, 0) })
	p.cert.Levels = &Levels{Levels: []Level{{inState(0, -1), inState(1, 1), inState(2, 2)}}, Toll: 2}
	bound, err = p.confirm(ample{})
	require.NoError(t, err)
	assert.Equal(t, Bound{PerProcess: 3, Offset: -1, Divisor: 2}, bound)
	assert.EqualValues(t, 7, bound.At(5))

	p.claim.Kind = Converges
	unasked, err := p.confirm(ample{})
	require.NoError(t, err)
	assert.Equal(t, bound, unasked)
}

func TestEachConditionOfACertificateIsChecked(t *testing.T) {
	for i, c := range []struct {
		reason string
		spoil  func(p *proofOf)
	}{
		{"exactly one method", func(p *proofOf) { p.cert.Levels = nil }},
		{"exactly one method", func(p *proofOf) { p.cert.Safety = new(Safety) }},
		{"exactly one method", func(p *proofOf) { p.cert.Sweep = new(Sweep) }},
		{"exactly one method", func(p *proofOf) { p.bySafety(Closed, Safety{}); p.cert.Sweep = new(Sweep) }},
		{"sizes are malformed", func(p *proofOf) { p.cert.Sizes.Step = 0 }},
		{"sizes are malformed", func(p *proofOf) { p.cert.Sizes.Step = math.MaxInt }},
		{"sizes are malformed", func(p *proofOf) { p.cert.Sizes.Residue = -1 }},
		{"sizes are malformed", func(p *proofOf) { p.cert.Sizes.Except = -1 }},
		{"sizes are malformed", func(p *proofOf) { p.cert.Sizes.Except = math.MaxInt }},
		{"sizes are malformed", func(p *proofOf) { p.cert.Sizes.Only.Loop = 1 }},
		{"sizes are malformed", func(p *proofOf) { p.cert.Sizes.Only.Loop = -1 }},

		{"one level, and a toll", func(p *proofOf) { p.cert.Levels.Toll = 0 }},
		{"one level, and a toll", func(p *proofOf) { p.cert.Levels.Toll = -1 }},
		{"one level, and a toll", func(p *proofOf) { p.cert.Levels.Toll = math.MaxInt64 }},
		{"one level, and a toll", func(p *proofOf) { p.cert.Levels.Levels = nil }},
		{"may rise without bound", func(p *proofOf) { p.cert.Levels.Toll = 2 }},
		{"may raise a sum", func(p *proofOf) { p.cert.Levels.Toll, p.claim.Single = 2, true }},
		{"level is too large", func(p *proofOf) { p.cert.Levels.Levels[0] = Level{inState(1, MostWeight), inState(0, -1)} }},
		{"level is too large", func(p *proofOf) { p.byLevels(Converges); p.cert.Levels.Levels[0][0].Weight = MostWeight + 1 }},
		{"level is too large", func(p *proofOf) { p.byLevels(Converges); p.cert.Levels.Levels[0][0].PerIndex = -MostWeight - 1 }},
		{"level is too large", func(p *proofOf) { p.cert.Levels.Levels[0] = slices.Repeat(p.cert.Levels.Levels[0], mostTerms+1) }},
		{"keep every level equal", func(p *proofOf) { p.byLevels(Converges); p.cert.Levels.Levels = nil }},
		{"has its coins", func(p *proofOf) { p.byLevels(Converges); p.cert.Levels.Coins = []uint16{0} }},
		{"not one that levels prove", func(p *proofOf) { p.byLevels(Fair) }},
		{"terminal configuration is not legitimate", func(p *proofOf) { p.claim.Target = Formula{Op: All} }},
		{"terminal configuration is not legitimate", func(p *proofOf) { p.byLevels(Circulates) }},
		{"must be closed", func(p *proofOf) {
			p.byLevels(Stabilizes)
			p.claim.Target = Formula{Op: Count, Least: 1, Most: 1}.Not()
		}},
		{"keep every level equal", func(p *proofOf) { // legitimate again and again, but not for good
			p.byLevels(Stabilizes)
			p.claim.Target, p.claim.Single, p.cert.Levels = Formula{Op: All}.Not(), true, &Levels{Silent: true}
			p.rule(func(v View) []State { return []State{1 - v.Self} })
		}},
		{"changes who leads", func(p *proofOf) { p.byLevels(Unique) }},
		{"leaves the premise", func(p *proofOf) {
			p.byLevels(Attracts)
			p.claim.Premise, p.cert.Levels.WithinPremise = Formula{Op: All}, true
		}},
		{"may rise without bound", func(p *proofOf) { *p = *drifting(); slices.Reverse(p.cert.Levels.Levels) }},
		{"may raise a sum", func(p *proofOf) {
			*p = *drifting()
			for i := range p.cert.Levels.Levels[1] {
				p.cert.Levels.Levels[1][i].PerIndex = 1
			}
		}},

		{"not one of single steps", func(p *proofOf) { p.bySafety(Converges, Safety{}) }},
		{"is terminal", func(p *proofOf) { p.bySafety(NoDeadlock, Safety{}) }},
		{"is terminal", func(p *proofOf) { // in only the first of the states that have one letter
			p.bySafety(NoDeadlock, Safety{LetterOf: []Letter{0, 0}})
			p.code.labels = func(View) uint32 { return 0 }
		}},
		{"starts outside", func(p *proofOf) { p.bySafety(Always, Safety{}) }},
		{"has a letter", func(p *proofOf) { p.bySafety(Closed, Safety{LetterOf: []Letter{0}}) }},
		{"has a letter", func(p *proofOf) { p.bySafety(Closed, Safety{LetterOf: []Letter{0, -1}}) }},
		{"has a letter", func(p *proofOf) { p.bySafety(Closed, Safety{LetterOf: []Letter{0, 2}}) }},
		{"determine the labels", func(p *proofOf) { p.bySafety(Closed, Safety{LetterOf: []Letter{0, 0}}) }},
		{"needs whole states", func(p *proofOf) { p.bySafety(PreservesEach, Safety{LetterOf: []Letter{1, 0}}) }},
		{"not a permutation", func(p *proofOf) { p.bySafety(Closed, Safety{Symmetries: [][]Letter{{0, 1, 1}}}) }},
		{"not a permutation", func(p *proofOf) { p.bySafety(Closed, Safety{Symmetries: [][]Letter{{0, 0}}}) }},
		{"not a permutation", func(p *proofOf) { p.bySafety(Closed, Safety{Symmetries: [][]Letter{{-1, 1}}}) }},
		{"not a permutation", func(p *proofOf) { p.bySafety(Closed, Safety{Symmetries: [][]Letter{{0, 2}}}) }},
		{"not a permutation", func(p *proofOf) { p.bySafety(Closed, Safety{Symmetries: [][]Letter{{0, 1}, {0}}}) }},
		{"changes a label", func(p *proofOf) { p.bySafety(Closed, Safety{Symmetries: [][]Letter{{1, 0}}}) }},
		{"whether a process is enabled", func(p *proofOf) {
			p.bySafety(Closed, Safety{Symmetries: [][]Letter{{1, 0}}})
			p.code.labels = func(View) uint32 { return 0 }
		}},
		{"changes a move", func(p *proofOf) {
			p.bySafety(Closed, Safety{Symmetries: [][]Letter{{1, 0}}})
			p.code.labels = func(View) uint32 { return 0 }
			p.rule(func(View) []State { return []State{0} })
		}},
		{"fails the property's test", func(p *proofOf) { // only in the image of the steps that the graph keeps
			p.flipping(PreservesEach)
			p.claim.Premise, p.code.allows = noMark, func(before, _ View) bool { return before.Self == 0 }
		}},
		{"fails the property's test", func(p *proofOf) { // only in those steps themselves
			p.flipping(PreservesEach)
			p.claim.Premise, p.code.allows = noMark, func(before, _ View) bool { return before.Self == 1 }
		}},
		{"fails the property's test", func(p *proofOf) { // only with a right neighbour that a one-way graph never has
			p.bySafety(PreservesEach, Safety{})
			p.code.allows = func(before, _ View) bool { p.code.right = true; return before.Right == 0 }
		}},
		{"fails the property's test", func(p *proofOf) { // only at the last process
			p.bySafety(PreservesEach, Safety{})
			p.roles = true
			p.code.allows = func(before, _ View) bool { return before.Place != Last }
		}},
		{"weight is too large", func(p *proofOf) {
			p.bySafety(NeverGrows, Safety{})
			p.code.weight = func(View) int { return math.MaxInt }
		}},
		{"weight is too large", func(p *proofOf) {
			p.bySafety(NeverGrows, Safety{})
			p.code.weight = func(View) int { return math.MinInt }
		}},
	} {
		p := fading()
		c.spoil(p)
		_, err := p.confirm(ample{})
		assert.ErrorIs(t, err, ErrRejected, "case %d", i)
		assert.ErrorContains(t, err, c.reason, "case %d", i)
	}
}

func TestFaultsInUserCodeAreErrors(t *testing.T) {
	calls := 0
	flaky := func() bool { calls++; return calls == 6 }
	guard, label, test, fault, lateFault := fading(), fading(), fading(), fading(), fading()
	guard.rule(func(View) []State { return when(flaky(), 0) })
	label.code.labels = func(View) uint32 { return uint32(len(when(flaky(), 0))) }
	test.bySafety(PreservesEach, Safety{})
	test.code.allows = func(_, _ View) bool { return !flaky() }
	for _, p := range []*proofOf{guard, label, test} {
		calls = 0
		_, err := p.confirm(ample{})
		assert.ErrorAs(t, err, new(ImpureError))
	}
	fault.code.err = errRanOut
	lateFault.bySafety(PreservesEach, Safety{})
	lateFault.code.allows = func(_, _ View) bool { lateFault.code.err = errRanOut; return true }
	for _, p := range []*proofOf{fault, lateFault} {
		_, err := p.confirm(ample{})
		assert.ErrorIs(t, err, errRanOut)
	}
	for _, states := range []int{1 << 13, math.MaxUint16, math.MaxInt/2 + 1} {
		_, err := Tabulate(fault.code, states, false, ample{})
		assert.ErrorIs(t, err, ErrTooManyViews)
	}
}

func TestASumThatCouldOverflowIsRefused(t *testing.T) {
	g := &graph{nodes: 2, arcs: []arc{{from: source, to: sink}}}
	for _, weight := range []int64{heaviest + 1, -heaviest - 1} {
		_, err := g.longest(ample{}, source, func(arc) int64 { return weight })
		assert.ErrorContains(t, err, "too large")
	}
}

func TestMeetsAgreesWithTryingEverySize(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	lengths := func() Lengths {
		l := Lengths{Listed: make([]bool, 1+random.IntN(7))}
		for i := range l.Listed {
			l.Listed[i] = random.IntN(3) == 0
		}
		l.Loop = random.IntN(len(l.Listed))
		return l
	}
	for range 3000 {
		s, l := Sizes{Step: 1 + random.IntN(4), Except: random.IntN(7), Only: lengths()}, lengths()
		s.Residue = random.IntN(s.Step)
		want := false
		for n := LeastSize; n < 1200 && !want; n++ {
			want = n%s.Step == s.Residue && (s.Except == 0 || n%s.Except != 0) && s.Only.Has(n) && l.Has(n)
		}
		require.Equal(t, want, s.Meets(l), "%+v, %+v", s, l)
		require.False(t, s.Step > 1 && s.Has(s.Residue+8*s.Step+1))
	}
	assert.False(t, Lengths{}.Has(3))
	none := Lengths{Listed: make([]bool, 4)}
	assert.True(t, Sizes{Step: 1, Except: 1 << 30, Only: none}.Meets(EveryLength()), "too long to go through")
	assert.True(t, Sizes{Step: math.MaxInt / 2, Only: none}.Meets(EveryLength()), "too far to go")
	assert.False(t, Sizes{Step: 1, Except: 1 << 30, Only: EveryLength()}.Meets(none))
}
