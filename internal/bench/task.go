//go:build bench

package bench

import (
	"context"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/bench/tasks"
)

// task is a job that is timed as a whole process, start-up included.
type task struct {
	name string
	do   tasks.Task
	// scale is the ring size, or whatever else the task varies.
	scale int
	// peer and peerSeconds are a published figure. With unfinished, the peer was
	// stopped after that long.
	peer        string
	peerSeconds float64
	unfinished  bool
}

func (t task) run(ctx context.Context, scale, cores int) (outcome, error) {
	return job{Kind: timedTask, Subject: t.name, Scale: scale}.run(ctx, cores)
}

func doTask(ctx context.Context, j job) (o outcome, err error) {
	for _, t := range slices.Concat(peerTasks, largeProofs, scaleTasks) {
		if t.name == j.Subject {
			o.Answer, err = t.do(ctx, j.Scale)
			return o, err
		}
	}
	return o, fmt.Errorf("there is no task %q", j.Subject)
}
