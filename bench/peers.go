//go:build bench

package main

import (
	"context"
	"fmt"

	"github.com/ringcheck/ringcheck/bench/internal/spin"
)

var closure = task{name: "SSLE one-privilege closed, central, N=4", do: proveSSLEClosed, scale: 4}

// besideSpin times one proof by both tools, on this machine.
func (b *bench) besideSpin(ctx context.Context) error {
	if !spin.Installed() {
		b.say("Spin was not run side by side: that needs spin and cc on the PATH.")
		return nil
	}
	ours, err := closure.run(ctx, closure.scale, 1)
	if err != nil {
		return err
	}
	theirs, err := spin.Verify(ctx, spin.Model, closure.scale)
	if err != nil {
		return err
	}
	if !theirs.Holds {
		return fmt.Errorf("%s finds a violation", theirs.Version)
	}
	b.say("CPU time of one process on one core, start-up included. Spin's time to compile its verifier is left out, and\n" +
		"its model spares it all that it can: one step from each configuration with one privilege.")
	b.table("Job", "Answer", "ringcheck", theirs.Version)
	b.row(closure.name, ours.Answer, duration(ours.CPU), duration(theirs.CPU))
	return nil
}

func (b *bench) peers(ctx context.Context) error {
	b.say("## Beside model checkers")
	if b.wants(closure.name) {
		if err := b.besideSpin(ctx); err != nil {
			return err
		}
	}

	const simulation = "Simulate SSLE, central, N=11"
	if b.wants(simulation) {
		speeds, err := b.speeds(simulated(ctx, 11, false))
		if err != nil {
			return err
		}
		b.say("The peers' speeds were measured separately, on a 2 GHz core.")
		b.table("Steps a second", "ringcheck", "PRISM 4.9", "Spin 6.5.2")
		b.row(simulation, figure(speeds[0]), "81,000", "43,000")
	}
	return nil
}
