package bench

import (
	"context"
	"fmt"
	"slices"
)

// task is a job that is timed as a whole process, start-up included.
type task struct {
	name string
	// do returns the answer in a few words.
	do func(ctx context.Context, scale int) (string, error)
	// peer and peerSeconds are a published figure. With unfinished, the peer was
	// stopped after that long.
	peer        string
	peerSeconds float64
	unfinished  bool
	// usual is the scale that the scale section multiplies by ten.
	usual int
}

func (t task) run(ctx context.Context, scale, cores int) (outcome, error) {
	return job{Kind: "task", Subject: t.name, Scale: scale}.run(ctx, cores)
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
