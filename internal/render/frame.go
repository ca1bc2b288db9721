package render

import (
	"iter"
	"slices"
	"strconv"

	"github.com/ringcheck/ringcheck/internal/record"
)

// frame is a row of a space-time diagram: a configuration, and who moves from
// it. Its slices are reused, so a frame is valid only until the next.
type frame struct {
	label  string
	states []record.State
	marks  []markSet
	moving []bool
	movers []int

	// step is nil in the last row of a trace, and in a trap.
	step *record.Step
	// node and pick are set in a trap, which has a row for each pick.
	node *record.Node
	pick *record.Pick
	// index is the node's, and again is set for its picks after the first.
	index int
	again bool
	// skipped counts the steps and faults left out just before this row.
	skipped, skippedFaults int
}

// status is what a process does in a frame.
type status int

const (
	idle status = iota
	waits
	acts
	faulted
)

func (f *frame) status(process int) status {
	switch {
	case f.moving[process] && f.step != nil && f.step.Fault:
		return faulted
	case f.moving[process]:
		return acts
	case f.marks[process].enabled():
		return waits
	}
	return idle
}

func (f *frame) setMovers(movers []int) {
	for _, process := range f.movers {
		f.moving[process] = false
	}
	f.movers = movers
	for _, process := range movers {
		f.moving[process] = true
	}
}

func moversOf(step *record.Step) []int {
	movers := make([]int, len(step.Moves))
	for i, move := range step.Moves {
		movers[i] = move.Process
	}
	return movers
}

// stepFrames yields about limit of the steps, and then the configuration that
// they end in. It keeps the first steps, the last, and the first faults.
func (p *picture) stepFrames(limit int) iter.Seq[*frame] {
	head, tail := len(p.Steps), 0
	if len(p.Steps)-1 > limit {
		head, tail = limit*2/5, limit-limit*2/5
	}
	return func(yield func(*frame) bool) {
		f := &frame{states: slices.Clone(p.Start.States), moving: make([]bool, p.Size)}
		f.marks = p.toggle(make([]markSet, p.Size), p.Start.Marks)
		number, spareFaults := 0, limit/5
		for i := range p.Steps {
			step := &p.Steps[i]
			if !step.Fault {
				number++
			}
			shown := i < head || i >= len(p.Steps)-tail
			if !shown && step.Fault && spareFaults > 0 {
				shown, spareFaults = true, spareFaults-1
			}
			switch {
			case shown:
				f.label, f.step = strconv.Itoa(number), step
				if step.Fault {
					f.label = "fault"
				}
				f.setMovers(moversOf(step))
				if !yield(f) {
					return
				}
				f.skipped, f.skippedFaults = 0, 0
			case step.Fault:
				f.skippedFaults++
			default:
				f.skipped++
			}
			for _, move := range step.Moves {
				f.states[move.Process] = move.State
			}
			p.toggle(f.marks, step.Toggled)
		}
		f.label, f.step = "end", nil
		if len(p.Steps) == 0 {
			f.label = "start"
		}
		f.setMovers(nil)
		yield(f)
	}
}

// trapFrames yields at most limit rows of the trap.
func (p *picture) trapFrames(limit int) iter.Seq[*frame] {
	order := p.nodeOrder()
	return func(yield func(*frame) bool) {
		f, rows := &frame{marks: make([]markSet, p.Size), moving: make([]bool, p.Size)}, 0
		for _, index := range order {
			node := &p.Trap[index]
			clear(f.marks)
			p.toggle(f.marks, node.Marks)
			f.label, f.states, f.node, f.index, f.pick = nodeName(index), node.States, node, index, nil
			f.setMovers(nil)
			for i := range max(len(node.Picks), 1) {
				if f.again = i > 0; f.again {
					f.label = "or"
				}
				if i < len(node.Picks) {
					f.pick = &node.Picks[i]
					f.setMovers(f.pick.Processes)
				}
				if rows++; rows > limit || !yield(f) {
					return
				}
			}
		}
	}
}

// hasLeadIn reports whether a trap's start must be drawn beside its nodes.
func (p *picture) hasLeadIn() bool { return len(p.Steps) > 0 || p.entry < 0 }

// window lists the processes to draw: all of them if span allows, and
// otherwise the arc of that length in which the frames have the most moves.
func (p *picture) window(span int, frames ...iter.Seq[*frame]) []int {
	start := 0
	if span < p.Size {
		moves := make([]int, p.Size)
		for _, sequence := range frames {
			for f := range sequence {
				for _, process := range f.movers {
					moves[process]++
				}
			}
		}
		start = busiestArc(moves, span)
	}
	processes := make([]int, min(span, p.Size))
	for i := range processes {
		processes[i] = (start + i) % p.Size
	}
	return processes
}

// busiestArc gives the start of an arc with the most moves, centred on them.
func busiestArc(moves []int, span int) int {
	n, sum, best, start := len(moves), 0, 0, 0
	for i := range n + span - 1 {
		sum += moves[i%n]
		if i >= span {
			sum -= moves[i-span]
		}
		if i >= span-1 && sum > best {
			best, start = sum, i-span+1
		}
	}
	if best == 0 {
		return 0
	}
	before, after := 0, 0
	for moves[(start+before)%n] == 0 {
		before++
	}
	for moves[(start+span-1-after)%n] == 0 {
		after++
	}
	return (start + (before-after)/2 + n) % n
}
