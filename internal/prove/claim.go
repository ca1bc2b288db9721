// Package prove tries the methods of proof on one property, a ring size at a time,
// and remembers what each made of it.
package prove

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
)

// Claim is a property with what the provers have made of it so far.
type Claim struct {
	*engine.Claim

	mu       sync.Mutex
	provers  []*prover // by method
	attempts map[int]Attempt
}

// Attempt is what the provers made of one size.
type Attempt struct {
	proof.Answer
	allowance Allowance
	// Method names the one that settled it. Otherwise WhyNot has a clause from each.
	Method string
	WhyNot []string
}

// Settled reports whether the size is proved or refuted.
func (a Attempt) Settled() bool { return a.Status == proof.Proved || a.Status == proof.Refuted }

// NewClaim returns a claim that no prover has tried yet.
func NewClaim(compiled *engine.Claim) *Claim {
	c := &Claim{Claim: compiled, attempts: map[int]Attempt{}}
	for _, m := range methods {
		c.provers = append(c.provers, &prover{method: m, decider: m.newProver()})
	}
	return c
}

// Decide has the provers try a size, unless they already have, with as much room.
func (c *Claim) Decide(ctx context.Context, n int, allowed Allowance) (Attempt, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	known, tried := c.attempts[n]
	if tried && (known.Status == proof.Proved || known.Witness != nil || known.allowance.covers(allowed)) {
		known.Work = 0
		return known, nil
	}
	p, err := c.At(ctx, n)
	if err != nil {
		return Attempt{}, err
	}
	a, err := c.tryProvers(ctx, p, allowed)
	if err == nil {
		c.attempts[n] = a
	}
	return a, err
}

// tryProvers asks each in turn, until one gives a proof or a witness.
func (c *Claim) tryProvers(ctx context.Context, p *engine.Problem, allowed Allowance) (Attempt, error) {
	open := Attempt{Answer: proof.Answer{Status: proof.GaveUp}, allowance: allowed}
	for _, prover := range c.provers {
		answer, err := prover.try(ctx, p.EvaluatingTwice(), allowed)
		if err != nil {
			return Attempt{}, err
		}
		open.Work += answer.Work
		name := prover.method.name
		switch {
		case answer.Status == proof.Proved && open.Status == proof.Refuted:
			return Attempt{}, core.Malformed("protocol %s: %s proves %s at N=%d, and %s refutes it: "+
				"a guard, statement or predicate is impure, or else this is a bug in ringcheck", p.Name, name, c.Spec.Name, p.N, open.Method)
		case answer.Status == proof.Proved, answer.Witness != nil:
			answer.Work = open.Work
			return c.complete(ctx, p, Attempt{Answer: answer, Method: name})
		case answer.Status == proof.Refuted: // a later method may yet list a counterexample
			open.Status = proof.Refuted
			open.Why = answer.Why
			open.Method = name
		case answer.Why != "": // a method's last try had the most room
			open.WhyNot = slices.DeleteFunc(open.WhyNot, func(why string) bool { return strings.HasPrefix(why, name+" ") })
			open.WhyNot = append(open.WhyNot, name+" "+answer.Why)
		}
	}
	return open, nil
}

// complete adds to a settled attempt what every method leaves to its caller.
func (c *Claim) complete(ctx context.Context, p *engine.Problem, a Attempt) (Attempt, error) {
	if a.Fired == nil {
		a.Fired = p.RulesByAction()
	}
	if a.Status != proof.Proved {
		return a, nil
	}
	err := c.Compiler.Recheck(ctx, p)
	if err == nil && a.MaybeVacuous {
		a.Answer, err = settlePremise(ctx, p.EvaluatingTwice(), a.Answer)
	}
	return a, err
}

// prover is a method at work on one claim.
type prover struct {
	method  method
	decider proof.Prover
	// failures lists the quick attempts that it gave up.
	failures []failure
}

// failure is the work that was spent in vain on a ring of n, with so many local states.
type failure struct {
	n      int
	states uint64
	work   float64
}

// maxWastedCaps is how many times its cap a method may waste before it leaves larger rings alone.
const maxWastedCaps = 2

// try makes one attempt. A method that sits it out declines, with no reason.
func (r *prover) try(ctx context.Context, p *engine.Problem, allowed Allowance) (proof.Answer, error) {
	limits := allowed.limitsOf(r.method, p)
	rationed := !allowed.thorough && !r.method.estimates
	if r.method.networks != (p.Layout != nil) || limits.Work == 0 || rationed && r.wastedBelow(p) >= maxWastedCaps*limits.Work {
		return proof.Answer{Status: proof.Declined}, nil
	}
	answer, err := proof.Ask(ctx, r.decider, p, limits)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return proof.Answer{}, err
	}
	switch {
	case rationed && answer.Status == proof.GaveUp:
		r.failures = append(r.failures, failure{n: p.N, states: p.States, work: answer.Work})
	case rationed && answer.Status == proof.Refuted && answer.Witness == nil:
		r.failures = append(r.failures, failure{n: p.N, states: p.States, work: limits.Work})
	}
	return answer, nil
}

// wastedBelow adds up the failures on rings that are no larger, in either way.
func (r *prover) wastedBelow(p *engine.Problem) (work float64) {
	for _, f := range r.failures {
		if f.n <= p.N && f.states <= p.States {
			work += f.work
		}
	}
	return work
}
