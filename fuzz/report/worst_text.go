package report

import (
	"fmt"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/stats"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/output/render"
	"github.com/ringcheck/ringcheck/ring"
)

// timeText words a whole number of steps, moves or rounds.
func timeText(n int, unit ring.Unit) string {
	return words.Count(n, strings.TrimSuffix(string(unit), "s"))
}

func (w *untypedWorst) text() string {
	subject := words.Plain(fmt.Sprintf("%s at N=%d, to %s: ", w.Protocol, w.Size, route(w.To, w.From, w.Faults, w.Daemon)))
	switch {
	case w.Trap != nil:
		return subject + "infinite: the daemon has a trap"
	case w.atFirst().kind() == unbounded:
		return subject + "infinite: it converges, but the daemon can delay that for as long as it likes"
	case w.Closed:
		return strings.Join(append([]string{subject + w.figure(w.atFirst())}, w.doubts()...), "\n")
	}
	lines := append([]string{subject + "at first, " + w.figure(w.atFirst())}, w.doubts()...)
	return strings.Join(append(lines, "for good, which is the time to stabilize: "+w.forGood()), "\n")
}

func (w *untypedWorst) figure(e Estimate) string {
	switch {
	case e.LowerBound:
		return fmt.Sprintf("at least %.1f expected %s", stats.RoundDown(e.Low, 1), w.Unit)
	case e.Low == e.High:
		return timeText(int(e.Low), w.Unit) + " in the worst case"
	}
	const decimals = 6
	value, margin := e.rounded(decimals)
	return fmt.Sprintf("%s ± %s expected %s in the worst case", plainNumber(value), plainNumber(stats.RoundUp(margin, decimals)), w.Unit)
}

func (w *untypedWorst) doubts() (lines []string) {
	switch {
	case !w.LowerBound:
	case w.Runs == 0:
		lines = append(lines, "a lower bound, since the work ran out: raise the effort")
	default:
		lines = append(lines, fmt.Sprintf("a lower bound, since the ring is too large to exhaust: from %s under the slowest strategy found", words.Count(w.Runs, "run")))
	}
	if w.CutRuns > 0 {
		lines = append(lines, fmt.Sprintf("%d of them had not arrived when they were stopped, so the true figure may be far higher", w.CutRuns))
	}
	if w.Stalled {
		lines = append(lines, "INCONCLUSIVE: a run stalled even under a random strategy, and no trap was found, "+
			"so it may be infinite: raise the effort, or lower the size")
	}
	return lines
}

func (w *untypedWorst) forGood() string {
	to := words.Plain(render.Name(w.To))
	switch w.ForGood.kind() {
	case lowerBound:
		return "not worked out, since " + to + " is not proved closed and exhaustion did not settle it"
	case unbounded:
		return "infinite: the daemon can keep the ring, for as long as it likes, where some run still leaves " + to
	default:
		return w.figure(w.ForGood)
	}
}

func (w *untypedWorst) sampleText() string {
	if w.Sample == nil {
		return ""
	}
	text := "One run from the worst start, under the worst strategy"
	if w.LowerBound {
		text = "One run from the slowest start found, under the slowest strategy found"
	}
	time := timeText(w.SampleTime, w.Unit)
	if w.Unit != ring.Steps {
		time += ", in " + timeText(w.Sample.Steps, ring.Steps)
	}
	switch {
	case !w.SampleArrived:
		return text + ", stopped before it arrived: " + time + "."
	case w.Low == w.High || cost(w.SampleTime) == w.Low:
		return text + ": " + time + "."
	case w.LowerBound:
		return text + ": " + time + ".\nThe bound rests on many runs, so one can be longer or shorter."
	}
	return text + ": " + time + ".\nThe figure is the mean over the coins, so one run can be longer or shorter."
}
