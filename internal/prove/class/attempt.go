package class

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// attempt is what came of one class.
type attempt struct {
	sizes tried
	// proof has no sizes if there is none.
	proof    Proof
	obstacle string
	work     float64
	// memory is the most that a method or the checker held.
	memory int64
	// stopped is set if a limit was met, and final if no later class is worth trying.
	stopped, final bool
}

// lastChangingSize is how far to look for a size whose domains come again.
const lastChangingSize = 64

// attempt tries the methods on the class of n.
func (p *Prover) attempt(ctx context.Context, claim *engine.Claim, n int, limits proof.Limits) attempt {
	if !p.domainsRecur(n) {
		alone := tried{run: sizes.Run{From: n, To: n, Step: 1}}
		return attempt{sizes: alone, obstacle: errDomains.Error(), final: n >= lastChangingSize}
	}
	methods, err := p.methodsFor(ctx, claim, n)
	if err != nil {
		return attempt{obstacle: err.Error(), final: true}
	}
	return p.attemptParts(ctx, claim, n, methods, limits)
}

// attemptOn tries the methods on the table of the whole protocol, or of a part.
func (p *Prover) attemptOn(ctx context.Context, claim *engine.Claim, n int, part verify.Part, methods []Method, limits proof.Limits) attempt {
	meter := proof.NewMeter(ctx, limits)
	c, err := p.tabulate(ctx, meter, claim, n, part)
	a := attempt{work: meter.Work(), stopped: meter.Stopped(), final: true}
	switch {
	case a.stopped:
		a.obstacle = fmt.Sprintf("the table for sizes like N=%d %s", n, whyStopped(meter))
	case err != nil:
		a.obstacle = err.Error()
	default:
		a.final = false
		c.prove(ctx, methods, limits, &a)
	}
	return a
}

// methodsFor returns the methods that support all that a claim uses, or says why none does.
func (p *Prover) methodsFor(ctx context.Context, claim *engine.Claim, n int) (methods []Method, _ error) {
	if !p.compiler.Program.RoleGoesByPlace {
		return nil, errRole
	}
	problem, err := p.compiler.Problem(ctx, n, claim.Daemon, claim.Spec)
	if err != nil {
		return nil, err
	}
	kind := engine.Kinds(claim.Spec.Kind)[0]
	lacking := kind
	for _, m := range p.methods {
		// The problem has no table, and so can't tell whether the checker's will be two-way.
		feature, found := problem.Unsupported(append([]engine.Feature{engine.NoTable, engine.RightNeighbour}, m.Supports...))
		if !found {
			methods = append(methods, m)
		} else if feature != kind {
			lacking = feature
		}
	}
	if len(methods) == 0 {
		return nil, fmt.Errorf("no method for many sizes covers %s", lacking)
	}
	return methods, nil
}

// domainsRecur reports whether some larger ring has the domains of a ring of n.
func (p *Prover) domainsRecur(n int) bool {
	const multiples = 17
	return safely(func(n int) bool {
		sameDomains := p.compiler.Program.Source.SameDomains(n)
		for k := 2; k <= multiples; k++ {
			if safely(sameDomains, k*n) || k == multiples && safely(sameDomains, n+multiples) {
				return true
			}
		}
		return false
	}, n)
}

// prove tries each method in turn, until the checker confirms a certificate.
func (c *class) prove(ctx context.Context, methods []Method, limits proof.Limits, a *attempt) {
	var whyNot []string
	for _, m := range methods {
		err := c.proveBy(ctx, m, limits, a)
		if err == nil {
			whyNot = nil
			break
		}
		if _, noProof := errors.AsType[NoProof](err); !noProof {
			a.obstacle, a.final = err.Error(), true
			return
		}
		whyNot = append(whyNot, m.Name+" "+err.Error())
	}
	a.sizes = tried{run: alike(c.n, c.allReads()), reads: c.allReads(), members: a.proof.members}
	wholeRun := a.sizes.run.Step == 1 && a.sizes.run.Except == 0
	if whyNot != nil {
		a.obstacle = strings.Join(whyNot, "; ")
		if !wholeRun {
			a.obstacle = fmt.Sprintf("for sizes like N=%d, %s", c.n, a.obstacle)
		}
		a.final = a.stopped || wholeRun
		return
	}
	a.obstacle = c.shortfall(&a.proof)
	a.final = wholeRun && !slices.Contains(a.proof.members.passes, 0)
}

func (c *class) proveBy(ctx context.Context, m Method, limits proof.Limits, a *attempt) error {
	const smallAllowance = 1e8
	if m.Share > 0 && limits.Work > smallAllowance {
		limits.Work = max(smallAllowance, m.Share*limits.Work)
	}
	finder := proof.NewMeter(ctx, limits)
	finding, err := m.Find(finder, c.task)
	a.work += finder.Work()
	a.memory = max(a.memory, finder.MostHeld())
	if fault := c.code.Err(); fault != nil {
		return fault
	}
	if finder.Stopped() {
		a.stopped = true
		return NoProof(whyStopped(finder))
	}
	if err != nil {
		return err
	}
	finding.Certificate.Part = c.part
	limits.Work *= confirmShare
	checker := proof.NewMeter(ctx, limits)
	confirmed, err := c.confirm(ctx, checker, &finding.Certificate)
	a.work += checker.Work()
	a.memory = max(a.memory, checker.MostHeld())
	switch {
	case checker.Stopped():
		a.stopped = true
		return NoProoff("found a proof, but its checker %s", whyStopped(checker))
	case errors.Is(err, verify.ErrRejected):
		return NoProoff("met a bug in ringcheck (%v)", err)
	case err != nil:
		return err
	}
	confirmed.Finding, confirmed.Method = finding, m.Name
	a.proof = confirmed
	return nil
}

// shortfall says why a proof leaves out some size of its class, or returns "".
func (c *class) shortfall(p *Proof) string {
	members := p.members
	if len(p.Sizes) == 1 && p.Sizes[0] == members.run {
		return ""
	}
	for n := members.run.From; n < members.next(); n += members.run.Step {
		switch {
		case p.Sizes.Has(n) || !members.run.Has(n) || !members.has(n):
		case !p.Certificate.Sizes.Has(n):
			return fmt.Sprintf("%s has no proof at N=%d, where the property may be false", p.Method, n)
		case c.claim.Spec.Bound != nil:
			return fmt.Sprintf("the bound proved at N=%d is %d, which the property's does not reach", n, p.Bound.At(n))
		default:
			return "the supported sizes follow no simple pattern"
		}
	}
	if members.next() <= members.upTo {
		return fmt.Sprintf("Supports, Min or Max is too slow to call at every size up to %d", members.upTo)
	}
	return ""
}

func whyStopped(meter *proof.Meter) string {
	answer, _ := meter.Finish(proof.Answer{})
	return cmp.Or(answer.Why, "was cancelled")
}
