package document

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/internal/output/render"
)

// WhyStale says what has changed since a network's counterexample was saved. The file must
// be one that [Read] takes and the checker rejects, whose own reason speaks of moves and picks.
func WhyStale(ctx context.Context, c *engine.Compiler, d *record.Document) error {
	m, user, err := c.Caller(ctx, d.Size)
	if err != nil {
		return err
	}
	var changes []string
	if m.Layout.Links != core.Links(d.Network.Settings) {
		changes = append(changes, fmt.Sprintf("the links changed: they are now %v", m.Layout.Links))
	}
	if change := (rerun{newNetworkReader(d, m.Numbering), user}).firstChange(); change != "" {
		changes = append(changes, change)
	}
	why := cmp.Or(strings.Join(changes, "; and "), "the nodes do what they did, but that no longer breaks "+render.Name(d.Property))
	return cmp.Or(user.Err(), errors.New(why))
}

// rerun hands a file's events to the handlers as they are now.
type rerun struct {
	*networkReader
	user *engine.Caller
}

// firstChange words the first event whose handler does something else, or returns "".
func (r rerun) firstChange() string {
	states := slices.Clone(r.Start.States)
	for i, step := range r.Steps {
		for _, m := range step.Moves {
			if change := r.change(step.Event, m.Process, states[m.Process], m.State); change != "" {
				return fmt.Sprintf("in event %d, %s", i+1, change)
			}
			states[m.Process] = m.State
		}
	}
	for i, node := range r.Trap {
		for _, pick := range node.Picks {
			for _, p := range pick.Processes {
				if change := r.change(pick.Event, p, node.States[p], r.Trap[pick.Outcomes[0].To].States[p]); change != "" {
					return fmt.Sprintf("at %s, %s", r.numbering.TrapNodeName(i), change)
				}
			}
		}
	}
	return ""
}

// change compares what node p does in an event with what it did.
func (r rerun) change(e *record.Event, p int, before, after record.State) string {
	layout := r.numbering.Layout
	in := core.Input{Tick: true}
	if e.HasMessage() {
		in = core.Input{From: e.From.Core(), Message: r.messageValues(e.Message)}
	}
	then := core.Reaction{Fields: r.nodeValues(after)}
	for _, s := range e.Sent {
		if s.Node == p {
			then.Sent = append(then.Sent, core.Send{To: s.To.Core(), Message: r.messageValues(s.Message)})
		}
	}
	now := r.user.Handle(p, r.nodeValues(before), in)
	if now.Equal(then) {
		return ""
	}
	event := core.InputText(layout.Node, layout.Message, p, r.nodeValues(before), in)
	return fmt.Sprintf("when %s, it now %s; in the file it %s", event, r.unlike(now, then), r.unlike(then, now))
}

// unlike words the parts of a reaction that differ from another.
func (r rerun) unlike(own, other core.Reaction) string {
	var parts, fields []string
	for i, f := range r.numbering.Layout.Node {
		if own.Fields[i] != other.Fields[i] {
			fields = append(fields, f.Name+"="+f.Text(own.Fields[i]))
		}
	}
	if len(fields) > 0 {
		parts = append(parts, "ends with "+strings.Join(fields, " "))
	}
	if sends := r.sends(own); sends != r.sends(other) || len(parts) == 0 {
		parts = append(parts, "sends "+sends)
	}
	return strings.Join(parts, " and ")
}

func (r rerun) sends(reaction core.Reaction) string {
	var sends []string
	for _, s := range reaction.Sent {
		sends = append(sends, fmt.Sprintf("%s to the %v", core.FieldsText(r.numbering.Layout.Message, s.Message), s.To))
	}
	return cmp.Or(strings.Join(sends, ", "), "nothing")
}
