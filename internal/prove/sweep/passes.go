package sweep

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// moves gives the letters that a process may take, from its left neighbour's and its own.
type moves func(left, self letter) []letter

// noLetter stands where a word has not begun.
const noLetter = -1

// allWords returns the words in normal form of two or more letters.
func (a *alphabet) allWords() *automaton {
	all := &automaton{Accepts: []bool{false, false, true}, Edges: make([][]edge, 3)}
	for l := range letter(a.size) {
		if a.normal[l][l] == l {
			all.Edges[0] = append(all.Edges[0], edge{Letter: l, To: 1})
		}
		all.Edges[1] = append(all.Edges[1], edge{Letter: l, To: 2})
		all.Edges[2] = append(all.Edges[2], edge{Letter: l, To: 2})
	}
	return all
}

// moveOthers returns the words that a set leads to when processes 1 to N-1 move in turn.
func (a *alphabet) moveOthers(m *proof.Meter, set *automaton, move moves) (*automaton, error) {
	type position struct {
		state int32
		left  letter // after its move
	}
	step := func(at position, emit func(letter, position)) {
		for _, e := range set.Edges[at.state] {
			if at.left == noLetter {
				emit(e.Letter, position{state: e.To, left: e.Letter})
				continue
			}
			for _, next := range move(at.left, e.Letter) {
				emit(next, position{state: e.To, left: next})
			}
		}
	}
	image, err := explore(m, position{left: noLetter}, step, func(at position) bool { return set.Accepts[at.state] })
	if err != nil {
		return nil, err
	}
	return image.minimal(m, a.size)
}

// moveFirst returns the words, in normal form, that a set leads to when process 0 moves.
// For each move that it may make, the result has a copy of the set's automaton, which
// accepts where the last letter allows that move.
func (a *alphabet) moveFirst(m *proof.Meter, set *automaton, move moves) (*automaton, error) {
	image := &automaton{Accepts: []bool{false}, Edges: [][]edge{nil}}
	allows := make([]bool, a.size)
	var bytes int64
	for _, first := range set.Edges[0] {
		for _, guess := range a.guesses(first.Letter, move) {
			for last := range allows {
				allows[last] = slices.Contains(move(letter(last), first.Letter), guess)
			}
			begins := len(image.Edges)
			image.Edges[0] = append(image.Edges[0], edge{Letter: a.normal[guess][guess], To: int32(begins)})
			image.appendCopy(set, first.To, a.normal[guess], allows)
			added := automaton{Edges: image.Edges[begins:]}
			bytes += added.bytes()
			if err := m.Charge(a.size+len(set.Edges)+len(added.Edges)*lookupWork+added.edgeCount(), bytes); err != nil {
				return nil, err
			}
		}
	}
	return image.minimal(m, a.size)
}

// appendCopy adds the states that one of a set leads to, that one first. The copy renames
// the letters, and accepts only the words whose last letter was allowed.
func (a *automaton) appendCopy(set *automaton, from int32, renamed []letter, allowed []bool) {
	// A state of the set has one copy that accepts, and one that does not.
	copies := make([][2]int32, len(set.Edges))
	originals := []int32{from}
	a.Accepts = append(a.Accepts, false)
	for i := 0; i < len(originals); i++ {
		edges := make([]edge, len(set.Edges[originals[i]]))
		for j, e := range set.Edges[originals[i]] {
			accepts := set.Accepts[e.To] && allowed[e.Letter]
			to := &copies[e.To][bit(accepts)]
			if *to == 0 {
				*to = int32(len(a.Accepts))
				a.Accepts = append(a.Accepts, accepts)
				originals = append(originals, e.To)
			}
			edges[j] = edge{Letter: renamed[e.Letter], To: *to}
		}
		a.Edges = append(a.Edges, edges)
	}
}

// guesses lists the letters that a process may take beside any left neighbour.
func (a *alphabet) guesses(self letter, move moves) []letter {
	var all []letter
	for left := range letter(a.size) {
		all = append(all, move(left, self)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// widen returns a set with all that a turn of possible moves, or of none, leads to.
func (a *alphabet) widen(m *proof.Meter, set *automaton) (*automaton, error) {
	half, err := a.moveOthers(m, set, a.possibleMoves)
	if err != nil {
		return nil, err
	}
	return a.moveFirst(m, half, a.possibleMoves)
}

// unstable returns the sizes at which a step of any processes leaves a set, or changes
// one of the kept labels.
func (a *alphabet) unstable(m *proof.Meter, set *automaton, kept uint32) (verify.Lengths, error) {
	type position struct {
		state, newState int32
		first, newFirst letter
		left, newLeft   letter
		changed         uint32 // the kept labels that have changed
	}
	changes := func(at position, self, newSelf letter) uint32 {
		return at.changed | kept&(a.labels[a.pair(at.left, self)]^a.labels[a.pair(at.newLeft, newSelf)])
	}
	step := func(at position, emit func(letter, position)) {
		for _, e := range set.Edges[at.state] {
			if at.first == noLetter {
				for _, guess := range a.guesses(e.Letter, a.possibleMoves) {
					emit(e.Letter, position{
						state: e.To, newState: set.next(0, a.normal[guess][guess]),
						first: e.Letter, newFirst: guess,
						left: e.Letter, newLeft: guess,
					})
				}
				continue
			}
			for _, next := range a.possibleMoves(at.left, e.Letter) {
				emit(e.Letter, position{
					state: e.To, newState: set.next(at.newState, a.normal[at.newFirst][next]),
					first: at.first, newFirst: at.newFirst,
					left: e.Letter, newLeft: next,
					changed: changes(at, e.Letter, next),
				})
			}
		}
	}
	escapes := func(at position) bool {
		if !set.Accepts[at.state] || !slices.Contains(a.possibleMoves(at.left, at.first), at.newFirst) {
			return false
		}
		return at.newState == dead || !set.Accepts[at.newState] || changes(at, at.first, at.newFirst) != 0
	}
	return sizesOf(m, position{first: noLetter}, step, escapes)
}
