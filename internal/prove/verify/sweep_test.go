package verify

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// example is a true claim with its proof, for a test to spoil. The protocol is SSCTC on
// an odd ring: a state is 2*privilege bit + token bit, and a bit that equals the left
// neighbour's is a mark. Atom 0 is the privilege.
type example struct {
	table *Table
	claim Claim
	sizes Sizes
	cert  *Sweep
}

const states = 4

func exactly(k int) Formula { return Formula{Op: Count, Least: k, Most: k} }

// alternating is the set 0 1, 0 1 0, 0 1 0 1 and so on: only process 0 can be privileged.
func alternating() Automaton {
	return Automaton{
		Accepts: []bool{false, true, true},
		Edges:   [][]Edge{{{Letter: 0, To: 1}}, {{Letter: 1, To: 2}}, {{Letter: 0, To: 1}}},
	}
}

// oneMark is the set of words from 0 that repeat a letter at most once.
func oneMark() Automaton {
	return Automaton{
		Accepts: []bool{false, true, true, true, true},
		Edges: [][]Edge{
			{{Letter: 0, To: 1}},
			{{Letter: 0, To: 3}, {Letter: 1, To: 2}},
			{{Letter: 0, To: 1}, {Letter: 1, To: 4}},
			{{Letter: 1, To: 4}},
			{{Letter: 0, To: 3}},
		},
	}
}

func newExample() *example {
	e := &example{
		table: &Table{States: states, Labels: make([]uint32, states*states), Rule: make([]int32, states*states)},
		claim: Claim{Kind: Converges, Target: exactly(1)},
		sizes: Sizes{Step: 2, Residue: 1, Only: EveryLength()},
		cert: &Sweep{
			Service:    ByRule,
			Letters:    2,
			LetterOf:   []Letter{0, 0, 1, 1},
			Symmetries: [][]Letter{{1, 0}},
			Passes:     []Pass{{Move: map[Letter][]Letter{0: {1, 1}, 1: {0, 0}}, Into: alternating()}},
		},
	}
	for left := range State(states) {
		for self := range State(states) {
			privileged := left/2 == self/2
			if privileged {
				e.table.Labels[left*states+self] = 1
			}
			switch {
			case left%2 != self%2:
				e.set(left, self)
			case privileged:
				e.set(left, self, []State{self ^ 1, self ^ 3})
			default:
				e.set(left, self, []State{self ^ 1})
			}
		}
	}
	return e
}

// set gives a view one action for each list of outcomes.
func (e *example) set(left, self State, outcomes ...[]State) {
	var rule []Action
	for _, next := range outcomes {
		rule = append(rule, Action{Name: "A", Next: next})
	}
	e.table.Rule[left*states+self] = int32(len(e.table.Rules))
	e.table.Rules = append(e.table.Rules, rule)
}

// stabilizes makes the claim one that needs a closed set, and adds that set.
func (e *example) stabilizes() {
	e.claim.Kind = Stabilizes
	e.cert.Passes = append(e.cert.Passes, Pass{Move: map[Letter][]Letter{0: {0, 1}}, Into: oneMark()})
}

// withoutSymmetry restates the proof so that a test may change one view alone.
func (e *example) withoutSymmetry() {
	e.cert.Symmetries = nil
	into := &e.cert.Passes[0].Into
	into.Edges[0] = append(into.Edges[0], Edge{Letter: 1, To: 2})
}

func (e *example) confirmWithin(budget Budget) (Bound, error) {
	return Confirm(e.table, e.claim, &Certificate{Sizes: e.sizes, Sweep: e.cert}, budget)
}

func (e *example) confirm() error {
	_, err := e.confirmWithin(ample{})
	return err
}

// oneSize returns the set of one size.
func oneSize(n int) Sizes {
	listed := make([]bool, n+2)
	listed[n] = true
	return Sizes{Step: n, Only: Lengths{Listed: listed, Loop: n + 1}}
}

func TestSoundProofsAreConfirmed(t *testing.T) {
	variants := map[string]func(*example){
		"converges":        func(*example) {},
		"circulates":       func(e *example) { e.claim.Kind = Circulates },
		"stabilizes":       (*example).stabilizes,
		"fair":             func(e *example) { e.claim.Kind = Fair },
		"without symmetry": (*example).withoutSymmetry,
		"attracts":         func(e *example) { e.claim.Kind = Attracts },
		"overlap":          func(e *example) { e.set(0, 0, []State{1, 3}, []State{3, 1}) },
	}
	for name, vary := range variants {
		e := newExample()
		vary(e)
		assert.NoError(t, e.confirm(), name)
	}
}

