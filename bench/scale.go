//go:build bench

package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/ringcheck/ringcheck/bench/internal/tasks"
)

var scaleTasks = []task{
	{name: "Ring size: simulate SSLE, central, 100 steps a process", scale: 10_000, do: tasks.SimulateRing},
	{name: "Ring size: find, shrink and confirm CTC's trap", scale: 63, do: tasks.FindTrap},
	{name: "Trace length: find, confirm, save, load and replay", scale: 10_000, do: tasks.LongTrace},
	{name: "Domain size: search K-state at N=16, small K", scale: 100, do: tasks.SearchDomain},
	{name: "Domain size: search K-state at N=16, large K", scale: 100_000_000, do: tasks.SearchDomain},
	{name: "Wide states: simulate K-state on two uint64s at N=4, by steps", scale: 1_000_000, do: tasks.SimulateWide},
	{name: "Wide states: search K-state on two uint64s at N=16, by cases", scale: 500, do: tasks.SearchWide},
}

func (b *bench) scale(ctx context.Context) error {
	b.say("## Ten times the job")
	b.say("One process on one core, start-up included.")
	b.table("Job", "Size", "Answer", "CPU time", "Peak memory")
	for _, t := range scaleTasks {
		if !b.wants(t.name) {
			continue
		}
		usual, errUsual := t.run(ctx, t.scale, 1)
		tenfold, err := t.run(ctx, 10*t.scale, 1)
		if err := errors.Join(errUsual, err); err != nil {
			return err
		}
		b.row(t.name, figure(float64(t.scale)), usual.Answer, duration(usual.CPU), mebibytes(usual.Memory))
		b.row("", figure(float64(10*t.scale)), tenfold.Answer,
			fmt.Sprintf("%s (× %.1f)", duration(tenfold.CPU), tenfold.CPU.Seconds()/usual.CPU.Seconds()), mebibytes(tenfold.Memory))
	}
	return nil
}
