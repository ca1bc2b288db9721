package fuzz

import (
	"context"
	"fmt"

	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/jobs/simulate"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/ring"
)

// Scenario describes a simulation.
type Scenario[S comparable] struct {
	// Size is the number of processes. It may be left out if Start is given.
	Size int
	// Start is the first configuration. The default is a random one inside the
	// suite's assumption.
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
// steps have been taken, or earlier if the ring has become terminal. It keeps
// the suite's assumption, and changes no identifier.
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
	// Moves and Rounds give the same time in those units. Rounds are counted afresh
	// from From, and each from its first step.
	Moves  int `json:"moves"`
	Rounds int `json:"rounds"`
}

// Simulate runs one ring with fair coins, under the [Uniform] strategy of the
// suite's daemon, from the suite's seed. Only Check needs properties.
func (s Suite[S]) Simulate(ctx context.Context, scenario Scenario[S]) (Simulation, error) {
	e := s.erased()
	erased := check.Scenario{Steps: scenario.Steps, Check: scenario.Check, Record: scenario.Record}
	if scenario.Start != nil {
		erased.Start = new(erase.StatesOf(scenario.Start))
	}
	return e.simulate(ctx, scenario.Size, erased, scenario.Faults)
}

func (e *erasedSuite) simulate(ctx context.Context, n int, scenario check.Scenario, faults []Fault) (Simulation, error) {
	if n == 0 && scenario.Start != nil {
		n = scenario.Start.N
	}
	for _, f := range faults {
		scenario.Faults = append(scenario.Faults, simulate.Fault(f))
	}
	return withinAt(ctx, e, n, func(ctx context.Context, s *check.Session) (Simulation, error) {
		run, err := s.Simulate(ctx, scenario)
		sim := newSimulation(s, run)
		sim.annotate(run, scenario.Check)
		return sim, err
	})
}

func newSimulation(s *check.Session, run check.Simulation) Simulation {
	sim := Simulation{
		Protocol: s.Program.Name, Daemon: ring.Daemon(s.Daemon.String()), Size: s.Sizes[0], Seed: s.Settings.Seed,
		Steps: run.Steps, Moves: run.Moves, Rounds: run.Rounds, Terminal: run.Terminal, CutShort: run.CutShort,
		Transcript: newTranscript(run.Run),
	}
	for _, r := range run.Recoveries {
		sim.Recoveries = append(sim.Recoveries, Recovery{
			Predicate: s.Program.Specs[r.Goal].To.Name, From: r.From,
			Reached: r.Cost.Steps >= 0, Steps: max(0, r.Cost.Steps), Moves: r.Cost.Moves, Rounds: r.Cost.Rounds,
		})
	}
	switch {
	case run.Ending == nil:
	case run.Ending.Verdict == check.Violated:
		sim.Violation = new(newResult(s, *run.Ending))
	default:
		sim.Inconclusive = new(newResult(s, *run.Ending))
	}
	return sim
}

// String gives the counts and the recoveries, without pictures.
func (s Simulation) String() string {
	lines := []string{
		fmt.Sprintf("%s on a ring of %d under the %s daemon, seed %d", s.Protocol, s.Size, s.Daemon, s.Seed),
		fmt.Sprint("steps     ", s.Steps), fmt.Sprint("moves     ", s.Moves), fmt.Sprint("rounds    ", s.Rounds),
	}
	for _, r := range s.Recoveries {
		if r.Reached {
			lines = append(lines, fmt.Sprintf("reached   %s %s after step %d (%s, %s)",
				r.Predicate, words.Count(r.Steps, "step"), r.From, words.Count(r.Moves, "move"), words.Count(r.Rounds, "round")))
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
	return words.PlainLines(lines)
}
