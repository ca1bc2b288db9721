package render

import (
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/output/record"
)

// model is a document as the viewer's script wants it.
type model struct {
	Size      int         `json:"size"`
	Variables []string    `json:"variables"`
	Marks     []modelMark `json:"marks,omitempty"`
	Roles     []int       `json:"roles,omitempty"`
	Legend    modelLegend `json:"legend"`
	// Values holds each distinct local state once; the rest refer to it by index.
	// They are text, since JavaScript's numbers cannot hold them all.
	Values [][]string `json:"values"`
	// Links has for each of Values, in a network, the messages that the node has sent
	// to each side and that are on their way.
	Links [][][]string `json:"links,omitempty"`
	// StepNoun and NodeNoun are as the picture's methods give them.
	StepNoun string      `json:"stepNoun"`
	NodeNoun string      `json:"nodeNoun"`
	Start    modelRing   `json:"start"`
	Steps    []modelStep `json:"steps,omitempty"`
	Nodes    []modelNode `json:"nodes,omitempty"`
	Entry    int         `json:"entry"`
	Moments  []moment    `json:"moments,omitempty"`
}

type modelMark struct {
	Name   string  `json:"name"`
	Symbol string  `json:"symbol"`
	Class  string  `json:"class"`
	Bit    markSet `json:"bit"`
}

type modelLegend struct {
	Values    string   `json:"values"`
	Acts      string   `json:"acts"`
	Footnotes []string `json:"footnotes,omitempty"`
}

type modelRing struct {
	States []int     `json:"states"`
	Marks  []markSet `json:"marks"`
}

// modelMoves is who moves in a step or a pick.
type modelMoves struct {
	Movers []int `json:"movers"`
	// Actions has an entry for each mover, if the daemon chose them.
	Actions []string `json:"actions,omitempty"`
	Words   string   `json:"words"`
	// Message is the one that a network's event is about.
	Message *modelMessage `json:"message,omitempty"`
}

type modelMessage struct {
	Sender int       `json:"sender"`
	Side   core.Side `json:"side"`
	Place  int       `json:"place"`
	Fate   fate      `json:"fate"`
}

type modelStep struct {
	modelMoves
	Label string `json:"label"`
	Fault bool   `json:"fault,omitempty"`
	// Changes lists processes, each with what to XOR into its state and marks.
	// Doing so twice undoes it, which is how the viewer steps back.
	Changes [][3]int `json:"changes"`
}

type modelNode struct {
	modelRing
	Counts string      `json:"counts,omitempty"`
	Picks  []modelPick `json:"picks"`
}

type modelPick struct {
	modelMoves
	Outcomes []modelOutcome `json:"outcomes"`
}

type modelOutcome struct {
	// Coins has the results of each mover.
	Coins       [][]int `json:"coins"`
	Chance      string  `json:"chance"`
	Probability float64 `json:"probability"`
	To          int     `json:"to"`
}

// modeller builds a model. Each list in its remarks has about limit items at most.
type modeller struct {
	p       *picture
	limit   int
	values  [][]string
	links   [][][]string
	indices map[string]int
}

func (p *picture) model(limit int) model {
	b := modeller{p: p, limit: limit, indices: map[string]int{}}
	m := model{
		Size: p.Size, Variables: p.variables, Roles: p.Roles, Entry: p.entry, Moments: p.moments,
		StepNoun: p.stepNoun(), NodeNoun: p.nodeNoun(),
		Legend: modelLegend{Values: p.valuesKey(), Acts: p.actsKey(), Footnotes: p.footnotes()},
		Start:  b.ring(p.Start),
	}
	for _, mark := range p.marks {
		class := markHues[mark.colour()].class
		m.Marks = append(m.Marks, modelMark{Name: shortName(mark.name), Symbol: mark.symbol(), Class: class, Bit: mark.bit})
	}
	m.Steps = b.steps(m.Start)
	if p.Kind == record.Trap {
		m.Nodes = b.nodes()
	}
	m.Values = b.values
	m.Links = b.links
	return m
}

// index numbers the state of a process, with the links that leave it.
func (b *modeller) index(states []record.State, traffic record.Traffic, process int) int {
	values := b.p.values(states[process])
	key := strings.Join(values, "\n") // no value has a line break
	var links [][]string
	if traffic != nil {
		for _, side := range b.p.sides() {
			links = append(links, b.p.messageTexts(traffic[process][side]))
			key += "\n\n" + strings.Join(links[side], "\n")
		}
	}
	index, known := b.indices[key]
	if !known {
		index = len(b.values)
		b.indices[key] = index
		b.values = append(b.values, values)
		if links != nil {
			b.links = append(b.links, links)
		}
	}
	return index
}

func (b *modeller) ring(c record.Configuration) modelRing {
	ring := modelRing{Marks: b.p.markSets(c)}
	traffic := b.p.trafficOf(c)
	for process := range c.States {
		ring.States = append(ring.States, b.index(c.States, traffic, process))
	}
	return ring
}

func (b *modeller) moves(f *frame) modelMoves {
	moves := modelMoves{Movers: f.movers, Words: strings.Join(b.p.moveWords(f, b.limit, false), "; ")}
	if e := f.event(); e != nil && e.HasMessage() {
		sender, side := e.Link(b.p.Size)
		moves.Message = &modelMessage{Sender: sender, Side: side, Place: e.Place, Fate: f.fate(sender, side, e.Place)}
	}
	if b.p.Overlap {
		for i := range f.movers {
			moves.Actions = append(moves.Actions, f.action(i))
		}
	}
	return moves
}

func (b *modeller) steps(start modelRing) (steps []modelStep) {
	states := slices.Clone(start.States)
	var touched []int // by the step before
	for f := range b.p.stepFrames(unlimited) {
		for _, process := range touched {
			last, now := &steps[len(steps)-1], b.index(f.states, f.traffic, process)
			last.Changes = append(last.Changes, [3]int{process, states[process] ^ now, 0})
			states[process] = now
		}
		if f.step == nil {
			break
		}
		step := b.step(f)
		steps = append(steps, step)
		touched = step.Movers
		if step.Message != nil {
			touched = append([]int{step.Message.Sender}, touched...)
		}
	}
	return steps
}

// step lacks the changes of states, which show only in the next frame.
func (b *modeller) step(f *frame) modelStep {
	step := modelStep{modelMoves: b.moves(f), Label: f.label, Fault: f.step.Fault}
	if f.step.Note != "" {
		step.Words += "; " + words.Printable(f.step.Note)
	}
	for _, t := range f.step.Toggled {
		for _, process := range t.Processes {
			step.Changes = append(step.Changes, [3]int{process, 0, int(b.p.bits[t.Mark])})
		}
	}
	return step
}

func (b *modeller) nodes() []modelNode {
	nodes := make([]modelNode, len(b.p.Trap))
	for f := range b.p.trapFrames(unlimited) {
		node := &nodes[f.index]
		if !f.laterPick {
			node.modelRing = b.ring(f.node.Configuration)
			node.Counts = strings.Join(countWords(f.node.Counts, b.limit), "; ")
			node.Picks = []modelPick{}
		}
		if f.pick == nil {
			continue
		}
		pick := modelPick{modelMoves: b.moves(f)}
		for _, o := range f.pick.Outcomes {
			pick.Outcomes = append(pick.Outcomes, modelOutcome{Coins: o.Coins, Chance: chance(o.Probability), Probability: o.Probability, To: o.To})
		}
		node.Picks = append(node.Picks, pick)
	}
	return nodes
}
