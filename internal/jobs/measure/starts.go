package measure

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ringcheck/ringcheck/internal/jobs/simulate"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search/members"
	"github.com/ringcheck/ringcheck/internal/search/start"
)

// solveStarts readies the configurations from which runs begin, before any fault.
func (j *job) solveStarts(ctx context.Context) (err error) {
	if j.starts != nil {
		return nil
	}
	p := j.times.Problem
	j.starts, err = members.ForDrawing(ctx, p.NewEvaluator(ctx), engine.Both(p.Goals[0].From, p.Assume))
	if err == nil && j.starts.Candidates() == 0 {
		return j.noStart()
	}
	return err
}

// drawer draws starts, for one goroutine. It holds every wide state that it has tried, so
// a wide problem gets a new one for each start.
type drawer struct {
	eval       *engine.Evaluator
	starts     *members.Set
	assumption *start.Assumption
	faults     int
}

func (j *job) newDrawer(ctx context.Context) drawer {
	e := j.times.Problem.Scratch().NewEvaluator(ctx)
	return drawer{e, j.starts, start.NewAssumption(e), j.question.Faults}
}

// draw returns a uniform member of the set, after the faults. If it fails, what it returns
// is no member.
func (d drawer) draw(dice *engine.Dice) (_ []engine.State, drawn bool) {
	states := make([]engine.State, d.eval.N)
	if !d.starts.Draw(d.eval, states, dice) {
		return states, false
	}
	return simulate.Corrupt(states, d.faults, d.assumption, dice), true
}

// someStarts returns starts for the search to choose from. Where none can be drawn, it looks
// through the first candidates.
func (j *job) someStarts(ctx context.Context) (starts [][]engine.State, _ error) {
	const mostStarts, mostStates, mostTries = 512, 1 << 22, 1 << 24
	if err := j.solveStarts(ctx); err != nil {
		return nil, err
	}
	d, dice := j.newDrawer(ctx), engine.NewDice(j.session.Seed)
	wanted := func() bool { return len(starts) < min(mostStarts, mostStates/j.problem.N) && ctx.Err() == nil }
	for wanted() {
		states, drawn := d.draw(&dice)
		if !drawn || d.eval.Err() != nil {
			break
		}
		d.eval.KeepStates(states)
		starts = append(starts, states)
		if j.problem.Wide() {
			d = j.newDrawer(ctx)
		}
	}
	tries := mostTries / j.problem.N
	if j.problem.Wide() { // its states cannot be counted through, so only the least is tried
		tries = 1
	}
	for states, isMember := range j.starts.All(d.eval) {
		if isMember && wanted() {
			corrupted := simulate.Corrupt(states, d.faults, d.assumption, &dice)
			d.eval.KeepStates(corrupted)
			starts = append(starts, corrupted)
		}
		if tries--; tries == 0 || !wanted() {
			break
		}
	}
	switch err := cmp.Or(d.eval.Err(), ctx.Err()); {
	case err != nil || starts != nil:
		return starts, err
	case tries > 0:
		return nil, j.noStart()
	}
	return nil, fmt.Errorf("no configuration was found that satisfies %s at N=%d, and there are too many to try: "+
		"lower the size or the domains, or build the predicate from All and counts rather than Where", j.question.from(), j.problem.N)
}
