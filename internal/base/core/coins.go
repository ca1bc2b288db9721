package core

import (
	"errors"
	"fmt"
	"math/bits"
)

// Span is the length of the line that a Tape divides among coin outcomes. One
// random point on it decides all the coins of a statement, which lets a table
// of outcomes and a direct call agree on every run.
const Span = uint64(1) << 63

// Coins is a statement's handle on a tape.
type Coins struct {
	tape *Tape
	// stuck, if positive, is the number of a draw that always gives its first
	// possible result, or its last if stuckHigh.
	stuck     int
	stuckHigh bool
}

// Stuck returns coins whose draw-th draw, counted from 0, always gives its
// lowest or highest possible result.
func (c Coins) Stuck(draw int, high bool) Coins {
	return Coins{c.tape, draw + 1, high}
}

// IntN draws uniformly from 0..n-1.
func (c Coins) IntN(n int) int {
	if n < 1 {
		c.tape.fail(fmt.Errorf("calls IntN(%d), but n must be at least 1", n))
	}
	if n > MaxOutcomes {
		c.tape.fail(fmt.Errorf("calls IntN(%d), but the limit is %d coin outcomes an action", n, MaxOutcomes))
	}
	return c.draw(coin{high: n - 1})
}

// Chance is true with probability num/den.
func (c Coins) Chance(num, den int) bool {
	switch {
	case den < 1 || num < 0 || num > den:
		c.tape.fail(fmt.Errorf("calls Chance(%d, %d), which is not a probability", num, den))
	case num == 0:
		return c.draw(coin{}) == 1
	case num == den:
		return c.draw(coin{low: 1, high: 1}) == 1
	}
	return c.draw(coin{high: 1, num: uint64(num), den: uint64(den)}) == 1
}

func (c Coins) draw(k coin) int {
	if c.tape == nil {
		panic("ring.Coins used outside a statement")
	}
	if c.stuck == len(c.tape.results)+1 {
		if c.stuckHigh {
			k.low = k.high
		}
		k = coin{low: k.low, high: k.low}
	}
	return c.tape.draw(k)
}

// coin has the results low..high: equally likely, unless den is set and makes
// 1 come up with probability num/den.
type coin struct {
	low, high int
	num, den  uint64
}

// interval is the part of the line that belongs to the draws so far.
type interval struct{ from, width uint64 }

// narrow returns the part of i that belongs to one result of k.
func (i interval) narrow(k coin, result int, weighted bool) interval {
	part := i.part(k, weighted)
	offset := part * uint64(result-k.low)
	if result == k.high {
		part = i.width - offset
	}
	return interval{i.from + offset, part}
}

// part is the width of every result but the last, which takes the rest.
func (i interval) part(k coin, weighted bool) uint64 {
	if k.den == 0 || !weighted {
		return i.width / uint64(k.high-k.low+1)
	}
	hi, lo := bits.Mul64(i.width, k.den-k.num)
	part, _ := bits.Div64(hi, lo, k.den)
	return part
}

// ErrWrongCoins says that given coin results do not fit a statement.
var ErrWrongCoins = errors.New("the coin results do not fit")

// Tape supplies and records the coin results of one run of a statement.
type Tape struct {
	script []int
	exact  bool
	source func() uint64
	point  uint64
	evenly bool

	results     []int
	highs       []int
	fair, even  interval
	probability float64
	err         error
}

func (t *Tape) start() Coins {
	t.results = t.results[:0]
	t.highs = t.highs[:0]
	t.err = nil
	t.fair = interval{0, Span}
	t.even = interval{0, Span}
	t.probability = 1
	return Coins{tape: t}
}

// Replay returns coins that give exactly these results.
func (t *Tape) Replay(results []int) Coins {
	t.script = results
	t.exact = true
	t.source = nil
	return t.start()
}

// Sample returns coins decided by one point below Span, which source is asked
// for at the first draw. With evenly, biased coins count as fair ones.
func (t *Tape) Sample(source func() uint64, evenly bool) Coins {
	t.script = nil
	t.exact = false
	t.source = source
	t.evenly = evenly
	return t.start()
}

// First returns the coins of a statement's first outcome.
func (t *Tape) First() Coins {
	if t.exact {
		t.script = nil // it belongs to Replay's caller
	}
	t.script = t.script[:0]
	t.exact = false
	t.source = nil
	return t.start()
}

// Next returns the coins of the outcome after the one just run, if any.
func (t *Tape) Next() (Coins, bool) {
	for i := len(t.results) - 1; i >= 0; i-- {
		if t.results[i] < t.highs[i] {
			t.script = append(t.script[:0], t.results[:i+1]...)
			t.script[i]++
			return t.start(), true
		}
	}
	return Coins{}, false
}

func (t *Tape) draw(k coin) int {
	at := len(t.results)
	if at == MaxDraws {
		t.fail(fmt.Errorf("draws more than %d coins: a statement must draw boundedly many", MaxDraws))
	}
	result := k.low
	switch {
	case t.source != nil:
		result = t.sample(k)
	case at < len(t.script):
		result = t.script[at]
		if result < k.low || result > k.high {
			t.fail(fmt.Errorf("%w: coin %d cannot give %d", ErrWrongCoins, at+1, result))
		}
	case t.exact:
		t.fail(fmt.Errorf("%w: it draws more than the %d given", ErrWrongCoins, at))
	}
	t.results = append(t.results, result)
	t.highs = append(t.highs, k.high)
	t.fair, t.even = t.fair.narrow(k, result, true), t.even.narrow(k, result, false)
	switch {
	case k.den == 0:
		t.probability /= float64(k.high - k.low + 1)
	case result == 1:
		t.probability *= float64(k.num) / float64(k.den)
	default:
		t.probability *= float64(k.den-k.num) / float64(k.den)
	}
	return result
}

func (t *Tape) sample(k coin) int {
	if len(t.results) == 0 {
		t.point = t.source()
	}
	within := t.fair
	if t.evenly {
		within = t.even
	}
	part := within.part(k, !t.evenly)
	if part == 0 {
		return k.high
	}
	return k.low + int(min((t.point-within.from)/part, uint64(k.high-k.low)))
}

// fail must unwind: the statement may be a loop that only a coin would end.
func (t *Tape) fail(err error) {
	if t != nil {
		t.err = err
	}
	panic(err)
}

// Err says how the run misused its coins, or left given results unused.
func (t *Tape) Err() error {
	if t.err == nil && len(t.results) < len(t.script) {
		return fmt.Errorf("%w: it draws %d of the %d given", ErrWrongCoins, len(t.results), len(t.script))
	}
	return t.err
}

// Misused reports whether the tape itself stopped the run.
func (t *Tape) Misused() bool { return t.err != nil }

// Results returns the run's coin results, valid until the next run.
func (t *Tape) Results() []int { return t.results }

// Probability returns the probability of the run's results.
func (t *Tape) Probability() float64 { return t.probability }

// From returns the lowest point at which Sample gives the run's results, with
// true weights and with even ones.
func (t *Tape) From() (fair, even uint64) { return t.fair.from, t.even.from }
