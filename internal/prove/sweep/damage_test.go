package sweep

import (
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
	"github.com/ringcheck/ringcheck/internal/testkit/prooftest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
)

// plainChecker judges the passes of a certificate word by word.
type plainChecker struct {
	letters *alphabet
	claim   verify.Claim
	n       int
}

// words yields every word that takes its letters from the choices for each process.
func words(choices [][]letter) iter.Seq[[]letter] {
	return func(yield func([]letter) bool) {
		for number := 0; ; number++ {
			word := make([]letter, len(choices))
			rest := number
			for p, letters := range choices {
				word[p] = letters[rest%len(letters)]
				rest /= len(letters)
			}
			if rest > 0 || !yield(word) {
				return
			}
		}
	}
}

func (c plainChecker) contains(set *automaton, word []letter) bool {
	at := int32(0)
	for _, l := range word {
		at = set.next(at, l)
	}
	return at != dead && set.Accepts[at]
}

func (c plainChecker) members(set *automaton) (members [][]letter) {
	var alphabet []letter
	for l := range letter(c.letters.size) {
		alphabet = append(alphabet, l)
	}
	for word := range words(slices.Repeat([][]letter{alphabet}, c.n)) {
		if c.contains(set, word) {
			members = append(members, word)
		}
	}
	return members
}

func (c plainChecker) pairAt(word []letter, p int) int {
	return c.letters.pair(word[(p+len(word)-1)%len(word)], word[p])
}

func (c plainChecker) normalized(word []letter) (normal []letter) {
	for _, l := range word {
		normal = append(normal, c.letters.normal[word[0]][l])
	}
	return normal
}

func (c plainChecker) holders(word []letter, atom int) (holders []int) {
	for p := range word {
		if c.letters.labels[c.pairAt(word, p)]>>atom&1 == 1 {
			holders = append(holders, p)
		}
	}
	return holders
}

func (c plainChecker) satisfies(word []letter, f verify.Formula) bool {
	holding := 0
	for _, part := range f.Parts {
		if c.satisfies(word, part) {
			holding++
		}
	}
	switch f.Op {
	case verify.And:
		return holding == len(f.Parts)
	case verify.Or:
		return holding > 0
	case verify.Not:
		return holding == 0
	case verify.All:
		return len(c.holders(word, f.Atom)) == len(word)
	default:
		count := len(c.holders(word, f.Atom))
		return f.Least <= count && count <= f.Most
	}
}

func (c plainChecker) passHolds(from *automaton, pass *verify.Pass) bool {
	var moves []letter
	for pair, sure := range c.letters.sure {
		left, self := pair/c.letters.size, pair%c.letters.size
		normal := c.letters.normal[left]
		next := slices.Index(normal, pass.Move[normal[left]][normal[self]])
		if next != self && !slices.Contains(sure, letter(next)) {
			return false
		}
		moves = append(moves, letter(next))
	}
	for _, word := range c.members(from) {
		if pass.First {
			word[0] = moves[c.pairAt(word, 0)]
			word = c.normalized(word)
		}
		for p := 1; p < len(word) && !pass.First; p++ {
			word[p] = moves[c.pairAt(word, p)]
		}
		if !c.contains((*automaton)(&pass.Into), word) {
			return false
		}
	}
	return true
}

func (c plainChecker) staysIn(set *automaton, word []letter) bool {
	choices := make([][]letter, len(word))
	for p := range word {
		choices[p] = c.letters.possible[c.pairAt(word, p)]
	}
	for next := range words(choices) {
		moved := !slices.Equal(c.holders(word, c.claim.Atom), c.holders(next, c.claim.Atom))
		if !c.contains(set, c.normalized(next)) || moved && c.claim.Kind == verify.Unique {
			return false
		}
	}
	return true
}

func (c plainChecker) isGood(set *automaton, word []letter) bool {
	switch c.claim.Kind {
	case verify.Circulates:
		return slices.Contains(c.holders(word, c.claim.Atom), 0)
	case verify.Unique:
		return len(c.holders(word, c.claim.Atom)) == 1 && c.staysIn(set, word)
	case verify.Stabilizes:
		return c.satisfies(word, c.claim.Target) && c.staysIn(set, word)
	default:
		return c.satisfies(word, c.claim.Target)
	}
}