func TestEveryPremiseIsChecked(t *testing.T) {
	fair := func(spoil func(*example)) func(*example) {
		return func(e *example) {
			e.claim.Kind = Fair
			spoil(e)
		}
	}
	tests := []struct {
		reason string
		spoil  func(*example)
	}{
		{"neither bounded nor synchronous", func(e *example) { e.cert.Service = ByDaemon }},
		{"service is of an unknown kind", func(e *example) { e.cert.Service = 0 }},
		{"this kind of claim", func(e *example) { e.claim.Kind = Closed }},
		{"has roles", func(e *example) { e.table.Roles = true }},
		{"reads the right neighbour", func(e *example) { e.table.TwoWay = true }},
		{"act for ever", func(e *example) { e.set(0, 0, []State{0, 1, 3}) }},
		{"act for ever", func(e *example) { e.set(0, 0, []State{1, 3}, []State{0, 3}) }},
		{"act for ever", func(e *example) { e.set(0, 1, []State{0}) }},
		{"act for ever", func(e *example) { e.set(3, 3, []State{0, 2, 3}) }},
		{"is terminal", func(e *example) { e.sizes = oneSize(6) }},
		{"is terminal", func(e *example) { e.sizes.Step, e.sizes.Residue = 1, 0 }},
		{"is not lazy", func(e *example) { e.set(0, 0, []State{3}) }},
		{"is not lazy", func(e *example) { e.set(0, 0, []State{1, 3}, []State{3}) }},
		{"do not determine the labels", func(e *example) { e.table.Labels[1] = 0 }},
		{"not a permutation", func(e *example) { e.cert.Symmetries[0] = []Letter{0, 0} }},
		{"not a permutation", func(e *example) { e.cert.Symmetries = append(e.cert.Symmetries, []Letter{0, 0}) }},
		{"symmetry changes a label", func(e *example) { clear(e.table.Labels[:2*states]) }},
		{"symmetry changes a sure move", func(e *example) { e.set(0, 0, []State{1}) }},
		{"symmetry changes a possible move", func(e *example) { e.set(0, 2, []State{1, 3}) }},
		{"a move is not sure", func(e *example) {
			e.withoutSymmetry()
			e.set(0, 0, []State{1}) // the other view with these letters still offers it
		}},
		{"a move is not sure", func(e *example) {
			e.withoutSymmetry()
			e.set(0, 0, []State{1, 3}, []State{1}) // the daemon picks the action
		}},
		{"a move is not sure", func(e *example) {
			e.claim.Prompt = true
			e.cert.Service = ByDaemon // a privileged process may lack the token
		}},
		{"not taken into the next set", func(e *example) { e.cert.Passes[0].Move[0][0] = 0 }},
		{"not taken into the next set", func(e *example) { e.cert.Passes[0].First = true }},
		{"not taken into the next set", func(e *example) { e.cert.Symmetries = nil }},
		{"not taken into the next set", func(e *example) { e.cert.Passes[0].Into.Accepts[1] = false }},
		{"not within the target", func(e *example) { e.claim.Target = exactly(0) }},
		{"not within the target", func(e *example) { e.cert.Passes = nil }},
		{"not within the target", func(e *example) { // on every ring but those of 3 and 5
			e.claim.Target = Formula{Op: Count, Most: 5}
			e.cert.Passes = nil
		}},
		{"not within the target", func(e *example) {
			e.stabilizes()
			e.claim.Target = exactly(3)
		}},
		{"not within the target", func(e *example) {
			e.claim.Kind = Unique
			e.claim.Atom = 1
		}},
		{"not within the target", func(e *example) {
			e.claim.Kind = Unique
			e.cert.Passes = nil // at least one process leads
		}},
		{"process 0 is not a holder", func(e *example) {
			e.claim.Kind = Circulates
			e.claim.Atom = 1
		}},
		{"process 0 is not a holder", func(e *example) {
			e.stabilizes()
			e.claim.Kind = Circulates
		}},
		{"a step leaves the last set", func(e *example) { e.claim.Kind = Stabilizes }},
		{"changes who leads", func(e *example) {
			e.stabilizes()
			e.claim.Kind = Unique
		}},
		{"changes who leads", func(e *example) {
			e.stabilizes()
			e.claim.Kind = Unique
			e.claim.Atom = 1
			for view := range e.table.Labels {
				e.table.Labels[view] <<= 1
			}
		}},
		{"leaves its process enabled", fair(func(e *example) { e.set(0, 0, []State{1}, []State{2}) })},
		{"leaves its process enabled", fair(func(e *example) { e.set(3, 3, []State{0, 1}) })},
		{"is terminal", fair(func(e *example) { e.sizes = oneSize(4) })},
		{"nothing shows that everybody acts", fair(func(e *example) {
			e.claim.Prompt = true
			e.cert.Service = ByDaemon
		})},
		{"not every state has a letter", func(e *example) { e.cert.LetterOf = e.cert.LetterOf[1:] }},
		{"not every state has a letter", func(e *example) { e.cert.LetterOf[0] = 2 }},
		{"not every state has a letter", func(e *example) { e.cert.Letters = states + 1 }},
		{"not a permutation", func(e *example) { e.cert.Symmetries[0][0] = -1 }},
		{"a pass is malformed", func(e *example) { e.cert.Passes[0].Move = nil }},
		{"a pass is malformed", func(e *example) { e.cert.Passes[0].Into = Automaton{} }},
		{"a pass is malformed", func(e *example) { e.cert.Passes[0].Into.Edges[0][0].To = 3 }},
		{"a pass is malformed", func(e *example) { e.cert.Passes[0].Into.Edges[0][0].Letter = 2 }},
		{"a pass is malformed", func(e *example) { e.cert.Passes[0].Into.Accepts = []bool{false, true} }},
	}
	for i, test := range tests {
		e := newExample()
		test.spoil(e)
		err := e.confirm()
		assert.ErrorIs(t, err, ErrRejected, "case %d", i)
		assert.ErrorContains(t, err, test.reason, "case %d", i)
	}
}

