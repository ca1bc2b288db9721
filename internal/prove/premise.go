package prove

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/search/members"
	"github.com/ringcheck/ringcheck/internal/search/start"
)

const (
	// premiseViews is how many views may be looked at to solve the counts of a premise.
	premiseViews = 1 << 20
	// premiseStates is how many local states may then be tried in configurations.
	premiseStates = 1 << 16
)

// settlePremise takes a proof whose premise has a Where or a Distinct, and finds out, if it
// can, whether any configuration satisfies that.
func settlePremise(ctx context.Context, p *engine.Problem, a proof.Answer) (proof.Answer, error) {
	e := p.NewEvaluator(ctx)
	premise := engine.Both(p.Assume, p.Goals[0].From)
	met, known := buildsMember(e, premise), true
	var err error
	if !met {
		met, known, err = findsMember(ctx, e, premise)
	}
	a.Vacuous = known && !met
	a.MaybeVacuous = !known
	return a, cmp.Or(err, e.Err())
}

// buildsMember tries the starts that the search would.
func buildsMember(e *engine.Evaluator, premise *engine.Formula) bool {
	builder := start.NewBuilder(e)
	for shape := range start.Shapes {
		if builder.Satisfies(premise, builder.Build(shape, 0)) {
			return true
		}
	}
	return false
}

// findsMember solves the counts of a premise, and tries the configurations that are left.
func findsMember(ctx context.Context, e *engine.Evaluator, premise *engine.Formula) (found, known bool, _ error) {
	premise, possible := withKeyLimits(e, premise)
	if !possible {
		return false, true, nil
	}
	set, err := members.Solve(ctx, e, premise, premiseViews)
	if err != nil || set.Candidates() == 0 {
		return false, true, err
	}
	if set.Draw(e, make([]engine.State, e.N), new(engine.NewDice())) {
		return true, true, nil
	}
	tried := 0
	for _, isMember := range set.All(e) {
		tried += e.N
		if isMember || tried > premiseStates {
			return isMember, isMember, nil
		}
	}
	return false, true, nil
}

// withKeyLimits adds to a premise the counts that follow from each Distinct in it: no more
// processes can have an atom, or lack it, than there are keys with which one can.
func withKeyLimits(e *engine.Evaluator, premise *engine.Formula) (_ *engine.Formula, possible bool) {
	conjuncts := premise.Conjuncts()
	for _, distinct := range conjuncts {
		if distinct.Op != core.OpDistinct || !e.Tabled() {
			continue
		}
		having, lacking := possibleLabels(e, distinct, conjuncts)
		for atom := range e.Atoms {
			least, most := e.N-int(lacking[atom]), int(having[atom])
			switch {
			case least > most:
				return nil, false
			case least > 0 || most < e.N:
				premise = engine.Both(premise, &engine.Formula{Op: core.OpCount, Atom: atom, Least: max(least, 0), Most: most})
			}
		}
	}
	return premise, true
}

// possibleLabels counts, for each atom, the keys with which a process can have it, and can
// lack it, where some conjuncts hold.
func possibleLabels(e *engine.Evaluator, distinct *engine.Formula, conjuncts []*engine.Formula) (having, lacking engine.Tally) {
	type labels struct{ had, lacked uint32 }
	byKey := map[int]labels{}
	withRight := e.ReadsRight()
	for i := range uint64(e.Views(withRight)) {
		v := e.NthView(i, withRight)
		cell, key := e.Cell(v), e.Key(distinct, v.Self)
		rulesOut := func(f *engine.Formula) bool {
			return f.Op == core.OpCount && (f.Most == 0 && cell.Has(f.Atom) || f.Least == e.N && !cell.Has(f.Atom))
		}
		if key == e.Key(distinct, v.Left) || key == e.Key(distinct, v.Right) || slices.ContainsFunc(conjuncts, rulesOut) {
			continue
		}
		byKey[key] = labels{had: byKey[key].had | cell.Labels(), lacked: byKey[key].lacked | ^cell.Labels()}
	}
	for _, l := range byKey {
		having.Add(l.had, 1)
		lacking.Add(l.lacked, 1)
	}
	return having, lacking
}
