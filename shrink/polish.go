package shrink

import (
	"context"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/search/netsearch"
	"github.com/ringcheck/ringcheck/internal/search/trap"
)

const (
	// reduceBudget is the most that making a trap smaller may spend, in the trap solver's units.
	reduceBudget = 1 << 17
	// networkPart is the part of what is left that simplifying a network's witness may spend.
	networkPart = 8
	// A search for a simpler witness of the same size gets leastSearch work, or as much as
	// searchPerWitness copies of a long one.
	leastSearch, searchPerWitness = 1 << 24, 128
	// smallTrapNodes, for each process, is a trap in which a few tokens go round.
	smallTrapNodes = 4
)

// polish simplifies the best witness at its own size.
func (s *shrinker) polish(ctx context.Context) error {
	p, err := s.task.Claim.At(ctx, len(s.best.Start))
	if err != nil {
		return err
	}
	passes := []func(context.Context, *engine.Problem) error{s.askProvers, s.seekShorterTrace, s.seekSmallerTrap, s.simplifyValues}
	if p.Layout != nil {
		passes = append(passes[:2], s.simplifyEvents)
	}
	for _, pass := range passes {
		if err := pass(ctx, p); err != nil {
			return err
		}
		s.shortest = s.shortest || atLowerBound(s.best, &p.Goals[0])
	}
	return nil
}

// askProvers takes the provers' witness, which is the same under every driver.
func (s *shrinker) askProvers(ctx context.Context, p *engine.Problem) error {
	if s.shortest {
		return nil
	}
	given := s.best
	_, err := s.prove(ctx, p.N)
	if len(s.best.Trap) > 0 {
		s.offer(p, given)
	}
	return err
}

func (s *shrinker) seekShorterTrace(ctx context.Context, p *engine.Problem) error {
	g := &p.Goals[0]
	if hasLongTraces := g.Limit != goal.NoLimit || g.Target == goal.Kept; !hasLongTraces || s.shortest {
		return nil
	}
	found, err := s.search(ctx, p, s.searchWork(p), true)
	s.offer(p, found)
	return err
}

// seekSmallerTrap reduces the trap. If it stays large, a smaller one may lie elsewhere, so
// the search has a try: exhaustion comes upon a trap without regard to its size.
func (s *shrinker) seekSmallerTrap(ctx context.Context, p *engine.Problem) error {
	if err := s.offerReduced(ctx, p, s.best); err != nil || len(s.best.Trap) <= smallTrapNodes*p.N {
		return err
	}
	found, err := s.search(ctx, p, s.searchWork(p), true)
	if err != nil || found == nil {
		return err
	}
	return s.offerReduced(ctx, p, found)
}

func (s *shrinker) offerReduced(ctx context.Context, p *engine.Problem, w *engine.Witness) (err error) {
	wasBest := w == s.best
	if len(w.Trap) > 0 {
		w, err = trap.Reduce(ctx, p.NewEvaluator(ctx), w, min(max(s.budget, 0)/trapCost, reduceBudget))
	}
	if wasBest {
		s.best = w // it may have only fewer picks, which the order of witnesses ignores
	}
	s.offer(p, w)
	return err
}

func (s *shrinker) simplifyValues(ctx context.Context, p *engine.Problem) error {
	if p.Wide() {
		s.best = lowerClusters(ctx, s.task.Claim.Claim, p.Model, s.best)
	}
	return s.simplifyTrace(ctx, p)
}

func (s *shrinker) simplifyEvents(ctx context.Context, p *engine.Problem) (err error) {
	s.best, err = netsearch.Simplify(ctx, p, s.best, int64(max(s.budget, 0)/networkPart))
	return err
}

// searchWork is what a search at the best witness's own size may spend.
func (s *shrinker) searchWork(p *engine.Problem) int {
	forWitness := searchPerWitness * int64(s.best.Moves()) * int64(moveCost(p))
	return int(min(int64(s.budget), max(leastSearch, forWitness)))
}

// atLowerBound reports whether a trace is as short as the property allows.
func atLowerBound(w *engine.Witness, g *engine.Goal) bool {
	return len(w.Trap) == 0 && len(w.Steps) == g.FewestSteps(g.Bound, g.Unit)
}
