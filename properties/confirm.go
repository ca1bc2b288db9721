package properties

import (
	"github.com/ringcheck/ringcheck/internal/base/core"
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
	daemon   scheduler
	assume   *core.Formula[S] // nil without an assumption
	spec     *core.Spec[S]
	domain   core.Domain[S]
	n, bound int
	// rounds follows the trace, for a bound in rounds.
	rounds roundCounter
}

func newChecker[S comparable](c Claim[S], n int) (k *checker[S], err error) {
	k = &checker[S]{protocol: c.Protocol, assume: core.Predicate[S](c.Assume).Optional(), spec: core.SpecOf(core.Property[S](c.Property)), n: n}
	if n >= 2 && c.Protocol.Supports != nil && !c.Protocol.Supports(n) {
		return nil, core.Errorf("protocol %s does not support a ring of %d", c.Protocol.Name, n)
	}
	if err := c.Protocol.Validate(n); err != nil {
		return nil, err
	}
	if err := k.spec.Validate(); err != nil {
		return nil, err
	}
	if k.assume != nil && k.assume.Flaw != nil {
		return nil, core.Malformed("the assumption: %v", k.assume.Flaw)
	}
	if k.daemon, err = schedulerOf(c.Daemon); err != nil {
		return nil, err
	}
	if k.bound, err = k.spec.BoundAt(n); err != nil {
		return nil, err
	}
	k.domain, err = core.NewDomain(c.Protocol.Min, c.Protocol.Max, n)
	if err == nil && k.domain.Layout != nil {
		err = admitNetwork(c.Daemon, k.spec.Statement)
	}
	return k, err
}

// config returns the configuration with these states, if there is one.
func (k *checker[S]) config(states []S) (none ring.Config[S], _ error) {
	if len(states) != k.n {
		return none, core.Errorf("it has %d processes, not %d", len(states), k.n)
	}
	for p, s := range states {
		if err := k.domain.Check(s); err != nil {
			return none, core.Errorf("process %d has %w", p, err)
		}
	}
	c := k.protocol.Config(states...)
	return c, k.expectAssumed(c)
}

// walk checks that the trace is legal, and starts and stays where the property
// needs it to. It returns the configuration before the last step, and the end.
func (k *checker[S]) walk(cx Counterexample[S]) (before ring.Config[S], at position[S], err error) {
	kind := k.spec.Kind
	at.config, err = k.config(cx.Start)
	if err == nil && (kind == core.Attracts || kind == core.Always) {
		err = expect(k.spec.From, at.config, true)
	}
	if err != nil {
		return before, at, core.Errorf("the start: %w", err)
	}
	for i, step := range cx.Steps {
		before = at.config
		if err := k.expectOnTheWay(before); err != nil {
			return before, at, core.Errorf("after %d steps: %w", i, err)
		}
		if at, err = k.step(at, step); err != nil {
			return before, at, core.Errorf("step %d: %w", i+1, err)
		}
		if ring.Unit(k.spec.Unit) == ring.Rounds {
			enabled, err := k.enabled(before)
			if err != nil {
				return before, at, err
			}
			k.rounds.step(enabled, step)
		}
	}
	return before, at, nil
}

// expectOnTheWay checks a configuration that a trace may go on from.
func (k *checker[S]) expectOnTheWay(c ring.Config[S]) error {
	if err := k.expectAssumed(c); err != nil {
		return err
	}
	if kind := k.spec.Kind; kind == core.Attracts || kind == core.ConvergesWithin || kind == core.ConvergesIn {
		return expect(k.spec.To, c, false)
	}
	return nil
}

func (k *checker[S]) expectAssumed(c ring.Config[S]) error {
	if k.assume == nil {
		return nil
	}
	holds, err := k.assume.Holds(core.Config[S](c))
	if err != nil || holds {
		return err
	}
	return core.Errorf("the configuration is outside the assumption, %s", k.assume.Name)
}

func (k *checker[S]) expectTerminal(c ring.Config[S]) error {
	enabled, err := k.enabled(c)
	for p, actions := range enabled {
		if len(actions) > 0 {
			return core.Errorf("the configuration is not terminal: process %d is enabled", p)
		}
	}
	return err
}

// enabled lists, by process, the actions whose guards hold.
func (k *checker[S]) enabled(c ring.Config[S]) ([][]int, error) {
	enabled := make([][]int, k.n)
	for p := range enabled {
		outcomes, err := k.protocol.Outcomes(c.View(p))
		if err != nil {
			return nil, err
		}
		for i, o := range outcomes {
			if i == 0 || o.Action != outcomes[i-1].Action {
				enabled[p] = append(enabled[p], o.Action)
			}
		}
	}
	return enabled, nil
}

func expect[S comparable](f *core.Formula[S], c ring.Config[S], want bool) error {
	holds, err := f.Holds(core.Config[S](c))
	switch {
	case err != nil || holds == want:
		return err
	case holds:
		return core.Errorf("the configuration satisfies %s", f.Name)
	}
	return core.Errorf("the configuration does not satisfy %s", f.Name)
}
