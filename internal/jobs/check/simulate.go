package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/jobs/document"
	"github.com/ringcheck/ringcheck/internal/jobs/simulate"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/internal/output/record"
)

// Scenario is as in package fuzz, for a session at one size.
type Scenario struct {
	// Start is nil for a random one.
	Start         *erase.States
	Steps         int
	Faults        []simulate.Fault
	Check, Record bool
}

// Simulation is what happened in one run.
type Simulation struct {
	simulate.Result
	CutShort bool
	// Ending is set if the run ended by breaking a property.
	Ending *Result
	// Run is set if the scenario asked for it.
	Run *record.Document
}

// Simulate runs one ring.
func (s *Session) Simulate(ctx context.Context, scenario Scenario) (sim Simulation, _ error) {
	var checked []*engine.Spec
	if scenario.Check {
		if err := s.NeedProperties(); err != nil {
			return sim, err
		}
		checked = s.Program.Specs
	}
	options, err := s.simulation(ctx, scenario)
	if err != nil {
		return sim, err
	}
	p, err := s.compiler.Problem(ctx, s.Sizes[0], s.Daemon, checked...)
	if err == nil {
		sim.Result, err = simulate.Run(ctx, p, options)
	}
	sim.CutShort = Interrupted(ctx, err)
	if err != nil && !sim.CutShort {
		return sim, err
	}
	if len(sim.Stretches) > 0 {
		if sim.Run, err = document.WriteRun(ctx, s.compiler, s.Daemon, sim.Stretches...); err != nil {
			return sim, err
		}
	}
	if sim.Violation == nil && !sim.TooLong {
		return sim, nil
	}
	q := newInquiry(s.claims[sim.Goal])
	q.hunt.Witness = sim.Violation
	if sim.TooLong {
		q.tooLong = s.Sizes[0]
	}
	ending, err := s.concludeAlone(ctx, q)
	sim.Ending = &ending
	return sim, err
}

func (s *Session) simulation(ctx context.Context, scenario Scenario) (o simulate.Options, err error) {
	n := s.Sizes[0]
	o = simulate.Options{Seed: s.Settings.Seed, Steps: scenario.Steps, Faults: scenario.Faults, Record: scenario.Record}
	if o.Steps < 0 {
		return o, fmt.Errorf("the number of steps, %d, is negative", o.Steps)
	}
	for _, f := range o.Faults {
		if f.Step < 0 || f.Step > o.Steps {
			return o, fmt.Errorf("a fault at step %d is outside the run's steps, 0..%d", f.Step, o.Steps)
		}
		if f.Processes < 1 || f.Processes > n {
			return o, fmt.Errorf("a fault must hit 1..%d processes, not %d", n, f.Processes)
		}
	}
	slices.SortStableFunc(o.Faults, func(a, b simulate.Fault) int { return cmp.Compare(a.Step, b.Step) })
	if scenario.Start == nil {
		return o, s.admit(ctx, n)
	}
	if scenario.Start.N != n {
		return o, fmt.Errorf("the start has %d processes, but the size is %d", scenario.Start.N, n)
	}
	numbering, err := s.compiler.Numbering(ctx, n)
	if err != nil {
		return o, err
	}
	if o.Start, err = scenario.Start.Encode(numbering); err != nil {
		return o, fmt.Errorf("the start: %w", err)
	}
	return o, s.requireAssumed(ctx, o.Start)
}