// After the pass one process is privileged.
func TestCountsAreExact(t *testing.T) {
	for n := 3; n <= 7; n += 2 {
		for least := 0; least <= n+1; least++ {
			for most := 0; most <= n+1; most++ {
				e := newExample()
				e.sizes = oneSize(n)
				e.claim.Target = Formula{Op: Count, Least: least, Most: most}
				require.Equal(t, least <= 1 && 1 <= most, e.confirm() == nil, "one of %d in %d..%d", n, least, most)

				e.cert.Passes = nil // any odd number of processes may now be privileged
				require.Equal(t, least <= 1 && n <= most, e.confirm() == nil, "any of %d in %d..%d", n, least, most)
			}
		}
	}
}

func TestOperatorsCombineCounts(t *testing.T) {
	confirms := func(op Op, parts ...Formula) bool {
		e := newExample()
		e.claim.Target = Formula{Op: op, Parts: parts}
		return e.confirm() == nil
	}
	for _, a := range []int{1, 3} {
		assert.Equal(t, a != 1, confirms(Not, exactly(a)), "not %d", a)
		for _, b := range []int{1, 3} {
			assert.Equal(t, a == 1 && b == 1, confirms(And, exactly(a), exactly(b)), "%d and %d", a, b)
			assert.Equal(t, a == 1 || b == 1, confirms(Or, exactly(a), exactly(b)), "%d or %d", a, b)
		}
	}
}

func TestADeadlockIsFoundAtJustItsSizes(t *testing.T) {
	for least := range State(2) {
		e := newExample()
		for left := range State(states) {
			rest := (left+1-least)%3 + least // so a ring that counts through three states is terminal
			for self := range State(states) {
				e.set(left, self, []State{rest})
			}
			e.set(left, rest)
		}
		for n := LeastSize; n <= 20; n++ {
			e.claim.Kind = Fair
			e.sizes = oneSize(n)
			assert.Equal(t, n%3 != 0, e.confirm() == nil, "N=%d, from state %d", n, least)
		}
	}
}

func TestLengthsThatRepeatAgreeWithStepping(t *testing.T) {
	// A tail of two, then cycles of three and four.
	p := &product{next: [][]int32{{1}, {2, 5}, {3}, {4}, {2}, {6}, {7}, {8}, {5}}}
	want := []byte{1, 0, 0, 0, 0, 0, 0, 0, 0}
	p.spoiled = []bool{false, true, false, true, false, false, false, true, false}
	got, err := p.spoiledLengths(ample{})
	require.NoError(t, err)
	for n := range 60 {
		require.Equal(t, want[1]|want[3]|want[7] == 1, got.Has(n), "after %d letters", n)
		next := make([]byte, len(want))
		for node, mark := range want {
			for _, to := range p.next[node] {
				next[to] |= mark
			}
		}
		want = next
	}
}

func TestAChangeOfLeaderIsSeenAtEveryProcess(t *testing.T) {
	// Letters 0 and 1 turn into each other, and 1 leads. Letter 2 never changes.
	const letters, n = 3, 4
	c := &sweepChecker{checker: &checker{sizes: oneSize(n), budget: ample{}}, cert: &Sweep{Letters: letters}}
	for range letters {
		c.pairs = append(c.pairs, pair{possible: []Letter{0, 1}}, pair{possible: []Letter{0, 1}, labels: 1}, pair{possible: []Letter{2}})
	}
	c.findNormalForms()
	for changing := range n {
		set := &Automaton{Accepts: make([]bool, n+1), Edges: make([][]Edge, n+1)}
		set.Accepts[n] = true
		for p := range int32(n) {
			set.Edges[p] = []Edge{{Letter: 2, To: p + 1}}
			if int(p) == changing {
				set.Edges[p] = []Edge{{Letter: 0, To: p + 1}, {Letter: 1, To: p + 1}}
			}
		}
		assert.NoError(t, c.checkClosed(set, 0), "process %d", changing)
		assert.ErrorIs(t, c.checkClosed(set, 1), ErrRejected, "process %d", changing)
	}
}

func TestFairnessIsProvedWithTheBoundOfOneLessThanN(t *testing.T) {
	e := newExample()
	e.claim.Kind = Fair
	bound, err := e.confirmWithin(ample{})
	require.NoError(t, err)
	assert.Equal(t, []int64{2, 1000}, []int64{bound.At(3), bound.At(1001)})
}
