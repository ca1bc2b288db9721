package render

import "github.com/ringcheck/ringcheck/internal/base/core"

// In a network's grid, the gap to the right of a node holds the messages between it
// and the next, one a line.

const (
	messageLine    = 18 // pixels
	maxMessageText = 60 // characters
)

var fateStyles = map[fate]style{stays: statusStyles[waits], received: statusStyles[acts], lost: lostStyle}

// drawnMessage is a message with the arrow that shows its direction.
type drawnMessage struct {
	text string
	fate fate
}

// messagesAfter lists what is between a node and its right neighbour: first the
// messages that go right, and then those that go left, each oldest first.
func (g *grid) messagesAfter(f *frame, node int) (messages []drawnMessage) {
	for _, side := range g.p.sides() {
		sender, before, after := node, "", " →"
		if side == core.Left {
			sender, before, after = (node+1)%g.p.Size, "← ", ""
		}
		for place, m := range f.traffic[sender][side] {
			messages = append(messages, drawnMessage{before + clip(g.p.messageText(m), maxMessageText) + after, f.fate(sender, side, place)})
		}
	}
	return messages
}

// makeRoomForLinks widens the gaps, and lengthens the rows, for the most that they hold.
func (g *grid) makeRoomForLinks() {
	g.linkWidth = textWidth(g.linkName(g.p.Size - 1))
	for f := range concat(g.steps, g.nodes) {
		for _, node := range g.window {
			messages := g.messagesAfter(f, node)
			g.cellHeight = max(g.cellHeight, float64(len(messages))*messageLine)
			for _, m := range messages {
				g.linkWidth = max(g.linkWidth, textWidth(m.text)+8)
			}
		}
	}
	g.pitch = g.cellWidth + g.linkWidth + 16
}

func (g *grid) linkName(node int) string {
	arrow := "→"
	if g.p.Network.BothWays {
		arrow = "↔"
	}
	return processName(node) + arrow + processName((node+1)%g.p.Size)
}

func (g *grid) linkCentre(column int) float64 { return g.x(column) + (g.cellWidth+g.pitch)/2 }

func (g *grid) link(f *frame, column int) {
	c := g.c
	centre := g.linkCentre(column)
	for i, m := range g.messagesAfter(f, g.window[column]) {
		top, width := c.y+float64(i)*messageLine, textWidth(m.text)+8
		c.box(fateStyles[m.fate], centre-width/2, top, width, messageLine-2)
		c.text(valueStyle, centre, top+12, m.text)
		if m.fate == lost {
			c.path(alarmHue.line(1), "M%.1f %.1fh%.1f", centre-width/2, top+8, width)
		}
	}
}
