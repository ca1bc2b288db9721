package fuzz

import (
	"context"
	"time"

	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/jobs/mutate"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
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

// Run checks every property: by a proof at the sizes where one is cheap, and by an
// adversarial search on all cores at the rest. It writes no file.
//
// A violation is a verdict, not an error. The error is for a malformed protocol
// or suite. If ctx ends, the report says what was known by then.
func (s Suite[S]) Run(ctx context.Context) (Report, error) { return s.Erased().Check(ctx) }

// Prove is [Suite.Run] by proofs alone, with much more room for each. A size at
// which none fits in Memory makes the verdict [Inconclusive], unless another shows
// a violation. The smallest rings go first. Once one has failed at some cost, those
// that would be no easier get only a quick try.
func (s Suite[S]) Prove(ctx context.Context) (Report, error) { return s.Erased().Prove(ctx) }

// Mutate runs the suite on mutants of its protocol: each action dropped, each
// write dropped or off by one, each coin stuck. Mutants that seem to behave like
// the original, or like each other, are left out. It is an error if the protocol
// itself does not pass. If ctx ends, the mutants not yet judged are Inconclusive.
func (s Suite[S]) Mutate(ctx context.Context) (Mutation, error) { return mutate.Check(ctx, s.Erased()) }

// WithEnv returns the suite with the fields that the environment sets:
//
//	RINGCHECK_SEED=7  RINGCHECK_CASES=1000  RINGCHECK_EFFORT=4
//	RINGCHECK_TIME=10m  RINGCHECK_SIZES=3..9  RINGCHECK_SHARD=2/4
//
// A near miss of one of these names is an error. [Suite.Test] calls it.
// [Suite.Run] does not.
func (s Suite[S]) WithEnv() (Suite[S], error) {
	changed := s.settings()
	err := changed.ApplyEnvironment()
	s.Seed = changed.Seed
	s.Cases = changed.Cases
	s.Effort = changed.Effort
	s.Time = changed.Time
	s.Sizes = changed.Sizes
	s.Shard = changed.Shard
	return s, err
}

// Erased returns the suite without its state type, for ringcheck's own drivers and
// command. Every method calls it first, because whatever stays generic is compiled
// again for each state type in each of the user's packages.
//
//go:noinline
func (s *Suite[S]) Erased() check.Suite {
	return check.Suite{Program: erase.Program(s.Protocol, s.Assume, s.Properties), Settings: s.settings()}
}

// asking is Erased for a method that is asked about properties of its own.
//
//go:noinline
func (s *Suite[S]) asking(query ...properties.Property[S]) check.Suite {
	return check.Suite{Program: erase.Program(s.Protocol, s.Assume, s.Properties, query...), Settings: s.settings()}
}

//go:noinline
func (s *Suite[S]) settings() settings.Settings {
	return settings.Settings{
		Daemon: s.Daemon, Sizes: s.Sizes, Seed: s.Seed, Cases: s.Cases, Effort: s.Effort, Time: s.Time,
		Shard: s.Shard, SearchOnly: s.SearchOnly, Memory: s.Memory, Progress: s.Progress,
	}
}
