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
const mostNodesShown, mostEventsShown = 8, 60

// String names the fields that drift, and then gives a line to each node at the start, and to
// each event of a round.
func (sp *spiral) String() string {
	var names, nodes, events []string
	drifting := sp.drifting()
	for _, v := range drifting {
		if !slices.Contains(names, v.Name) {
			names = append(names, v.Name)
		}
	}
	c := sp.after(sp.roundsTo(drifting[0], 0)+uint64(sp.stretch()), 0) // small numbers are easier to read
	for p := range sp.m.N {
		nodes = append(nodes, "from  "+sp.nodeText(c, p))
	}
	for _, event := range sp.round {
		if sp.m.Allows(c, event) {
			events = append(events, fmt.Sprintf("%4d  %s", len(events)+1, sp.eventText(c, event)))
			sp.m.Apply(c, event)
		}
	}
	head := "each round only moves " + strings.Join(names, " and ") + " on"
	return words.PlainLines(slices.Concat([]string{head}, first(mostNodesShown, nodes), first(mostEventsShown, events)))
}

func first(most int, lines []string) []string {
	if len(lines) <= most {
		return lines
	}
	return append(lines[:most:most], fmt.Sprintf("      and %d more", len(lines)-most))
}

func (sp *spiral) messageText(message int32) string {
	return core.FieldsText(sp.m.Layout.Message, sp.m.MessageFields(message))
}

// linkText names a link, and its direction too if another joins the same nodes.
func (sp *spiral) linkText(from int, side core.Side) string {
	text := fmt.Sprintf("from p%d to p%d", from, side.Of(from, sp.m.N))
	if sp.m.N == 2 && sp.m.Layout.BothWays {
		text += fmt.Sprintf(", going %v", side)
	}
	return text
}

func (sp *spiral) nodeText(c netsim.Config, p int) string {
	m := sp.m
	text := fmt.Sprintf("p%d %s", p, core.FieldsText(m.Layout.Node, m.Fields(c[p])))
	for side := range m.Layout.Sides() {
		for _, message := range m.Queue(c, m.LinkFrom(p, side)) {
			text += fmt.Sprintf("; %s on the way %s", sp.messageText(message), sp.linkText(p, side))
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
	fate := map[core.EventKind]string{core.Deliver: "arrives", core.Duplicate: "arrives, and a copy stays", core.Lose: "is lost"}[e.Kind]
	return fmt.Sprintf("%s %s: %s", sp.messageText(sp.m.Taken(c, event).Message), sp.linkText(e.From, e.Side), fate)
}
