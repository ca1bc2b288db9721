//go:build bench

package plain

import (
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Limits bounds a run.
type Limits struct {
	// Patience times N² is the step limit. It is all that a plain harness has to
	// judge liveness by: it blames a run that has not stabilized by then.
	Patience int
	// Deadline, if set, ends a run without a verdict.
	Deadline time.Time
}

// UsualPatience makes the step limit 20N².
const UsualPatience = 20

// Failure is a run that the harness blames. Nothing confirms it.
type Failure struct {
	Size, Steps int
	// ByLimit is set if the run did nothing worse than reach the step limit.
	ByLimit bool
}

// Harness runs one input against a claim, and returns its failure or nil.
type Harness func(Input, Limits) (*Failure, error)

// NewHarness returns the harness for a claim.
func NewHarness[S comparable](claim properties.Claim[S]) Harness {
	spec := *core.SpecOf(core.Property[S](claim.Property))
	return func(in Input, limits Limits) (*Failure, error) {
		// A random daemon is weakly fair, and a finite schedule before it is too.
		if !slices.Contains([]ring.Daemon{ring.Distributed, ring.Central, ring.LocallyCentral, ring.WeaklyFair}, claim.Daemon) {
			return nil, fmt.Errorf("the plain harness has no %s daemon", claim.Daemon)
		}
		if supports := claim.Protocol.Supports; supports != nil && !supports(in.Size) {
			return nil, nil
		}
		start, err := StartOf(claim.Protocol, in)
		if err != nil {
			return nil, err
		}
		if !in.Scheduler.legalUnder(claim.Daemon) {
			in.Scheduler = Random
		}
		if in.Scheduler != Random {
			in.Schedule = nil
		}
		r := run[S]{
			Simulator: NewSimulator(claim.Protocol, start, in.Seed), central: movesOne(claim.Daemon),
			scheduler: in.Scheduler, lastMover: -1, schedule: in.Schedule, deadline: limits.Deadline,
			limit: len(in.Schedule) + limits.Patience*in.Size*in.Size, settle: len(in.Schedule) + 2*in.Size*in.Size + 32,
		}
		switch spec.Kind {
		case core.Closed:
			return r.closed(properties.Predicate[S](core.NewPredicate(spec.From))), nil
		case core.NoDeadlock:
			return r.neverStops(), nil
		case core.Converges:
			return r.converges(properties.Predicate[S](core.NewPredicate(spec.To))), nil
		case core.ConvergesWithin:
			r.limit = spec.Bound(in.Size)
			return r.converges(properties.Predicate[S](core.NewPredicate(spec.To))), nil
		case core.EventuallyUnique:
			return r.unique(spec.Atom.Test), nil
		case core.Fair:
			return r.fair(spec.Bound(in.Size)), nil
		default:
			return nil, fmt.Errorf("the plain harness cannot check %s", spec.Name)
		}
	}
}

type run[S comparable] struct {
	*Simulator[S]
	central   bool
	scheduler Scheduler
	lastMover int
	schedule  []uint64
	deadline  time.Time
	// settle is the steps for which something must last to count as lasting.
	steps, limit, settle int
	late                 bool
}

// step returns the step that it took: none if the ring is terminal or time is up.
func (r *run[S]) step() ring.Step {
	r.late = r.steps%64 == 0 && !r.deadline.IsZero() && time.Now().After(r.deadline)
	enabled := r.Enabled()
	if r.late || len(enabled) == 0 {
		return nil
	}
	pick := r.pick(enabled)
	r.Take(pick)
	r.lastMover = pick[0].Process
	r.steps++
	return pick
}

func (r *run[S]) pick(enabled ring.Step) ring.Step {
	// firstFrom is the place of the first enabled process from p on.
	firstFrom := func(p int) int {
		return sort.Search(len(enabled), func(i int) bool { return enabled[i].Process >= p })
	}
	var place int
	switch r.scheduler {
	case Random:
		return r.pickAtRandom(enabled)
	case Everyone:
		return enabled
	case StarveZero:
		if r.steps > 0 && len(enabled) > 1 {
			return enabled[firstFrom(1):]
		}
		return enabled
	case First:
	case Last:
		place = len(enabled) - 1
	case SweepRight:
		place = firstFrom(r.lastMover + 1)
	case SweepLeft:
		place = firstFrom(r.lastMover) + len(enabled) - 1
	}
	return ring.Step{enabled[place%len(enabled)]}
}

func (r *run[S]) pickAtRandom(enabled ring.Step) (pick ring.Step) {
	var mask uint64
	for i, move := range enabled {
		if r.steps < len(r.schedule) {
			mask = r.schedule[r.steps]
		} else if i%64 == 0 {
			mask = r.dice.Uint64()
		}
		if !r.central && mask>>(i%64)&1 == 1 {
			pick = append(pick, move)
		}
	}
	if len(pick) == 0 {
		pick = append(pick, enabled[(mask>>r.usedBits(len(enabled)))%uint64(len(enabled))])
	}
	return pick
}

// usedBits is how much of a mask has been spent on a subset that came out empty.
func (r *run[S]) usedBits(enabled int) int {
	if r.central {
		return 0
	}
	return enabled
}

func (r *run[S]) failure(byLimit bool) *Failure {
	if r.late {
		return nil
	}
	return &Failure{Size: len(r.states), Steps: r.steps, ByLimit: byLimit}
}

func (r *run[S]) closed(p properties.Predicate[S]) *Failure {
	for inside := 0; inside < r.settle && r.steps < r.limit+inside; {
		if p.Holds(r.Config()) {
			inside++
		} else if inside > 0 {
			return r.failure(false)
		}
		if r.step() == nil {
			break
		}
	}
	return nil
}

func (r *run[S]) neverStops() *Failure {
	for r.steps < r.settle {
		if r.step() == nil {
			return r.failure(false)
		}
	}
	return nil
}

func (r *run[S]) converges(p properties.Predicate[S]) *Failure {
	for !p.Holds(r.Config()) {
		if r.steps == r.limit || r.step() == nil {
			return r.failure(r.steps == r.limit)
		}
	}
	return nil
}

func (r *run[S]) unique(leads func(core.View[S]) bool) *Failure {
	var before []int
	for reign := 0; reign < r.settle; reign++ {
		var leaders []int
		for p := range r.states {
			if leads(core.Config[S](r.Config()).View(p)) {
				leaders = append(leaders, p)
			}
		}
		if len(leaders) != 1 || !slices.Equal(leaders, before) {
			reign = 0
			before = leaders
			if r.steps >= r.limit {
				return r.failure(true)
			}
		}
		if r.step() == nil {
			if len(leaders) != 1 {
				return r.failure(false)
			}
			break
		}
	}
	return nil
}

func (r *run[S]) fair(k int) *Failure {
	// overtaken[p][q] counts q's actions since p's last, and is nil before p's first.
	overtaken := make([][]int, len(r.states))
	for r.steps < r.settle {
		step := r.step()
		if step == nil {
			return r.failure(false)
		}
		for _, m := range step {
			overtaken[m.Process] = nil
		}
		for _, counts := range overtaken {
			for i := 0; counts != nil && i < len(step); i++ {
				counts[step[i].Process]++
				if counts[step[i].Process] > k {
					return r.failure(false)
				}
			}
		}
		for _, m := range step {
			overtaken[m.Process] = make([]int, len(r.states))
		}
	}
	return nil
}
