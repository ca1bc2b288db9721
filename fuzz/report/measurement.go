package report

import (
	"encoding/json"

	"github.com/ringcheck/ringcheck/internal/base/stats"
	"github.com/ringcheck/ringcheck/ring"
)

// Measurement is a table of the time to reach a predicate, against the ring size.
type Measurement struct {
	Protocol string      `json:"protocol"`
	Daemon   ring.Daemon `json:"daemon"`
	// To, From and Faults are as in a [WorstCase].
	To     string    `json:"to"`
	From   string    `json:"from,omitempty"`
	Faults int       `json:"faults,omitempty"`
	Unit   ring.Unit `json:"unit"`
	Seed   uint64    `json:"seed"`
	// Rows has one for each size, ascending, but for the sizes in Unfinished, which
	// an error or the end of the context left out.
	Rows       []Timing `json:"rows"`
	Unfinished []int    `json:"unfinished,omitempty"`
	Warnings   []string `json:"warnings,omitempty"`
}

// Timing is the times at one ring size.
type Timing struct {
	Size int `json:"size"`
	// Worst is the figure of a [WorstCase], with less work for exhaustion. It is exact unless it
	// is a LowerBound. ForGood, Closed, Trap, Stalled and WorstCutRuns are as there.
	Worst        Estimate    `json:"worst"`
	ForGood      Estimate    `json:"for_good"`
	Closed       bool        `json:"closed"`
	Trap         *Transcript `json:"counterexample,omitempty"`
	Stalled      bool        `json:"stalled,omitempty"`
	WorstCutRuns int         `json:"worst_cut_runs,omitempty"`

	// Mean, Median and the 90th and 99th percentiles are of the time until the predicate first
	// holds. They are over Runs runs, under the uniform strategy of the suite's daemon, from
	// uniform starts that any Faults then strike at random. The intervals of the percentiles
	// hold for any distribution. With no Runs, each is a LowerBound of 0.
	Mean   Estimate `json:"mean"`
	Median Estimate `json:"median"`
	P90    Estimate `json:"p90"`
	P99    Estimate `json:"p99"`
	Runs   int      `json:"runs"`
	// CutRuns counts the Runs that had not arrived when they were stopped, or became
	// terminal. Each figure that they could raise is a LowerBound.
	CutRuns int `json:"cut_runs"`
	// RepairedStarts counts the times that no start could be drawn uniformly. They are not
	// among the Runs, and count in no figure.
	RepairedStarts int `json:"repaired_starts,omitempty"`
}

// Estimate is a time, which may be +Inf.
type Estimate struct {
	// Low and High are the 95% confidence interval of Value, or enclose it if it is
	// exact. High is +Inf where the runs set no upper limit.
	Value, Low, High float64
	// LowerBound is set if only Low is known. Value and High are then +Inf, so that no
	// assertion of an upper bound can pass.
	LowerBound bool
}

// MarshalJSON writes +Inf as "infinite". The value of a LowerBound is written as its Low.
func (e Estimate) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Value      cost `json:"value"`
		Low        cost `json:"low"`
		High       cost `json:"high"`
		LowerBound bool `json:"lower_bound"`
	}{cost(e.known()), cost(e.Low), cost(e.High), e.LowerBound})
}

// known is the Value, or the lower bound if that is all there is.
func (e Estimate) known() float64 {
	if e.LowerBound {
		return e.Low
	}
	return e.Value
}

// rounded returns the Value with some decimals, and a margin round that which covers the interval.
func (e Estimate) rounded(decimals int) (value, margin float64) {
	value = stats.Round(e.Value, decimals)
	return value, max(value-e.Low, e.High-value)
}
