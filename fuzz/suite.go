package fuzz

import (
	"context"
	"time"

	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Suite is a protocol with the properties that it must have. Only those two
// fields are required. Unless Time is set, the same suite gives the same report
// on any machine.
type Suite[S comparable] struct {
	Protocol   ring.Protocol[S]
	Properties []properties.Property[S]

	// Daemon is the scheduler that they must hold under: by default distributed.
	Daemon ring.Daemon
	// Sizes are the ring sizes to check, where the protocol supports them. The
	// default is 2 to 64.
	Sizes []int
	// Seed decides the cases. Zero is an ordinary seed.
	Seed uint64
	// Cases is the number of runs for each property at each size that is not
	// proved. The default is a budget of work instead, which those sizes share: about
	// 100 runs each, or far more where runs are short or sizes few.
	Cases int
	// Effort multiplies how long a run may take, and how hard the search looks
	// for a trap. Raise it when a verdict is inconclusive. The default is 1.
	Effort int
	// Time, if set, ends the search after that long. Unless Cases is set too,
	// the search goes on until then.
	Time time.Duration
	// Shard, if set, runs only a share of the cases. [Merge] joins the reports.
	Shard Shard
	// SearchOnly turns off the provers, in shrinking too.
	SearchOnly bool
	// Memory is the most bytes that [Suite.Prove], [Suite.Worst], [Suite.Measure] and
	// [Suite.LeastProbability] may use. The default is 2 GiB.
	Memory int64
	// Progress, if set, hears how the work is going. Calls do not overlap.
	Progress func(Progress)
	// Assume, if set, is a predicate outside which no configuration exists, such as
	// distinct identifiers. Every property, figure and simulation ranges over it
	// alone, and its closure is checked as the suite's first property.
	Assume properties.Predicate[S]
}

// Stage is a part of a suite's work.
type Stage string

// The stages.
const (
	// Proving is the provers trying a size.
	Proving Stage = "proving"
	// Searching is running cases.
	Searching Stage = "searching"
	// Shrinking is minimizing a counterexample.
	Shrinking Stage = "shrinking"
	// Mutating is judging a mutant.
	Mutating Stage = "mutating"
	// Measuring is timing random runs.
	Measuring Stage = "measuring"
)

// Progress says what a suite is doing.
type Progress struct {
	Stage Stage
	// Subject is the property, or the mutant's change.
	Subject string
	// Size is the ring size in hand, or 0.
	Size int
	// Done counts the property's cases, or the mutants, so far.
	Done int
}

// Run checks every property: by a proof at the sizes where one is cheap, and by an
// adversarial search on all cores at the rest. It writes no file.
//
// A violation is a verdict, not an error. The error is for a malformed protocol
// or suite. If ctx ends, the report says what was known by then.
func (s Suite[S]) Run(ctx context.Context) (Report, error) { return s.erased().run(ctx) }

// Prove is [Suite.Run] by proofs alone, with much more room for each. A size at
// which none fits in Memory makes the verdict [Inconclusive], unless another shows
// a violation. The largest rings go first, and after one of them has failed the
// rest get only the cheap attempt.
func (s Suite[S]) Prove(ctx context.Context) (Report, error) { return s.erased().prove(ctx) }

// erased drops the state type. Every method does so first, because whatever stays
// generic is compiled again for each type in each of the user's packages.
//
//go:noinline
func (s *Suite[S]) erased(query ...properties.Property[S]) *erasedSuite {
	return &erasedSuite{
		program: erase.Program(s.Protocol, s.Assume, s.Properties, query...),
		settings: check.Settings{
			Daemon: string(s.Daemon), Sizes: s.Sizes, Seed: s.Seed, Cases: s.Cases, Effort: s.Effort, Time: s.Time,
			Shard: check.Shard(s.Shard), SearchOnly: s.SearchOnly, Memory: s.Memory, Progress: forwardTo(s.Progress),
		},
	}
}
