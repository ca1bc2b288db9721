package netsearch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/model/netsim"
)

// A spiral's text spells out so many nodes and events.
const mostNodesShown, mostEventsShown = 8, 40

// String says which fields drift, where the spiral starts, and what happens in a round.
func (sp *spiral) String() string {
	var names, nodes, events []string
	for _, v := range sp.drifting() {
		if !slices.Contains(names, v.Name) {
			names = append(names, v.Name)
		}
	}
	c := sp.after(sp.roundsTo(sp.drifting()[0], 0)+uint64(sp.stretch()), 0) // small numbers are easier to read
	for p := range sp.m.N {
		nodes = append(nodes, sp.nodeText(c, p))
	}
	for _, event := range sp.round {
		if sp.m.Allows(c, event) {
			events = append(events, sp.eventText(c, event))
			sp.m.Apply(c, event)
		}
	}
	return fmt.Sprintf("each time with new values of %s. From %s, repeat %s: %s", strings.Join(names, ", "),
		listSome(nodes, mostNodesShown), words.Count(len(events), "event"), listSome(events, mostEventsShown))
}

func listSome(items []string, most int) string {
	if len(items) > most {
		items = append(items[:most:most], "…")
	}
	return strings.Join(items, "; ")
}

func (sp *spiral) messageText(message int32) string {
	return core.FieldsText(sp.m.Layout.Message, sp.m.MessageFields(message))
}

func (sp *spiral) nodeText(c netsim.Config, p int) string {
	m := sp.m
	text := fmt.Sprintf("p%d %s", p, core.FieldsText(m.Layout.Node, m.Fields(c[p])))
	for side := range m.Layout.Sides() {
		for _, message := range m.Queue(c, m.LinkFrom(p, side)) {
			text += fmt.Sprintf(", %s on its way to p%d", sp.messageText(message), side.Of(p, m.N))
		}
	}
	return text
}

func (sp *spiral) eventText(c netsim.Config, event netsim.Event) string {
	e := sp.m.Describe(event)
	switch e.Kind {
	case core.Tick:
		return fmt.Sprintf("p%d ticks", e.Node)
	case core.TickAll:
		return "all tick"
	case core.Deliver, core.Duplicate, core.Lose:
	}
	message := sp.messageText(sp.m.Taken(c, event).Message)
	verb := map[core.EventKind]string{core.Deliver: "receives", core.Duplicate: "receives a copy of", core.Lose: "misses"}[e.Kind]
	return fmt.Sprintf("p%d %s %s", e.Node, verb, message)
}
