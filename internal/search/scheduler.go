package search

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/watch"
)

// Scheduler says how to run some tasks.
type Scheduler struct {
	Plan
	// Shards, if above 1, leaves all but every Shards-th batch of a task to
	// others, starting from number Shard, which counts from 0.
	Shard, Shards int
	// Progress, if set, hears of each batch done. Calls do not overlap.
	Progress func(task, size, cases int)
}

// Run runs the tasks on all cores. Batches have a fixed order, and a task's
// result is that of running them one by one. If ctx ends, Run returns its error
// and the tasks hold what was known by then.
func (s Scheduler) Run(ctx context.Context, tasks ...*Task) error {
	const firstWidth, widest = 4, 64
	for _, t := range tasks {
		t.survey = new(sharedSurvey)
		t.batches = Batches(cmp.Or(s.Cases, DefaultCases(t.Sizes...)))
	}
	// Every size gets a first few batches before any gets more.
	for from, width := 0, firstWidth; ; width = min(2*width, widest) {
		hasMore := func(t *Task) bool { return !t.Over(s.Plan) && len(t.Sizes) > 0 && from < t.batches }
		if !slices.ContainsFunc(tasks, hasMore) {
			return nil
		}
		// The deep search follows the first batches, and comes again for as long as time is left.
		deep := from == 0 || s.Endless && width == widest
		r := round{Scheduler: s, tasks: tasks, jobs: s.jobs(tasks, from, from+width, deep)}
		if err := r.run(ctx); err != nil {
			return err
		}
		from += width
	}
}

// job is one batch of a task at one size. number is its place among the task's batches.
type job struct {
	task, size, batch, number int
	// deep makes it a deep search.
	deep bool

	cancel context.CancelFunc
	done   bool
	result Result
	err    error
	// numbering is that of the result's witness.
	numbering core.Numbering
}

// jobs lists this shard's part of some batches at each size, and perhaps of a deep search.
// They go by size first, so that the tasks share each compiled model.
func (s Scheduler) jobs(tasks []*Task, from, to int, deep bool) (jobs []job) {
	for i, t := range tasks {
		t.allNumbered = to >= t.batches
		if t.Over(s.Plan) || from >= t.batches {
			continue
		}
		add := func(j job) {
			t.numbered++
			j.number = t.numbered
			if s.Shards <= 1 || (t.numbered-1)%s.Shards == s.Shard {
				jobs = append(jobs, j)
				t.unrun++
			}
		}
		for _, size := range t.Sizes {
			for batch := from; batch < min(to, t.batches); batch++ {
				add(job{task: i, size: size, batch: batch})
			}
			if deep {
				add(job{task: i, size: size, batch: from, deep: true})
			}
		}
	}
	slices.SortStableFunc(jobs, func(a, b job) int { return a.size - b.size })
	return jobs
}

// round runs some jobs side by side, and adds their results to the tasks in order.
type round struct {
	Scheduler
	tasks []*Task
	jobs  []job

	mu     sync.Mutex
	merged int   // the jobs below it have been added to their tasks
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
			p, err := r.tasks[j.task].Problem(ctx, j.size)
			if err == nil {
				j.numbering = p.Numbering
				p = p.Scratch()
				if runner == nil || runner.Problem() != p || runner.Err() != nil {
					runner = NewRunner(ctx, p)
				}
				result, err = r.runJob(jobCtx, runner, j)
				p.KeepWitness(result.Witness)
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

func (r *round) runJob(ctx context.Context, runner *Runner, j *job) (Result, error) {
	task := r.tasks[j.task]
	plan := r.at(runner.Problem(), task)
	if !j.deep {
		return runner.Batch(ctx, plan, j.batch)
	}
	if runner.network != nil {
		return Result{}, nil // its own search does all that applies
	}
	known, err := task.survey.get(ctx, task, r.Plan, j.batch)
	if err != nil {
		return Result{}, err
	}
	return runner.deepBatch(ctx, plan, j.batch, known)
}

// unneeded reports whether a job's result can no longer count.
func (r *round) unneeded(j *job) bool { return r.err != nil || r.tasks[j.task].Over(r.Plan) }

func (r *round) begin(j *job, cancel context.CancelFunc) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	j.cancel = cancel
	return !r.unneeded(j)
}

// finish merges results strictly in order, and cancels the jobs that are no longer needed.
func (r *round) finish(j *job, result Result, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	j.done = true
	j.result = result
	j.err = err
	ended := false
	for ; r.merged < len(r.jobs) && r.jobs[r.merged].done && r.err == nil; r.merged++ {
		if next := &r.jobs[r.merged]; !r.unneeded(next) {
			r.err = next.err
			if r.err == nil {
				r.add(next)
			}
			ended = ended || r.unneeded(next)
		}
	}
	for i := r.merged; ended && i < len(r.jobs); i++ {
		if other := &r.jobs[i]; other.cancel != nil && r.unneeded(other) {
			other.cancel()
		}
	}
}

func (r *round) add(j *job) {
	t := r.tasks[j.task]
	if t.Over(r.Plan) {
		return
	}
	if w := j.result.Witness; w != nil && (t.Witness == nil || w.Compare(t.Witness, j.numbering) < 0) {
		t.Witness, t.Batch = w, j.number
	}
	if j.result.Spiral != "" {
		t.Stalls = append(t.Stalls, Stall{Batch: j.number, Size: j.size, Spiral: j.result.Spiral})
	}
	if j.result.Stalled {
		t.Stalls = append(t.Stalls, Stall{Batch: j.number, Size: j.size, TooLong: j.result.TooLong})
	}
	t.unrun--
	t.Count(j.size, j.result)
	j.result = Result{}
	if r.Progress != nil {
		r.Progress(j.task, j.size, t.Cases)
	}
}
