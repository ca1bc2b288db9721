package check

import (
	"cmp"
	"context"
	"sync"

	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/exact"
	"github.com/ringcheck/ringcheck/internal/proof"
	"github.com/ringcheck/ringcheck/internal/search"
)

// method is a way to settle one size.
type method struct {
	// name is what reports call it.
	name      string
	newProver func() proof.Prover
}

// methods are tried in this order, by checking, proving and shrinking alike.
var methods = []method{
	{"exhaustion", func() proof.Prover { return exact.Prover{} }},
}

// claim is a property with what the provers have made of it so far.
type claim struct {
	*engine.Claim

	mu       sync.Mutex
	provers  []proof.Prover // by method
	attempts map[int]attempt
}

// attempt is what the provers made of one size, within some limits.
type attempt struct {
	proof.Answer
	limits proof.Limits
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
		c.provers = append(c.provers, m.newProver())
	}
	return c, nil
}

// decide has the provers try a size, unless they already have, with as much room.
func (c *claim) decide(ctx context.Context, n int, limits proof.Limits) (attempt, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	known, tried := c.attempts[n]
	if tried && (known.settled() || known.limits.Work >= limits.Work && known.limits.Memory >= limits.Memory) {
		known.Work = 0
		return known, nil
	}
	p, err := c.At(ctx, n)
	if err != nil {
		return attempt{}, err
	}
	a, err := c.tryProvers(ctx, p, limits)
	if err == nil {
		c.attempts[n] = a
	}
	return a, err
}

func (c *claim) tryProvers(ctx context.Context, p *engine.Problem, limits proof.Limits) (attempt, error) {
	open := attempt{Answer: proof.Answer{Status: proof.GaveUp}, limits: limits}
	for i, prover := range c.provers {
		answer, err := prover.Decide(ctx, p, limits)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return attempt{}, err
		}
		if len(answer.Leads) > 0 {
			if answer.Witness, err = search.NewRunner(ctx, p).FromLeads(ctx, answer.Leads); err != nil {
				return attempt{}, err
			}
		}
		if answer.Witness != nil {
			answer.Status = proof.Refuted
		}
		open.Work += answer.Work
		if a := (attempt{Answer: answer, method: methods[i].name}); a.settled() {
			a.Work = open.Work
			if a.Fired == nil {
				a.Fired = p.RulesByAction()
			}
			return a, nil
		}
		if answer.Why != "" {
			open.whyNot = append(open.whyNot, methods[i].name+" "+answer.Why)
		}
	}
	return open, nil
}

const (
	// proofWork is what a job may spend if the user asked for a proof: some minutes.
	proofWork     = 2e10
	defaultMemory = 2 << 30
)

// proofLimits are those of a job for which the user asked for a proof.
func (s Settings) proofLimits() proof.Limits {
	return proof.Limits{Work: proofWork * float64(max(1, s.Effort)), Memory: cmp.Or(s.Memory, defaultMemory)}
}
