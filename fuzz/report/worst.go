package report

import (
	"encoding/json"
	"math"

	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/ring"
)

// WorstCase is the expected time until a predicate first holds, from the worst start and
// under the worst strategy.
type WorstCase[S comparable] struct {
	Protocol string
	Daemon   ring.Daemon
	// To names the predicate. From names that of the starts, or is empty if runs start
	// anywhere. Up to Faults processes of a start may differ from it.
	To, From string
	Faults   int
	Size     int

	// Expected is the figure, in Unit. It is +Inf if there is no bound.
	Expected float64
	Unit     ring.Unit
	// Low and High enclose the true figure, so assert an upper bound on High. If it is Exact
	// they are normally within 1e-6, and equal for a deterministic protocol.
	//
	// Otherwise High is +Inf, and Expected is Low: a lower bound from so many Runs, under the
	// slowest start and strategy that the search found. Where coins fall in those runs, the
	// chance that it is too high is at most 1 in 10,000.
	Exact     bool
	Low, High float64
	Runs      int
	// CutRuns counts the Runs that were stopped before they arrived, which lowers the
	// bound. Stalled is set if a run did not arrive even under a random strategy,
	// though no trap was found: the true figure may then be infinite.
	CutRuns int
	Stalled bool

	// ForGood is the time to stabilize: until the ring is where no run can leave the
	// predicate. It is a LowerBound if it could not be worked out. Closed is set if no
	// run from the starts ever leaves the predicate, so that the two times are the same.
	ForGood Estimate
	Closed  bool

	// Start is the worst start, and Sample a run from it under the worst strategy. That
	// took SampleTime, in Unit, and was stopped early unless SampleArrived.
	Start         []S
	Sample        *Transcript
	SampleTime    int
	SampleArrived bool
	// Strategy is set if it was asked for, and the figure is finite.
	Strategy *WorstStrategy[S]
	// Trap shows why the figure is infinite. Under a fair daemon it can be
	// infinite without one: the daemon must give in, but may take as long as it likes.
	Trap *Transcript
}

// String says the figure and how far it can be trusted.
func (w WorstCase[S]) String() string { return w.untyped().text() }

// SampleText says what the Sample is, and how its time stands to the figure.
func (w WorstCase[S]) SampleText() string { return w.untyped().sampleText() }

// MarshalJSON writes an infinite figure as "infinite", and the start as numbers.
func (w WorstCase[S]) MarshalJSON() ([]byte, error) { return w.untyped().json() }

// untypedWorst is a WorstCase in the form of its JSON. Its methods are compiled only once.
type untypedWorst struct {
	Protocol      string         `json:"protocol"`
	Daemon        ring.Daemon    `json:"daemon"`
	To            string         `json:"to"`
	From          string         `json:"from,omitempty"`
	Faults        int            `json:"faults,omitempty"`
	Size          int            `json:"size"`
	Unit          ring.Unit      `json:"unit"`
	Expected      cost           `json:"expected"`
	Exact         bool           `json:"exact"`
	LowerBound    bool           `json:"lower_bound"`
	Low           cost           `json:"low"`
	High          cost           `json:"high"`
	Closed        bool           `json:"closed"`
	ForGood       Estimate       `json:"for_good"`
	Runs          int            `json:"runs,omitempty"`
	CutRuns       int            `json:"cut_runs,omitempty"`
	Stalled       bool           `json:"stalled,omitempty"`
	Start         []record.State `json:"start,omitempty"`
	SampleTime    int            `json:"sample_time,omitempty"`
	SampleArrived bool           `json:"sample_arrived,omitempty"`
	Sample        *Transcript    `json:"sample,omitempty"`
	Trap          *Transcript    `json:"counterexample,omitempty"`
}

//go:noinline
func (w *WorstCase[S]) untyped() *untypedWorst {
	return &untypedWorst{
		Protocol: w.Protocol, Daemon: w.Daemon, To: w.To, From: w.From, Faults: w.Faults, Size: w.Size, Unit: w.Unit,
		Expected: cost(w.Expected), Exact: w.Exact, LowerBound: !w.Exact, Low: cost(w.Low), High: cost(w.High),
		Closed: w.Closed, ForGood: w.ForGood, Runs: w.Runs, CutRuns: w.CutRuns, Stalled: w.Stalled,
		SampleTime: w.SampleTime, SampleArrived: w.SampleArrived, Sample: w.Sample, Trap: w.Trap,
	}
}

func (w *untypedWorst) atFirst() Estimate {
	return Estimate{Value: float64(w.Expected), Low: float64(w.Low), High: float64(w.High), LowerBound: w.LowerBound}
}

func (w *untypedWorst) json() ([]byte, error) {
	if sample, err := Content(w.Sample); err == nil {
		w.Start = sample.Document.Start.States
	}
	return json.Marshal(w)
}

// cost is a time that JSON can carry even when it is infinite.
type cost float64

func (c cost) MarshalJSON() ([]byte, error) {
	if math.IsInf(float64(c), 1) {
		return json.Marshal("infinite")
	}
	return json.Marshal(float64(c))
}
