package search

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// waveFitter builds starts for a rule that enables few views, where guesses seldom fit.
//
// In a travelling wave, neighbours move by turns. So a few moves of one process leave
// little choice for those of the next, and only moves that can recur go far. The waveFitter
// lists the rule's moves, and fits a column of them to each process in turn.
type waveFitter struct {
	// rightward is the order in which it sets processes.
	// twoSided is set if the neighbour ahead matters too.
	rightward, twoSided bool
	// moves lists them by class, and after by class and the state behind. Both are
	// nil if the rule is not sparse.
	moves, after [][]localMove

	// columns has one for each process, and then the first process's again.
	columns []column
	// early says of each column whether it moves before the one behind does.
	early []bool
	// looks is how many more moves may be looked at.
	looks int
}

// localMove is a move, from self to next, between the states of two neighbours.
type localMove struct{ behind, self, ahead, next engine.State }

// columnMoves is enough that moves which fit by chance do not go far.
const columnMoves = 3

// column is some moves of one process, one after another.
type column [columnMoves]localMove

const (
	// A rule is sparse if it enables at most one view in so many.
	sparseOneIn = 5
	// looksPerPair, times N², bounds the work on one start, as mostLooks does.
	looksPerPair, mostLooks = 32, 1 << 15
)

func newWaveFitter(e *engine.Evaluator) *waveFitter {
	w := &waveFitter{}
	if !e.Tabled() || e.N < 3 || columnMoves*e.N > mostLooks || !isSparse(e) {
		return w
	}
	enabled := enabledViews(e)
	var readsLeft, readsRight bool
	for _, v := range enabled {
		otherLeft, otherRight := v, v
		otherLeft.Left = (v.Left + 1) % e.States
		otherRight.Right = (v.Right + 1) % e.States
		readsLeft = readsLeft || !e.Cell(otherLeft).Enabled()
		readsRight = readsRight || !e.Cell(otherRight).Enabled()
	}
	w.rightward = readsLeft || !readsRight
	w.twoSided = readsLeft && readsRight
	w.moves = make([][]localMove, len(e.Roles))
	w.after = make([][]localMove, len(e.Roles)*int(e.States))
	w.columns = make([]column, e.N+1)
	w.early = make([]bool, e.N+1)
	for _, v := range enabled {
		w.list(e, v)
	}
	return w
}

// enabledViews lists them. A right neighbour that nobody reads is in the left one's state.
func enabledViews(e *engine.Evaluator) (enabled []engine.View) {
	rights := engine.State(1)
	if e.ReadsRight() {
		rights = e.States
	}
	for pair := range uint64(e.Views(false)) {
		v := e.NthView(pair, false)
		for range rights {
			if e.Cell(v).Enabled() {
				enabled = append(enabled, v)
			}
			v.Right++
			if v.Right == e.States {
				v.Right = 0
			}
		}
	}
	return enabled
}

// isSparse judges by a sample.
func isSparse(e *engine.Evaluator) bool {
	const views = 256
	dice := engine.NewDice()
	all := uint64(e.Views(e.ReadsRight()))
	enabled := 0
	for range views {
		enabled += count(e.Cell(e.NthView(dice.Below(all), e.ReadsRight())).Enabled())
	}
	return enabled*sparseOneIn <= views
}

// list adds the moves that change the state in a view.
func (w *waveFitter) list(e *engine.Evaluator, v engine.View) {
	s := localMove{behind: v.Left, self: v.Self, ahead: v.Right}
	if !w.rightward {
		s.behind, s.ahead = s.ahead, s.behind
	}
	if !w.twoSided && s.ahead != s.behind {
		return // one view stands for all that differ only ahead
	}
	at := afterIndex(e, v.Class, s.behind)
	for _, rule := range e.Rules(v, e.Cell(v)) {
		for _, branch := range rule.Branches {
			s.next = branch.Next
			if s.next != s.self {
				w.moves[v.Class] = append(w.moves[v.Class], s)
				w.after[at] = append(w.after[at], s)
			}
		}
	}
}

func afterIndex(e *engine.Evaluator, class int32, behind engine.State) int {
	return int(class)*int(e.States) + int(behind)
}

// canFitWave reports whether the rule is sparse enough for fitWave.
func (b *startBuilder) canFitWave() bool {
	if b.waveFitter == nil {
		b.waveFitter = newWaveFitter(b.eval)
	}
	return b.waveFitter.moves != nil
}

