package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/internal/prove/class"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// classBudget gives the room for proofs of whole classes, from the sizes that are still open.
type classBudget func(wanted []int) class.Allowance

// proveClasses tries to prove each property for whole classes of sizes.
func (s *Session) proveClasses(ctx context.Context, all []*Evidence, budget classBudget) (err error) {
	for _, e := range all {
		if e.Witness != nil || e.Gaps.Unlisted != "" {
			continue
		}
		s.Tell(report.Progress{Stage: report.Proving, Subject: e.Claim.Spec.Name})
		if e.classes, err = s.classes.Prove(ctx, e.Claim.Claim, budget(s.unproved(e))); err != nil {
			return err
		}
		// The classes then decide the verdict. An assumption's closure is the first property.
		if s.AllSizes && s.Program.Assume != nil && e != all[0] {
			e.confineClasses(all[0].classes.Sizes())
		}
		s.takeClassProofs(e)
	}
	return nil
}

// takeClassProofs notes which of the session's open sizes a class covers.
func (s *Session) takeClassProofs(e *Evidence) {
	for _, n := range s.unproved(e) {
		p := e.classes.For(n)
		if p == nil {
			continue
		}
		answer := proof.Answer{Status: proof.Proved, Vacuous: p.Vacuous.Has(n), MaybeVacuous: p.MaybeVacuous}
		e.proofs[n] = prove.Attempt{Answer: answer, Method: p.Method}
		for action, rules := range p.RulesByAction {
			e.fired[action] += rules
		}
	}
}

// mostLeftOver is how many sizes that no class covers are tried one by one, where all
// sizes are asked for.
const mostLeftOver = 16

// takeLeftOverSizes adds to the session the first sizes that no class covers. Where there are
// too many of those, it notes that the property can't be proved at all sizes.
func (s *Session) takeLeftOverSizes(ctx context.Context, all []*Evidence) error {
	supported := s.classes.Supported(ctx)
	more := slices.Clone(s.Supported)
	for _, e := range all {
		if e.Witness != nil {
			continue
		}
		leftOver := supported.Outside(e.classes.Sizes(), mostLeftOver+1)
		more = union(more, leftOver[:min(len(leftOver), mostLeftOver)])
		if e.incomplete = len(leftOver) > mostLeftOver; e.incomplete {
			e.Gaps.Other = "it is not proved at every size: name the sizes to prove, or raise the effort if the work ran out"
		}
	}
	var err error
	if s.Supported, err = s.Compiler.Supported(ctx, more); err != nil {
		return err
	}
	for _, e := range all {
		s.takeClassProofs(e)
	}
	_, err = s.CheckDomains(ctx)
	return err
}

// confineClasses keeps, of what is proved for classes, the sizes at which the assumption is
// proved closed. No proof follows a run outside it.
func (e *Evidence) confineClasses(closed sizes.Set) {
	before := e.classes.Sizes()
	for i := range e.classes.Proofs {
		p := &e.classes.Proofs[i]
		p.Sizes = p.Sizes.Within(closed)
	}
	e.classes.Proofs = slices.DeleteFunc(e.classes.Proofs, func(p class.Proof) bool { return len(p.Sizes) == 0 })
	if !slices.Equal(before, e.classes.Sizes()) {
		e.classes.Obstacle = cmp.Or(e.classes.Obstacle, "the assumption is not proved closed at every size")
	}
}

// coverage says what is proved beyond the suite's sizes, or returns nil if nobody tried.
func coverage(e *Evidence, provedSizes []int) *report.Coverage {
	if len(e.classes.Proofs) == 0 && e.classes.Obstacle == "" {
		return nil
	}
	c := &report.Coverage{Obstacle: e.classes.Obstacle}
	if len(e.classes.Proofs) == 0 {
		return c
	}
	byClass := e.classes.Sizes()
	c.Sizes = sizes.Union(byClass, sizes.Of(provedSizes...))
	c.Text, c.ComparedUpTo = c.Sizes.String(), class.Surveyed
	first := e.classes.Proofs[0]
	c.Argument = first.Reason
	for _, p := range e.classes.Proofs {
		if !slices.Contains(c.Methods, p.Method) {
			c.Methods = append(c.Methods, p.Method)
		}
		if p.Reason != first.Reason {
			c.Argument = ""
		}
	}
	if bound := steepestBound(e.classes.Proofs); bound.Divisor != 0 && e.Claim.Spec.Kind != core.Fair {
		c.MostMoves = perProcess(bound)
		if !slices.Equal(byClass, c.Sizes) {
			c.MostMovesFor = byClass.String()
		}
	}
	return c
}

// steepestBound returns the bound that grows fastest with N, or none if a proof has none.
func steepestBound(proofs []class.Proof) (steepest verify.Bound) {
	for i, p := range proofs {
		if p.Bound.Divisor == 0 {
			return verify.Bound{}
		}
		if i == 0 || p.Bound.PerProcess*steepest.Divisor > steepest.PerProcess*p.Bound.Divisor {
			steepest = p.Bound
		}
	}
	return steepest
}

// perProcess writes a bound on moves as a multiple of N, such as "3N/2". Its offset is
// never positive, and is left out.
func perProcess(b verify.Bound) string {
	if b.PerProcess == 0 {
		return "0"
	}
	common := int64(sizes.GCD(int(b.PerProcess), int(b.Divisor)))
	text := "N"
	if b.PerProcess != common {
		text = fmt.Sprint(b.PerProcess/common, "N")
	}
	return strings.TrimSuffix(fmt.Sprintf("%s/%d", text, b.Divisor/common), "/1")
}
