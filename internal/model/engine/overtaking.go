package engine

// overtaking watches k-fairness at a constant amortised cost per move. Only the
// process whose last action is oldest matters, so it keeps the moves since that
// action and how many of them each process made.
type overtaking struct {
	bound int
	peak  int // the most times that a process has been overtaken by another

	// log is a circular buffer. [anchor, head) is the oldest step that is still
	// some process's last; live counts those processes. [head, tail) follows it.
	log                []change
	anchor, head, tail int
	live               int
	processes          []overtaker
}

type overtaker struct {
	end   int // one past its last move in the log
	moves int // in [head, tail)
}

func newOvertaking(n, bound int) *overtaking {
	return &overtaking{bound: bound, log: make([]change, 64), processes: make([]overtaker, n)}
}

func (o *overtaking) reset() {
	o.anchor = 0
	o.head = 0
	o.tail = 0
	o.live = 0
	o.peak = 0
	clear(o.processes)
}

func (o *overtaking) step(changes []change) {
	if o.tail-o.anchor+len(changes) > len(o.log) {
		o.grow(len(changes))
	}
	mask := len(o.log) - 1
	for _, c := range changes {
		p := &o.processes[c.process]
		if p.end > o.anchor && p.end <= o.head {
			o.live--
		}
		o.log[o.tail&mask] = c
		o.tail++
		p.end = o.tail
		p.moves++
	}
	for o.live == 0 {
		for o.anchor = o.head; o.head == o.anchor || o.head < o.tail && !o.log[o.head&mask].first; {
			p := &o.processes[o.log[o.head&mask].process]
			o.head++
			p.moves--
			if p.end == o.head {
				o.live++
			}
		}
	}
	for _, c := range changes {
		o.peak = max(o.peak, o.processes[c.process].moves)
	}
}

// alone is step for one move, and reports whether the bound is now broken. It is
// quick when processes take turns: the mover has waited longest, and the next in
// line moved alone and only once.
func (o *overtaking) alone(c change) bool {
	mask, p := len(o.log)-1, &o.processes[c.process]
	next := &o.processes[o.log[o.head&mask].process]
	if p.end != o.head || o.live != 1 || next.end != o.head+1 || o.tail-o.anchor > mask || o.head+1 == o.tail || !o.log[(o.head+1)&mask].first {
		o.step([]change{c})
		return o.violated()
	}
	o.log[o.tail&mask] = c
	o.anchor = o.head
	o.head++
	o.tail++
	p.end, p.moves, next.moves = o.tail, 1, 0
	o.peak = max(o.peak, 1)
	return o.violated()
}

func (o *overtaking) violated() bool { return o.peak > o.bound }

// grow makes room for a step. A wait too long to be a trace is forgotten.
func (o *overtaking) grow(moves int) {
	if o.tail-o.anchor+moves > MaxTraceMoves {
		o.anchor = o.tail
		o.head = o.tail
		o.live = 0
		for p := range o.processes {
			o.processes[p].moves = 0
		}
	}
	size := len(o.log)
	for size < o.tail-o.anchor+moves {
		size *= 2
	}
	if size == len(o.log) {
		return
	}
	log := make([]change, size)
	for i := o.anchor; i < o.tail; i++ {
		log[i&(size-1)] = o.log[i&(len(o.log)-1)]
	}
	o.log = log
}

// history returns the moves from the overtaken process's last action on.
func (o *overtaking) history() []change {
	changes := make([]change, 0, o.tail-o.anchor)
	for i := o.anchor; i < o.tail; i++ {
		changes = append(changes, o.log[i&(len(o.log)-1)])
	}
	return changes
}
