package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Settings are the fields of a [fuzz.Suite] that do not depend on the state type.
type Settings struct {
	// Properties are names. The default is the protocol's claims, which WithClaims
	// adds in any case.
	Properties []string
	WithClaims bool
	// Daemon is by default the protocol's own.
	Daemon     ring.Daemon
	Sizes      []int
	Seed       uint64
	Cases      int
	Effort     int
	Time       time.Duration
	Shard      fuzz.Shard
	SearchOnly bool
	Memory     int64
	Progress   func(fuzz.Progress)
}

// Suite is a [fuzz.Suite] of any state type.
type Suite interface {
	Run(context.Context) (fuzz.Report, error)
	Prove(context.Context) (fuzz.Report, error)
	Replay(context.Context, *fuzz.Transcript) (fuzz.Result, error)
	Shrink(context.Context, *fuzz.Transcript) (fuzz.Result, error)
	Mutate(context.Context) (fuzz.Mutation, error)
	Simulate(context.Context, Scenario) (fuzz.Simulation, error)
	Worst(ctx context.Context, n int, predicate string) (WorstCase, error)
}

// Scenario is a [fuzz.Scenario] from a random start.
type Scenario struct {
	Size, Steps   int
	Faults        []fuzz.Fault
	Check, Record bool
}

// WorstCase is a [fuzz.WorstCase] of any state type.
type WorstCase struct {
	Figure interface {
		fmt.Stringer
		json.Marshaler
	}
	Sample, Trap *fuzz.Transcript
	Stalled      bool
}

type suite[S comparable] struct {
	fuzz.Suite[S]
	entry *entry[S]
}

func (e *entry[S]) Suite(s Settings) (Suite, error) {
	wanted := s.Properties
	if len(wanted) == 0 || s.WithClaims {
		wanted = append(namesOf(e.claims), wanted...)
	}
	var chosen []properties.Property[S]
	for _, name := range wanted {
		p, err := e.property(name)
		if err != nil {
			return nil, err
		}
		if _, repeated := byName(chosen, p.Name()); !repeated {
			chosen = append(chosen, p)
		}
	}
	return suite[S]{entry: e, Suite: fuzz.Suite[S]{
		Protocol: e.protocol, Properties: chosen, Daemon: cmp.Or(s.Daemon, e.daemon), Sizes: s.Sizes,
		Seed: s.Seed, Cases: s.Cases, Effort: s.Effort, Time: s.Time, Shard: s.Shard,
		SearchOnly: s.SearchOnly, Memory: s.Memory, Progress: s.Progress,
	}}, nil
}

func (s suite[S]) Simulate(ctx context.Context, c Scenario) (fuzz.Simulation, error) {
	return s.Suite.Simulate(ctx, fuzz.Scenario[S]{Size: c.Size, Steps: c.Steps, Faults: c.Faults, Check: c.Check, Record: c.Record})
}

func (s suite[S]) Worst(ctx context.Context, n int, predicate string) (WorstCase, error) {
	to, err := s.entry.predicate(predicate)
	if err != nil {
		return WorstCase{}, fmt.Errorf("%s: %w", s.entry.Name(), err)
	}
	w, err := s.Suite.Worst(ctx, n, to)
	return WorstCase{Figure: w, Sample: w.Sample, Trap: w.Trap, Stalled: w.Stalled}, err
}
