package fuzz

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/render"
	"github.com/ringcheck/ringcheck/internal/simulate"
	"github.com/ringcheck/ringcheck/internal/transcript"
	"github.com/ringcheck/ringcheck/ring"
)

// Scenario describes a simulation.
type Scenario[S comparable] struct {
	// Size is the number of processes. It may be left out if Start is given.
	Size int
	// Start is the first configuration. The default is uniformly random.
	Start []S
	// Steps is how many to take, unless the ring becomes terminal. With 0 the run
	// is only its start.
	Steps int
	// Faults are transient faults to inject.
	Faults []Fault
	// Check follows the suite's properties along the run.
	Check bool
	// Record keeps the run, to be drawn or saved.
	Record bool
}

// Fault gives Processes processes, chosen at random, new random states once Step
// steps have been taken, or earlier if the ring has become terminal.
type Fault struct{ Step, Processes int }

// Simulation is what happened in one run.
type Simulation struct {
	Protocol string      `json:"protocol"`
	Daemon   ring.Daemon `json:"daemon"`
	Size     int         `json:"size"`
	Seed     uint64      `json:"seed"`
	Steps    int         `json:"steps"`
	Moves    int         `json:"moves"`
	// Rounds counts those completed. A round ends when every process enabled at its
	// start has acted or been disabled.
	Rounds int `json:"rounds"`
	// Terminal is set if nobody is enabled at the end, and CutShort if the context
	// ended the run.
	Terminal bool `json:"terminal"`
	CutShort bool `json:"cut_short,omitempty"`
	// Recoveries has, with Check, an entry for each Converges property after the
	// start and after each fault.
	Recoveries []Recovery `json:"recoveries,omitempty"`
	// Violation is set, with Check, if the run ended by refuting a property.
	Violation *Result `json:"violation,omitempty"`
	// Inconclusive is set in its place if the run broke a property's bound, but by a
	// trace too long to keep and confirm.
	Inconclusive *Result `json:"inconclusive,omitempty"`
	// Transcript is set with Record.
	Transcript *Transcript `json:"-"`
}

// Recovery is how long a predicate took to reach.
type Recovery struct {
	Predicate string `json:"predicate"`
	// From is the step count at the start or the fault.
	From int `json:"from"`
	// Reached says whether it held before the next fault or the end, and Steps how
	// soon after From.
	Reached bool `json:"reached"`
	Steps   int  `json:"steps"`
}

// Simulate runs one ring with fair coins, under the [Uniform] strategy of the
// suite's daemon, from the suite's seed. Only Check needs properties.
func (s Suite[S]) Simulate(ctx context.Context, scenario Scenario[S]) (Simulation, error) {
	n, declared := cmp.Or(scenario.Size, len(scenario.Start)), s.Sizes
	return within(ctx, s.at(n), func(ctx context.Context, s *session[S]) (Simulation, error) {
		sim := Simulation{Protocol: s.Protocol.Name, Daemon: ring.Daemon(s.daemon.String()), Size: n, Seed: s.Seed}
		var checked []core.Spec[S]
		if scenario.Check {
			if err := s.needProperties(); err != nil {
				return sim, err
			}
			checked = s.specs
		}
		options, err := s.simulation(ctx, scenario, n)
		if err != nil {
			return sim, err
		}
		var run simulate.Result
		p, err := s.compiler.Problem(ctx, n, s.daemon, checked...)
		if err == nil {
			run, err = simulate.Run(ctx, p, options)
		}
		if sim.CutShort = interrupted(ctx, err); err != nil && !sim.CutShort {
			return sim, err
		}
		return s.describe(ctx, sim, run, declared)
	})
}

