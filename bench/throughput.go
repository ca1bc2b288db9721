//go:build bench

package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/ringcheck/ringcheck/bench/internal/plain"
	"github.com/ringcheck/ringcheck/bench/internal/tasks"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/protocols"
)

// rounds is how often each speed is measured. The best counts, as noise only slows.
const rounds = 3

// stepper takes some steps, from a fresh start.
type stepper func(steps int) error

// simulated is SSLE under the central daemon, by Suite.Simulate.
func simulated(ctx context.Context, n int, check bool) stepper {
	return func(steps int) error { return tasks.Simulate(ctx, n, steps, check) }
}

// simulators returns the plain simulator, the one by hand, and the table loop.
func simulators(n int) ([]stepper, error) {
	dice := rand.New(rand.NewPCG(0, 0))
	in := plain.Input{Size: n}
	for range n {
		in.Start = append(in.Start, dice.Uint32())
	}
	start, err := plain.StartOf(protocols.SSLE(), in)
	return []stepper{
		func(steps int) error {
			plain.NewSimulator(protocols.SSLE(), start, 0).Run(steps)
			return nil
		},
		func(steps int) error {
			plain.NewByHand(start, 0).Run(steps)
			return nil
		},
		func(steps int) error {
			loop, err := plain.NewTableLoop(start, 0)
			if err == nil {
				loop.Run(steps)
			}
			return err
		},
	}, err
}

// speeds returns steps per second, set-up included. The steppers take turns, so
// that a noisy spell hits them alike.
func (b *bench) speeds(steppers ...stepper) ([]float64, error) {
	best := make([]float64, len(steppers))
	// Two first rounds only find out how many steps fill the time.
	for round := -2; round < rounds; round++ {
		for i, run := range steppers {
			length := b.cap
			if round < 0 {
				length /= 4
			}
			steps, began := max(10_000, int(best[i]*length.Seconds())), time.Now()
			if err := run(steps); err != nil {
				return nil, err
			}
			best[i] = max(best[i], float64(steps)/time.Since(began).Seconds())
		}
	}
	return best, nil
}

func (b *bench) throughput(ctx context.Context) error {
	const n = 63
	steppers, err := simulators(n)
	if err != nil {
		return err
	}
	speeds, err := b.speeds(append(steppers, simulated(ctx, n, false), simulated(ctx, n, true), simulated(ctx, 101, false), simulated(ctx, 10_001, false))...)
	if err != nil {
		return err
	}
	b.say("## Throughput")
	b.say("SSLE under a uniformly random central daemon: the best of %d runs of about %v. Both plain simulators\n"+
		"rescan and copy the ring at each step. The first calls the same Protocol value that ringcheck is given;\n"+
		"the second has SSLE's rule written into its loop.", rounds, b.cap)
	b.table("Simulator", "N", "Steps a second", "× plain", "× plain, by hand", "× table loop")
	for i, name := range []string{"Plain", "Plain, by hand", "Bare table loop", "Suite.Simulate", "Suite.Simulate, checking all claims"} {
		b.row(name, fmt.Sprint(n), figure(speeds[i]), figure(speeds[i]/speeds[0]), figure(speeds[i]/speeds[1]), figure(speeds[i]/speeds[2]))
	}

	unchecked, errUnchecked := allocations(simulated(ctx, n, false))
	checked, errChecked := allocations(simulated(ctx, n, true))
	one, two, err := b.casesPerSecond(ctx)
	if err := errors.Join(errUnchecked, errChecked, err); err != nil {
		return err
	}
	b.table("Measure", "Value")
	b.row("A move at N=101", figure(1e9/speeds[5])+" ns")
	b.row("A move at N=10,001", fmt.Sprintf("%s ns, %.2f times as much", figure(1e9/speeds[6]), speeds[5]/speeds[6]))
	b.row("Allocations a move", fmt.Sprintf("%.4f; checking all claims, %.4f", unchecked, checked))
	b.row("Cases a second on one core (SSLE's claims, distributed, N=2..32)", figure(one))
	b.row("On two cores", fmt.Sprintf("%s, %.2f times as many", figure(two), two/one))
	return nil
}

// allocations returns those of a move, by comparing a run with one twice as long.
func allocations(run stepper) (float64, error) {
	const steps = 1_000_000
	var counts [3]runtime.MemStats
	runtime.ReadMemStats(&counts[0])
	for i := 1; i <= 2; i++ {
		if err := run(i * steps); err != nil {
			return 0, err
		}
		runtime.ReadMemStats(&counts[i])
	}
	short, long := counts[1].Mallocs-counts[0].Mallocs, counts[2].Mallocs-counts[1].Mallocs
	return max(0, float64(long)-float64(short)) / steps, nil
}

// casesPerSecond runs the same search on one core and on two.
func (b *bench) casesPerSecond(ctx context.Context) (one, two float64, _ error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var best [2]float64
	for i := range 2 * rounds {
		runtime.GOMAXPROCS(1 + i%2)
		began := time.Now()
		cases, err := tasks.SearchSSLE(ctx, sizes.Range(2, 32), 1+int(149*b.cap.Seconds()))
		if err != nil {
			return 0, 0, err
		}
		best[i%2] = max(best[i%2], float64(cases)/time.Since(began).Seconds())
	}
	return best[0], best[1], nil
}
