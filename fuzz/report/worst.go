package report

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/ring"
)

// WorstCase is the expected time to a predicate, from the worst start
// and under the worst strategy.
type WorstCase[S comparable] struct {
	Protocol string
	Daemon   ring.Daemon
	// To names the predicate.
	To   string
	Size int
	// Exact is set if the ring was exhausted, or a trap was found. Then Low and
	// High enclose the true value, normally within 1e-6, and are equal for a
	// deterministic protocol.
	//
	// Otherwise Expected estimates only a lower bound: the mean of Runs runs
	// from the slowest start and strategy that the search found. Low and High are
	// its 95% confidence interval.
	Exact     bool
	Low, High float64
	Runs      int
	// CutRuns counts the Runs that were stopped before they arrived, which lowers the
	// estimate. Stalled is set if a run did not arrive even under a random strategy,
	// though no trap was found: the true figure may then be infinite.
	CutRuns int
	Stalled bool
	// Start is the worst start, and Sample a run from it under the worst strategy.
	Start  []S
	Sample *Transcript
	// Trap shows why the figure is infinite. Under a fair daemon it can be
	// infinite without one: the daemon must give in, but may take as long as it likes.
	Trap *Transcript
	// Expected is the figure, in Unit. It is +Inf if there is no bound.
	Expected float64
	Unit     ring.Unit
}

// String says the figure and how far it can be trusted.
func (w WorstCase[S]) String() string {
	subject := words.Plain(fmt.Sprintf("%s at N=%d, to %s under the %s daemon: ", w.Protocol, w.Size, w.To, w.Daemon))
	switch {
	case w.Trap != nil:
		return subject + "infinite: the daemon has a trap"
	case math.IsInf(w.Expected, 1):
		return subject + "infinite: it converges, but the daemon can delay that for as long as it likes"
	case !w.Exact:
		return subject + w.estimate()
	case w.Low == w.High:
		return subject + fmt.Sprintf("%s %s in the worst case", strconv.FormatFloat(w.Low, 'f', -1, 64), w.Unit)
	}
	return subject + fmt.Sprintf("%.7f ± %.1e expected %s in the worst case", w.Expected, (w.High-w.Low)/2, w.Unit)
}

func (w WorstCase[S]) estimate() string {
	margin, trust := "", "which were all equally long"
	if w.High > w.Expected {
		margin = fmt.Sprintf(" ± %.1f", max(0.1, w.High-w.Expected))
		trust = "with its 95% confidence interval"
	}
	text := fmt.Sprintf("at least %.1f%s expected %s\na lower bound, too large to exhaust: the mean of %d runs under the slowest strategy found, %s",
		w.Expected, margin, w.Unit, w.Runs, trust)
	if w.CutRuns > 0 {
		text += fmt.Sprintf("\n%d of them had not arrived when they were stopped, so the true figure may be far higher", w.CutRuns)
	}
	if w.Stalled {
		text += "\nINCONCLUSIVE: a run stalled even under a random strategy, and no trap was found, so it may be infinite: raise the effort, or lower the size"
	}
	return text
}

// cost is a time that JSON can carry even when it is infinite.
type cost float64

func (c cost) MarshalJSON() ([]byte, error) {
	if math.IsInf(float64(c), 1) {
		return json.Marshal("infinite")
	}
	return json.Marshal(float64(c))
}

// MarshalJSON writes an infinite figure as "infinite", and the start as numbers.
func (w WorstCase[S]) MarshalJSON() ([]byte, error) {
	var start []record.State
	if w.Sample != nil && w.Sample.figure.Document != nil {
		start = w.Sample.figure.Document.Start.States
	}
	return json.Marshal(struct {
		Protocol   string         `json:"protocol"`
		Daemon     ring.Daemon    `json:"daemon"`
		To         string         `json:"to"`
		Size       int            `json:"size"`
		Unit       ring.Unit      `json:"unit"`
		Expected   cost           `json:"expected"`
		Exact      bool           `json:"exact"`
		LowerBound bool           `json:"lower_bound"`
		Low        cost           `json:"low"`
		High       cost           `json:"high"`
		Runs       int            `json:"runs,omitempty"`
		CutRuns    int            `json:"cut_runs,omitempty"`
		Stalled    bool           `json:"stalled,omitempty"`
		Start      []record.State `json:"start,omitempty"`
		Sample     *Transcript    `json:"sample,omitempty"`
		Trap       *Transcript    `json:"counterexample,omitempty"`
	}{
		w.Protocol, w.Daemon, w.To, w.Size, w.Unit, cost(w.Expected), w.Exact, !w.Exact, cost(w.Low), cost(w.High),
		w.Runs, w.CutRuns, w.Stalled, start, w.Sample, w.Trap,
	})
}
