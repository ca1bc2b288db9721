//go:build bench

package main

import (
	"context"
	"fmt"

	"github.com/ringcheck/ringcheck/bench/internal/tasks"
)

var networkTasks = listNetworkTasks()

func listNetworkTasks() []task {
	var all []task
	for _, how := range []string{"one number too few", "the same, disguised"} {
		for capacity, largest := range []int{1: 8, 2: 4} {
			for n := 2; n <= largest; n++ {
				name := fmt.Sprintf("Counter flushing, %s: capacity %d, N=%d", how, capacity, n)
				all = append(all, task{name: name, scale: n, do: tasks.FindSmallCounter(capacity, how != "one number too few")})
			}
		}
	}
	return append(all,
		task{name: "Counter flushing, 7 numbers: capacity 2, N=2", scale: 7, do: tasks.ProveCounter},
		task{name: "Counter flushing, a uint64: capacity 1, default sizes", scale: 1, do: tasks.PassRealCounter},
		task{name: "Counter flushing, a uint64: capacity 2, default sizes", scale: 2, do: tasks.PassRealCounter})
}

func (b *bench) networks(ctx context.Context) error {
	b.say("## Nodes that send messages")
	b.say("Default settings. One process on one core, start-up and shrinking included.")
	b.table("Job", "Answer", "CPU time", "Peak memory")
	for _, t := range networkTasks {
		if !b.wants(t.name) {
			continue
		}
		o, err := t.run(ctx, t.scale, 1)
		if err != nil {
			return err
		}
		b.row(t.name, o.Answer, duration(o.CPU), mebibytes(o.Memory))
	}
	return nil
}
