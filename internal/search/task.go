package search

import (
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// GivesUpAfter reports whether stalls at some sizes end a task. Another batch may yet show a
// trap that was too large at the first, so it takes three. But a stall costs N³ moves, and
// one on a large ring counts for more. A spiral costs little, and does not count.
func GivesUpAfter(stalls []Stall) bool {
	const enough, sizePerStall = 3, 16
	weight := 0
	for _, stall := range stalls {
		if stall.Spiral == "" {
			weight += max(1, stall.Size/sizePerStall)
		}
	}
	return weight >= enough
}

// Task is the search for one property over some sizes, and what it has shown.
type Task struct {
	Problem func(ctx context.Context, n int) (*engine.Problem, error)
	// Sizes is ascending.
	Sizes []int

	// Result adds up the batches as far as the one that ended the task.
	Result
	// Batch is the number, within the task, of the batch that gave the witness.
	Batch int
	// Stalls lists the batches that stalled.
	Stalls []Stall
	// TestedAt counts, by size, the cases that met the premise.
	TestedAt map[int]int
	// SlowestAt has, by size, the greatest Slowest of a batch.
	SlowestAt map[int]int
	// TrapSearchLimitedAt lists, ascending, the sizes at which a batch was TrapSearchLimited.
	TrapSearchLimitedAt []int

	// batches is their number at each size.
	batches int
	// numbered counts the batches so far, and unrun those of this shard still to be added.
	numbered, unrun int
	// allNumbered is set once no further batch is to come.
	allNumbered bool
	survey      *sharedSurvey
}

// Stall is a batch with a run that even the uniform strategy did not finish.
type Stall struct {
	Batch int `json:"batch"`
	Size  int `json:"size"`
	// TooLong is set if the run broke the goal's bound, or could not reach it,
	// within the moves that a trace may have.
	TooLong bool `json:"too_long,omitempty"`
	// Spiral, unless "", describes what was found instead: a round of a network's events that
	// fails again and again while a counter rises.
	Spiral string `json:"spiral,omitempty"`
}

// Over reports whether the task has ended before running out of cases.
func (t *Task) Over(plan Plan) bool {
	return t.Witness != nil && !plan.Simplest || GivesUpAfter(t.Stalls)
}

// Finished reports whether the task has run every batch that it was to.
func (t *Task) Finished(plan Plan) bool {
	return t.Over(plan) || t.allNumbered && t.unrun == 0
}

// Count adds the tallies of a batch at some size to the task's.
func (t *Task) Count(size int, batch Result) {
	if t.TestedAt == nil {
		t.TestedAt = map[int]int{}
		t.SlowestAt = map[int]int{}
	}
	if len(t.Fired) < len(batch.Fired) {
		t.Fired = make([]int, len(batch.Fired))
	}
	t.TestedAt[size] += batch.Tested
	t.SlowestAt[size] = max(t.SlowestAt[size], batch.Slowest)
	if at, listed := slices.BinarySearch(t.TrapSearchLimitedAt, size); batch.TrapSearchLimited && !listed {
		t.TrapSearchLimitedAt = slices.Insert(t.TrapSearchLimitedAt, at, size)
	}
	t.Cases += batch.Cases
	t.Tested += batch.Tested
	t.Slow += batch.Slow
	t.Moves += batch.Moves
	t.Work += batch.Work
	t.Premise += batch.Premise
	for action, moves := range batch.Fired {
		t.Fired[action] += moves
	}
}
