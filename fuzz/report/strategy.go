package report

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/stats"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/properties"
)

// WorstStrategy is the daemon's pick in each configuration that it can reach from the worst
// start, however the coins fall.
type WorstStrategy[S comparable] struct{ table strategyTable }

// NewWorstStrategy is for ringcheck's own packages, which number the states.
func NewWorstStrategy(numbering core.Numbering, actions []string, choices []Choice[uint64]) *WorstStrategy[uint64] {
	return &WorstStrategy[uint64]{strategyTable{numbering, actions, choices}}
}

// Choice is what a strategy does in one configuration.
type Choice[S comparable] struct {
	States []S
	// The pick can depend on the past too. In rounds, Pending lists the processes that the
	// current round still waits for. Counts are those of a bounded daemon.
	Pending []int
	Counts  []properties.Count
	// Processes are those picked, ascending, and Actions has the index of the action that each
	// takes. There are none where the predicate holds.
	Processes, Actions []int
	// Expected is the time that is still to come.
	Expected float64
}

// Choices lists them breadth first, from the worst start.
func (s *WorstStrategy[S]) Choices() []Choice[S] {
	choices := make([]Choice[S], len(s.table.choices))
	for i, c := range s.table.choices {
		choices[i] = Choice[S]{erase.Decode[S](s.table.numbering, c.States), c.Pending, c.Counts, c.Processes, c.Actions, c.Expected}
	}
	return choices
}

// WriteCSV writes a line of headings, and a line for each choice.
func (s *WorstStrategy[S]) WriteCSV(w io.Writer) error { return s.table.writeCSV(w) }

// strategyTable is a strategy in numbered states.
type strategyTable struct {
	numbering core.Numbering
	actions   []string
	choices   []Choice[uint64]
}

func (s strategyTable) writeCSV(w io.Writer) error {
	if len(s.choices) == 0 {
		return errors.New("the strategy is empty")
	}
	var headings []string
	for p := range s.choices[0].States {
		for _, v := range s.numbering.Variables {
			headings = append(headings, words.Plain(fmt.Sprintf("p%d.%s", p, v.Name)))
		}
	}
	out := csv.NewWriter(w)
	_ = out.Write(append(headings, "pending", "counts", "pick", "actions", "expected")) // Error reports a failure
	for _, c := range s.choices {
		_ = out.Write(s.cells(c))
	}
	out.Flush()
	return out.Error()
}

func (s strategyTable) cells(c Choice[uint64]) (cells []string) {
	for _, state := range c.States {
		for i := range s.numbering.Variables {
			cells = append(cells, valueText(&s.numbering.Variables[i], state))
		}
	}
	var counts, actions []string
	for _, count := range c.Counts {
		counts = append(counts, fmt.Sprintf("count(%d,%d)=%d", count.Waiter, count.Actor, count.Times))
	}
	for _, action := range c.Actions {
		actions = append(actions, s.actions[action])
	}
	const decimals = 6 // the solver gives no more
	return append(cells, spaced(c.Pending), strings.Join(counts, " "), spaced(c.Processes), textCell(strings.Join(actions, ";")),
		plainNumber(stats.Round(c.Expected, decimals)))
}

func valueText(v *core.Variable, state uint64) string {
	if v.Unsigned() {
		return strconv.FormatUint(uint64(v.Value(state)), 10)
	}
	return strconv.FormatInt(v.Value(state), 10)
}

func spaced(processes []int) string { return strings.Trim(fmt.Sprint(processes), "[]") }
