package fuzz

import (
	"context"

	"github.com/ringcheck/ringcheck/internal/jobs/simulate"
	"github.com/ringcheck/ringcheck/internal/model/erase"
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

// Simulate runs one ring with fair coins, under the [Uniform] strategy of the
// suite's daemon, from the suite's seed. Only Check needs properties.
func (s Suite[S]) Simulate(ctx context.Context, scenario Scenario[S]) (Simulation, error) {
	erased := simulate.Scenario{Size: scenario.Size, Steps: scenario.Steps, Check: scenario.Check, Record: scenario.Record}
	if scenario.Start != nil {
		erased.Start = new(erase.StatesOf(scenario.Start))
	}
	for _, f := range scenario.Faults {
		erased.Faults = append(erased.Faults, simulate.Fault(f))
	}
	return simulate.Simulate(ctx, s.Erased(), erased)
}
