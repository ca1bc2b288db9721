package report

import (
	"fmt"

	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/output/render"
	"github.com/ringcheck/ringcheck/ring"
)

// Simulation is what happened in one run.
type Simulation struct {
	Protocol string      `json:"protocol"`
	Daemon   ring.Daemon `json:"daemon"`
	// Links gives the settings of a network.
	Links string `json:"links,omitempty"`
	Size  int    `json:"size"`
	Seed  uint64 `json:"seed"`
	Steps int    `json:"steps"`
	Moves int    `json:"moves"`
	// Rounds counts those completed. A round ends when every process enabled at its
	// start has acted or been disabled.
	Rounds int `json:"rounds"`
	// Terminal is set if nobody is enabled at the end, and CutShort if the context
	// ended the run.
	Terminal bool `json:"terminal"`
	CutShort bool `json:"cut_short,omitempty"`
	// Faults has the faults that came, in order.
	Faults []Hit `json:"faults,omitempty"`
	// Recoveries has, with Check, an entry for each Converges property after the
	// start and after each fault.
	Recoveries []Recovery `json:"recoveries,omitempty"`
	// Violation is set, with Check, if the run ended by refuting a property.
	Violation *Result `json:"violation,omitempty"`
	// Inconclusive is set in its place if the run broke a property's bound, but by a
	// trace too long to keep and confirm.
	Inconclusive *Result `json:"inconclusive,omitempty"`
	// Transcript is set with Record.
	Transcript *Transcript `json:"-"`
}

// Hit is a fault that came once Step steps had been taken. That is fewer than were
// Asked for if the ring was terminal by then.
type Hit struct {
	Asked int `json:"asked"`
	Step  int `json:"step"`
}

// Recovery is how long a predicate took to reach.
type Recovery struct {
	Predicate string `json:"predicate"`
	// From is the step count at the start or the fault.
	From int `json:"from"`
	// Reached says whether it held before the next fault or the end, and Steps how
	// soon after From.
	Reached bool `json:"reached"`
	Steps   int  `json:"steps"`
	// Moves and Rounds give the same time in those units. Rounds are counted afresh
	// from From, and each from its first step.
	Moves  int `json:"moves"`
	Rounds int `json:"rounds"`
}

// String gives the counts and the recoveries, without pictures.
func (s Simulation) String() string {
	setting := fmt.Sprintf("a ring of %d under the %s daemon", s.Size, s.Daemon)
	if s.Links != "" {
		setting = fmt.Sprintf("a network of %d (%s)", s.Size, s.Links)
	}
	lines := []string{
		fmt.Sprintf("%s on %s, seed %d", s.Protocol, setting, s.Seed),
		fmt.Sprint("steps     ", s.Steps), fmt.Sprint("moves     ", s.Moves), fmt.Sprint("rounds    ", s.Rounds),
	}
	perStretch := len(s.Recoveries) / (len(s.Faults) + 1)
	for i := range len(s.Faults) + 1 {
		end := fmt.Sprintf("step %d, when the run ended", s.Steps)
		if i < len(s.Faults) {
			end = fmt.Sprintf("step %d, when a fault cut its recovery short", s.Faults[i].Step)
		}
		for _, r := range s.Recoveries[i*perStretch:][:perStretch] {
			lines = append(lines, r.line(end))
		}
		if i < len(s.Faults) && s.Faults[i].Step < s.Faults[i].Asked {
			lines = append(lines, fmt.Sprintf("early     the fault for step %d came after step %d, as the ring was terminal",
				s.Faults[i].Asked, s.Faults[i].Step))
		}
	}
	if s.Terminal {
		lines = append(lines, "the ring is terminal: no process is enabled")
	}
	if s.CutShort {
		lines = append(lines, "the run was cut short")
	}
	return words.PlainLines(lines)
}

// line tells a recovery. end says when the ring was no longer watched.
func (r Recovery) line(end string) string {
	if !r.Reached {
		return fmt.Sprintf("unreached %s: the ring had not recovered by %s", render.Name(r.Predicate), end)
	}
	return fmt.Sprintf("reached   %s %s after step %d (%s, %s)",
		render.Name(r.Predicate), words.Count(r.Steps, "step"), r.From, words.Count(r.Moves, "move"), words.Count(r.Rounds, "round"))
}
