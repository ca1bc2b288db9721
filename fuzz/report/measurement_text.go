package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/base/stats"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/output/curve"
	"github.com/ringcheck/ringcheck/internal/output/render"
	"github.com/ringcheck/ringcheck/ring"
)

// route reads like "legitimate, after at most 1 fault, under the central daemon".
func route(to, from string, faults int, daemon ring.Daemon) string {
	to, from = render.Name(to), render.Name(from)
	var starts string
	switch most := "at most " + words.Count(faults, "fault"); {
	case from == "":
	case faults == 0:
		starts = fmt.Sprintf(", from %s,", from)
	case from == to:
		starts = fmt.Sprintf(", after %s,", most)
	default:
		starts = fmt.Sprintf(", from %s after %s,", from, most)
	}
	return fmt.Sprintf("%s%s under the %s daemon", to, starts, daemon)
}

// figureKind is what a worst case is, in the words of the CSV.
type figureKind string

const (
	exact      figureKind = "exact"
	lowerBound figureKind = "lower-bound"
	stalled    figureKind = "stalled"
	unbounded  figureKind = "unbounded"
	trapped    figureKind = "trap"
)

var figureKinds = map[figureKind]struct {
	text   string
	marker curve.Marker
}{
	exact:      {"exact", curve.Exact},
	lowerBound: {"lower bound", curve.LowerBound},
	stalled:    {"INCONCLUSIVE", curve.Stalled},
	unbounded:  {"no bound", curve.Unbounded},
	trapped:    {"does not converge", curve.Trap},
}

func (r Timing) kind() figureKind {
	switch {
	case r.Trap != nil:
		return trapped
	case r.Stalled:
		return stalled
	}
	return r.Worst.kind()
}

func (e Estimate) kind() figureKind {
	switch {
	case e.LowerBound:
		return lowerBound
	case math.IsInf(e.Value, 1):
		return unbounded
	}
	return exact
}

// String is the table, with notes on how far it can be trusted.
func (m Measurement) String() string { return m.sheet().String() }

// closed reports whether the time at first is known to be the time for good at every size.
func (m Measurement) closed() bool {
	return !slices.ContainsFunc(m.Rows, func(r Timing) bool { return !r.Closed })
}

func (m Measurement) sheet() curve.Sheet {
	s := curve.Sheet{Title: words.Plain(fmt.Sprintf("%s: %s to %s", m.Protocol, m.Unit, route(m.To, m.From, m.Faults, m.Daemon))), Notes: m.notes()}
	s.Headings = []string{"N", "worst case", ""}
	if !m.closed() {
		s.Headings = []string{"N", "worst at first", "", "worst for good"}
	}
	s.Headings = append(s.Headings, "mean", "median", "90%", "99%", "runs")
	for _, r := range m.Rows {
		cells := []string{strconv.Itoa(r.Size), worstText(r.Worst), figureKinds[r.kind()].text}
		if !m.closed() {
			cells = append(cells, r.forGoodText())
		}
		s.Rows = append(s.Rows, append(cells, r.randomCells()...))
	}
	return s
}

func (r Timing) randomCells() []string {
	runs := strconv.Itoa(r.Runs)
	if r.CutRuns > 0 {
		runs += fmt.Sprintf(", %d cut off", r.CutRuns)
	}
	if r.Runs == 0 {
		return []string{"-", "-", "-", "-", runs}
	}
	return []string{meanText(r.Mean), rankText(r.Median), rankText(r.P90), rankText(r.P99), runs}
}

func (r Timing) forGoodText() string {
	if r.ForGood.LowerBound && !r.Closed {
		return "not worked out"
	}
	return worstText(r.ForGood)
}

func worstText(e Estimate) string {
	const decimals = 4
	switch {
	case e.LowerBound:
		return atLeast(e.Low)
	case math.IsInf(e.Value, 1):
		return "infinite"
	}
	value, margin := e.rounded(decimals)
	if margin > math.Pow10(-decimals) {
		return withMargin(e)
	}
	return plainNumber(value)
}

// atLeast rounds down, so that what it says stays true.
func atLeast(low float64) string { return "≥ " + plainNumber(stats.RoundDown(low, 1)) }

