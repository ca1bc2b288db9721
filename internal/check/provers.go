package check

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/proof"
	"github.com/ringcheck/ringcheck/internal/search"
)

// claim is a property with what the provers have made of it so far.
type claim struct {
	*engine.Claim

	mu       sync.Mutex
	provers  []*prover // by method
	attempts map[int]attempt
}

// attempt is what the provers made of one size.
type attempt struct {
	proof.Answer
	allowance allowance
	// method names the one that settled it. Otherwise whyNot has a clause from each.
	method string
	whyNot []string
}

func (a attempt) settled() bool { return a.Status == proof.Proved || a.Status == proof.Refuted }

func (s *Session) newClaim(spec *engine.Spec) (*claim, error) {
	compiled, err := s.compiler.Claim(s.Daemon, spec)
	if err != nil {
		return nil, err
	}
	c := &claim{Claim: compiled, attempts: map[int]attempt{}}
	for _, m := range methods {
		c.provers = append(c.provers, &prover{method: m, decider: m.newProver()})
	}
	return c, nil
}

// decide has the provers try a size, unless they already have, with as much room.
func (c *claim) decide(ctx context.Context, n int, allowed allowance) (attempt, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	known, tried := c.attempts[n]
	if tried && (known.settled() || known.allowance.covers(allowed)) {
		known.Work = 0
		return known, nil
	}
	p, err := c.At(ctx, n)
	if err != nil {
		return attempt{}, err
	}
	a, err := c.tryProvers(ctx, p, allowed)
	if err == nil {
		c.attempts[n] = a
	}
	return a, err
}

func (c *claim) tryProvers(ctx context.Context, p *engine.Problem, allowed allowance) (attempt, error) {
	open := attempt{Answer: proof.Answer{Status: proof.GaveUp}, allowance: allowed}
	for _, prover := range c.provers {
		answer, err := prover.try(ctx, p, allowed)
		if err != nil {
			return attempt{}, err
		}
		open.Work += answer.Work
		if a := (attempt{Answer: answer, method: prover.method.name}); a.settled() {
			a.Work = open.Work
			if a.Fired == nil {
				a.Fired = p.RulesByAction()
			}
			return a, nil
		}
		clause := prover.method.name + " " + answer.Why
		if answer.Why != "" && !slices.Contains(open.whyNot, clause) {
			open.whyNot = append(open.whyNot, clause)
		}
	}
	return open, nil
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

// patience is how many times its cap a method may waste before it leaves larger rings alone.
const patience = 2

// try makes one attempt, and follows its leads. A method that sits it out declines,
// with no reason.
func (r *prover) try(ctx context.Context, p *engine.Problem, allowed allowance) (proof.Answer, error) {
	limits := allowed.limitsOf(r.method, p)
	rationed := !allowed.thorough && !r.method.estimates
	if limits.Work == 0 || rationed && r.wastedBelow(p) >= patience*limits.Work {
		return proof.Answer{Status: proof.Declined}, nil
	}
	answer, err := r.decider.Decide(ctx, p, limits)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return proof.Answer{}, err
	}
	if len(answer.Leads) > 0 {
		if answer.Witness, err = search.NewRunner(ctx, p).FromLeads(ctx, answer.Leads); err != nil {
			return proof.Answer{}, err
		}
	}
	if answer.Witness != nil {
		answer.Status = proof.Refuted
	}
	if rationed && answer.Status == proof.GaveUp {
		r.failures = append(r.failures, failure{n: p.N, states: p.States, work: answer.Work})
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
