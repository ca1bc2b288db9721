package render

import (
	"iter"
	"slices"
	"strconv"

	"github.com/ringcheck/ringcheck/internal/output/record"
)

// frame is a row of a space-time diagram: a configuration, and who moves from
// it. Its slices are reused, so a frame is valid only until the next.
type frame struct {
	label  string
	states []record.State
	// traffic is nil outside a network.
	traffic record.Traffic
	marks   []markSet
	moving  []bool
	movers  []int
	// index is the node's in a trap, and otherwise counts the steps and faults before.
	index int

	// step is nil in the last row of the steps, and in a trap.
	step *record.Step
	// skippedSteps and skippedFaults were left out just before this row.
	skippedSteps, skippedFaults int

	// node and pick are set in a trap, which has a row for each pick.
	node *record.Node
	pick *record.Pick
	// laterPick is set for a node's rows after its first.
	laterPick bool
}

// frames is the rows of one diagram. It can be ranged over many times.
type frames = iter.Seq[*frame]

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

// isEnd reports whether the frame is the configuration after the last step.
func (f *frame) isEnd() bool { return f.step == nil && f.node == nil }

// event is what happens in a network's row, or nil.
func (f *frame) event() *record.Event {
	switch {
	case f.pick != nil:
		return f.pick.Event
	case f.step != nil:
		return f.step.Event
	}
	return nil
}

// action names what the i-th mover does.
func (f *frame) action(i int) string {
	switch {
	case f.pick != nil:
		return shortName(f.pick.Actions[i])
	case f.step.Fault:
		return "corrupted"
	}
	return shortName(f.step.Moves[i].Action)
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

func (f *frame) setStep(step *record.Step, number int) {
	f.step = step
	f.label = strconv.Itoa(number)
	if step.Fault {
		f.label = "fault"
	}
	movers := make([]int, len(step.Moves))
	for i, move := range step.Moves {
		movers[i] = move.Process
	}
	f.setMovers(movers)
}

// stepFrames yields about limit of the steps, and then the configuration that
// they end in. It keeps the first steps, the last, and the first faults.
func (p *picture) stepFrames(limit int) frames {
	headEnd, tailStart := len(p.Steps), 0
	if len(p.Steps)-1 > limit {
		headEnd = limit * 2 / 5
		tailStart = len(p.Steps) - (limit - headEnd)
	}
	return func(yield func(*frame) bool) {
		f := &frame{states: slices.Clone(p.Start.States), traffic: p.trafficOf(p.Start), marks: p.markSets(p.Start), moving: make([]bool, p.Size)}
		number := 0
		spareFaults := limit / 5
		for ; f.index < len(p.Steps); f.index++ {
			step := &p.Steps[f.index]
			if !step.Fault {
				number++
			}
			shown := f.index < headEnd || f.index >= tailStart
			if !shown && step.Fault && spareFaults > 0 {
				shown = true
				spareFaults--
			}
			switch {
			case shown:
				f.setStep(step, number)
				if !yield(f) {
					return
				}
				f.skippedSteps, f.skippedFaults = 0, 0
			case step.Fault:
				f.skippedFaults++
			default:
				f.skippedSteps++
			}
			for _, move := range step.Moves {
				f.states[move.Process] = move.State
			}
			p.toggle(f.marks, step.Toggled)
			if p.isNetwork() {
				f.traffic.Take(step)
			}
		}
		f.step = nil
		f.setMovers(nil)
		f.label = "end"
		if len(p.Steps) == 0 {
			f.label = "start"
		}
		yield(f)
	}
}

// trapFrames yields at most limit rows of the trap.
func (p *picture) trapFrames(limit int) frames {
	order := p.nodeOrder()
	return func(yield func(*frame) bool) {
		rows := 0
		for _, index := range order {
			node := &p.Trap[index]
			f := &frame{
				label: p.nodeName(index), index: index, node: node,
				states: node.States, traffic: p.trafficOf(node.Configuration), marks: p.markSets(node.Configuration), moving: make([]bool, p.Size),
			}
			for i := range max(len(node.Picks), 1) {
				if i > 0 {
					f.laterPick = true
					f.label = "or"
				}
				if i < len(node.Picks) {
					f.pick = &node.Picks[i]
					f.setMovers(f.pick.Processes)
				}
				rows++
				if rows > limit || !yield(f) {
					return
				}
			}
		}
	}
}

// trapRows counts the rows of the whole trap.
func (p *picture) trapRows() (rows int) {
	for _, node := range p.Trap {
		rows += max(len(node.Picks), 1)
	}
	return rows
}

// drawsSteps reports whether there is more to draw than a trap's nodes.
func (p *picture) drawsSteps() bool { return len(p.Steps) > 0 || p.entry == noNode }

// concat yields the rows of several diagrams, of which some may be nil.
func concat(diagrams ...frames) frames {
	return func(yield func(*frame) bool) {
		for _, rows := range diagrams {
			if rows == nil {
				continue
			}
			for f := range rows {
				if !yield(f) {
					return
				}
			}
		}
	}
}
