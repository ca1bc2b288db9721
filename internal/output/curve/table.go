// Package curve writes a table of time against ring size as text, as CSV, as a plot
// and as a page.
package curve

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/base/stats"
	"github.com/ringcheck/ringcheck/internal/base/words"
)

// Table is a fuzz.Measurement, which documents the fields.
type Table struct {
	Protocol, Daemon, To, Unit string
	Seed                       uint64
	Rows                       []Row
	Unfinished                 []int
	Warnings                   []string
}

// Row is a fuzz.Timing.
type Row struct {
	Size                          int
	Worst, Mean, Median, P90, P99 stats.Estimate
	Runs, CutRuns, RepairedStarts int
	WorstCutRuns                  int
	Trapped, Stalled              bool
}

// kind is what a row's worst case is.
type kind string

const (
	exact      kind = "exact"
	lowerBound kind = "lower-bound"
	stalled    kind = "stalled"
	unbounded  kind = "unbounded"
	trap       kind = "trap"
)

func (r Row) kind() kind {
	switch {
	case r.Trapped:
		return trap
	case math.IsInf(r.Worst.Value, 1):
		return unbounded
	case r.Stalled:
		return stalled
	case r.Worst.LowerBound:
		return lowerBound
	}
	return exact
}

// random returns the figures under the random daemon, in the order of the columns.
func (r Row) random() []stats.Estimate { return []stats.Estimate{r.Mean, r.Median, r.P90, r.P99} }

func (t Table) title() string {
	return words.Plain(fmt.Sprintf("%s: %s to %s under the %s daemon", t.Protocol, t.Unit, t.To, t.Daemon))
}

var headings = []string{"N", "worst case", "", "mean", "median", "90%", "99%", "runs"}

// cells words a row for people, under the headings.
func (r Row) cells() []string {
	what := map[kind]string{
		exact: "exact", lowerBound: "lower bound", stalled: "INCONCLUSIVE", unbounded: "no bound", trap: "does not converge",
	}[r.kind()]
	runs := strconv.Itoa(r.Runs)
	if r.CutRuns > 0 {
		runs += fmt.Sprintf(", %d cut off", r.CutRuns)
	}
	return []string{strconv.Itoa(r.Size), r.worstText(), what, meanText(r.Mean), rankText(r.Median), rankText(r.P90), rankText(r.P99), runs}
}

func (r Row) worstText() string {
	w := r.Worst
	switch r.kind() {
	case trap, unbounded:
		return "infinite"
	case exact:
		const places = 1e4
		return plainNumber(math.Round(w.Value*places) / places)
	case lowerBound, stalled:
	}
	if w.Value == w.Low || !isFinite(w.High) {
		return atLeast(w.Value)
	}
	return "≥ " + withMargin(w.Value, w.High-w.Value)
}

// atLeast rounds down, so that what it says stays true.
func atLeast(value float64) string { return "≥ " + plainNumber(math.Floor(value*10)/10) }

func meanText(e stats.Estimate) string {
	switch {
	case e.LowerBound:
		return atLeast(e.Value)
	case math.IsInf(e.High, 1):
		return fmt.Sprintf("%.1f ± ?", e.Value)
	}
	return withMargin(e.Value, e.High-e.Value)
}

// withMargin gives a figure the decimals that its margin has a use for.
func withMargin(value, margin float64) string {
	decimals := 0
	for shown := margin; shown < 10 && decimals < 2; shown *= 10 {
		decimals++
	}
	return fmt.Sprintf("%.*f ± %.*f", decimals, value, decimals, margin)
}

// rankText words a percentile.
func rankText(e stats.Estimate) string {
	switch {
	case e.LowerBound:
		return atLeast(e.Value)
	case e.Low == e.High:
		return plainNumber(e.Value)
	case math.IsInf(e.High, 1):
		return fmt.Sprintf("%s (%s..)", plainNumber(e.Value), plainNumber(e.Low))
	}
	return fmt.Sprintf("%s (%s..%s)", plainNumber(e.Value), plainNumber(e.Low), plainNumber(e.High))
}

func plainNumber(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// remarks are what may have to be said of some rows.
var remarks = []struct {
	applies func(Row) bool
	text    string
}{
	{
		func(r Row) bool { return r.kind() == lowerBound },
		"not exhausted, so the true worst case may be far higher. More effort makes more sizes exact.",
	},
	{
		func(r Row) bool { return r.WorstCutRuns > 0 },
		"some runs under the slowest strategy found were cut off, which lowers the bound.",
	},
	{
		func(r Row) bool { return r.kind() == trap },
		"the daemon has a trap, though a random one may seldom stay in it.",
	},
	{
		func(r Row) bool { return r.kind() == unbounded },
		"the ring converges, but the daemon can delay that for as long as it likes.",
	},
	{
		func(r Row) bool { return r.kind() == stalled },
		"a run stalled even under a random daemon, and no trap was found, so the worst case may be infinite. Raise the effort.",
	},
	{
		func(r Row) bool { return r.CutRuns > 0 },
		"some random runs were cut off before they arrived, so a figure marked ≥ counts only what they had cost by then.",
	},
	{
		func(r Row) bool { return r.RepairedStarts > 0 },
		"the assumption is too rare to draw from uniformly, so random starts were moved inside it.",
	},
}

// notes says how to read the table, and how far to trust it.
func (t Table) notes() []string {
	notes := []string{fmt.Sprintf("Mean and percentiles: random starts and a random daemon, seed %d. Intervals: 95%% confidence.", t.Seed)}
	if slices.ContainsFunc(t.Rows, func(r Row) bool { return r.kind() == exact && r.P99.Value > r.Worst.Value }) {
		notes = append(notes, "The worst case is an expectation over the coins, so a single run can take longer.")
	}
	for _, remark := range remarks {
		var at []int
		for _, r := range t.Rows {
			if remark.applies(r) {
				at = append(at, r.Size)
			}
		}
		if len(at) > 0 {
			notes = append(notes, "N="+sizes.Format(at)+": "+remark.text)
		}
	}
	if len(t.Unfinished) > 0 {
		notes = append(notes, "N="+sizes.Format(t.Unfinished)+": not measured, as the work was cut short.")
	}
	for _, warning := range t.Warnings {
		notes = append(notes, words.Plain("Warning: "+warning))
	}
	return notes
}

func (t Table) has(k kind) bool {
	return slices.ContainsFunc(t.Rows, func(r Row) bool { return r.kind() == k })
}