func (c plainChecker) accepts(cert *verify.Sweep) bool {
	set := c.letters.allWords()
	for i := range cert.Passes {
		if !c.passHolds(set, &cert.Passes[i]) {
			return false
		}
		set = (*automaton)(&cert.Passes[i].Into)
	}
	return !slices.ContainsFunc(c.members(set), func(word []letter) bool { return !c.isGood(set, word) })
}

// damaged returns a copy of a certificate with one thing changed in one pass.
func damaged(r *rand.Rand, cert *verify.Sweep) *verify.Sweep {
	spoiled := *cert
	spoiled.Passes = slices.Clone(cert.Passes)
	at := min(r.IntN(2*len(cert.Passes)), len(cert.Passes)-1) // mostly the last
	pass := &spoiled.Passes[at]
	pass.Move = maps.Clone(pass.Move)
	pass.Into.Accepts = slices.Clone(pass.Into.Accepts)
	pass.Into.Edges = slices.Clone(pass.Into.Edges)
	from := r.IntN(len(pass.Into.Edges))
	switch r.IntN(8) {
	case 0:
		spoiled.Passes = slices.Delete(spoiled.Passes, at, at+1)
	case 1:
		pass.First = !pass.First
	case 2:
		left := oneOf(r, slices.Sorted(maps.Keys(pass.Move))...)
		pass.Move[left] = slices.Clone(pass.Move[left])
		pass.Move[left][r.IntN(cert.Letters)] = letter(r.IntN(cert.Letters))
	case 3:
		pass.Into.Accepts[from] = !pass.Into.Accepts[from]
	default: // an edge is dropped, added or sent elsewhere
		l := letter(r.IntN(cert.Letters))
		edges := slices.DeleteFunc(slices.Clone(pass.Into.Edges[from]), func(e edge) bool { return e.Letter == l })
		if r.IntN(3) > 0 {
			edges = append(edges, edge{Letter: l, To: int32(r.IntN(len(pass.Into.Edges)))})
		}
		slices.SortFunc(edges, func(a, b edge) int { return int(a.Letter - b.Letter) })
		pass.Into.Edges[from] = edges
	}
	return &spoiled
}

// damageTally counts the damaged certificates that were rejected, and those that still held.
type damageTally struct{ rejected, harmless int }

// judge damages the proof of a problem, if it has one with passes, in several ways.
func (tally *damageTally) judge(t *testing.T, p *engine.Problem, damages int) {
	claim, sizes := claimOf(p), only(p.N)
	if _, unsupported := p.Unsupported(supported); unsupported || claim.Kind == verify.Fair || p.N < verify.LeastSize {
		return
	}
	m := proof.NewMeter(t.Context(), small)
	read, err := readProtocol(m, p.NewEvaluator(t.Context()))
	require.NoError(t, err)
	s, err := read.search(m, claim, sizes)
	if err != nil {
		return
	}
	last, err := s.prove(m, sizes)
	if err != nil || last.parent == nil {
		return
	}
	cert := s.certificate(last)
	plain := plainChecker{letters: last.alphabet, claim: claim, n: p.N}
	require.True(t, plain.accepts(cert), "%s", p.Name)

	r := rand.New(rand.NewPCG(uint64(tally.rejected), 2))
	for range damages {
		spoiled := damaged(r, cert)
		_, err := verify.Confirm(read.table, claim, &verify.Certificate{Sizes: sizes, Sweep: spoiled}, proof.NewMeter(t.Context(), ample).Budget())
		if plain.accepts(spoiled) {
			require.NoError(t, err, "%s", p.Name)
			tally.harmless++
		} else {
			require.ErrorIs(t, err, verify.ErrRejected, "%s", p.Name)
			tally.rejected++
		}
	}
}

func TestTheCheckerRejectsJustTheDamageThatMatters(t *testing.T) {
	var tally damageTally
	r := rand.New(rand.NewPCG(1, 1))
	for range sample.Of(120) {
		c := lazyCase(r, oneOf(r, kinds...), oneOf(r, prooftest.Daemons()...))
		c.N = min(c.N, 4)
		_, p := c.Compile(t)
		tally.judge(t, p, 30)
	}
	for _, c := range prooftest.Claims(t, "le") {
		tally.judge(t, problemOf(t, c.At(3)), sample.Of(150))
	}
	assert.Greater(t, tally.rejected, sample.Floor(300))
	assert.Greater(t, tally.harmless, sample.Floor(100))
}
