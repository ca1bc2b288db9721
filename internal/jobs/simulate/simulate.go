// Package simulate runs a ring under a daemon without malice, with transient
// faults if asked, and follows the problem's goals as it goes.
package simulate

import (
	"context"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search/start"
)

// Options describes a run.
type Options struct {
	Seed  uint64
	Steps int
	// Start is drawn at random, inside the assumption, if nil.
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
	Faults     []report.Hit
	// Violation, if set, ended the run. It breaks the goal with the index Goal.
	Violation *engine.Witness
	Goal      int
	// TooLong says that the run ended by breaking that goal with a trace too long to keep.
	TooLong bool
}

// Recovery says what a goal's target cost to reach, From the start or a fault. Its
// Steps is -1 if it was not reached before the next fault or the end.
type Recovery struct {
	Goal, From int
	Cost       engine.Cost
}

type simulation struct {
	options   Options
	result    Result
	ring      *engine.Ring
	monitors  []*engine.Monitor
	forgetter engine.Forgetter
}

// Run simulates. If ctx ends it returns what has happened so far, and ctx's error.
func Run(ctx context.Context, p *engine.Problem, o Options) (Result, error) {
	if !o.Record {
		p = p.Scratch()
	}
	s := simulation{options: o, ring: p.NewRing(ctx)}
	s.forgetter = s.ring.NewForgetter()
	for i := range p.Goals {
		s.monitors = append(s.monitors, s.ring.NewMonitor(i))
	}
	s.ring.Coins = engine.NewDice(o.Seed, 1)
	s.ring.Schedule = engine.NewDice(o.Seed, 2)
	dice, states := engine.NewDice(o.Seed, 3), o.Start
	assumption := start.NewAssumption(s.ring.Evaluator)
	if states == nil {
		states = make([]engine.State, p.N)
		for i := range states {
			states[i] = p.RandomState(&dice)
		}
		assumption.Arrange(states, &dice)
	}
	for _, f := range o.Faults {
		if err := s.stretch(ctx, states, f.Step); err != nil || s.result.Violation != nil || s.result.TooLong {
			return s.result, err
		}
		s.result.Faults = append(s.result.Faults, report.Hit{Asked: f.Step, Step: s.result.Steps})
		states = Corrupt(s.ring.Config(), f.Processes, assumption, &dice)
	}
	err := s.stretch(ctx, states, o.Steps)
	return s.result, err
}

// Corrupt returns a copy in which each of count processes has a state other than its
// own, if the assumption leaves it one.
func Corrupt(states []engine.State, count int, assumption *start.Assumption, dice *engine.Dice) []engine.State {
	states = slices.Clone(states)
	for p := range states {
		if dice.IntN(len(states)-p) < count {
			assumption.Corrupt(states, p, dice)
			count--
		}
	}
	return states
}

// pollMoves is about how many moves pass between looks at the context.
const pollMoves = 1 << 16

// stretch runs from a configuration until end steps have been taken in all.
func (s *simulation) stretch(ctx context.Context, from []engine.State, end int) (err error) {
	r := s.ring
	r.Reset(from)
	s.observe((*engine.Monitor).Start)
	s.forgetter.Forget()
	if s.options.Record {
		s.result.Stretches = append(s.result.Stretches, &engine.Witness{Start: from})
	}
	steps, pollEvery := end-s.result.Steps, max(1, pollMoves/r.N)
	if r.Daemon.Single && r.Tabled() {
		pollEvery = pollMoves
	}
	for r.Steps < steps && s.going() && err == nil {
		s.advance(min(steps, r.Steps+pollEvery))
		err = ctx.Err()
		if s.options.Record && s.result.Moves+r.Moves > engine.MaxTraceMoves {
			err = fmt.Errorf("a run can be drawn or saved only up to %d moves: take fewer steps", engine.MaxTraceMoves)
		}
	}
	for _, m := range s.monitors {
		if m.Goal.Kind == core.Converges {
			s.result.Recoveries = append(s.result.Recoveries, Recovery{m.Goal.Index, s.result.Steps, m.Reached})
		}
	}
	s.result.Steps = s.result.Steps + r.Steps
	s.result.Moves = s.result.Moves + r.Moves
	s.result.Rounds = s.result.Rounds + r.Rounds
	s.result.Terminal = len(r.Enabled()) == 0
	if r.Err() != nil {
		return r.Err()
	}
	return err
}

func (s *simulation) going() bool {
	return s.result.Violation == nil && !s.result.TooLong && len(s.ring.Enabled()) > 0 && s.ring.Err() == nil
}

func (s *simulation) advance(until int) {
	r := s.ring
	for r.Steps < until && s.going() {
		s.forgetter.Forget()
		limit := until - r.Steps
		if s.options.Record || slices.ContainsFunc(s.monitors, (*engine.Monitor).EveryStep) {
			limit = 1
		}
		if r.Advance(limit, r.Daemon.Single) == 0 {
			r.Step(r.PickUniform())
		}
		s.observe((*engine.Monitor).Observe)
		if s.options.Record {
			run := s.result.Stretches[len(s.result.Stretches)-1]
			run.Steps = append(run.Steps, r.LastStep())
		}
	}
}

func (s *simulation) observe(look func(*engine.Monitor) *engine.Witness) {
	for _, m := range s.monitors {
		if w := look(m); (w != nil || m.TooLong) && s.result.Violation == nil {
			s.ring.KeepWitness(w)
			s.result.Violation = w
			s.result.Goal = m.Goal.Index
			s.result.TooLong = w == nil
		}
	}
}