func meanText(e Estimate) string {
	switch {
	case e.LowerBound:
		return atLeast(e.Low)
	case math.IsInf(e.High, 1):
		return fmt.Sprintf("%.1f ± ?", e.Value)
	}
	return withMargin(e)
}

// withMargin gives a figure the decimals that its margin has a use for.
func withMargin(e Estimate) string {
	decimals := 0
	for shown := e.High - e.Value; shown < 10 && decimals < 2; shown *= 10 {
		decimals++
	}
	value, margin := e.rounded(decimals)
	return fmt.Sprintf("%.*f ± %.*f", decimals, value, decimals, stats.RoundUp(margin, decimals))
}

// rankText words a percentile.
func rankText(e Estimate) string {
	switch {
	case e.LowerBound:
		return atLeast(e.Low)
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
	applies func(Timing) bool
	text    string
}{
	{
		func(r Timing) bool { return r.kind() == lowerBound && r.Size <= core.MaxExhausted },
		"not exhausted, so the true worst case may be far higher. More effort makes more sizes exact.",
	},
	{
		func(r Timing) bool { return r.kind() == lowerBound && r.Size > core.MaxExhausted },
		fmt.Sprintf("not exhausted, so the true worst case may be far higher. No ring of more than %d can be.", core.MaxExhausted),
	},
	{
		func(r Timing) bool { return r.WorstCutRuns > 0 },
		"some runs under the slowest strategy found were cut off, which lowers the bound.",
	},
	{
		func(r Timing) bool { return r.kind() == trapped },
		"the daemon has a trap, though a random one may seldom stay in it.",
	},
	{
		func(r Timing) bool { return r.kind() == unbounded },
		"the ring converges, but the daemon can delay that for as long as it likes.",
	},
	{
		func(r Timing) bool { return r.kind() == stalled },
		"a run stalled even under a random daemon, and no trap was found, so the worst case may be infinite. Raise the effort.",
	},
	{
		func(r Timing) bool { return r.CutRuns > 0 },
		"some random runs were cut off before they arrived, so a figure marked ≥ counts only what they had cost by then.",
	},
	{
		func(r Timing) bool { return r.RepairedStarts > 0 },
		"a start could not always be drawn uniformly, and no other run is counted. Counts and Distinct are easier to draw from than Where.",
	},
	{
		func(r Timing) bool { return !r.Closed && r.ForGood.LowerBound },
		"the time for good needs exhaustion, which did not fit. It is at least the time at first, and may be infinite.",
	},
	{
		func(r Timing) bool { return r.ForGood.kind() == unbounded && r.Worst.kind() != unbounded },
		"the daemon can keep the ring, for as long as it likes, where some run still leaves the predicate.",
	},
}

// notes says how to read the table, and how far to trust it.
func (m Measurement) notes() []string {
	starts := "uniform starts"
	if m.Faults > 0 {
		starts = fmt.Sprintf("a uniform start in %s, then %s at random,", render.Name(m.From), words.Count(m.Faults, "fault"))
	} else if m.From != "" {
		starts += " in " + render.Name(m.From)
	}
	notes := []string{words.Plain(fmt.Sprintf("Mean and percentiles: %s and a random daemon, seed %d. Intervals: 95%% confidence.", starts, m.Seed))}
	if !m.closed() {
		notes = append(notes, words.Plain(render.Name(m.To))+" is not proved closed. At first: until it first holds, as for the mean and percentiles. "+
			"For good, the time to stabilize: until no run can leave it.")
	}
	if slices.ContainsFunc(m.Rows, func(r Timing) bool { return r.kind() == exact && r.P99.known() > r.Worst.Value }) {
		notes = append(notes, "The worst case is an expectation over the coins, so a single run can take longer.")
	}
	for _, remark := range remarks {
		var at []int
		for _, r := range m.Rows {
			if remark.applies(r) {
				at = append(at, r.Size)
			}
		}
		if len(at) > 0 {
			notes = append(notes, "N="+sizes.Format(at)+": "+remark.text)
		}
	}
	if len(m.Unfinished) > 0 {
		notes = append(notes, "N="+sizes.Format(m.Unfinished)+": not measured, as the work was cut short.")
	}
	for _, warning := range m.Warnings {
		notes = append(notes, words.Plain("Warning: "+warning))
	}
	return notes
}
