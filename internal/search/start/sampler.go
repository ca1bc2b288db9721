package start

import (
	"math/bits"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

const (
	// maxTallies bounds the vectors of counts that a sampler tells apart.
	maxTallies = 256
	// maxSolveCost bounds the words that one pass round the ring may touch.
	maxSolveCost = 1 << 26
	// enabledBit extends a cell's labels with whether a guard holds.
	enabledBit = 32
)

// sampler draws configurations that satisfy a formula, by dynamic programming
// round the ring. Its state is a window, the last one or two local states, and a
// tally: each counter of the formula, as far as it matters. An opaque part counts
// as possibly true, so the caller must check what it gets.
type sampler struct {
	eval     *engine.Evaluator
	counters []counter
	accepts  []bool // by tally

	rows, words int      // a set of windows is rows sets of states, words each
	symbols     []uint64 // the label sets that views have
	after       [][]int  // by symbol and tally
	moves       [][]bitset

	origin   int      // the process at position 0
	first    int      // the window that feasible was solved for, or -1
	feasible []bitset // by position and tally: windows that can still be completed
}

// counter counts the processes that have a label, or lack it.
type counter struct {
	bit   int
	lacks bool
	// The count must be from least to most. It is followed up to top, which stands for
	// all that are higher. Marks are spread for a count of aim.
	least, most, top, aim int
	stride                int
}

// newCounter counts whichever is the fewer: those with the label or those without.
func newCounter(f *engine.Formula, n, stride int) counter {
	c := counter{bit: f.Atom, least: f.Least, most: f.Most, stride: stride}
	if f.Least == f.Most {
		c.lacks = 2*f.Least > n
	} else {
		c.lacks = counterTop(n-f.Most, n-f.Least, n) < counterTop(f.Least, f.Most, n)
	}
	if c.lacks {
		c.least, c.most = n-f.Most, n-f.Least
	}
	c.top = counterTop(c.least, c.most, n)
	c.aim = min(c.most, c.top)
	return c
}

func counterTop(least, most, n int) int {
	if most == n && least < n {
		return least
	}
	return most + 1
}

func (c counter) counts(symbol uint64) bool { return (symbol>>c.bit&1 == 1) != c.lacks }
func (c counter) of(tally int) int          { return tally / c.stride % (c.top + 1) }

// rises reports whether one more in the count changes a tally.
func (c counter) rises(tally int) bool { return c.of(tally) < c.top }

type bitset []uint64

// newSampler returns nil if the problem has no table or the work is too much.
func newSampler(e *engine.Evaluator, f *engine.Formula) *sampler {
	s := &sampler{eval: e, rows: 1, words: int(e.States+63) / 64, first: -1}
	tallies := 1
	accepts := s.compile(f, &tallies)
	if !e.Tabled() || len(s.counters) == 0 || tallies > maxTallies {
		return nil
	}
	if e.ReadsRight() {
		s.rows = int(e.States)
	}
	for t := range tallies {
		s.accepts = append(s.accepts, accepts(t) != no)
	}
	if float64(e.N)*float64(tallies*s.windows())*float64(s.words) > maxSolveCost {
		return nil
	}
	s.tabulate()
	return s
}

func (s *sampler) classAt(position int) int32 { return s.eval.Class[(s.origin+position)%s.eval.N] }

func (s *sampler) windows() int { return s.rows * int(s.eval.States) }

// truth is three-valued, ordered so that And is min and Or is max.
type truth int

const no, maybe, yes truth = -1, 0, 1

// compile adds a formula's counters, and returns its value as a function of the tally.
func (s *sampler) compile(f *engine.Formula, tallies *int) func(int) truth {
	if f.Op == core.OpWhere || f.Op == core.OpDistinct {
		return func(int) truth { return maybe }
	}
	if f.Op == core.OpCount {
		if f.Least > s.eval.N {
			return func(int) truth { return no }
		}
		c := newCounter(f, s.eval.N, *tallies)
		s.counters = append(s.counters, c)
		*tallies = min(*tallies*(c.top+1), maxTallies+1)
		return func(t int) truth {
			if c.least <= c.of(t) && c.of(t) <= c.most {
				return yes
			}
			return no
		}
	}
	var parts []func(int) truth
	for _, part := range f.Parts {
		parts = append(parts, s.compile(part, tallies))
	}
	return func(t int) truth {
		all, some := yes, no
		for _, part := range parts {
			all = min(all, part(t))
			some = max(some, part(t))
		}
		if f.Op == core.OpNot {
			return -all
		}
		if f.Op == core.OpOr {
			return some
		}
		return all
	}
}

// tabulate sorts, for each role and window, the states that can come next by the
// symbol that they give the process being labelled.
func (s *sampler) tabulate() {
	var relevant uint64
	for _, c := range s.counters {
		relevant |= 1 << c.bit
	}
	views, withRight := uint64(s.eval.Views(s.rows > 1)), s.rows > 1
	for i := range views {
		cell := s.eval.Cell(s.eval.NthView(i, withRight))
		symbol := (uint64(cell.Labels()) | uint64(count(cell.Enabled()))<<enabledBit) & relevant
		at := slices.Index(s.symbols, symbol)
		if at < 0 {
			at = s.addSymbol(symbol)
		}
		window, next := int(i/s.eval.States), int(i%s.eval.States)
		s.moves[at][window/s.windows()][window%s.windows()*s.words+next/64] |= 1 << (next % 64)
	}
}

func (s *sampler) addSymbol(symbol uint64) int {
	after := make([]int, len(s.accepts))
	moves := make([]bitset, len(s.eval.Roles))
	for t := range after {
		after[t] = t
		for _, c := range s.counters {
			if c.counts(symbol) && c.rises(t) {
				after[t] += c.stride
			}
		}
	}
	for class := range moves {
		moves[class] = make(bitset, s.windows()*s.words)
	}
	s.symbols = append(s.symbols, symbol)
	s.after = append(s.after, after)
	s.moves = append(s.moves, moves)
	return len(s.symbols) - 1
}

// options returns the states that may follow a window at a position with one
// symbol, as two sets to intersect, or nil if there are none.
func (s *sampler) options(position, tally, window, symbol int) (moves, feasible bitset) {
	feasible = s.feasible[(position+1)*len(s.accepts)+s.after[symbol][tally]]
	if feasible == nil {
		return nil, nil
	}
	row := window % s.rows // with two states in a window, the later one
	moves = s.moves[symbol][s.classAt(position+1)]
	return moves[window*s.words:][:s.words], feasible[row*s.words:][:s.words]
}

func meet(a, b bitset) bool {
	for i := range a {
		if a[i]&b[i] != 0 {
			return true
		}
	}
	return false
}

// solve works backwards from the demand that the ring close on its first window,
// and pays for the words that it touches from *budget.
func (s *sampler) solve(first int, budget *int) (possible bool) {
	tallies, states := len(s.accepts), int(s.eval.States)
	s.first = first
	s.feasible = make([]bitset, (s.eval.N+1)*tallies)
	*budget -= len(s.feasible)
	last := make(bitset, s.rows*s.words)
	last[first/states*s.words+first%states/64] = 1 << (first % states % 64)
	for t, accepted := range s.accepts {
		if accepted {
			s.feasible[s.eval.N*tallies+t] = last
		}
	}
	for position := s.eval.N - 1; position >= 0; position-- {
		for t := range tallies {
			for symbol := range s.symbols {
				if after := s.feasible[(position+1)*tallies+s.after[symbol][t]]; after != nil {
					s.addPredecessors(&s.feasible[position*tallies+t], s.moves[symbol][s.classAt(position+1)], after)
					*budget -= s.windows() * s.words
				}
			}
		}
	}
	for symbol := range s.symbols {
		possible = possible || meet(s.options(0, 0, first, symbol))
	}
	if !possible {
		s.first = -1
	}
	return possible
}

// addPredecessors adds to a set, which it makes on demand, the windows that have
// a move into after.
func (s *sampler) addPredecessors(set *bitset, moves, after bitset) {
	for row := range s.rows {
		for state := range int(s.eval.States) {
			from := 0
			if s.rows > 1 {
				from = state * s.words
			}
			if meet(moves[:s.words], after[from:]) {
				if *set == nil {
					*set = make(bitset, len(after))
				}
				(*set)[row*s.words+state>>6] |= 1 << (state & 63)
			}
			moves = moves[s.words:]
		}
	}
}

// sample fills in a configuration, or reports that it found none. Solving for a
// new first window is paid for from *budget; otherwise the last one is reused.
func (s *sampler) sample(states []engine.State, dice *engine.Dice, budget *int) bool {
	for tries := 0; *budget > 0 && tries < 64; tries++ {
		if s.solve(dice.IntN(s.windows()), budget) {
			break
		}
	}
	if s.first < 0 {
		return false
	}
	// Marks close together are where faults hide, so some samples crowd them.
	crowding, turn := 1<<(2*dice.IntN(4)), 0
	if s.eval.Anonymous() {
		turn = dice.IntN(s.eval.N)
	}
	return s.walk(states, nil, crowding, turn, dice)
}

// walk goes round from the first window. The states after it are the pinned ones,
// if the formula allows that, and then random.
func (s *sampler) walk(states, pinned []engine.State, crowding, turn int, dice *engine.Dice) bool {
	window, tally := s.first, 0
	for position := range s.eval.N {
		var symbol, next int
		if position < len(pinned) {
			next = int(pinned[position])
			symbol = s.symbolFor(position, tally, window, next)
			if symbol < 0 {
				return false
			}
		} else {
			symbol = s.chooseSymbol(position, tally, window, crowding, dice)
			moves, feasible := s.options(position, tally, window, symbol)
			next = chooseCommon(moves, feasible, dice)
		}
		states[(position+1+count(s.rows > 1)+turn+s.origin)%s.eval.N] = engine.State(next)
		window = window%s.rows*int(s.eval.States) + next
		tally = s.after[symbol][tally]
	}
	return true
}

// symbolFor returns the symbol with which a state may come next, or -1.
func (s *sampler) symbolFor(position, tally, window, next int) int {
	for symbol := range s.symbols {
		if moves, feasible := s.options(position, tally, window, symbol); moves != nil && (moves[next/64]&feasible[next/64])>>(next%64)&1 == 1 {
			return symbol
		}
	}
	return -1
}

// chooseSymbol spreads the marks that are still due over the positions left.
func (s *sampler) chooseSymbol(position, tally, window, crowding int, dice *engine.Dice) (chosen int) {
	var total uint64
	for symbol, labels := range s.symbols {
		if !meet(s.options(position, tally, window, symbol)) {
			continue
		}
		weight := uint64(1) << 40
		for _, c := range s.counters {
			if left := s.eval.N - position; c.counts(labels) {
				due := min(left, max(1, c.aim-c.of(tally))*crowding)
				weight = max(1, weight/uint64(left)*uint64(due))
			}
		}
		total += weight
		if dice.Below(total) < weight {
			chosen = symbol
		}
	}
	return chosen
}

// chooseCommon returns a random member of two sets that meet.
func chooseCommon(a, b bitset, dice *engine.Dice) (chosen int) {
	seen := 0
	for i := range a {
		common := a[i] & b[i]
		n := bits.OnesCount64(common)
		seen += n
		if n == 0 {
			continue
		}
		if skip := dice.IntN(seen); skip < n {
			for range skip {
				common &= common - 1
			}
			chosen = i*64 + bits.TrailingZeros64(common)
		}
	}
	return chosen
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
