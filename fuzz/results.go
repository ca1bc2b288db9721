package fuzz

import (
	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
)

// What a suite answers with. Package report declares and documents each type.
type (
	// Report holds a result for each property.
	Report = report.Report
	// Result is the verdict on one property, and what was exercised to reach it.
	Result = report.Result
	// Verdict is the answer for one property.
	Verdict = report.Verdict
	// Transcript is a counterexample, or a sample run, that can be drawn and saved.
	Transcript = report.Transcript
	// Kind says what a Transcript shows.
	Kind = report.Kind
	// TextOptions says how to draw as text.
	TextOptions = report.TextOptions
	// Shard is share number Index, from 1, of Count.
	Shard = report.Shard
	// Progress says what a suite is doing.
	Progress = report.Progress
	// Stage is a part of a suite's work.
	Stage = report.Stage

	// WorstCase is the expected time to a predicate, under the worst strategy.
	WorstCase[S comparable] = report.WorstCase[S]
	// WorstStrategy is the worst pick in each configuration that it reaches.
	WorstStrategy[S comparable] = report.WorstStrategy[S]
	// Choice is one row of a WorstStrategy.
	Choice[S comparable] = report.Choice[S]
	// Probabilities is a table of the least probability of arriving, against the steps.
	Probabilities = report.Probabilities
	// Probability is one of its rows.
	Probability = report.Probability
	// Measurement is a table of the time to a predicate, against the ring size.
	Measurement = report.Measurement
	// Timing is the times at one ring size.
	Timing = report.Timing
	// Estimate is a time, with its interval.
	Estimate = report.Estimate
	// Simulation is what happened in one run.
	Simulation = report.Simulation
	// Recovery is how long a predicate took to reach in a Simulation.
	Recovery = report.Recovery
	// Mutation says which small faults a suite notices.
	Mutation = report.Mutation
	// Mutant is one small change to a protocol, and what the suite made of it.
	Mutant = report.Mutant
)

// The verdicts. The first two pass.
const (
	Proved       = report.Proved
	Passed       = report.Passed
	Violated     = report.Violated
	Inconclusive = report.Inconclusive
)

// The kinds of transcript.
const (
	Trace  = report.Trace
	Trap   = report.Trap
	Sample = report.Sample
)

// The stages.
const (
	Proving   = report.Proving
	Searching = report.Searching
	Shrinking = report.Shrinking
	Mutating  = report.Mutating
	Measuring = report.Measuring
)

// LoadTranscript reads a saved counterexample or run. For a damaged file, the
// error names the file, the place and the cause.
func LoadTranscript(path string) (*Transcript, error) { return report.LoadTranscript(path) }

// LoadReport reads a report that was saved as JSON, in UTF-8 or UTF-16.
func LoadReport(path string) (Report, error) { return report.Load(path) }

// Merge joins the reports of all the shards of one or more suites, and judges each
// property again on what they did together. The verdicts and counterexamples are those
// of a run without shards. A shard that is missing, repeated or from a different run
// is an error. One that was interrupted makes a verdict inconclusive.
//
// Merge has no protocol, so it takes a counterexample on trust: [Suite.Replay]
// confirms one.
func Merge(reports ...Report) (Report, error) { return check.Merge(reports...) }
