//go:build bench

package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/bench/internal/tasks"
)

// task is a job that is timed as a whole process, start-up included.
type task struct {
	name string
	do   tasks.Task
	// scale is the ring size, or whatever else the task varies.
	scale int
	// peerSeconds is PRISM's CPU time, if it was measured. With unfinished, PRISM was
	// stopped after that long.
	peerSeconds float64
	unfinished  bool
}

func (t task) run(ctx context.Context, scale, cores int) (outcome, error) {
	return job{Kind: timedTask, Subject: t.name, Scale: scale}.run(ctx, cores)
}

func doTask(ctx context.Context, j job) (o outcome, err error) {
	for _, t := range slices.Concat(proofTasks, []task{closure}, scaleTasks, networkTasks) {
		if t.name == j.Subject {
			o.Answer, err = t.do(ctx, j.Scale)
			return o, err
		}
	}
	return o, fmt.Errorf("there is no task %q", j.Subject)
}
