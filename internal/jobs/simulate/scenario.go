package simulate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/jobs/document"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
)

// Scenario is a fuzz.Scenario without its state type.
type Scenario struct {
	Size int
	// Start is nil for a random one.
	Start         *erase.States
	Steps         int
	Faults        []Fault
	Check, Record bool
}

// Simulate runs one ring of a suite.
func Simulate(ctx context.Context, suite check.Suite, scenario Scenario) (report.Simulation, error) {
	if scenario.Size == 0 && scenario.Start != nil {
		scenario.Size = scenario.Start.N
	}
	return check.DoAt(ctx, suite, scenario.Size, scenario.play)
}

func (scenario Scenario) play(ctx context.Context, s *check.Session) (sim report.Simulation, _ error) {
	var checked []*engine.Spec
	if scenario.Check {
		if err := s.NeedProperties(); err != nil {
			return sim, err
		}
		checked = s.Program.Specs
	}
	options, err := optionsFor(ctx, s, scenario)
	if err != nil {
		return sim, err
	}
	var run Result
	p, err := s.Compiler.Problem(ctx, scenario.Size, s.Rules, checked...)
	if err == nil {
		run, err = Run(ctx, p, options)
	}
	if err != nil && !check.Interrupted(ctx, err) {
		return sim, err
	}
	sim = summary(s, run)
	sim.CutShort = err != nil
	if err := addEnding(ctx, s, run, &sim); err != nil || len(run.Stretches) == 0 {
		return sim, err
	}
	recorded, err := document.WriteRun(ctx, s.Compiler, s.Rules, run.Stretches...)
	if err != nil {
		return sim, err
	}
	sim.Transcript = report.NewTranscript(recorded)
	return sim, annotate(sim, run, scenario.Check)
}

// summary returns the counts and the recoveries of a run.
func summary(s *check.Session, run Result) report.Simulation {
	sim := report.Simulation{
		Protocol: s.Program.Name, Daemon: s.DaemonName(), Size: s.Supported[0], Seed: s.Seed,
		Steps: run.Steps, Moves: run.Moves, Rounds: run.Rounds, Terminal: run.Terminal, Faults: run.Faults,
	}
	if network := s.Program.Network; network != nil {
		sim.Links = network.String()
	}
	for _, r := range run.Recoveries {
		sim.Recoveries = append(sim.Recoveries, report.Recovery{
			Predicate: s.Program.Specs[r.Goal].To.Name, From: r.From,
			Reached: r.Cost.Steps >= 0, Steps: max(0, r.Cost.Steps), Moves: r.Cost.Moves, Rounds: r.Cost.Rounds,
		})
	}
	return sim
}

// addEnding concludes the property that the run ended by breaking, if it did.
func addEnding(ctx context.Context, s *check.Session, run Result, sim *report.Simulation) error {
	if run.Violation == nil && !run.TooLong {
		return nil
	}
	e := check.NewEvidence(s.Claims[run.Goal])
	e.Witness = run.Violation
	if run.TooLong {
		e.Gaps.TooLong = sim.Size
	}
	ending, err := s.Conclude(ctx, e)
	switch {
	case err != nil:
		return err
	case ending.Verdict == report.Violated:
		sim.Violation = &ending
	default:
		sim.Inconclusive = &ending
	}
	return nil
}

func optionsFor(ctx context.Context, s *check.Session, scenario Scenario) (o Options, err error) {
	n := s.Supported[0]
	o = Options{Seed: s.Seed, Steps: scenario.Steps, Faults: scenario.Faults, Record: scenario.Record}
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
	slices.SortStableFunc(o.Faults, func(a, b Fault) int { return cmp.Compare(a.Step, b.Step) })
	if scenario.Start == nil {
		return o, s.Admit(ctx, n)
	}
	if scenario.Start.N != n {
		return o, fmt.Errorf("the start has %d processes, but the size is %d", scenario.Start.N, n)
	}
	numbering, err := s.Compiler.Numbering(ctx, n)
	if err != nil {
		return o, err
	}
	if o.Start, err = scenario.Start.Encode(numbering); err != nil {
		return o, fmt.Errorf("the start: %w", err)
	}
	return o, s.RequireAssumed(ctx, o.Start, numbering)
}
