package report

import (
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/stats"
	"github.com/ringcheck/ringcheck/internal/output/curve"
	"github.com/ringcheck/ringcheck/ring"
)

// Measurement is a table of the time to reach a predicate, against the ring size.
type Measurement struct {
	Protocol string      `json:"protocol"`
	Daemon   ring.Daemon `json:"daemon"`
	// To names the predicate.
	To   string    `json:"to"`
	Unit ring.Unit `json:"unit"`
	Seed uint64    `json:"seed"`
	// Rows has one for each size, ascending, but for the sizes in Unfinished, which
	// an error or the end of the context left out.
	Rows       []Timing `json:"rows"`
	Unfinished []int    `json:"unfinished,omitempty"`
	Warnings   []string `json:"warnings,omitempty"`
}

// Timing is the times at one ring size.
type Timing struct {
	Size int `json:"size"`
	// Worst is the figure of Suite.WorstIn, with less work for exhaustion. It is
	// exact unless it is a LowerBound, which gives way to a Mean that is higher. Trap,
	// Stalled and WorstCutRuns are as the Trap, Stalled and CutRuns of a [WorstCase].
	Worst        Estimate    `json:"worst"`
	Trap         *Transcript `json:"counterexample,omitempty"`
	Stalled      bool        `json:"stalled,omitempty"`
	WorstCutRuns int         `json:"worst_cut_runs,omitempty"`

	// Mean, Median and the 90th and 99th percentiles are over Runs runs, from uniformly
	// random starts inside the suite's assumption, under the uniform strategy of its
	// daemon. The intervals of the percentiles hold for any distribution.
	Mean   Estimate `json:"mean"`
	Median Estimate `json:"median"`
	P90    Estimate `json:"p90"`
	P99    Estimate `json:"p99"`
	Runs   int      `json:"runs"`
	// CutRuns counts the Runs that had not arrived when they were stopped, or became
	// terminal. Each figure that they could raise is a LowerBound.
	CutRuns int `json:"cut_runs"`
	// RepairedStarts counts the Runs whose start is not uniform: the assumption was too
	// rare to be drawn by chance, so a random configuration was moved inside it.
	RepairedStarts int `json:"repaired_starts,omitempty"`
}

// Estimate is a time, which may be +Inf.
type Estimate struct {
	// Low and High are the 95% confidence interval of Value, or enclose it if it is
	// exact. High is +Inf where the runs set no upper limit.
	Value, Low, High float64
	// LowerBound is set if Value estimates only a lower bound on the true figure.
	LowerBound bool
}

// MarshalJSON writes +Inf as "infinite".
func (e Estimate) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Value      cost `json:"value"`
		Low        cost `json:"low"`
		High       cost `json:"high"`
		LowerBound bool `json:"lower_bound"`
	}{cost(e.Value), cost(e.Low), cost(e.High), e.LowerBound})
}

func (m Measurement) table() curve.Table {
	t := curve.Table{
		Protocol: m.Protocol, Daemon: string(m.Daemon), To: m.To, Unit: string(m.Unit), Seed: m.Seed,
		Unfinished: m.Unfinished, Warnings: m.Warnings,
	}
	for _, r := range m.Rows {
		t.Rows = append(t.Rows, curve.Row{
			Size: r.Size, Worst: stats.Estimate(r.Worst), Trapped: r.Trap != nil, Stalled: r.Stalled, WorstCutRuns: r.WorstCutRuns,
			Mean: stats.Estimate(r.Mean), Median: stats.Estimate(r.Median), P90: stats.Estimate(r.P90), P99: stats.Estimate(r.P99),
			Runs: r.Runs, CutRuns: r.CutRuns, RepairedStarts: r.RepairedStarts,
		})
	}
	return t
}

// String is the table, with notes on how far it can be trusted.
func (m Measurement) String() string { return m.table().String() }

// WriteCSV writes a line of headings, and a line for each size.
func (m Measurement) WriteCSV(w io.Writer) error { return m.table().WriteCSV(w) }

// WriteSVG plots the times against the ring size.
func (m Measurement) WriteSVG(w io.Writer) error { return m.table().WriteSVG(w) }

// WriteHTML writes one self-contained page with the plot, the table and the first trap.
func (m Measurement) WriteHTML(w io.Writer) error {
	var trap strings.Builder
	if at := slices.IndexFunc(m.Rows, func(r Timing) bool { return r.Trap != nil }); at >= 0 {
		if err := m.Rows[at].Trap.WriteText(&trap, TextOptions{}); err != nil {
			return err
		}
	}
	return m.table().WriteHTML(w, trap.String())
}
