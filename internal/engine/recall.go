package engine

import "math/bits"

const (
	// recallBits is the logarithm of the views that an evaluator without tables keeps.
	recallBits = 12
	// recallAfter is how many it must have been asked for before that pays.
	recallAfter = 1 << recallBits / 4
)

// recall keeps the answers for recent views, one for each hash. Even in a huge
// domain, a run meets the same few views again and again.
type recall struct {
	entries []recalled
	spare   recalled
	asked   int
}

type recalled struct {
	view View
	cell Cell
	// next is the next state, if certain says that the statement draws no coin.
	next            State
	filled, certain bool
}

// recalled returns the entry for a view, valid until the next call.
func (e *Evaluator) recalled(v View) *recalled {
	entry := &e.recall.spare
	if e.recall.entries != nil {
		hi, lo := bits.Mul64(v.Left*0x9e3779b97f4a7c15+v.Self+0xa0761d6478bd642f, v.Right<<8+uint64(v.Class)+0xe7037ed1a0b428db)
		entry = &e.recall.entries[(hi^lo)%(1<<recallBits)]
	} else if e.recall.asked++; e.recall.asked == recallAfter {
		e.recall.entries = make([]recalled, 1<<recallBits)
	}
	if !entry.filled || entry.view != v {
		*entry = recalled{view: v, cell: Cell(e.user.action(v)+1) | Cell(e.user.labels(v))<<32, filled: true}
	}
	return entry
}

// sample runs the statement that is enabled in a view, on a point from source.
func (e *Evaluator) sample(v View, action int, source func() uint64, evenly bool) State {
	if e.recall.entries == nil {
		next, _ := e.user.sample(v, action, source, evenly)
		return next
	}
	entry := e.recalled(v)
	if !entry.certain {
		entry.next, entry.certain = e.user.sample(v, action, source, evenly)
	}
	return entry.next
}
