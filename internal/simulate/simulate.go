// Package simulate runs a ring under a daemon without malice, with transient
// faults if asked, and follows the problem's goals as it goes.
package simulate

import (
	"context"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
)

// Options describes a run.
type Options struct {
	Seed  uint64
	Steps int
	// Start is drawn uniformly if nil.
	Start []engine.State
	// Faults is in order of Step.
	Faults []Fault
	// Record keeps the run.
	Record bool
}

// Fault gives some processes random states once Step steps have been taken, or
// earlier if the ring has become terminal.
type Fault struct{ Step, Processes int }

// Result is what happened.
type Result struct {
	Steps, Moves, Rounds int
	Terminal             bool
	// Stretches holds the run from the start and from each fault, if recorded.
	Stretches  []*engine.Witness
	Recoveries []Recovery
	// Violation, if set, ended the run. It breaks the goal with the index Goal.
	Violation *engine.Witness
	Goal      int
	// TooLong says that the run ended by breaking that goal with a trace too long to keep.
	TooLong bool
}

// Recovery says how many Steps a goal's target took to reach, From the start or a
// fault, or -1 if it was not reached before the next fault or the end.
type Recovery struct{ Goal, From, Steps int }

type simulation struct {
	Options
	Result
	ring     *engine.Ring
	monitors []*engine.Monitor
}

// Run simulates. If ctx ends it returns what has happened so far, and ctx's error.
func Run(ctx context.Context, p *engine.Problem, o Options) (Result, error) {
	s := simulation{Options: o, ring: p.NewRing(ctx)}
	for goal := range p.Goals {
		s.monitors = append(s.monitors, s.ring.NewMonitor(goal))
	}
	s.ring.Coins, s.ring.Schedule = engine.NewDice(o.Seed, 1), engine.NewDice(o.Seed, 2)
	dice, states := engine.NewDice(o.Seed, 3), o.Start
	if states == nil {
		states = make([]engine.State, p.N)
		for i := range states {
			states[i] = dice.Below(p.States)
		}
	}
	for _, f := range o.Faults {
		if err := s.stretch(ctx, states, f.Step); err != nil || s.Violation != nil || s.TooLong {
			return s.Result, err
		}
		states = corrupt(s.ring.Config(), f.Processes, p.States, &dice)
	}
	err := s.stretch(ctx, states, o.Steps)
	return s.Result, err
}

// corrupt gives each of count processes a state other than its own, if there is one.
func corrupt(states []engine.State, count int, domain uint64, dice *engine.Dice) []engine.State {
	states = slices.Clone(states)
	for p := range states {
		if dice.IntN(len(states)-p) < count {
			states[p] = (states[p] + 1 + dice.Below(domain-1)) % domain
			count--
		}
	}
	return states
}

// stretch runs from a configuration until end steps have been taken in all.
func (s *simulation) stretch(ctx context.Context, start []engine.State, end int) (err error) {
	r := s.ring
	r.Reset(start)
	s.observe((*engine.Monitor).Start)
	if s.Record {
		s.Stretches = append(s.Stretches, &engine.Witness{Start: start})
	}
	steps, pollEvery := end-s.Result.Steps, max(1, 1<<16/r.N)
	if r.Daemon.Kind == core.Central && r.Tabled() {
		pollEvery = 1 << 16
	}
	for r.Steps < steps && s.going() && err == nil {
		s.advance(min(steps, r.Steps+pollEvery))
		if err = ctx.Err(); s.Record && s.Moves+r.Moves > engine.MaxTraceMoves {
			err = fmt.Errorf("a run can be drawn or saved only up to %d moves: take fewer steps", engine.MaxTraceMoves)
		}
	}
	for _, m := range s.monitors {
		if m.Kind == core.Converges {
			s.Recoveries = append(s.Recoveries, Recovery{m.Index, s.Result.Steps, m.Reached})
		}
	}
	s.Result.Steps, s.Moves, s.Rounds = s.Result.Steps+r.Steps, s.Moves+r.Moves, s.Rounds+r.Rounds
	if s.Terminal = len(r.Enabled()) == 0; r.Err() != nil {
		return r.Err()
	}
	return err
}

func (s *simulation) going() bool {
	return s.Violation == nil && !s.TooLong && len(s.ring.Enabled()) > 0 && s.ring.Err() == nil
}

func (s *simulation) advance(until int) {
	r := s.ring
	for r.Steps < until && s.going() {
		limit := until - r.Steps
		if s.Record || slices.ContainsFunc(s.monitors, (*engine.Monitor).EveryStep) {
			limit = 1
		}
		if r.Advance(limit, r.Daemon.Kind == core.Central) == 0 {
			r.Step(r.PickUniform())
		}
		if s.observe((*engine.Monitor).Observe); s.Record {
			run := s.Stretches[len(s.Stretches)-1]
			run.Steps = append(run.Steps, r.LastStep())
		}
	}
}

func (s *simulation) observe(look func(*engine.Monitor) *engine.Witness) {
	for _, m := range s.monitors {
		if w := look(m); (w != nil || m.TooLong) && s.Violation == nil {
			s.Violation, s.Goal, s.TooLong = w, m.Index, w == nil
		}
	}
}
