package search

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// scheduled is a move, and the branch that its coins take.
type scheduled struct {
	mover  daemon.Mover
	branch int32
	// joins puts it in the same step as the move before.
	joins bool
}

// picksOf returns the pick of each step.
func picksOf(moves []scheduled) (picks []daemon.Pick) {
	for _, m := range moves {
		if !m.joins {
			picks = append(picks, nil)
		}
		picks[len(picks)-1] = append(picks[len(picks)-1], m.mover)
	}
	return picks
}

// script is a run in a form that survives edits: moves that are no longer enabled
// are skipped, and a strategy carries on after the last.
type script struct {
	// left is what is still to be played of edited.
	left, edited []scheduled
	// branches is by process, for the step under way.
	branches []int32
	wish     daemon.Pick
}

// someBranch bounds the branch numbers drawn, which wrap round a rule's own.
const someBranch = 1 << 16

// edit makes the script a run's moves with a change or a few.
func (s *script) edit(run []scheduled, n int, dice *engine.Dice) {
	moves := append(s.edited[:0], run...)
	for more := true; more; more = oneIn(dice, 2) {
		// The end of a run is where an edit spoils least.
		at := len(moves) - dice.IntN(1+len(moves)>>dice.IntN(6))
		switch dice.IntN(4) {
		case 0:
			moves = slices.Delete(moves, at, min(at+1, len(moves)))
		case 1:
			moves = moves[:at]
		default:
			moves = slices.Insert(moves, at, waveOfMoves(n, dice)...)
		}
	}
	s.edited = moves
	s.left = moves
}

// waveOfMoves draws one move, or a row of them to the left or right.
func waveOfMoves(n int, dice *engine.Dice) []scheduled {
	p := dice.IntN(n)
	along := anyOf(dice, []int{1, n - 1})
	wave := make([]scheduled, 1+dice.IntN(2)*dice.IntN(n))
	for i := range wave {
		wave[i] = scheduled{daemon.Any(p), int32(dice.IntN(someBranch)), oneIn(dice, 8)}
		p = (p + along) % n
	}
	return wave
}

// nextWish takes the next step off the script, and sets its branches.
func (s *script) nextWish() daemon.Pick {
	s.wish = s.wish[:0]
	for len(s.left) > 0 && (len(s.wish) == 0 || s.left[0].joins) {
		m := s.left[0]
		s.left = s.left[1:]
		s.wish = append(s.wish, m.mover)
		s.branches[m.mover.Process] = m.branch
	}
	return s.wish
}
