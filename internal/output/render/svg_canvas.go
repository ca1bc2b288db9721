package render

import (
	"fmt"
	"html"
)

// Sizes in pixels. SVG cannot measure text, so the widths of characters are
// upper estimates for the fonts below.
const (
	margin         = 24
	lineHeight     = 19
	paragraphGap   = 5
	characterWidth = 7.4
	titleWidth     = 10.0
	minCanvas      = 640
	maxProse       = 900
)

// The light theme. It is given in attributes, which every renderer reads;
// assets/dark.css replaces it, by class, in those that know a dark theme.
const (
	paper      = "#ffffff"
	ink        = "#1f2328"
	softInk    = "#59636e"
	faintLine  = "#d1d9e0"
	cellFill   = "#f1f3f6"
	accent     = "#0b57c2"
	accentTint = "#dcebff"
	alarm      = "#c4232f"
	proseFont  = ` font-family="system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"`
	monoFont   = ` font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace"`
	bold       = ` font-weight="bold"`
	centred    = ` text-anchor="middle"`
)

// style is the attributes of an element, its class among them.
type style string

func filled(class, colour string) style {
	return style(fmt.Sprintf(`class="%s" fill="%s"`, class, colour))
}

func outlined(class, fill, stroke string, width float64) style {
	return filled(class, fill) + style(fmt.Sprintf(` stroke="%s" stroke-width="%g"`, stroke, width))
}

var (
	cardStyle    = outlined("card", paper, faintLine, 1)
	titleStyle   = filled("ink", ink) + proseFont + ` font-size="16"` + bold
	proseStyle   = filled("ink", ink) + proseFont + ` font-size="13"`
	softStyle    = filled("soft", softInk) + proseFont + ` font-size="13"`
	captionStyle = filled("ink", ink)
	valueStyle   = filled("ink", ink) + centred
	actionStyle  = filled("accent", accent) + bold
	remarkStyle  = filled("soft", softInk)
	labelStyle   = remarkStyle + ` text-anchor="end"`
	columnStyle  = remarkStyle + centred
	lifeStyle    = outlined("life", "none", faintLine, 1)
	arrowStyle   = outlined("arrow", "none", accent, 1.5)
	outcomeStyle = outlined("outcome", "none", accent, 1.2)
	lostStyle    = outlined("hit", paper, alarm, 1.5)
	tipStyle     = filled("accent", accent)
)

var statusStyles = [...]style{
	idle:    filled("idle", cellFill),
	waits:   outlined("waits", paper, softInk, 1) + ` stroke-dasharray="3 2"`,
	acts:    outlined("acts", accentTint, accent, 2),
	faulted: outlined("hit", paper, alarm, 3) + ` stroke-dasharray="2 2"`,
}

// hue is a colour for text and lines, with a tint for the band behind them.
type hue struct{ class, colour, tint string }

var (
	accentHue  = hue{"accent", accent, "#eef5ff"}
	softHue    = hue{class: "soft", colour: softInk}
	warningHue = hue{"entry", "#7d4e00", "#fff8c5"}
	alarmHue   = hue{"alarm", alarm, "#ffebe9"}

	markHues = [markColours]hue{
		{class: "m0", colour: "#0a7d70"}, {class: "m1", colour: "#b35900"},
		{class: "m2", colour: "#8250df"}, {class: "m3", colour: "#bf3989"},
	}
	momentHues = map[MomentKind]hue{
		Start:       accentHue,
		Fault:       alarmHue,
		Recovery:    {"good", "#1a7f37", "#dafbe1"},
		Violation:   alarmHue,
		Entry:       warningHue,
		Unrecovered: warningHue,
	}
)

func (h hue) text() style { return filled(h.class, h.colour) }

func (h hue) band() style { return filled(h.class+"-band", h.tint) }

func (h hue) line(width float64) style { return outlined(h.class+"-line", "none", h.colour, width) }

func markStyle(m mark) style { return markHues[m.colour()].text() + centred + ` font-size="14"` }

// canvas collects elements from the top down, and tracks how far they reach.
type canvas struct {
	elements cappedText
	right, y float64
	// bands go behind the elements, once the width is known.
	bands []band
	// partial is set if some node or process was left out.
	partial bool
}

// band highlights a moment across the whole picture.
type band struct {
	moment      moment
	top, height float64
}

func (c *canvas) add(format string, args ...any) {
	if !c.elements.full() {
		fmt.Fprintf(&c.elements, format+"\n", args...)
	}
}

func (c *canvas) text(s style, x, y float64, text string) {
	c.add(`<text %s x="%.1f" y="%.1f">%s</text>`, s, x, y, html.EscapeString(text))
}

// remark adds text that starts at x, and widens the canvas to hold it.
func (c *canvas) remark(s style, x, y float64, text string) {
	c.text(s, x, y, text)
	c.reach(x + textWidth(text))
}

func (c *canvas) box(s style, x, y, width, height float64) {
	c.add(`<rect %s x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="5"/>`, s, x, y, width, height)
}

func (c *canvas) path(s style, format string, args ...any) {
	c.add(`<path %s d="%s"/>`, s, fmt.Sprintf(format, args...))
}

func (c *canvas) reach(x float64) { c.right = max(c.right, x) }

func textWidth(text string) float64 { return float64(width(text)) * characterWidth }

// paragraph adds text, wrapped to the canvas.
func (c *canvas) paragraph(s style, text string) {
	character := characterWidth
	if s == titleStyle {
		character = titleWidth
	}
	for _, line := range wrap(text, int(min(c.right-margin, maxProse)/character)) {
		c.y += lineHeight
		c.text(s, margin, c.y, line)
	}
}

// omission says what was left out, if anything was.
func (c *canvas) omission(words string) {
	c.paragraph(softStyle, words)
	c.partial = c.partial || words != ""
}
