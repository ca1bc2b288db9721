package search

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// segment is one run of an exploration. Segments form a tree, and those that lead to no
// find are left to the garbage collector.
type segment struct {
	start []engine.State
	moves []loggedMove
	// from is the position at which it began. That of a root has no segment.
	from position
	// depth counts the moves from the root to the start.
	depth int
	// needsLeadIn is set if a certificate cannot begin at the start.
	needsLeadIn bool
}

// loggedMove is an engine.Move in less space.
type loggedMove struct {
	next    engine.State
	process int32
	action  uint16
	// joins puts it in the same step as the move before.
	joins bool
}

// position is a configuration that an exploration has reached, and the way to it.
type position struct {
	segment *segment
	// moves and steps count from the segment's start.
	moves, steps int
	// mover is a process that moved in the last step.
	mover int
	// settledFor is the moves for which the ring has been settled.
	settledFor int
}

// depth returns the moves from the root.
func (p position) depth() int { return p.segment.depth + p.moves }

func (p position) config() []engine.State {
	states := slices.Clone(p.segment.start)
	for _, m := range p.segment.moves[:p.moves] {
		states[m.process] = m.next
	}
	return states
}

// detach makes the position the start of a segment, so that returning to it is cheap.
func (p *position) detach() {
	if p.moves == 0 {
		return
	}
	p.segment = &segment{start: p.config(), from: *p, depth: p.depth(), needsLeadIn: true}
	p.moves = 0
	p.steps = 0
}

// branch returns a copy of a detached position, to which moves can be added.
func (p position) branch() position {
	s := *p.segment
	s.moves = nil
	p.segment = &s
	return p
}

// add logs a step that has led to some states, and returns its moves.
func (p *position) add(pick daemon.Pick, states []engine.State) []loggedMove {
	s := p.segment
	for i, m := range pick {
		s.moves = append(s.moves, loggedMove{states[m.Process], int32(m.Process), uint16(m.Action), i > 0})
	}
	p.moves += len(pick)
	p.steps++
	return s.moves[p.moves-len(pick):]
}

// trace returns a run that ends at the position. It goes back for at least some steps,
// or else to where a certificate can begin.
func (p position) trace(steps int) *engine.Witness {
	path := []position{p}
	for steps -= p.steps; steps > 0 && p.segment.needsLeadIn; steps -= p.steps {
		p = p.segment.from
		path = append(path, p)
	}
	w := &engine.Witness{Start: p.segment.start}
	for _, part := range slices.Backward(path) {
		for _, m := range part.segment.moves[:part.moves] {
			if !m.joins {
				w.Steps = append(w.Steps, nil)
			}
			step := &w.Steps[len(w.Steps)-1]
			*step = append(*step, engine.Move{Process: int(m.process), Action: int(m.action), Next: m.next})
		}
	}
	for _, step := range w.Steps {
		slices.SortFunc(step, func(a, b engine.Move) int { return a.Process - b.Process })
	}
	return w
}

// lastPicks returns the picks of the last steps, with about so many moves in all.
func (p position) lastPicks(moves int) (picks []daemon.Pick) {
	var pick daemon.Pick
	for ; p.segment != nil && moves > 0; p = p.segment.from {
		for i := p.moves - 1; i >= 0 && (moves > 0 || pick != nil); i-- {
			m := p.segment.moves[i]
			pick = append(pick, daemon.Mover{Process: int(m.process), Action: int(m.action)})
			moves--
			if !m.joins {
				picks = append(picks, pick)
				pick = nil
			}
		}
	}
	slices.Reverse(picks)
	return picks
}
