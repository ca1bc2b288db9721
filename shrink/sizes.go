package shrink

import (
	"context"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search"
)

// searchSmaller tries the best witness with processes deleted, then new cases.
func (s *shrinker) searchSmaller(ctx context.Context, n int) error {
	p, err := s.task.Claim.At(ctx, n)
	if err != nil {
		return err
	}
	larger, err := s.task.Claim.At(ctx, len(s.best.Start))
	if err != nil {
		return err
	}
	scratch := p.Scratch()
	result, err := search.NewRunner(ctx, scratch).Retry(ctx, search.Plan{Seed: s.task.Seed}, deletions(s.best, larger.Model, scratch.Model))
	scratch.KeepWitness(result.Witness)
	s.charge(p, result)
	if result.Witness != nil {
		s.best = result.Witness
	}
	if err != nil || result.Witness != nil {
		return err
	}
	found, err := s.search(ctx, p, s.budget, false)
	s.offer(p, found)
	return err
}

const (
	// firstWave is the cases that run before their cost is known.
	firstWave, waveGrowth = 8, 4
	// mostNetworkCases is fewer than for shared memory, since each runs the user's handlers.
	mostNetworkCases = 200
)

// search runs fresh cases for about so much work, and returns the first witness or else
// the simplest. They come in growing waves, each charged beforehand at the cost of the last.
func (s *shrinker) search(ctx context.Context, p *engine.Problem, work int, simplest bool) (found *engine.Witness, _ error) {
	// Small rings are cheap, and are where a miss would cost most.
	wanted := min(max(200_000/p.N/p.N, 100), 3000)
	if p.Daemon.Events {
		wanted = mostNetworkCases
	}
	seed := ^s.task.Seed
	for cases := firstWave; cases > 0; seed-- {
		w, cost, err := s.runCases(ctx, p, search.Plan{Seed: seed, Cases: cases, Simplest: simplest})
		if found == nil || w != nil && w.Compare(found, p.Numbering) < 0 {
			found = w
		}
		if err != nil || found != nil && !simplest {
			return found, err
		}
		wanted -= cases
		work -= cost
		affordable := work / (1 + cost/cases)
		cases = min(waveGrowth*cases, wanted, affordable)
	}
	return found, nil
}

// runCases runs a plan at a problem's size.
func (s *shrinker) runCases(ctx context.Context, p *engine.Problem, plan search.Plan) (_ *engine.Witness, cost int, _ error) {
	task := &search.Task{Problem: s.task.Claim.At, Sizes: []int{p.N}}
	err := search.Scheduler{Plan: plan}.Run(ctx, task)
	return task.Witness, s.charge(p, task.Result), err
}

// charge takes the cost of some cases off the budget, and returns it.
func (s *shrinker) charge(p *engine.Problem, spent search.Result) int {
	cost := int(min(max(spent.Work, int64(spent.Moves)*int64(moveCost(p))), defaultBudget))
	s.budget -= cost
	return cost
}

// moveCost is the work of one move in a search. Without tables it calls the user's code.
func moveCost(p *engine.Problem) int {
	if p.Tabled() {
		return 1
	}
	return directCallCost
}

// offer takes a witness at a problem's size, if there is one, and it is simpler than the best.
func (s *shrinker) offer(p *engine.Problem, w *engine.Witness) {
	if w != nil && w.Compare(s.best, p.Numbering) < 0 {
		s.best = w
	}
}

// deletions returns the cases left by cutting runs of processes out of a witness.
func deletions(w *engine.Witness, from, to *engine.Model) (cases []search.Case) {
	whole := search.CaseOf(w)
	offsets := []int{0, from.N - to.N}
	if len(whole.Picks) > 0 {
		mover := whole.Picks[len(whole.Picks)-1][0].Process
		offsets = append(offsets, (mover-to.N/2+from.N)%from.N, (mover+1-to.N+from.N)%from.N)
	}
	for _, offset := range offsets {
		c := search.Case{Start: make([]engine.State, to.N)}
		for p := range c.Start {
			c.Start[p] = from.Convert(w.Start[(offset+p)%from.N], to.Numbering)
		}
		for _, pick := range whole.Picks {
			var kept daemon.Pick
			for _, m := range pick {
				m.Process = (m.Process - offset + from.N) % from.N
				if m.Process < to.N {
					kept = append(kept, m)
				}
			}
			if len(kept) > 0 {
				c.Picks = append(c.Picks, kept)
			}
		}
		cases = append(cases, c)
	}
	return cases
}
