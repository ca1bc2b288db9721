package exact

import (
	"context"
	"errors"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/search/mdp"
)

// ErrClosed says that no run leaves the target, so the time for good is the time at first.
var ErrClosed = errors.New("no run leaves the target")

// findLeaks returns the classes of the target from which some run leaves it. The others are
// its largest closed part. Closure is about single steps, which no bound or fairness forbids.
func (s *survey) findLeaks(ctx context.Context) (mdp.Set, error) {
	keeping := s.job.loosened()
	keeping.goal = &engine.Goal{Kind: core.Always, To: s.job.goal.To}
	keeping.goal.Demands, _ = goal.Of(core.Always)
	held := s.job.budget.bytes.Load()
	defer s.job.budget.releaseTo(held)
	inside := keeping.newSurvey(s.space, needs{})
	if err := s.job.budget.reserve(float64(s.space.classes)*s.loadWork(), float64(s.space.classes)*inside.classBytes()); err != nil {
		return nil, err
	}
	if err := inside.visitAll(ctx); err != nil {
		return nil, err
	}
	g, err := inside.graph(ctx)
	if err != nil {
		return nil, err
	}
	leaks := mdp.NewSet(g.Nodes())
	leadsOut := func(v uint32) bool {
		return slices.ContainsFunc(g.Edges(v), func(to uint32) bool { return !g.live.Has(to) || leaks.Has(to) })
	}
	err = g.part(g.live).StrongComponents(ctx, func(nodes []uint32) {
		if slices.ContainsFunc(nodes, leadsOut) {
			for _, v := range nodes {
				leaks.Add(v)
			}
		}
	})
	if err == nil && leaks.Len() == 0 {
		return nil, ErrClosed
	}
	return leaks, err
}