func (s *session[S]) simulation(ctx context.Context, scenario Scenario[S], n int) (o simulate.Options, err error) {
	o = simulate.Options{Seed: s.Seed, Steps: scenario.Steps, Record: scenario.Record}
	if o.Steps < 0 {
		return o, fmt.Errorf("the number of steps, %d, is negative", o.Steps)
	}
	for _, f := range scenario.Faults {
		if f.Step < 0 || f.Step > o.Steps {
			return o, fmt.Errorf("a fault at step %d is outside the run's steps, 0..%d", f.Step, o.Steps)
		}
		if f.Processes < 1 || f.Processes > n {
			return o, fmt.Errorf("a fault must hit 1..%d processes, not %d", n, f.Processes)
		}
		o.Faults = append(o.Faults, simulate.Fault(f))
	}
	slices.SortStableFunc(o.Faults, func(a, b simulate.Fault) int { return cmp.Compare(a.Step, b.Step) })
	if scenario.Start == nil {
		return o, nil
	}
	if len(scenario.Start) != n {
		return o, fmt.Errorf("the start has %d processes, but the size is %d", len(scenario.Start), n)
	}
	domain, err := s.compiler.Domain(ctx, n)
	if err != nil {
		return o, err
	}
	if o.Start, err = engine.Encode(domain, scenario.Start); err != nil {
		return o, fmt.Errorf("the start: %w", err)
	}
	return o, nil
}

func (s *session[S]) describe(ctx context.Context, sim Simulation, run simulate.Result, declared []int) (_ Simulation, err error) {
	sim.Steps, sim.Moves, sim.Rounds, sim.Terminal = run.Steps, run.Moves, run.Rounds, run.Terminal
	for _, r := range run.Recoveries {
		sim.Recoveries = append(sim.Recoveries, Recovery{s.specs[r.Goal].To.Name, r.From, r.Steps >= 0, max(0, r.Steps)})
	}
	if len(run.Stretches) > 0 {
		if sim.Transcript, err = s.transcribeRun(ctx, s.specs, run.Stretches...); err != nil {
			return sim, err
		}
	}
	if run.Violation != nil {
		q := s.newInquiry(s.claims[run.Goal])
		q.Witness = run.Violation
		result, err := s.concludeAlone(ctx, q, declared)
		sim.Violation = &result
		return sim, err
	}
	if run.TooLong {
		result := s.tally(s.newInquiry(s.claims[run.Goal]))
		result.Verdict, result.Reason = gaps{TooLong: sim.Size}.verdict(false)
		sim.Inconclusive = &result
	}
	return sim, nil
}

// transcribeRun draws stretches of a run, with a fault between each two.
func (s *session[S]) transcribeRun(ctx context.Context, marks []core.Spec[S], stretches ...*engine.Witness) (*Transcript, error) {
	var w *transcript.Writer[S]
	for _, stretch := range stretches {
		spelt, err := s.spell(ctx, stretch)
		if err != nil {
			return nil, err
		}
		if w == nil {
			w = transcript.NewWriter(ctx, s.compiler, s.daemon, marks, spelt.Start)
		}
		w.Fault(spelt.Start)
		for _, step := range spelt.Steps {
			w.Step(step)
		}
	}
	d, err := w.Finish()
	if err != nil {
		return nil, err
	}
	return newTranscript(d), nil
}

// String gives the counts and the recoveries, without pictures.
func (s Simulation) String() string {
	lines := []string{
		fmt.Sprintf("%s on a ring of %d under the %s daemon, seed %d", s.Protocol, s.Size, s.Daemon, s.Seed),
		fmt.Sprint("steps     ", s.Steps), fmt.Sprint("moves     ", s.Moves), fmt.Sprint("rounds    ", s.Rounds),
	}
	for _, r := range s.Recoveries {
		if r.Reached {
			lines = append(lines, fmt.Sprintf("reached   %s %s after step %d", r.Predicate, render.Count(r.Steps, "step"), r.From))
		} else {
			lines = append(lines, fmt.Sprintf("not yet   %s, from step %d", r.Predicate, r.From))
		}
	}
	if s.Terminal {
		lines = append(lines, "the ring is terminal: no process is enabled")
	}
	if s.CutShort {
		lines = append(lines, "the run was cut short")
	}
	return plainText(lines)
}
