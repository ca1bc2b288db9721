package search

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// sharedSurvey is one large survey that all the sizes of a task draw on. A rare view is
// mostly the same at every size, but the fault that it causes may show at only some.
type sharedSurvey struct {
	mu sync.Mutex
	// round is the deep search that known was made for.
	round int
	known *knownKinds
}

// knownKinds are the kinds of view that were found at one size.
type knownKinds struct {
	model *engine.Model
	kinds []viewKind
}

// get returns the kinds for a round of the deep search. Whichever job comes first makes the
// survey, and none is charged for it, so the order of jobs does not matter.
func (s *sharedSurvey) get(ctx context.Context, task *Task, plan Plan, round int) (*knownKinds, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.known != nil && s.round == round {
		return s.known, nil
	}
	// On a ring of 2 both neighbours are one process, so most views do not exist.
	size := task.Sizes[min(count(task.Sizes[0] == 2), len(task.Sizes)-1)]
	p, err := task.Problem(ctx, size)
	if err != nil {
		return nil, err
	}
	r := NewRunner(ctx, p.Scratch())
	dice := r.beginBatch(ctx, plan, -1-round)
	kinds := r.newSurvey(ctx, &dice, plan.scaledDeepWork(sharedSurveyWork, p, task.Sizes)).kinds
	if err := cmp.Or(r.Err(), ctx.Err()); err != nil {
		return nil, err
	}
	for i := range kinds {
		v := &kinds[i].example
		*v = engine.View{Class: v.Class, Left: r.ring.Keep(v.Left), Self: r.ring.Keep(v.Self), Right: r.ring.Keep(v.Right)}
	}
	s.round = round
	s.known = &knownKinds{p.Model, kinds}
	return s.known, nil
}

// include adds the kinds from another size, as far as their roles exist at this one.
func (s *survey) include(known *knownKinds) {
	convert := func(state engine.State) engine.State { return known.model.Convert(state, s.eval.Numbering) }
	for _, kind := range known.kinds {
		v := kind.example
		class := slices.Index(s.eval.Roles, known.model.Roles[v.Class])
		if class < 0 {
			continue
		}
		kind.example = s.fitted(engine.View{Class: int32(class), Left: convert(v.Left), Self: convert(v.Self), Right: convert(v.Right)})
		s.kinds = append(s.kinds, kind)
	}
}
