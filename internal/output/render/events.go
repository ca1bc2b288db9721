package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/output/record"
)

// This file puts a network's events into words.

func (p *picture) isNetwork() bool { return p.Network != nil }

// stepNoun is the word for a step, and nodeNoun for a member of a trap. In a network,
// a node is a process.
func (p *picture) stepNoun() string {
	if p.isNetwork() {
		return "event"
	}
	return "step"
}

func (p *picture) nodeNoun() string {
	if p.isNetwork() {
		return "configuration"
	}
	return "node"
}

// nodeName names a member of the trap: n3, or in a network c3.
func (p *picture) nodeName(index int) string { return fmt.Sprint(p.nodeNoun()[:1], index) }

func (p *picture) linkSettings() string { return "links: " + core.Links(p.Network.Settings).String() }

// namedValues gives "seq=3" for each field.
func namedValues(variables []record.Variable, values []int64) []string {
	named := make([]string, len(values))
	for i, value := range values {
		named[i] = shortName(variables[i].Name) + "=" + valueText(variables[i], value)
	}
	return named
}

func (p *picture) messageText(m record.Message) string {
	return "{" + strings.Join(namedValues(p.Network.Message, m), " ") + "}"
}

func (p *picture) messageTexts(messages []record.Message) []string {
	texts := make([]string, len(messages))
	for i, m := range messages {
		texts[i] = p.messageText(m)
	}
	return texts
}

// sides lists the sides to which a node has a link.
func (p *picture) sides() []core.Side {
	return []core.Side{core.Right, core.Left}[:core.Links(p.Network.Settings).Sides()]
}

// neighbourName names the node on one side of another, and the side too if both lead to it.
func (p *picture) neighbourName(node int, side core.Side) string {
	name := processName(side.Of(node, p.Size))
	if p.Size == 2 && p.Network.BothWays {
		return fmt.Sprintf("%s (on its %v)", name, side)
	}
	return name
}

// eventWords says what happens in a row of a network, and then what comes of it.
// Its list of changes has about limit items at most.
func (p *picture) eventWords(f *frame, limit int) []string {
	e := f.event()
	if e == nil {
		return nil
	}
	var effects []string
	sent := e.Sent
	for i, node := range f.movers {
		own := p.fieldChanges(f.states[node], p.stateAfter(f, i))
		for ; len(sent) > 0 && sent[0].Node == node; sent = sent[1:] {
			own = append(own, p.sendWords(sent[0]))
		}
		if e.Kind != record.TickAll {
			effects = own
		} else if len(own) > 0 {
			effects = append(effects, fmt.Sprintf("%s (%s)", processName(node), strings.Join(own, ", ")))
		}
	}
	if len(effects) == 0 && e.Kind != record.Lose {
		effects = []string{"no field changes, nothing is sent"}
	}
	return slices.Concat([]string{p.eventName(e)}, atMost(effects, limit), p.markChanges(f, limit))
}

func (p *picture) eventName(e *record.Event) string {
	switch e.Kind {
	case record.Tick:
		return processName(e.Node) + " ticks"
	case record.TickAll:
		return "all nodes tick"
	case record.Lose:
		return fmt.Sprintf("%s is lost on its way to %s from %s", p.messageText(e.Message), processName(e.Node), p.neighbourName(e.Node, e.From.Core()))
	case record.Deliver, record.Duplicate:
	}
	name := fmt.Sprintf("%s receives %s from %s", processName(e.Node), p.messageText(e.Message), p.neighbourName(e.Node, e.From.Core()))
	if e.Place > 0 {
		name += ", ahead of " + words.Count(e.Place, "older message")
	}
	if e.Kind == record.Duplicate {
		name += ", and a copy stays in the link"
	}
	return name
}

func (p *picture) sendWords(s record.Send) string {
	text := fmt.Sprintf("sends %s to %s", p.messageText(s.Message), p.neighbourName(s.Node, s.To.Core()))
	if s.Dropped {
		text += ", but the full link drops it"
	}
	return text
}

// stateAfter gives the state to which the i-th mover of a network's row goes.
func (p *picture) stateAfter(f *frame, i int) record.State {
	if f.pick != nil {
		return p.Trap[f.pick.Outcomes[0].To].States[f.movers[i]]
	}
	return f.step.Moves[i].State
}

func (p *picture) fieldChanges(before, after record.State) (changes []string) {
	for i, x := range p.Variables {
		if before[i] != after[i] {
			changes = append(changes, fmt.Sprintf("%s: %s → %s", shortName(x.Name), valueText(x, before[i]), valueText(x, after[i])))
		}
	}
	return changes
}

// markChanges says where each mark begins and ends in a network's row.
func (p *picture) markChanges(f *frame, limit int) (changes []string) {
	for _, m := range p.marks {
		var gainers, losers []int
		for _, node := range p.toggledIn(f, m) {
			if f.marks[node].has(m) {
				losers = append(losers, node)
			} else {
				gainers = append(gainers, node)
			}
		}
		if len(losers) > 0 {
			changes = append(changes, m.key()+" ends at "+processList(losers, limit))
		}
		if len(gainers) > 0 {
			changes = append(changes, m.key()+" begins at "+processList(gainers, limit))
		}
	}
	return changes
}

func (p *picture) toggledIn(f *frame, m mark) (nodes []int) {
	if f.step != nil {
		return f.step.Toggled.Of(m.name)
	}
	holders := p.Trap[f.pick.Outcomes[0].To].Marks[m.name]
	for node := range p.Size {
		if _, holds := slices.BinarySearch(holders, node); holds != f.marks[node].has(m) {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// fate is what an event does with a message in a link.
type fate string

const (
	stays    fate = ""
	received fate = "received"
	lost     fate = "lost"
)

// fate tells what a row's event does with the message at a place of a link.
func (f *frame) fate(sender int, to core.Side, place int) fate {
	e := f.event()
	if e == nil || !e.HasMessage() {
		return stays
	}
	switch from, side := e.Link(len(f.states)); {
	case from != sender || side != to || e.Place != place:
		return stays
	case e.Kind == record.Lose:
		return lost
	}
	return received
}

// networkStory tells a network's trap, and why the adversary may stay in it.
func (p *picture) networkStory() string {
	losses := 0
	for _, node := range p.Trap {
		for _, pick := range node.Picks {
			if pick.Event.Kind == record.Lose {
				losses++
			}
		}
	}
	story := "The trap's " + words.Count(p.trapRows(), "event") + " can repeat for ever"
	if p.trapRows() > len(p.Trap) {
		story += ", taking each \"or\" row in turn"
	}
	switch {
	case losses == 1:
		story += ", and one of them loses a message"
	case losses > 1:
		story += ", and " + words.Grouped(losses) + " of them lose a message"
	case !p.Network.Reliable:
		story += ", and none loses a message"
	}
	return story + ". That is fair: every node that may tick does, each link's oldest message leaves, and every message value that is sent is delivered."
}
