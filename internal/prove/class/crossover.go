package class

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

var (
	errNotOnePart = fmt.Errorf("%w: it is for one part of a cross-over, and the property is not about that part alone", verify.ErrRejected)
	errNotServed  = errors.New("the strong part of the cross-over is not known to make every process act")
)

// partOf returns the one part of a cross-over that a claim is about, or else verify.Whole.
func (p *Prover) partOf(ctx context.Context, claim *engine.Claim, n int) verify.Part {
	if p.compiler.Program.Source.Crossover() == nil {
		return verify.Whole
	}
	code, err := newCode(ctx, p.compiler, n, claim.Spec)
	if err != nil || code.model.States > math.MaxInt32 {
		return verify.Whole
	}
	if stated, err := code.claimOf(claim); err != nil || stated.Test != nil {
		return verify.Whole
	}
	readOnly := func(part core.Component) bool {
		return !slices.ContainsFunc(code.atoms, func(a *engine.Atom) bool { return code.user.PartRead(a) != part })
	}
	switch {
	case readOnly(core.Strong):
		return verify.Strong
	case readOnly(core.Weak):
		return verify.Weak
	}
	return verify.Whole
}

// attemptParts tries the table of the part that a claim is about before that of the whole,
// which may be far too large.
func (p *Prover) attemptParts(ctx context.Context, claim *engine.Claim, n int, methods []Method, limits proof.Limits) attempt {
	part := p.partOf(ctx, claim, n)
	if part != verify.Weak {
		return p.attemptOn(ctx, claim, n, part, methods, limits)
	}
	suited := slices.DeleteFunc(slices.Clone(methods), func(m Method) bool { return m.NeedsProgress })
	if len(suited) == 0 {
		return p.attemptOn(ctx, claim, n, verify.Whole, methods, limits)
	}
	a := p.attemptOn(ctx, claim, n, part, suited, limits)
	if a.obstacle == "" || a.stopped {
		return a
	}
	// The weak part's table has steps that the whole may lack.
	whole := p.attemptOn(ctx, claim, n, verify.Whole, methods, limits)
	a.work += whole.work
	whole.work = a.work
	if len(whole.proof.Sizes) == 0 && (len(a.proof.Sizes) > 0 || whole.stopped) {
		return a
	}
	return whole
}

// tabulateParts has the checker fill the tables of both parts.
func tabulateParts(code *code, roles bool, meter *proof.Meter) (*verify.Parts, error) {
	weak, strong := code.model.Parts()
	// Each call runs both parts, and a guard for each pair of actions.
	const extraWork = 6 * verify.CallWork
	if err := meter.Charge(extraWork*int(min(weak.States, mostStates)*min(weak.States, mostStates)), 0); err != nil {
		return nil, err
	}
	return verify.TabulateParts(code, int(weak.States), int(strong.States), roles, meter.Budget())
}

// usePart gives a task the table and the variables of the class's part.
func (c *class) usePart(meter *proof.Meter) (err error) {
	weak, strong := c.code.model.Parts()
	c.task.Variables, c.task.Field = strong.Variables, ".Strong"
	if c.part == verify.Weak {
		c.task.Variables, c.task.Field = weak.Variables, ".Weak"
	}
	c.task.Table, err = c.actions.parts.Labelled(c.part, c.code, meter.Budget())
	return err
}

// rulesOfParts counts the rules of each action of a cross-over: each pair of a rule of its
// strong action and one of its weak action.
func (c *class) rulesOfParts() []int {
	row := c.prover.compiler.Program.Source.Crossover().Row
	weakCounts, strongCounts := c.rulesIn(c.actions.parts.Weak), c.rulesIn(c.actions.parts.Strong)
	weak, strong := make([]int, row), make([]int, len(strongCounts)/row)
	for action := range strongCounts {
		weak[action%row] += weakCounts[action]
		strong[action/row] += strongCounts[action]
	}
	counts := make([]int, len(strongCounts))
	for action := range counts {
		counts[action] = weak[action%row] * strong[action/row]
	}
	return counts
}
