package search

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// MaxStalls is how many stalled batches end a hunt. Each is costly, but another
// size may yet show a trap that was too large at the first.
const MaxStalls = 3

// Task is the search for one property over some sizes, and what it has shown.
type Task struct {
	Problem func(ctx context.Context, n int) (*engine.Problem, error)
	// Sizes is ascending.
	Sizes []int
	// Smaller lists sizes up to LargestScouted that nobody asked about. The hunt may look
	// there for starts to stretch.
	Smaller []int

	// Result adds up the batches as far as the one that ended the hunt.
	Result
	// Batch is the number, within the hunt, of the batch that gave the witness.
	Batch int
	// Stalls lists the batches that stalled.
	Stalls []Stall
	// TestedAt counts, by size, the cases that met the premise.
	TestedAt map[int]int
	// TrapSearchLimitedAt lists, ascending, the sizes at which a batch was TrapSearchLimited.
	TrapSearchLimitedAt []int

	sprouts []sprout
	// batches is their number at each size.
	batches int
	// numbered counts the batches so far, and unrun those of this shard still to be added.
	numbered, unrun int
	// allNumbered is set once no further batch is to come.
	allNumbered bool
}

// Stall is a batch with a run that even the uniform strategy did not finish.
type Stall struct {
	Batch int `json:"batch"`
	Size  int `json:"size"`
	// TooLong is set if the run broke the goal's bound, or could not reach it,
	// within the moves that a trace may have.
	TooLong bool `json:"too_long,omitempty"`
}

// Over reports whether the hunt has ended before running out of cases.
func (h *Task) Over(plan Plan) bool {
	return h.Witness != nil && !plan.Simplest || len(h.Stalls) >= MaxStalls
}

// Finished reports whether the hunt has run every batch that it was to.
func (h *Task) Finished(plan Plan) bool { return h.Over(plan) || h.allNumbered && h.unrun == 0 }

// Scheduler says how to run some hunts.
type Scheduler struct {
	Plan
	// Shards, if above 1, leaves all but every Shards-th batch of a hunt to
	// others, starting from number Shard, which counts from 0.
	Shard, Shards int
	// Progress, if set, hears of each batch done. Calls do not overlap.
	Progress func(hunt, size, cases int)
}

// Run runs the hunts on all cores. Batches have a fixed order, and a hunt's
// result is that of running them one by one. If ctx ends, Run returns its error
// and the hunts hold what was known by then.
func (s Scheduler) Run(ctx context.Context, hunts ...*Task) error {
	const firstWidth, widest = 4, 64
	for _, h := range hunts {
		h.batches = Batches(cmp.Or(s.Cases, DefaultCases(h.Sizes...)))
		if err := h.scout(ctx, s.Plan); err != nil {
			return err
		}
	}
	// Every size gets a first few batches before any gets more.
	for from, width := 0, firstWidth; ; width = min(2*width, widest) {
		if !slices.ContainsFunc(hunts, func(h *Task) bool { return !h.Over(s.Plan) && len(h.Sizes) > 0 && from < h.batches }) {
			return nil
		}
		r := round{Scheduler: s, hunts: hunts, jobs: s.jobs(hunts, from, from+width)}
		if err := r.run(ctx); err != nil {
			return err
		}
		from += width
	}
}

type job struct {
	hunt, size, batch, number int

	cancel context.CancelFunc
	done   bool
	result Result
	err    error
}

// jobs are ordered by size first, so that the hunts share each compiled model.
func (s Scheduler) jobs(hunts []*Task, from, to int) (jobs []job) {
	for i, h := range hunts {
		h.allNumbered = to >= h.batches
		for _, size := range h.Sizes {
			for batch := from; batch < min(to, h.batches) && !h.Over(s.Plan); batch++ {
				h.numbered++
				if s.Shards <= 1 || (h.numbered-1)%s.Shards == s.Shard {
					jobs = append(jobs, job{hunt: i, size: size, batch: batch, number: h.numbered})
					h.unrun++
				}
			}
		}
	}
	slices.SortStableFunc(jobs, func(a, b job) int { return a.size - b.size })
	return jobs
}

