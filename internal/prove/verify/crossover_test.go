package verify

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// crossed is the code of an [example], whose weak part is the privilege bit and whose strong
// part is the token bit. Atom 0 reads the one, and atom 1 the other.
type crossed struct {
	*example
	atom int
}

func (c crossed) Actions(v View) []Action { return c.table.Rules[c.table.Rule[c.table.Index(v)]] }
func (crossed) ReadRight() bool           { return false }
func (crossed) Err() error                { return nil }

func (c crossed) Labels(v View) uint32 {
	if c.atom == 0 && v.Left/2 == v.Self/2 || c.atom == 1 && v.Left%2 == v.Self%2 {
		return 1
	}
	return 0
}

func (crossed) Allows(_, _ View) bool { return true }
func (crossed) Weight(View) int       { return 0 }

// tabulatePart returns the labelled table of one part of an example.
func (e *example) tabulatePart(part Part, budget Budget) (*Table, error) {
	code := crossed{example: e, atom: map[Part]int{Weak: 0, Strong: 1}[part]}
	parts, err := TabulateParts(code, 2, 2, false, budget)
	if err != nil {
		return nil, err
	}
	return parts.Labelled(part, code, budget)
}

func (e *example) partTable(t *testing.T, part Part) *Table {
	table, err := e.tabulatePart(part, ample{})
	require.NoError(t, err)
	return table
}

func outcomesOf(t *Table) (byView [][]State) {
	for _, rule := range t.Rule {
		var next []State
		for _, action := range t.Rules[rule] {
			next = append(next, action.Next...)
		}
		byView = append(byView, next)
	}
	return byView
}

func TestEachPartGetsItsOwnTable(t *testing.T) {
	e := newExample()
	// The strong part is enabled in one view, which is neither the first nor the last.
	for left := range State(states) {
		for self := range State(states) {
			switch {
			case left%2 != 0 || self%2 != 1:
				e.set(left, self)
			case left/2 == self/2:
				e.set(left, self, []State{self ^ 1, self ^ 3})
			default:
				e.set(left, self, []State{self ^ 1})
			}
		}
	}
	strong, weak := e.partTable(t, Strong), e.partTable(t, Weak)
	assert.Equal(t, [][]State{nil, {0}, nil, nil}, outcomesOf(strong))
	assert.Equal(t, [][]State{{0, 1}, {1}, {0}, {0, 1}}, outcomesOf(weak), "where it is disabled, it acts to no effect")
	assert.Equal(t, []uint32{1, 0, 0, 1}, strong.Labels)
	assert.Equal(t, []uint32{1, 0, 0, 1}, weak.Labels)
}

func TestEveryPremiseOfTheLemmaOnCrossoversIsChecked(t *testing.T) {
	odd := newExample().sizes
	sweep := func(sizes Sizes) Certificate {
		cert := newExample().cert
		cert.Service, cert.LetterOf = ByDaemon, []Letter{0, 1}
		return Certificate{Sizes: sizes, Part: Weak, Sweep: cert}
	}
	safety := func(part Part) Certificate { return Certificate{Sizes: odd, Part: part, Safety: &Safety{}} }
	atMostOne := Formula{Op: Count, Most: 1}
	for _, test := range []struct {
		reason string
		part   Part
		claim  Claim
		cert   Certificate
		change func(*example)
	}{
		{part: Weak, claim: Claim{Kind: Converges, Target: atMostOne}, cert: sweep(odd)},
		{part: Weak, claim: Claim{Kind: Closed, Premise: atMostOne}, cert: safety(Weak)},
		{part: Strong, claim: Claim{Kind: NoDeadlock}, cert: safety(Strong)},
		{part: Strong, claim: Claim{Kind: Closed, Everyone: true, Premise: Formula{Op: All}}, cert: safety(Strong)},
		{reason: "is terminal", part: Weak, claim: Claim{Kind: Converges, Target: atMostOne}, cert: sweep(oneSize(4))},
		{
			reason: "act for ever", part: Weak, claim: Claim{Kind: Converges, Target: atMostOne}, cert: sweep(odd),
			change: func(e *example) {
				for _, left := range []State{0, 2} {
					e.set(left, left, []State{0, 1, 2, 3})
					e.set(left, 2-left, []State{2 - left, 3 - left})
				}
			},
		},
		{reason: "does not carry over", part: Weak, claim: Claim{Kind: NoDeadlock}, cert: safety(Weak)},
		{reason: "may read both parts", part: Strong, claim: Claim{Kind: PreservesEach, Test: crossed{}}, cert: safety(Strong)},
		{reason: "another part", part: Weak, claim: Claim{Kind: Closed, Premise: atMostOne}, cert: safety(Whole)},
		{
			// Everybody's bit flips if all act at once, but the strong part may hold some back.
			reason: "rejected", part: Weak, claim: Claim{Kind: Closed, Everyone: true, Premise: Formula{Op: All}}, cert: safety(Weak),
			change: func(e *example) {
				for self := range State(states) {
					e.set(self, self, []State{self ^ 3})
				}
			},
		},
	} {
		e := newExample()
		if test.change != nil {
			test.change(e)
		}
		_, err := Confirm(e.partTable(t, test.part), test.claim, &test.cert, ample{})
		if test.reason == "" {
			assert.NoError(t, err)
			continue
		}
		assert.ErrorIs(t, err, ErrRejected, test.reason)
		assert.ErrorContains(t, err, test.reason)
	}
}
