package properties

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/ring"
)

// Confirm returns nil if the counterexample proves the claim false, and
// otherwise says why it does not. It calls only the protocol's and the
// property's own functions: no tables, no symmetry, no search. If one of those
// is at fault, the error matches [ring.ErrMalformed].
func (c Claim[S]) Confirm(cx Counterexample[S]) (err error) {
	defer func() {
		// Guards, statements and predicates report their own panics.
		if r := recover(); r != nil {
			err = core.Malformed("protocol %s: Supports or Role panics at N=%d: %v", c.Protocol.Name, len(cx.Start), r)
		}
	}()
	k, err := newChecker(c, len(cx.Start))
	if err != nil {
		return err
	}
	before, end, err := k.walk(cx)
	if err != nil {
		return err
	}
	if len(cx.Trap) == 0 {
		return k.judgeTrace(cx.Steps, before, end.config)
	}
	nodes, edges, err := k.checkTrap(cx.Trap, end)
	if err != nil {
		return err
	}
	return k.judgeTrap(cx.Trap, nodes, edges)
}

// checker is a claim at one ring size.
type checker[S comparable] struct {
	protocol ring.Protocol[S]
	daemon   core.Daemon
	spec     core.Spec[S]
	domain   core.Domain[S]
	n, bound int
}

func newChecker[S comparable](c Claim[S], n int) (k checker[S], err error) {
	k = checker[S]{protocol: c.Protocol, spec: c.Property.spec(), n: n}
	if n >= 2 && c.Protocol.Supports != nil && !c.Protocol.Supports(n) {
		return k, fmt.Errorf("protocol %s does not support a ring of %d", c.Protocol.Name, n)
	}
	if err = errors.Join(c.Protocol.Validate(n), k.spec.Validate()); err != nil {
		return k, err
	}
	if k.daemon, err = core.ParseDaemon(string(c.Daemon)); err != nil {
		return k, err
	}
	if k.bound, err = k.spec.BoundAt(n); err != nil {
		return k, err
	}
	k.domain, err = core.NewDomain(c.Protocol.Max(n))
	return k, err
}

func (k checker[S]) config(states []S) (ring.Config[S], error) {
	if len(states) != k.n {
		return ring.Config[S]{}, fmt.Errorf("it has %d processes, not %d", len(states), k.n)
	}
	for p, s := range states {
		if err := k.domain.Check(s); err != nil {
			return ring.Config[S]{}, fmt.Errorf("process %d has %w", p, err)
		}
	}
	return k.protocol.Config(states...), nil
}

// walk checks that the trace is legal, and avoids the property's target where
// it must. It returns the configuration before the last step, and the end.
func (k checker[S]) walk(cx Counterexample[S]) (before ring.Config[S], at position[S], err error) {
	if at.config, err = k.config(cx.Start); err != nil {
		return before, at, fmt.Errorf("the start: %w", err)
	}
	if k.spec.Kind == core.Attracts {
		if err := expect(k.spec.From, at.config, true); err != nil {
			return before, at, fmt.Errorf("the start: %w", err)
		}
	}
	for i := 0; ; i++ {
		if k.spec.Kind == core.Attracts || k.spec.Kind == core.ConvergesWithin {
			if err := expect(k.spec.To, at.config, false); err != nil {
				return before, at, fmt.Errorf("after %d steps: %w", i, err)
			}
		}
		if i == len(cx.Steps) {
			return before, at, nil
		}
		before = at.config
		if at, err = k.step(at, cx.Steps[i]); err != nil {
			return before, at, fmt.Errorf("step %d: %w", i+1, err)
		}
	}
}

func (k checker[S]) judgeTrace(steps []ring.Step, before, end ring.Config[S]) error {
	switch k.spec.Kind {
	case core.Closed, core.Preserves:
		if len(steps) == 0 {
			return errors.New("the trace has no step")
		}
		if err := expect(k.spec.From, before, true); err != nil {
			return fmt.Errorf("before the last step: %w", err)
		}
		if ok, err := k.spec.Allows(core.Config[S](before), core.Config[S](end)); err != nil || !ok {
			return err
		}
		return fmt.Errorf("the last step keeps %s", k.spec.Name)
	case core.ConvergesWithin:
		if len(steps) >= k.bound {
			return nil
		}
		if err := k.expectTerminal(end); err != nil {
			return fmt.Errorf("the trace has %d of %d steps, and %w", len(steps), k.bound, err)
		}
		return nil
	case core.NoDeadlock:
		return k.expectTerminal(end)
	case core.Fair:
		return k.expectOvertaking(steps)
	}
	return fmt.Errorf("only a trap can refute %s", k.spec.Name)
}

// expectOvertaking looks for a process that acts more than k times after the
// last action of another. The one that has waited longest is overtaken most.
func (k checker[S]) expectOvertaking(steps []ring.Step) error {
	lastAction := map[int]int{}
	for i, step := range steps {
		for _, m := range step {
			lastAction[m.Process] = i
		}
	}
	since := len(steps)
	for _, i := range lastAction {
		since = min(since, i+1)
	}
	actions := map[int]int{}
	for _, m := range slices.Concat(steps[since:]...) {
		if actions[m.Process]++; actions[m.Process] > k.bound {
			return nil
		}
	}
	return fmt.Errorf("no process acts more than %d times after another's last action", k.bound)
}

func (k checker[S]) expectTerminal(c ring.Config[S]) error {
	enabled, err := k.enabled(c)
	if p := slices.Index(enabled, true); err == nil && p >= 0 {
		return fmt.Errorf("the configuration is not terminal: process %d is enabled", p)
	}
	return err
}

func expect[S comparable](f core.Formula[S], c ring.Config[S], want bool) error {
	switch holds, err := f.Holds(core.Config[S](c)); {
	case err != nil || holds == want:
		return err
	case holds:
		return fmt.Errorf("the configuration satisfies %s", f.Name)
	}
	return fmt.Errorf("the configuration does not satisfy %s", f.Name)
}
