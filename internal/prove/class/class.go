package class

import (
	"context"
	"errors"
	"fmt"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// class is one claim on the sizes that the callbacks can't tell from n.
type class struct {
	prover *Prover
	claim  *engine.Claim
	n      int
	code   *code
	// part is what the task's table is of.
	part    verify.Part
	actions actions
	task    Task
}

// actions is the table of the protocol's actions at one size, which all claims share.
type actions struct {
	// Either the whole has a table, or each part of a cross-over has.
	table *verify.Table
	parts *verify.Parts
	// reads is what the actions have read. A claim's own reads are in its code.
	reads core.Reads
	// work is charged to every claim, so that none depends on which came first.
	work int
}

// tabulate has the checker fill the table of the class of n, for the whole protocol or for
// the part that [Prover.partOf] gives.
func (p *Prover) tabulate(ctx context.Context, meter *proof.Meter, claim *engine.Claim, n int, part verify.Part) (_ *class, err error) {
	c := &class{prover: p, claim: claim, n: n, part: part}
	if c.code, err = newCode(ctx, p.compiler, n, claim.Spec); err != nil {
		return nil, err
	}
	c.code.repeatOften(p)
	if c.task.Claim, err = c.code.claimOf(claim); err != nil {
		return nil, err
	}
	if c.actions, err = p.actionsAt(ctx, meter, n, part != verify.Whole); err != nil {
		return nil, c.explain(err)
	}
	if part == verify.Whole {
		c.task.Variables = c.code.model.Variables
		c.task.Table, err = c.actions.table.Labelled(c.code, meter.Budget())
	} else {
		err = c.usePart(meter)
	}
	if err != nil {
		return nil, c.explain(err)
	}
	for _, atom := range c.code.atoms {
		c.task.Atoms = append(c.task.Atoms, atom.Name)
	}
	c.task.Sizes = c.wanted()
	c.task.Claim, err = c.task.Table.Restate(c.task.Claim, c.task.Sizes, meter.Budget())
	if errors.Is(err, verify.ErrRejected) {
		return nil, errNotServed
	}
	return c, err
}

func (p *Prover) actionsAt(ctx context.Context, meter *proof.Meter, n int, inParts bool) (actions, error) {
	type key struct {
		n       int
		inParts bool
	}
	if known, ok := p.actions.Load(key{n, inParts}); ok {
		shared := known.(actions)
		return shared, meter.Budget().Spend(shared.work)
	}
	code, err := newCode(ctx, p.compiler, n, nil)
	if err != nil {
		return actions{}, err
	}
	code.repeatOften(p)
	var shared actions
	before, roles := meter.Work(), p.compiler.Program.Role != nil
	switch {
	case inParts:
		shared.parts, err = tabulateParts(code, roles, meter)
	case code.model.States > mostStates:
		err = verify.ErrTooManyViews
	default:
		shared.table, err = verify.Tabulate(code, int(code.model.States), roles, meter.Budget())
	}
	if err != nil {
		return actions{}, err
	}
	shared.reads, shared.work = code.user.Reads(), int(meter.Work()-before)
	p.actions.Store(key{n, inParts}, shared)
	return shared, nil
}

// mostStates is more than any table can hold, and fits in an int.
const mostStates = 1 << 16

// explain puts an error of the checker's in the user's terms.
func (c *class) explain(err error) error {
	if impure, ok := errors.AsType[verify.ImpureError](err); ok {
		return core.Malformed("protocol %s: a callback is impure: it gives different answers in %s",
			c.code.model.Name, c.code.user.ViewText(c.code.view(impure.View)))
	}
	return err
}

// allReads returns what any callback has read so far.
func (c *class) allReads() core.Reads {
	reads := c.actions.reads
	reads.Add(c.code.user.Reads())
	return reads
}

// alike returns the sizes from n on that agree with n on all that was read.
func alike(n int, reads core.Reads) sizes.Run {
	run := sizes.Run{From: n, Step: max(1, reads.Modulus)}
	if reads.NonDivisor {
		divisors, m := 1, core.SmallestNonDivisor(n)
		for d := 2; d < m; d++ {
			divisors = sizes.LCM(divisors, d)
		}
		run.Step, run.Except = sizes.LCM(run.Step, divisors), sizes.LCM(divisors, m)
	}
	return run
}

// wanted returns the sizes that a method should aim at. Their Only leaves out, where that
// takes few words, sizes on which the claim has no reason to hold.
func (c *class) wanted() verify.Sizes {
	const window, shortPeriod = 120, 12
	reads, program := c.allReads(), c.prover.compiler.Program
	run := alike(c.n, reads)
	sameDomains := program.Source.SameDomains(c.n)
	m := core.SmallestNonDivisor(c.n)
	likely := func(n int) bool {
		if reads.NonDivisor && n%m == 0 || reads.Modulus <= shortPeriod && (n-c.n)%max(1, reads.Modulus) != 0 {
			return false
		}
		return c.prover.supports(n) && (run.Step > 1 || run.Except > 0 || sameDomains(n))
	}
	only, found := Guess(func(n int) bool { return safely(likely, n) }, c.n, c.n+window)
	if !found {
		only = verify.EveryLength()
	}
	return verify.Sizes{Step: run.Step, Residue: c.n % run.Step, Except: run.Except, Only: only}
}

// confirm has the checker judge a certificate, and works out which sizes it covers.
func (c *class) confirm(ctx context.Context, meter *proof.Meter, cert *verify.Certificate) (Proof, error) {
	bound, err := verify.Confirm(c.task.Table, c.task.Claim, cert, meter.Budget())
	if err != nil {
		return Proof{}, c.explain(err)
	}
	if err := c.code.Err(); err != nil {
		return Proof{}, err
	}
	// The actions and the property may read moduli that tell N only when taken together.
	reads := c.allReads()
	if reads.N {
		return Proof{}, errReadsN
	}
	p := Proof{N: c.n, Finding: Finding{Certificate: *cert}, Bound: bound, RulesByAction: c.rulesByAction()}
	run := alike(c.n, reads)
	p.members = c.prover.members(ctx, run)
	surveys := []*survey{p.members}
	if c.claim.Spec.Bound != nil {
		if bound.Divisor == 0 {
			return Proof{}, fmt.Errorf("%w: it gives no bound", verify.ErrRejected)
		}
		surveys = append(surveys, c.surveyBound(ctx, run, bound))
	}
	p.Sizes = covered(run, cert.Sizes, surveys)
	return p, ctx.Err()
}

// surveyBound finds the sizes at which the property's bound is no less than the proved one.
func (c *class) surveyBound(ctx context.Context, run sizes.Run, proved verify.Bound) *survey {
	spec := c.claim.Spec
	// A run refutes ConvergesWithin with as many steps as the bound. That takes one more
	// step to follow, unless the run has left the assumption.
	var spare int64
	if spec.Kind == core.ConvergesWithin && c.prover.compiler.Program.Assume != nil {
		spare = 1
	}
	name := fmt.Sprintf("the bound of property %q, which is called at every size up to %d,", spec.Name, c.prover.UpTo)
	return newSurvey(ctx, name, run, c.prover.UpTo, func(n int) bool { return int64(spec.Bound(n)) >= proved.At(n)+spare })
}

// covered returns the sizes of a run that a certificate speaks of, and that pass surveys of it.
func covered(run sizes.Run, certified verify.Sizes, surveys []*survey) sizes.Set {
	const longest = 1 << 16
	from, period, end := max(run.From, certified.Only.Loop), 1, 0
	for _, modulus := range [...]int{certified.Only.Period(), certified.Step, max(1, certified.Except)} {
		period = min(longest+1, sizes.LCM(period, min(longest+1, modulus/sizes.GCD(modulus, run.Step))))
	}
	for _, s := range surveys {
		repeatsFrom, every := s.repeats()
		if every == 0 && (end == 0 || repeatsFrom < end) {
			end = repeatsFrom
		}
		from, period = max(from, repeatsFrom), min(longest+1, sizes.LCM(period, max(1, every)))
	}
	if end == 0 && period > longest {
		end = surveys[0].next()
	}
	if end > 0 {
		from, period = end, 0
	}
	return run.Where(func(n int) bool {
		for _, s := range surveys {
			if !s.has(n) {
				return false
			}
		}
		return certified.Has(n)
	}, from, period)
}

// rulesByAction counts, for each action, the distinct rules that it has in the table.
func (c *class) rulesByAction() []int {
	if c.part != verify.Whole {
		return c.rulesOfParts()
	}
	return c.rulesIn(c.task.Table)
}

func (c *class) rulesIn(table *verify.Table) []int {
	byName := map[string]int{}
	for _, rule := range table.Rules {
		for _, action := range rule {
			byName[action.Name]++
		}
	}
	var counts []int
	for _, name := range c.code.model.Actions {
		counts = append(counts, byName[name])
	}
	return counts
}
