package curve

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/ringcheck/ringcheck/internal/base/stats"
	"github.com/ringcheck/ringcheck/internal/base/words"
)

// String is the table for a terminal, without a final line break.
func (t Table) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n\n", t.title())
	const gap = 2
	columns := tabwriter.NewWriter(&text, 0, 0, gap, ' ', 0)
	fmt.Fprintln(columns, strings.Join(headings, "\t"))
	for _, r := range t.Rows {
		fmt.Fprintln(columns, strings.Join(r.cells(), "\t"))
	}
	_ = columns.Flush() // a Builder never fails
	return text.String() + "\n" + strings.Join(t.notes(), "\n")
}

var csvHeadings = []string{
	"size", "worst", "worst_kind", "worst_low", "worst_high",
	"mean", "mean_low", "mean_high", "median", "median_low", "median_high", "p90", "p90_low", "p90_high", "p99", "p99_low", "p99_high",
	"runs", "cut_runs", "repaired_starts", "worst_cut_runs", "unit", "protocol", "to", "daemon", "seed",
}

// WriteCSV writes a line of headings, and a line for each row.
func (t Table) WriteCSV(w io.Writer) error {
	lines := [][]string{csvHeadings}
	for _, r := range t.Rows {
		worst := numberCells(r.Worst)
		line := []string{strconv.Itoa(r.Size), worst[0], string(r.kind()), worst[1], worst[2]}
		for _, e := range r.random() {
			line = append(line, numberCells(e)...)
		}
		for _, count := range []int{r.Runs, r.CutRuns, r.RepairedStarts, r.WorstCutRuns} {
			line = append(line, strconv.Itoa(count))
		}
		for _, text := range []string{t.Unit, t.Protocol, t.To, t.Daemon} {
			line = append(line, textCell(text))
		}
		lines = append(lines, append(line, strconv.FormatUint(t.Seed, 10)))
	}
	return csv.NewWriter(w).WriteAll(lines)
}

func numberCells(e stats.Estimate) (cells []string) {
	for _, x := range []float64{e.Value, e.Low, e.High} {
		if math.IsInf(x, 1) {
			cells = append(cells, "inf")
		} else {
			cells = append(cells, plainNumber(x))
		}
	}
	return cells
}

// textCell keeps text on one line, and keeps a spreadsheet from taking it for a formula.
func textCell(text string) string {
	text = words.Plain(text)
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}