// fitWave fits a wave round the ring. Whether its two ends meet depends on how many
// processes move early, so it tries one number after another. If they never do, the
// last row stays.
func (b *startBuilder) fitWave(states []engine.State, anchor int, dice *engine.Dice) {
	w, n := b.waveFitter, len(states)
	allowed := min(looksPerPair*n*n, mostLooks)
	w.looks = allowed
	first := dice.IntN(n - 1)
	fitted := false
	b.moveOrder = nil
	for try := 0; try < n-1 && b.moveOrder == nil; try++ {
		early := 1 + (first+try)%(n-1)
		w.drawEarly(early, dice)
		from := 0
		if fitted {
			w.columns[0] = w.columns[n] // it has come a long way, so it is likely to go on
			from = 1
		}
		if !w.fill(b.eval, anchor, from, 0, dice) {
			break
		}
		fitted = true
		if w.columns[n] == w.columns[0] {
			b.moveOrder = w.moveOrder(b.eval, anchor, early)
		}
		for i := range n {
			states[w.process(n, anchor, i)] = w.columns[i][0].self
		}
	}
	b.lookups += int64(allowed - w.looks)
	if !fitted {
		b.wholeChain(states, anchor, dice)
	}
}

// moveOrder returns the order of moves that a closed wave needs, with so many columns early.
// It lasts for long enough that a cycle is noticed.
func (w *waveFitter) moveOrder(e *engine.Evaluator, anchor, early int) []scheduled {
	const lapsPerMove, mostMoves = 4, 1 << 16
	n := e.N
	lap := make([]scheduled, n)
	times := make([]int, n) // they rise and fall by as much, once round the ring
	time := 0
	for i := 1; i <= n; i++ {
		time += early - n*count(w.early[i])
		p := w.process(n, anchor, i)
		times[p] = time
		lap[p].mover = daemon.Any(p)
	}
	slices.SortStableFunc(lap, func(a, b scheduled) int { return times[a.mover.Process] - times[b.mover.Process] })
	laps := min(lapsPerMove*len(w.moves[e.Class[anchor]]), mostMoves/n)
	w.looks -= laps * n / scansPerMove
	return slices.Repeat(lap, laps)
}

// drawEarly has so many of the columns after the first move early.
func (w *waveFitter) drawEarly(wanted int, dice *engine.Dice) {
	for i := len(w.early) - 1; i > 0; i-- {
		w.early[i] = dice.IntN(i) < wanted
		wanted -= count(w.early[i])
	}
}

// process returns the one that column i is for.
func (w *waveFitter) process(n, anchor, i int) int {
	if w.rightward {
		return (anchor + i) % n
	}
	return (anchor + n - i) % n
}

// fill chooses move t of column i, and all that come after it, depth first.
func (w *waveFitter) fill(e *engine.Evaluator, anchor, i, t int, dice *engine.Dice) bool {
	if t == columnMoves {
		return i == e.N || w.fill(e, anchor, i+1, 0, dice)
	}
	choices := w.choices(e, e.Class[w.process(e.N, anchor, i)], i, t)
	if len(choices) == 0 {
		return false
	}
	at := dice.IntN(len(choices))
	for tried := 0; tried < len(choices) && w.looks > 0; tried++ {
		w.looks--
		w.columns[i][t] = choices[(at+tried)%len(choices)]
		if w.fits(i, t) && w.fill(e, anchor, i, t+1, dice) {
			return true
		}
	}
	return false
}

// choices returns the moves that read what the column behind shows to move t of column i.
func (w *waveFitter) choices(e *engine.Evaluator, class int32, i, t int) []localMove {
	switch {
	case i == 0:
		return w.moves[class]
	case w.early[i]:
		return w.after[afterIndex(e, class, w.columns[i-1][t].self)]
	}
	return w.after[afterIndex(e, class, w.columns[i-1][t].next)]
}

// fits reports whether a move follows on from the last in its column, and shows the
// column behind what that reads.
func (w *waveFitter) fits(i, t int) bool {
	s := &w.columns[i][t]
	switch {
	case t > 0 && s.self != w.columns[i][t-1].next:
		return false
	case i == 0 || !w.twoSided:
		return true
	case w.early[i]:
		return s.next == w.columns[i-1][t].ahead
	}
	return s.self == w.columns[i-1][t].ahead
}
