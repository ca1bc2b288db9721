// Package behaviour looks at what protocols do, view by view, through the
// reference semantics: to compare two, or to recognise one.
package behaviour

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/watch"
	"github.com/ringcheck/ringcheck/ring"
)

// Subject is a protocol at one ring size, for one goroutine.
type Subject[S comparable] struct {
	*engine.Model
	Domain core.Domain[S]
	// ReadRight is set whenever the protocol reads its right neighbour.
	ReadRight bool
	// Runs counts the runs of statements so far, one for each coin outcome.
	Runs     int
	protocol ring.Protocol[S]
}

// NewSubject validates a protocol at size n.
func NewSubject[S comparable](ctx context.Context, p ring.Protocol[S], n int) (*Subject[S], error) {
	problem, err := engine.NewCompiler(p, 0).Problem(ctx, n, core.Daemon{})
	if err != nil {
		return nil, err
	}
	domain := core.Domain[S]{Variables: problem.Variables, States: problem.States}
	return &Subject[S]{Model: problem.Model, Domain: domain, protocol: engine.WatchProtocol(watch.ProbeOf(ctx), p, n)}, nil
}

// View returns what a process with a role sees among these states.
func (s *Subject[S]) View(left, self, right S, role int) ring.View[S] {
	return ring.View[S](core.NewView(left, self, right, s.N, role, &s.ReadRight))
}

// Outcomes is the protocol's, under watch.
func (s *Subject[S]) Outcomes(v ring.View[S]) ([]ring.Outcome[S], error) {
	outcomes, err := s.protocol.Outcomes(v)
	s.Runs += len(outcomes)
	return outcomes, err
}

// runsPerView is how many coin outcomes a view may have before it counts as several.
const runsPerView = 64

// Sample yields every view if there are at most limit, and otherwise that many,
// always the same ones. It ends early if their outcomes prove very many.
func (s *Subject[S]) Sample(limit int) iter.Seq[ring.View[S]] {
	return func(yield func(ring.View[S]) bool) {
		dice, end := engine.NewDice(uint64(s.N)), s.Runs+runsPerView*limit
		for i := 0; float64(i) < min(s.Views(true), float64(limit)) && s.Runs < end; i++ {
			v := s.RandomView(&dice)
			if s.Views(true) <= float64(limit) {
				v = s.NthView(uint64(i), true)
			}
			if !yield(s.View(s.Domain.Decode(v.Left), s.Domain.Decode(v.Self), s.Domain.Decode(v.Right), s.Roles[v.Class])) {
				return
			}
		}
	}
}

// Branches returns the distribution that outcomes give to states in a domain.
func Branches[S comparable](d core.Domain[S], outcomes []ring.Outcome[S]) []engine.Branch {
	branches := make([]engine.Branch, len(outcomes))
	for i, o := range outcomes {
		branches[i].Next, _ = d.Encode(o.Next)
		branches[i].Probability = o.Probability
	}
	return engine.MergeBranches(branches)
}

// Alike reports whether two lists of outcomes give each next state the same
// probability, rounding aside. Names and the use of coins are free to differ.
func Alike[S comparable](a, b []ring.Outcome[S]) bool {
	if slices.EqualFunc(a, b, func(x, y ring.Outcome[S]) bool { return x.Next == y.Next && x.Probability == y.Probability }) {
		return true
	}
	mass := map[S][2]float64{}
	for side, outcomes := range [...][]ring.Outcome[S]{a, b} {
		for _, o := range outcomes {
			m := mass[o.Next]
			m[side] += o.Probability
			mass[o.Next] = m
		}
	}
	for _, m := range mass {
		if math.Abs(m[0]-m[1]) > 1e-11*max(m[0], m[1]) {
			return false
		}
	}
	return true
}
