package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/output/curve"
	"github.com/ringcheck/ringcheck/ring"
)

// Probabilities is a table of the least probability, over all starts and all strategies,
// that a predicate has held within each number of steps.
type Probabilities struct {
	Protocol string      `json:"protocol"`
	Daemon   ring.Daemon `json:"daemon"`
	// To, From and Faults are as in a [WorstCase].
	To     string `json:"to"`
	From   string `json:"from,omitempty"`
	Faults int    `json:"faults,omitempty"`
	Size   int    `json:"size"`
	// Rows ascend by steps.
	Rows []Probability `json:"rows"`
}

// Probability is the Least probability of arriving within so many Steps.
type Probability struct {
	Steps int     `json:"steps"`
	Least float64 `json:"least_probability"`
}

func (p Probabilities) sheet() curve.Sheet {
	s := curve.Sheet{
		Title:    words.Plain(fmt.Sprintf("%s at N=%d: the least probability of reaching %s", p.Protocol, p.Size, route(p.To, p.From, p.Faults, p.Daemon))),
		Headings: []string{"within steps", "least probability"},
		Notes:    []string{"Each row has its own worst start and strategy. A run counts once the predicate has held, even if it then leaves."},
	}
	for _, row := range p.Rows {
		s.Rows = append(s.Rows, []string{strconv.Itoa(row.Steps), probabilityText(row.Least)})
	}
	return s
}

// probabilityText does not round up to certainty.
func probabilityText(p float64) string {
	const digits = 10
	text := strconv.FormatFloat(p, 'g', digits, 64)
	if text == "1" && p < 1 {
		return "> 0." + strings.Repeat("9", digits)
	}
	return text
}

func (p Probabilities) plot() *curve.Plot {
	steps, least := make([]int, len(p.Rows)), make([]float64, len(p.Rows))
	for i, row := range p.Rows {
		steps[i] = row.Steps
		least[i] = row.Least
	}
	return curve.Staircase(steps, least)
}

// String is the table.
func (p Probabilities) String() string { return p.sheet().String() }

// WriteCSV writes a line of headings, and a line for each row.
func (p Probabilities) WriteCSV(w io.Writer) error {
	lines := [][]string{{"steps", "least_probability", "size", "protocol", "to", "daemon", "from", "faults"}}
	for _, row := range p.Rows {
		lines = append(lines, []string{
			strconv.Itoa(row.Steps), strconv.FormatFloat(row.Least, 'g', -1, 64), strconv.Itoa(p.Size),
			textCell(p.Protocol), textCell(p.To), textCell(string(p.Daemon)), textCell(p.From), strconv.Itoa(p.Faults),
		})
	}
	return csv.NewWriter(w).WriteAll(lines)
}

// WriteSVG plots the probability against the steps.
func (p Probabilities) WriteSVG(w io.Writer) error { return p.sheet().WriteSVG(w, p.plot()) }

// WriteHTML writes one self-contained page with the plot and the table.
func (p Probabilities) WriteHTML(w io.Writer) error { return p.sheet().WriteHTML(w, p.plot(), "") }
