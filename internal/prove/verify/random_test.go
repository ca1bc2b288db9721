package verify

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/testkit/sample"
)

// callbacks is user code made of functions, which set right when they read that neighbour.
type callbacks struct {
	actions func(View) []Action
	labels  func(View) uint32
	allows  func(before, after View) bool
	weight  func(View) int
	right   bool
	err     error
}

func (c *callbacks) Actions(v View) []Action        { return c.actions(v) }
func (c *callbacks) Labels(v View) uint32           { return c.labels(v) }
func (c *callbacks) Allows(before, after View) bool { return c.allows(before, after) }
func (c *callbacks) Weight(v View) int              { return c.weight(v) }
func (c *callbacks) Err() error                     { return c.err }

func (c *callbacks) ReadRight() (read bool) {
	read, c.right = c.right, false
	return read
}

func (c *callbacks) table(states int, roles bool, budget Budget) (*Table, error) {
	t, err := Tabulate(c, states, roles, budget)
	if err != nil {
		return nil, err
	}
	return t.Labelled(c, budget)
}

// ample is a budget that never ends.
type ample struct{}

func (ample) Spend(int) error { return nil }
func (ample) Fit(int64) error { return nil }

// drawing draws a protocol, a claim and a certificate, with no thought for whether they fit.
type drawing struct {
	*rand.Rand
	code   *callbacks
	states int
}

func (d drawing) oneIn(n int) bool { return d.IntN(n) == 0 }

// function draws one from views to 0..n-1. It may see only the process itself, or differences.
func (d drawing) function(n int) func(View) int {
	results := make([]int, 3*27)
	for i := range results {
		results[i] = d.IntN(n)
	}
	sight, states := d.IntN(6), State(d.states)
	return func(v View) int {
		switch sight {
		case 0:
			v = View{Self: v.Self}
		case 1:
			v = View{Left: (v.Left + states - v.Self) % states}
		case 2:
			d.code.right = true
		default:
			v.Right = 0
		}
		return results[((State(v.Place)*3+v.Left)*3+v.Self)*3+v.Right]
	}
}

func (d drawing) protocol(coins bool) {
	busy, enabled, by, other := 1+d.IntN(3), d.function(4), d.function(d.states-1), d.function(4)
	overlap := d.oneIn(3)
	d.code.actions = func(v View) []Action {
		next := (v.Self + 1 + State(by(v))) % State(d.states)
		switch {
		case enabled(v) >= busy:
			return nil
		case coins && other(v) < 2:
			return []Action{{Next: []State{min(next, v.Self), max(next, v.Self)}}}
		case overlap && other(v) == 3:
			return []Action{{Next: []State{next}}, {Next: []State{(next + 1) % State(d.states)}}}
		}
		return []Action{{Next: []State{next}}}
	}
	mark := d.function(2)
	d.code.labels = func(v View) uint32 { return uint32(mark(v) + 2*min(1, len(d.code.actions(v)))) }
	was, is := d.function(3), d.function(3)
	d.code.allows = func(before, after View) bool { return was(before)+is(after) > 0 }
	d.code.weight = d.function(3)
}

func (d drawing) formula() Formula {
	k, atom := d.IntN(3), d.IntN(2)
	switch d.IntN(9) {
	case 0:
		return Formula{Op: Op(d.IntN(2)), Parts: []Formula{d.formula(), d.formula()}}
	case 1:
		return d.formula().Not()
	case 2:
		return Formula{Op: All, Atom: atom}
	case 3:
		return Formula{Op: Count, Atom: atom, Least: k, Most: math.MaxInt}
	case 4, 5:
		return Formula{Op: Count, Atom: 1} // terminal
	}
	return Formula{Op: Count, Atom: atom, Least: d.IntN(k + 1), Most: k}
}

func (d drawing) claim(kind Kind) Claim {
	daemon := d.IntN(4)
	c := Claim{
		Kind: kind, Single: daemon == 1, Apart: daemon == 2, Everyone: daemon == 3,
		Premise: d.formula(), Target: d.formula(), Atom: d.IntN(2),
	}
	if d.oneIn(4) {
		c.Assume = d.formula()
	}
	if kind == PreservesEach || kind == NeverGrows {
		c.Test = d.code
	}
	return c
}

