// Package record is the counterexample file: a versioned JSON document that
// holds enough to be replayed with its protocol and drawn without it.
package record

import (
	"slices"
	"strings"
)

// Format identifies the files that this package writes.
const Format = "ringcheck"

// Enabled is the mark that every document has: a guard holds at the process.
const Enabled = "enabled"

// MinimalWhenSaved is the Open of a document that replays a minimal one.
const MinimalWhenSaved = "it was minimal when saved, but a replay does not check that"

// Kind says what a document shows.
type Kind string

// The kinds of document.
const (
	// Trace is a start and the steps that break a safety property.
	Trace Kind = "trace"
	// Trap is a set of nodes that no coin escapes. Start and Steps lead into it.
	Trap Kind = "trap"
	// Run is a simulation. It certifies nothing, and may have no property.
	Run Kind = "run"
)

// Document is the content of one file.
type Document struct {
	Format   string `json:"format"`
	Version  int    `json:"version"`
	Kind     Kind   `json:"kind"`
	Protocol string `json:"protocol"`
	Property string `json:"property,omitempty"`
	Daemon   string `json:"daemon"`
	Size     int    `json:"size"`
	// Reason says, in a lower-case clause, how the property fails.
	Reason string `json:"reason,omitempty"`
	// Minimal promises that no smaller size among Sizes fails and, for a trace,
	// that none at this size is shorter. Otherwise Open says what is unsettled.
	Minimal bool   `json:"minimal"`
	Sizes   string `json:"sizes,omitempty"`
	Open    string `json:"open,omitempty"`

	Variables []Variable `json:"variables"`
	// Network is nil if processes read their neighbours' states.
	Network *Network `json:"network,omitzero"`
	Actions []string `json:"actions"`
	// Overlap is set if guards may hold together, so that the daemon picks actions too.
	Overlap bool `json:"overlap,omitzero"`
	// FairActions names the actions that a fair daemon may not shun for ever.
	FairActions []string `json:"fair_actions,omitempty"`
	// Assume names the predicate outside which no configuration exists.
	Assume string `json:"assume,omitempty"`
	// Marks names the local predicates recorded for pictures, Enabled first.
	Marks []string `json:"marks"`
	// Roles has one entry a process, or none on an anonymous ring.
	Roles []int `json:"roles,omitempty"`

	Start Configuration `json:"start"`
	Steps []Step        `json:"steps"`
	Trap  []Node        `json:"trap,omitempty"`

	// Glossary explains, for a page, the words that only the protocol can. No file holds it.
	Glossary []Term `json:"-"`
}

// Term is a word of a document, and what it means.
type Term struct{ Name, Meaning string }

// SameName reports whether two names are one in a file, which has U+FFFD for each
// byte that is not UTF-8.
func SameName(a, b string) bool { return a == b || slices.Equal([]rune(a), []rune(b)) }

// Marked lists processes, ascending, by mark. Empty lists are left out.
type Marked map[string][]int

// Toggles is a Marked as a list, by name. A map would be most of a step's memory.
type Toggles []Toggle

// Toggle lists the processes, ascending, that gain or lose a mark.
type Toggle struct {
	Mark      string
	Processes []int
}

// AsToggles returns the same marks as a list, which is nil if there are none.
func (m Marked) AsToggles() Toggles {
	toggles := slices.Grow(Toggles(nil), len(m))
	for name, processes := range m {
		toggles = append(toggles, Toggle{name, processes})
	}
	slices.SortFunc(toggles, func(a, b Toggle) int { return strings.Compare(a.Mark, b.Mark) })
	return toggles
}

// Of returns the processes that gain or lose one mark.
func (t Toggles) Of(mark string) []int {
	for _, toggle := range t {
		if toggle.Mark == mark {
			return toggle.Processes
		}
	}
	return nil
}

// Configuration is the state of every process, and where each mark holds.
type Configuration struct {
	States []State `json:"states"`
	Links  []Link  `json:"links,omitempty"`
	Marks  Marked  `json:"marks,omitempty"`
}

// Step records only what changes, so that a file grows with its moves rather
// than with steps times size.
type Step struct {
	// Event is set in a network, where Moves has the nodes whose handlers run.
	Event *Event `json:"event,omitzero"`
	Moves []Move `json:"moves"`
	// Fault is set, in a Run only, when the moves are transient faults: they
	// have no action, and do not count as a step.
	Fault bool `json:"fault,omitzero"`
	// Links replaces, in a fault, all the links that leave the nodes of Moves.
	Links []Link `json:"links,omitempty"`
	// Toggled lists the processes that gain or lose each mark in this step.
	Toggled Toggles `json:"toggled,omitzero"`
	// Note is a remark for the diagram, such as "p2: 2nd action since p0's".
	Note string `json:"note,omitempty"`
}

// Move is one process's part in a step.
type Move struct {
	Process int    `json:"process"`
	Action  string `json:"action,omitempty"`
	Coins   []int  `json:"coins,omitempty"`
	// State is the process's state after the move.
	State State `json:"state"`
}

// Node is a member of a trap. A terminal configuration has no picks.
type Node struct {
	Configuration
	// Counts lists the non-zero counts of a bounded daemon.
	Counts []Count `json:"counts,omitempty"`
	Picks  []Pick  `json:"picks"`
}

// Count says that Actor has acted Times times while Waiter waited.
type Count struct {
	Waiter int `json:"waiter"`
	Actor  int `json:"actor"`
	Times  int `json:"times"`
}

// Pick is a set of processes that the daemon moves at a node.
type Pick struct {
	// Event is set in a network, as in a Step.
	Event     *Event `json:"event,omitzero"`
	Processes []int  `json:"processes"`
	// Actions names the action of each of Processes.
	Actions []string `json:"actions"`
	// Outcomes has one entry for each distinct successor.
	Outcomes []Outcome `json:"outcomes"`
}

// Outcome is where the coins may take a pick.
type Outcome struct {
	// Coins holds, for each process of the pick, results that lead here.
	Coins       [][]int `json:"coins"`
	Probability float64 `json:"probability"`
	// To is an index into the document's Trap.
	To int `json:"to"`
}
