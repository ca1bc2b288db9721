// Package behaviour looks at what protocols do, view by view: to compare two, or to
// recognise one.
package behaviour

import (
	"context"
	"iter"

	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// Subject is a protocol at one ring size, for one goroutine.
type Subject struct {
	Model *engine.Model
	User  *engine.Caller
	// runs counts the runs of statements so far, one for each coin outcome.
	runs  int
	rules []engine.Rule
}

// NewSubject validates a protocol at size n. It builds no table.
func NewSubject(ctx context.Context, c *engine.Compiler, n int) (*Subject, error) {
	_, user, err := c.Caller(ctx, n)
	if err != nil {
		return nil, err
	}
	m, user := user.Scratch()
	return &Subject{Model: m, User: user}, nil
}

// Rules returns a rule for each action that is enabled in a view. They are valid
// until the next call.
func (s *Subject) Rules(v engine.View) []engine.Rule {
	s.rules = s.User.Rules(v, s.rules)
	for i := range s.rules {
		s.runs += s.rules[i].Outcomes()
	}
	return s.rules
}

// runsPerView is how many coin outcomes a view may have before it counts as several.
const runsPerView = 64

// Sample yields every view if there are at most limit, and otherwise that many,
// always the same ones. It ends early if their outcomes prove very many.
func (s *Subject) Sample(limit int) iter.Seq[engine.View] {
	return func(yield func(engine.View) bool) {
		m := s.Model
		dice := engine.NewDice(uint64(m.N))
		end := s.runs + runsPerView*limit
		views := m.Views(true)
		for i := 0; float64(i) < min(views, float64(limit)) && s.runs < end; i++ {
			v := m.RandomView(&dice)
			if views <= float64(limit) {
				v = m.NthView(uint64(i), true)
			}
			if !yield(v) {
				return
			}
		}
	}
}
