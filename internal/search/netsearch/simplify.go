package netsearch

import (
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/netsim"
	"github.com/ringcheck/ringcheck/internal/search/netgraph"
)

// Simplify returns a witness at the same size that is no less simple: with fewer nodes and
// events, and then fewer messages and lower values. It spends about some work.
func Simplify(ctx context.Context, p *engine.Problem, w *engine.Witness, work int64) (*engine.Witness, error) {
	m := netsim.New(ctx, p)
	g := netgraph.New(m)
	g.AddWitness(w)
	s := simplifier{m: m, best: g.Violation(work / 8), end: work}
	if s.best == nil {
		return w, m.Err() // the checker will say what is wrong with it
	}
	for before := (*netsim.Run)(nil); before != s.best && s.going(); {
		before = s.best
		s.dropMessages()
		s.lowerValues()
		s.dropEvents()
		s.lookNearby(work / 8)
	}
	if simpler := m.Witness(s.best); m.Err() == nil && len(simpler.Trap) <= len(w.Trap) {
		return simpler, nil
	}
	return w, m.Err()
}

type simplifier struct {
	m    *netsim.Machine
	best *netsim.Run
	end  int64
}

func (s *simplifier) going() bool { return s.m.Spend(1) && s.m.Work < s.end }

// replay returns the graph of a run that may have been edited. Events that are no longer
// allowed are skipped, and the cycle is played a few times, so that it can close again.
func (s *simplifier) replay(r netsim.Run) *netgraph.Graph {
	const mostLaps = 4
	g := netgraph.New(s.m)
	at := g.Add(r.Start)
	play := func(events []netsim.Event) {
		for _, event := range events {
			if s.m.Spend(1); !g.Ends(at) && s.m.Allows(g.Config(at), event) {
				at = g.Follow(at, event)
			}
		}
	}
	play(r.Trace)
	for began := []int32{}; len(began) < mostLaps && !slices.Contains(began, at); play(r.Cycle) {
		began = append(began, at)
	}
	return g
}

// keep makes a run the best one if it is simpler.
func (s *simplifier) keep(r *netsim.Run) bool {
	if r == nil || s.m.Compare(r, s.best) >= 0 {
		return false
	}
	s.best = r
	return true
}

func (s *simplifier) try(r netsim.Run) bool {
	return s.going() && s.keep(s.replay(r).Violation(0))
}

func (s *simplifier) tryStart(edit func(netsim.Config)) bool {
	r := *s.best
	r.Start = slices.Clone(r.Start)
	edit(r.Start)
	return !slices.Equal(r.Start, s.best.Start) && s.try(r)
}

// lookNearby lists what can happen around the best run, which may hold a shorter way.
func (s *simplifier) lookNearby(work int64) {
	if !s.going() {
		return
	}
	g := s.replay(*s.best)
	all := make([]int32, g.Len())
	for at := range all {
		all[at] = int32(at)
	}
	g.Explore(all, s.m.Work+work/2)
	s.keep(g.Violation(work / 2))
}

func (s *simplifier) dropMessages() {
	for link := range s.m.Links {
		for place := s.m.Layout.Capacity - 1; place >= 0; place-- {
			s.tryStart(func(c netsim.Config) { s.m.Remove(c, link, place) })
		}
	}
}

// dropEvents leaves out stretches of the trace and of the cycle, the longest first.
func (s *simplifier) dropEvents() {
	trace := func(r *netsim.Run) *[]netsim.Event { return &r.Trace }
	cycle := func(r *netsim.Run) *[]netsim.Event { return &r.Cycle }
	for _, part := range [...]func(*netsim.Run) *[]netsim.Event{trace, cycle} {
		for length := (len(*part(s.best)) + 1) / 2; length > 0; length /= 2 {
			for from := 0; from+length <= len(*part(s.best)) && s.going(); {
				r := *s.best
				*part(&r) = slices.Delete(slices.Clone(*part(&r)), from, from+length)
				if !s.try(r) {
					from += length
				}
			}
		}
	}
}

// lowerValues lowers each value of the start: with all of its range, which keeps their
// differences; with those that equal it; and then alone.
func (s *simplifier) lowerValues() {
	companions := [...]func(lowered, v value) bool{
		func(lowered, v value) bool { return sameRange(lowered.Field, v.Field) },
		func(lowered, v value) bool { return sameRange(lowered.Field, v.Field) && lowered.offset == v.offset },
		func(lowered, v value) bool { return lowered.index == v.index },
	}
	for _, goesWith := range companions {
		for index := 0; s.going() && index < len(valuesOf(s.m, s.best.Start)); index++ {
			s.lower(index, goesWith)
		}
	}
}

// lower tries the least offsets for one value, and then ever smaller steps down.
func (s *simplifier) lower(index int, goesWith func(lowered, v value) bool) {
	const leastOffsets = 4
	lowered := valuesOf(s.m, s.best.Start)[index]
	tryBy := func(by uint64) bool {
		kept := s.tryStart(func(c netsim.Config) {
			rewrite(s.m, c, func(v value) uint64 {
				if goesWith(lowered, v) {
					return rangeOf(v.Field).Sub(v.offset, by)
				}
				return v.offset
			})
		})
		lowered = value{}
		if values := valuesOf(s.m, s.best.Start); index < len(values) {
			lowered = values[index]
		}
		return kept
	}
	for offset := uint64(0); offset < min(leastOffsets, lowered.offset); offset++ {
		if tryBy(lowered.offset - offset) {
			return
		}
	}
	for by := lowered.offset / 2; by > 0 && by <= lowered.offset && s.going(); {
		if !tryBy(by) || by > lowered.offset {
			by /= 2
		}
	}
}