func (d drawing) letters(n int) (letters []Letter) {
	for range d.states {
		letters = append(letters, Letter(d.IntN(n)))
	}
	return letters
}

func (d drawing) safety() *Safety {
	cert := &Safety{WithinPremise: d.oneIn(2)}
	switch d.IntN(6) {
	case 0:
		cert.LetterOf = d.letters(2)
	case 1:
		cert.Symmetries = [][]Letter{d.letters(d.states)}
	case 2, 3:
		cert.Symmetries = [][]Letter{[]Letter{Letter(d.states - 1), 0, 1}[:d.states]}
	}
	return cert
}

func (d drawing) levels(views int) *Levels {
	cert := &Levels{Token: d.IntN(2), Silent: d.oneIn(3), WithinPremise: d.oneIn(2)}
	field := func(values, oneIn int) int32 {
		if d.oneIn(oneIn) {
			return d.Int32N(int32(values))
		}
		return Any
	}
	for range 1 + d.IntN(3) {
		var level Level
		for range d.IntN(4) {
			level = append(level, Term{
				Surroundings{Place(field(3, 8)), field(d.states, 3), field(d.states, 1), field(d.states, 8), field(4, 6), field(3, 8)},
				d.Int64N(5) - 2, int64(field(3, 5)+1) / 2 * (d.Int64N(3) - 1),
			})
		}
		cert.Levels = append(cert.Levels, level)
	}
	if d.oneIn(3) {
		cert.Levels, cert.Toll = cert.Levels[:1], 1+d.Int64N(2)
	}
	for i := 0; i < 4*views && cert.Toll == 0; i++ {
		cert.Coins = append(cert.Coins, uint16(d.IntN(2)))
	}
	return cert
}

func only(n int) Sizes {
	listed := make([]bool, n+2)
	listed[n] = true
	return Sizes{Step: 1, Only: Lengths{Listed: listed, Loop: n + 1}}
}

func TestNoCertificateProvesAFalseClaim(t *testing.T) {
	kinds := []Kind{NoDeadlock, Closed, PreservesEach, NeverGrows, Always, Converges, Attracts, Within, Stabilizes, Unique, Circulates}
	confirmed := map[Kind]int{}
	for seed := range sample.Of(6000) {
		d := drawing{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), code: new(callbacks), states: 2}
		kind, n := kinds[seed%len(kinds)], 3+d.IntN(3)
		if d.oneIn(5) {
			d.states, n = 3, 3
		}
		d.protocol(kind != Stabilizes && kind != Unique && d.oneIn(2))
		table, err := d.code.table(d.states, d.oneIn(3), ample{})
		require.NoError(t, err)
		claim := d.claim(kind)
		cert := &Certificate{Sizes: only(n), Safety: d.safety()}
		if oneStep := seed%len(kinds) < 5; oneStep == d.oneIn(20) {
			cert.Safety, cert.Levels = nil, d.levels(table.Views())
		}
		bound, err := Confirm(table, claim, cert, ample{})
		if err != nil {
			require.ErrorIs(t, err, ErrRejected, "seed %d", seed)
			exact := seed%len(kinds) < 4 && cert.Safety != nil && cert.Safety.LetterOf == nil && cert.Safety.Symmetries == nil
			require.True(t, !exact || newPlainRing(table, claim, n).fails(), "seed %d: %v, yet the claim holds", seed, err)
			continue
		}
		confirmed[kind]++
		plain := newPlainRing(table, claim, n)
		require.False(t, plain.fails(), "seed %d: a false claim is confirmed", seed)
		if kind == Within {
			require.False(t, plain.exceeds(bound.At(n)), "seed %d: %v is no bound", seed, bound)
		}
	}
	for _, kind := range kinds {
		assert.Greater(t, confirmed[kind], sample.Floor(15), "kind %d", kind)
	}
}
