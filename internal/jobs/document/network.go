package document

import (
	"fmt"
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// The engine keeps a node's links in its state, and makes an event of one or two
// moves. A document has nodes, messages and events, so that it reads in the user's
// terms and still replays when the links' settings change.

// eventKinds is indexed by core.EventKind.
var eventKinds = []record.EventKind{
	core.Tick: record.Tick, core.TickAll: record.TickAll,
	core.Deliver: record.Deliver, core.Duplicate: record.Duplicate, core.Lose: record.Lose,
}

func declareNetwork(doc *record.Document, layout *core.Layout) {
	doc.Variables = declareFields(layout.Node)
	doc.Network = &record.Network{Settings: record.Settings(layout.Links), Message: declareFields(layout.Message)}
	doc.Actions = []string{record.OnTick, record.OnMessage}
}

func declareFields(fields []core.Field) []record.Variable {
	variables := make([]record.Variable, len(fields))
	for i, f := range fields {
		variables[i] = record.Variable{Name: f.Name, Min: int64(f.Least), Max: int64(f.Greatest), Unsigned: !f.Signed && f.Greatest > math.MaxInt64}
	}
	return variables
}

// fields returns the values of a node or a message, and labels those that are new.
func (w *writer) fields(values []uint64, fields []core.Field, described []record.Variable) record.State {
	state := make(record.State, len(values))
	for i, value := range values {
		state[i] = int64(value)
		if label := fields[i].Label; label != nil {
			w.addLabel(&described[i], state[i], func(value int64) string { return label(uint64(value)) })
		}
	}
	return w.pool.State(state)
}

func (w *writer) message(values []uint64) record.Message {
	return record.Message(w.fields(values, w.model.Layout.Message, w.doc.Network.Message))
}

// linksOf lists the links that leave a node and are not empty.
func (w *writer) linksOf(p int) (links []record.Link) {
	if w.doc.Network == nil {
		return nil
	}
	for side, messages := range w.model.Station(w.states[p]).Out {
		link := record.Link{Node: p, To: record.Side(core.Side(side).String())}
		for _, m := range messages {
			link.Messages = append(link.Messages, w.message(m))
		}
		if len(link.Messages) > 0 {
			links = append(links, link)
		}
	}
	return links
}

// event describes a step from the writer's configuration. It is nil outside a network.
func (w *writer) event(step ring.Step) *record.Event {
	if w.doc.Network == nil {
		return nil
	}
	e := w.user.Event(w.states, step)
	described := &record.Event{Kind: eventKinds[e.Kind], Node: e.Node}
	if described.HasMessage() {
		described.From = record.Side(e.Side.Opposite().String())
		described.Place = e.Place
		described.Message = w.message(e.Message)
	}
	for _, s := range e.Sent {
		described.Sent = append(described.Sent, record.Send{Node: s.From, To: record.Side(s.To.String()), Message: w.message(s.Message), Dropped: s.Dropped})
	}
	return described
}

// handlerMoves gives the moves of an event that the writer has just taken.
func (w *writer) handlerMoves(e *record.Event) []record.Move {
	nodes, action := e.Handlers(w.model.N)
	moves := make([]record.Move, len(nodes))
	for i, p := range nodes {
		moves[i] = record.Move{Process: p, Action: action, State: w.values(w.states[p])}
	}
	return moves
}

// asEvent restates a pick from the writer's configuration, which has one outcome.
func (w *writer) asEvent(movers daemon.Pick, to int) record.Pick {
	step := make(ring.Step, len(movers))
	for i, m := range movers {
		step[i] = ring.Move{Process: m.Process, Action: m.Action}
	}
	e := w.event(step)
	nodes, action := e.Handlers(w.model.N)
	return record.Pick{
		Event: e, Processes: nodes, Actions: slices.Repeat([]string{action}, len(nodes)),
		Outcomes: []record.Outcome{{Coins: slices.Repeat([][]int{{}}, len(nodes)), Probability: 1, To: to}},
	}
}

// networkReader matches a network's document to the network as it is now.
type networkReader struct {
	*record.Document
	numbering core.Numbering
	// node and message give each field's place in the document, or -1.
	node, message []int
	// misfit is the first thing that did not match.
	misfit error
}

func newNetworkReader(d *record.Document, numbering core.Numbering) *networkReader {
	r := &networkReader{Document: d, numbering: numbering}
	r.node = r.match("node", d.Variables, numbering.Layout.Node)
	r.message = r.match("message", d.Network.Message, numbering.Layout.Message)
	return r
}

// readNetwork returns as much of a certificate as fits, and the first thing that does not.
func readNetwork(d *record.Document, numbering core.Numbering) (cx engine.Certificate, _ error) {
	r := newNetworkReader(d, numbering)
	cx.Start = r.states(d.Start)
	for _, step := range d.Steps {
		if movers := r.movers(step.Event); movers != nil {
			var moves ring.Step
			for _, m := range movers {
				moves = append(moves, ring.Move{Process: m.Process, Action: m.Action})
			}
			cx.Steps = append(cx.Steps, moves)
		}
	}
	for _, node := range d.Trap {
		read := properties.Node[engine.State]{States: r.states(node.Configuration)}
		for _, pick := range node.Picks {
			var processes, actions []int
			for _, m := range r.movers(pick.Event) {
				processes = append(processes, m.Process)
				actions = append(actions, m.Action)
			}
			read.Picks = append(read.Picks, processes)
			read.Actions = append(read.Actions, actions)
		}
		cx.Trap = append(cx.Trap, read)
	}
	return cx, r.misfit
}

func salvageNetwork(d *record.Document, m *engine.Model) (start []engine.State, picks []daemon.Pick) {
	cx, _ := readNetwork(d, m.Numbering)
	for _, step := range cx.Steps {
		picks = append(picks, pickOf(step))
	}
	return cx.Start, picks
}

func pickOf(step ring.Step) (pick daemon.Pick) {
	for _, m := range step {
		pick = append(pick, daemon.Mover{Process: m.Process, Action: m.Action})
	}
	return pick
}

func (r *networkReader) fail(format string, args ...any) {
	if r.misfit == nil {
		r.misfit = fmt.Errorf(format, args...)
	}
}

func (r *networkReader) match(of string, saved []record.Variable, fields []core.Field) []int {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	columns, changed := matchVariables(saved, names)
	if changed != "" {
		r.fail("the fields of a %s changed, %s", of, changed)
	}
	return columns
}

func (r *networkReader) nodeValues(saved record.State) []uint64 {
	return r.values(saved, r.Variables, r.node, r.numbering.Layout.Node)
}

func (r *networkReader) messageValues(saved record.Message) []uint64 {
	return r.values(saved, r.Network.Message, r.message, r.numbering.Layout.Message)
}

// values puts saved values in the order of the fields. One that does not fit is the least.
func (r *networkReader) values(saved []int64, variables []record.Variable, columns []int, fields []core.Field) []uint64 {
	values := make([]uint64, len(fields))
	for i, now := range declareFields(fields) {
		values[i] = uint64(now.Min)
		if columns[i] < 0 {
			continue
		}
		value, then := saved[columns[i]], variables[columns[i]]
		switch moved, found := movedLabel(fields[i], uint64(value), then.Labels[value]); {
		case found:
			values[i] = moved
		case now.Holds(value, then):
			values[i] = uint64(value)
		default:
			r.fail("the domains changed: %s = %s is now outside %s..%s", now.Name, then.Text(value), now.Text(now.Min), now.Text(now.Max))
		}
	}
	return values
}

// movedLabel returns the value that has a saved value's label now, if that is another.
// So a file outlives a change to the list of a OneOf.
func movedLabel(f core.Field, saved uint64, label string) (_ uint64, found bool) {
	const mostLabels = 256
	last := f.Greatest - f.Least
	if f.Label == nil || label == "" || last >= mostLabels || saved-f.Least <= last && f.Label(saved) == label {
		return 0, false
	}
	for offset := range last + 1 {
		if f.Label(f.Least+offset) == label {
			return f.Least + offset, true
		}
	}
	return 0, false
}

func (r *networkReader) states(c record.Configuration) []engine.State {
	layout := r.numbering.Layout
	states := make([]engine.State, len(c.States))
	for p, links := range record.TrafficOf(r.Size, c.Links) {
		station := core.Station{Fields: r.nodeValues(c.States[p])}
		for side, messages := range links {
			for place, m := range messages {
				if core.Side(side) >= layout.Sides() || place >= layout.Capacity {
					r.fail("the links changed, and no longer hold all its messages: they are now %v", layout.Links)
					break
				}
				station.Out[side] = append(station.Out[side], r.messageValues(m))
			}
		}
		states[p] = r.numbering.NumberOf(station)
	}
	return states
}

// movers returns the moves of an event, or nil if the links have no such event. Whether
// it is legal is for the checker to say.
func (r *networkReader) movers(e *record.Event) []core.Mover {
	if e == nil { // a run's fault
		return nil
	}
	links := r.numbering.Layout.Links
	event := core.Event{Kind: core.EventKind(slices.Index(eventKinds, e.Kind)), Node: e.Node}
	if e.HasMessage() {
		event.From, event.Side = e.Link(r.Size)
		event.Place = e.Place
	}
	if event.Side >= links.Sides() || event.Place >= links.Places() {
		r.fail("the links changed, and no longer allow all its events: they are now %v", links)
		return nil
	}
	return links.Moves(r.Size, event)
}
