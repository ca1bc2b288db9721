// Package render draws counterexample documents as text, SVG and HTML. It
// needs no protocol, and trusts no name in a document: all of them stay text.
package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/output/record"
)

// Figure is a document with what its maker knows and its file does not hold.
type Figure struct {
	Document *record.Document
	// Captions are the lines that the terminal prints beside the diagram.
	Captions []string
	// Moments add to those that the document implies: its faults, the step
	// that breaks the property, and the entry into its trap.
	Moments []Moment
	// Counterexample is what a run led to, if anything. A page shows it too.
	Counterexample *record.Document
	// Whole asks for a picture or page that leaves nothing out.
	Whole bool
}

// Moment is a row of the diagram that a reader will want to find.
type Moment struct {
	Kind MomentKind
	// Row is the number of steps and faults before it.
	Row  int
	Text string
}

// MomentKind decides a moment's colour and the name of its link.
type MomentKind string

// The kinds of moment.
const (
	Start    MomentKind = "start"
	Fault    MomentKind = "fault"
	Recovery MomentKind = "recovery"
	// Unrecovered is the last row before a fault, or the end, of a ring that has not recovered.
	Unrecovered MomentKind = "unrecovered"
	Violation   MomentKind = "violation"
	Entry       MomentKind = "trap"
)

// moment is a Moment with words.Printable text and a name to link to.
type moment struct {
	Kind MomentKind `json:"kind"`
	Row  int        `json:"row"`
	Text string     `json:"text"`
	ID   string     `json:"id"`
}

// impliedMoments finds the moments that need nothing but the document.
func (p *picture) impliedMoments() (moments []Moment) {
	for row, step := range p.Steps {
		if step.Fault {
			stepsBefore := row - len(moments)
			moments = append(moments, Moment{Fault, row, fmt.Sprintf("fault after %s %d", p.stepNoun(), stepsBefore)})
		}
	}
	end := len(p.Steps)
	switch {
	case p.Kind == record.Trace && end == 0:
		moments = append(moments, Moment{Violation, 0, "the start breaks the property"})
	case p.Kind == record.Trace:
		moments = append(moments, Moment{Violation, end - 1, fmt.Sprintf("%s %d breaks the property", p.stepNoun(), end)})
	case p.entry != noNode && end == 0:
		moments = append(moments, Moment{Entry, 0, "starts in the trap, at " + p.nodeName(p.entry)})
	case p.entry != noNode:
		moments = append(moments, Moment{Entry, end, "enters the trap at " + p.nodeName(p.entry)})
	}
	return moments
}

// placeMoments puts the given and the implied moments in order, and names them.
func (p *picture) placeMoments(given []Moment) error {
	all := slices.Concat(given, p.impliedMoments())
	slices.SortStableFunc(all, func(a, b Moment) int { return cmp.Compare(a.Row, b.Row) })
	seen := map[MomentKind]int{}
	for _, m := range all {
		if m.Row < 0 || m.Row > len(p.Steps) {
			return fmt.Errorf("the moment %q is at row %d, outside 0..%d", m.Text, m.Row, len(p.Steps))
		}
		seen[m.Kind]++
		id := string(m.Kind)
		if m.Kind == Fault || m.Kind == Recovery || m.Kind == Unrecovered || seen[m.Kind] > 1 {
			id = fmt.Sprintf("%s-%d", m.Kind, seen[m.Kind])
		}
		p.moments = append(p.moments, moment{Kind: m.Kind, Row: m.Row, Text: words.Printable(m.Text), ID: id})
	}
	return nil
}

// momentsAt lists the moments at a row of the steps.
func (p *picture) momentsAt(row int) []moment {
	byRow := func(m moment, row int) int { return cmp.Compare(m.Row, row) }
	first, _ := slices.BinarySearchFunc(p.moments, row, byRow)
	end, _ := slices.BinarySearchFunc(p.moments, row+1, byRow)
	return p.moments[first:end]
}
