package report

import (
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/words"
)

var csvHeadings = []string{
	"size", "worst", "worst_kind", "worst_low", "worst_high",
	"mean", "mean_low", "mean_high", "median", "median_low", "median_high", "p90", "p90_low", "p90_high", "p99", "p99_low", "p99_high",
	"runs", "cut_runs", "repaired_starts", "worst_cut_runs", "unit", "protocol", "to", "daemon", "seed",
	"for_good", "for_good_kind", "for_good_low", "for_good_high", "from", "faults",
}

// WriteCSV writes a line of headings, and a line for each size.
func (m Measurement) WriteCSV(w io.Writer) error {
	lines := [][]string{csvHeadings}
	for _, r := range m.Rows {
		line := append([]string{strconv.Itoa(r.Size)}, worstCells(r.Worst, r.kind())...)
		for _, e := range []Estimate{r.Mean, r.Median, r.P90, r.P99} {
			cells := numberCells(e)
			if r.Runs == 0 {
				clear(cells)
			}
			line = append(line, cells...)
		}
		for _, count := range []int{r.Runs, r.CutRuns, r.RepairedStarts, r.WorstCutRuns} {
			line = append(line, strconv.Itoa(count))
		}
		for _, text := range []string{string(m.Unit), m.Protocol, m.To, string(m.Daemon)} {
			line = append(line, textCell(text))
		}
		line = append(line, strconv.FormatUint(m.Seed, 10))
		line = append(line, worstCells(r.ForGood, r.ForGood.kind())...)
		lines = append(lines, append(line, textCell(m.From), strconv.Itoa(m.Faults)))
	}
	return csv.NewWriter(w).WriteAll(lines)
}

func worstCells(e Estimate, k figureKind) []string {
	return slices.Insert(numberCells(e), 1, string(k))
}

func numberCells(e Estimate) (cells []string) {
	for _, x := range []float64{e.known(), e.Low, e.High} {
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