type round struct {
	Scheduler
	hunts []*Task
	jobs  []job

	mu     sync.Mutex
	merged int   // the jobs below it have been added to their hunts
	err    error // of the first job that counts and failed
}

func (r *round) run(ctx context.Context) error {
	err := watch.Each(ctx, len(r.jobs), func(ctx context.Context) func(int) error {
		var runner *Runner
		return func(i int) error {
			j := &r.jobs[i]
			jobCtx, cancel := context.WithCancel(ctx)
			defer cancel()
			if !r.begin(j, cancel) {
				r.finish(j, Result{}, nil)
				return nil
			}
			var result Result
			p, err := r.hunts[j.hunt].Problem(ctx, j.size)
			if err == nil {
				if runner == nil || runner.Problem() != p || runner.Err() != nil {
					runner = NewRunner(ctx, p)
				}
				result, err = runner.Batch(jobCtx, r.at(p, r.hunts[j.hunt]), j.batch)
			}
			r.finish(j, result, err)
			return nil
		}
	})
	r.mu.Lock()
	defer r.mu.Unlock()
	if err == nil && r.err == nil {
		return nil
	}
	// Interrupted: a violation counts even if a batch before it never finished.
	for i := r.merged; i < len(r.jobs) && ctx.Err() != nil; i++ {
		if j := &r.jobs[i]; j.done && j.err == nil {
			r.add(j)
		}
	}
	if r.err != nil {
		return r.err
	}
	return err
}

func (r *round) moot(j *job) bool { return r.err != nil || r.hunts[j.hunt].Over(r.Plan) }

func (r *round) begin(j *job, cancel context.CancelFunc) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	j.cancel = cancel
	return !r.moot(j)
}

// finish merges results strictly in order, and calls off the jobs made moot.
func (r *round) finish(j *job, result Result, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	j.done = true
	j.result = result
	j.err = err
	ended := false
	for ; r.merged < len(r.jobs) && r.jobs[r.merged].done && r.err == nil; r.merged++ {
		if next := &r.jobs[r.merged]; !r.moot(next) {
			r.err = next.err
			if r.err == nil {
				r.add(next)
			}
			ended = ended || r.moot(next)
		}
	}
	for i := r.merged; ended && i < len(r.jobs); i++ {
		if other := &r.jobs[i]; other.cancel != nil && r.moot(other) {
			other.cancel()
		}
	}
}

func (r *round) add(j *job) {
	h := r.hunts[j.hunt]
	if h.Over(r.Plan) {
		return
	}
	if w := j.result.Witness; w != nil && (h.Witness == nil || w.Compare(h.Witness) < 0) {
		h.Witness, h.Batch = w, j.number
	}
	if j.result.Stalled {
		h.Stalls = append(h.Stalls, Stall{j.number, j.size, j.result.TooLong})
	}
	h.unrun--
	h.Count(j.size, j.result)
	j.result = (Result{})
	if r.Progress != nil {
		r.Progress(j.hunt, j.size, h.Cases)
	}
}

// Count adds the tallies of a batch at some size to the hunt's.
func (h *Task) Count(size int, batch Result) {
	if h.TestedAt == nil {
		h.TestedAt = map[int]int{}
	}
	if len(h.Fired) < len(batch.Fired) {
		h.Fired = make([]int, len(batch.Fired))
	}
	h.TestedAt[size] += batch.Tested
	if at, listed := slices.BinarySearch(h.TrapSearchLimitedAt, size); batch.TrapSearchLimited && !listed {
		h.TrapSearchLimitedAt = slices.Insert(h.TrapSearchLimitedAt, at, size)
	}
	h.Cases += batch.Cases
	h.Tested += batch.Tested
	h.Slow += batch.Slow
	h.Moves += batch.Moves
	h.Premise += batch.Premise
	for action, moves := range batch.Fired {
		h.Fired[action] += moves
	}
}
