package verify

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/testkit/sample"
)

// paths returns the paths of n arcs from a node to the sink.
func (g *graph) paths(from int32, n int) (paths [][]arc) {
	if n == 0 && from == sink {
		return [][]arc{nil}
	}
	for _, a := range g.arcs {
		if a.from != from || n == 0 {
			continue
		}
		for _, rest := range g.paths(a.to, n-1) {
			paths = append(paths, append([]arc{{before: a.before, after: a.after, moves: a.moves}}, rest...))
		}
	}
	return paths
}

// windows returns those of a configuration, in which the token is atom 1.
func (r *plainRing) windows(c, victim int) (windows []window) {
	n := len(r.configs[c])
	for p := range n {
		w := windowOf(r.table.Index(r.view(c, p)), map[int]Place{0: First, n - 1: Last}[p])
		for q := range n {
			if q != p && r.has(c, q, 1) {
				w |= map[bool]window{true: tokenToLeft, false: tokenToRight}[q < p]
			}
		}
		if p >= victim {
			w |= map[bool]window{true: atVictim, false: pastVictim}[p == victim]
		}
		windows = append(windows, w)
	}
	return windows
}

// obeys reports whether the coins of a step fall as a certificate says.
func (r *plainRing) obeys(cert *Levels, from int, s plainStep) bool {
	seen := 0
	for p, next := range r.configs[s.to] {
		view := r.table.Index(r.view(from, p))
		leadsThere := func(a Action) bool { return a.Next[int(cert.Coins[4*view+seen])%len(a.Next)] == next }
		if s.movers>>p&1 == 1 && !slices.ContainsFunc(r.table.Rules[r.table.Rule[view]], leadsThere) {
			return false
		}
		seen |= s.movers>>p&1*2 | int(r.table.Labels[view]>>cert.Token&1)
	}
	return true
}

func TestTheGraphHasExactlyTheStepsOfARing(t *testing.T) {
	compared := 0
	for seed := range sample.Size(300, 3000) {
		d := drawing{Rand: rand.New(rand.NewPCG(uint64(seed), 1)), code: new(callbacks), states: 2}
		d.protocol(true)
		table, err := d.code.table(d.states, d.oneIn(3), ample{})
		require.NoError(t, err)
		n, cert := 3+d.IntN(2), &Levels{Token: 1, Levels: []Level{{{Surroundings: Surroundings{Tokens: 1}}}}}
		for range 4 * table.Views() {
			cert.Coins = append(cert.Coins, uint16(d.IntN(2)))
		}
		c := &checker{table: table, claim: d.claim(Circulates), sizes: only(n), budget: ample{}}
		c.claim.Assume, c.claim.Atom = Formula{}, 0
		require.NoError(t, c.useLetters(&Safety{}))
		g, err := c.stepsOfTraps(cert, Formula{})
		require.NoError(t, err)
		got, want := map[[4]arc]bool{}, map[[4]arc]bool{}
		for _, path := range slices.Concat(g.paths(source, n), g.paths(source, n-1)) {
			got[[4]arc(append(path, arc{}, arc{}))] = true
		}
		r := newPlainRing(table, c.claim, n)
		for from := range r.configs {
			for _, s := range r.steps(from) {
				for victim := range n {
					if !r.obeys(cert, from, s) || r.has(from, victim, 0) || r.has(s.to, victim, 0) {
						continue
					}
					var path []arc
					after := r.windows(s.to, victim)
					for p, before := range r.windows(from, victim) {
						path = append(path, arc{before: before, after: after[p], moves: int32(s.movers >> p & 1)})
					}
					want[[4]arc(append(path, arc{}))] = true
				}
			}
		}
		require.True(t, maps.Equal(want, got), "seed %d: %d steps for %d", seed, len(got), len(want))
		compared += len(want)
	}
	assert.Greater(t, compared, sample.Floor(5000))
}

func TestATermMatchesOnlyItsOwnWindows(t *testing.T) {
	v, w := View{Left: 1, Self: 2, Right: 3}, windowOf(7, Last)|tokenToRight|atVictim
	exact := Surroundings{Place: Last, Left: 1, Self: 2, Right: 3, Tokens: 2, Victim: 1}
	assert.True(t, Term{Surroundings: exact}.matches(v, w))
	for field := range 6 {
		s := exact
		value := []*int32{(*int32)(&s.Place), &s.Left, &s.Self, &s.Right, &s.Tokens, &s.Victim}[field]
		*value = 0
		assert.False(t, Term{Surroundings: s}.matches(v, w), "field %d", field)
		*value = Any
		assert.True(t, Term{Surroundings: s}.matches(v, w), "field %d", field)
	}
}
