package check

import (
	"context"
	"fmt"
	"strings"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search"
)

// CheckWithoutCounters checks a property again with the protocol's idle counters stopped. A
// counter that keeps rising makes every trap too long to find, even if nothing reads it. What
// this finds is no certificate for the real protocol, so it only takes away the grounds to pass.
// It returns the size at which it did so, or 0. The search of a network does the like itself.
func (s *Session) CheckWithoutCounters(ctx context.Context, e *Evidence) (failsAt int, _ error) {
	open := s.unproved(e)
	if e.Witness != nil || len(open) == 0 || s.Program.Network != nil {
		return 0, nil
	}
	p, err := e.Claim.At(ctx, open[0])
	if err != nil || !p.Goals[0].RefutedByTrap() {
		return 0, err
	}
	counters, err := search.IdleCounters(ctx, p)
	if err != nil || len(counters) == 0 {
		return 0, err
	}
	found, err := s.counterexampleWithout(ctx, counters, e.Claim.Spec, open)
	if err != nil || found == nil {
		return 0, err
	}
	if p, err = found.Claim.At(ctx, len(found.Witness.Start)); err != nil {
		return 0, err
	}
	if depends, err := search.DependsOn(ctx, p, found.Witness, counters); depends || err != nil {
		return 0, err
	}
	var names []string
	for _, index := range counters {
		names = append(names, p.Variables[index].Name)
	}
	e.Gaps.Other = fmt.Sprintf("at N=%d it fails if %s never changes, and nothing in that failure was seen to depend on it; "+
		"as it does change, the trap is too long to list: stop writing it, to see the counterexample", p.N, strings.Join(names, " or "))
	return p.N, nil
}

// counterexampleWithout returns the evidence of a shrunk and confirmed counterexample to a
// property at some sizes, once some counters are stopped, or nil.
func (s *Session) counterexampleWithout(ctx context.Context, counters []int, property *engine.Spec, sizes []int) (*Evidence, error) {
	suite := Suite{Program: withStopped(s.Program, counters), Settings: s.Settings}
	suite.Sizes = sizes
	suite.SearchOnly = true
	suite.Time = 0
	suite.Shard = report.Shard{}
	suite.Progress = nil
	stopped, err := open(ctx, suite, engine.TableViews)
	if err != nil {
		return nil, err
	}
	claim, err := stopped.NewClaim(property)
	if err != nil {
		return nil, err
	}
	e, err := stopped.Investigate(ctx, claim)
	if err != nil || e.Witness == nil {
		return nil, err
	}
	if _, err := stopped.shrink(ctx, e); err != nil {
		return nil, err
	}
	_, err = stopped.Confirm(ctx, e)
	return e, err
}

// withStopped returns a program in which no action changes some variables.
func withStopped(program *engine.Program, variables []int) *engine.Program {
	stopped := *program
	keep := func(numbering core.Numbering, old, next engine.State) engine.State {
		for _, index := range variables {
			v := &numbering.Variables[index]
			next = v.Set(next, v.Get(old))
		}
		return next
	}
	for action := range program.Actions {
		stopped.Source = stopped.Source.Tampered(engine.Tampering{Action: action, Write: keep})
	}
	return &stopped
}
