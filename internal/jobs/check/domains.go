package check

import (
	"context"
	"fmt"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search/start"
)

// CheckDomains validates the protocol at every size. It warns of the fields that Max
// forgot, and of ignored fields that matter. If ctx ends it stops early, with neither.
func (s *Session) CheckDomains(ctx context.Context) (warnings []string, err error) {
	var numbering core.Numbering
	varies := map[string]bool{}
	heedsIgnored := false
	for _, n := range s.Supported {
		numbering, err = s.Compiler.Numbering(ctx, n)
		if err == nil {
			err = s.Admit(ctx, n)
		}
		if err == nil && s.Program.Network != nil && !heedsIgnored {
			heedsIgnored, err = s.heedsIgnored(ctx, n)
		}
		if err != nil && !Interrupted(ctx, err) {
			return nil, err
		}
		if ctx.Err() != nil {
			return nil, nil
		}
		for _, v := range numbering.Variables {
			varies[v.Name] = varies[v.Name] || v.Max() != v.Min
		}
	}
	for _, v := range numbering.Variables {
		if !varies[v.Name] {
			warnings = append(warnings, fmt.Sprintf("%s: Max leaves field %s with the single value %s", s.Program.Name, v.Name, v.Text(v.Min)))
		}
	}
	if heedsIgnored {
		warnings = append(warnings, s.Program.Name+": what a node does depends on a field that State ignores. That field is reset before "+
			"each event, so the verdicts are not those of the node as deployed: list the field instead")
	}
	return warnings, nil
}

func (s *Session) heedsIgnored(ctx context.Context, n int) (bool, error) {
	p, err := s.Compiler.Problem(ctx, n, s.Rules)
	return err == nil && p.HeedsIgnored, err
}

// Admit rejects a size at which nothing satisfies the assumption. A job that is given
// its start does without it, since that may be a start which no search would find.
func (s *Session) Admit(ctx context.Context, n int) (err error) {
	if _, known := s.admitted.Load(n); known || s.Program.Assume == nil {
		return nil
	}
	// Tables are seldom needed for that, and can be slow to fill.
	for _, compiler := range [...]*engine.Compiler{engine.NewCompiler(s.Program, 0), s.Compiler} {
		p, malformed := compiler.Problem(ctx, n, s.Rules)
		if malformed != nil {
			return malformed
		}
		err = start.NewAssumption(p.Scratch().NewEvaluator(ctx)).Check(ctx)
		if err == nil {
			s.admitted.Store(n, true)
			return nil
		}
	}
	return err
}

// Assumption returns the suite's assumption at size n, and its evaluator. There must
// be one.
func (s *Session) Assumption(ctx context.Context, n int, numbering core.Numbering) (*start.Assumption, *engine.Evaluator, error) {
	p, err := s.Claims[0].At(ctx, n)
	if err != nil {
		return nil, nil, err
	}
	evaluator := p.With(numbering).NewEvaluator(ctx)
	return start.NewAssumption(evaluator), evaluator, nil
}

// RequireAssumed rejects a start outside the assumption.
func (s *Session) RequireAssumed(ctx context.Context, states []engine.State, numbering core.Numbering) error {
	if s.Program.Assume == nil {
		return nil
	}
	assumption, evaluator, err := s.Assumption(ctx, len(states), numbering)
	if err != nil {
		return err
	}
	if assumption.Holds(states) || evaluator.Err() != nil {
		return evaluator.Err()
	}
	return fmt.Errorf("the start is outside the assumption, %s", s.Program.Assume.Name)
}
