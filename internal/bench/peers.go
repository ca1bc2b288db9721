//go:build bench

package bench

import (
	"context"
	"fmt"

	"github.com/ringcheck/ringcheck/internal/bench/spin"
	"github.com/ringcheck/ringcheck/internal/bench/tasks"
	"github.com/ringcheck/ringcheck/ring"
)

const prism = "PRISM 4.9, mtbdd"

var closure = task{name: "SSLE one-privilege closed, central, N=4", do: tasks.ProveSSLEClosed, scale: 4, peer: "Spin 6.5.2", peerSeconds: 26}

var peerTasks = []task{
	{name: "SSLE converges, distributed, N=5", do: tasks.ProveSSLE(ring.Distributed), scale: 5, peer: prism, peerSeconds: 24},
	{name: "SSLE converges, distributed, N=4", do: tasks.ProveSSLE(ring.Distributed), scale: 4, peer: prism, peerSeconds: 150, unfinished: true},
	{name: "SSLE converges, central, N=4", do: tasks.ProveSSLE(ring.Central), scale: 4, peer: prism, peerSeconds: 47},
	{name: "SSCTC converges, distributed, N=9", do: tasks.ProveSSCTC, scale: 9, peer: prism, peerSeconds: 30},
	{name: "SSLE worst expected steps, central, N=5", do: tasks.WorstSSLE, scale: 5, peer: "PRISM 4.9, sparse", peerSeconds: 32},
	closure,
}

var largeProofs = []task{
	{name: "SSCTC converges, distributed, N=11", do: tasks.ProveSSCTC, scale: 11},
	{name: "SSLE converges, distributed, N=7", do: tasks.ProveSSLE(ring.Distributed), scale: 7},
}

func (b *bench) peers(ctx context.Context) error {
	b.say("## Proofs, beside model checkers")
	b.say("CPU time of one process on one core, start-up included. The peers' figures were measured separately, on\n" +
		"a 2 GHz core (about 2.3 s of PRISM's is start-up), except in the row marked \"side by side\". Spin's time\n" +
		"to compile its verifier is left out.")
	b.table("Job", "Answer", "ringcheck", "Peer", "Peer's time", "Ratio")
	for _, t := range peerTasks {
		if !b.wants(t.name) {
			continue
		}
		ours, err := t.run(ctx, t.scale, 1)
		if err != nil {
			return err
		}
		beside := func(peer string, seconds float64, over string) {
			b.row(t.name, ours.Answer, duration(ours.CPU), peer, over+figure(seconds)+" s", over+figure(seconds/ours.CPU.Seconds()))
		}
		beside(t.peer, t.peerSeconds, map[bool]string{true: "over "}[t.unfinished])
		if t.name == closure.name && spin.Installed() {
			theirs, err := spin.Verify(ctx, spin.Model, t.scale)
			if err == nil && !theirs.Holds {
				err = fmt.Errorf("%s finds a violation", theirs.Version)
			}
			if err != nil {
				return err
			}
			beside(theirs.Version+", side by side", theirs.CPU.Seconds(), "")
		}
	}
	if spin.Installed() {
		b.say("The model run side by side spares Spin all that it can: one step from each configuration with one privilege.")
	} else {
		b.say("Spin was not run side by side: that needs spin and cc on the PATH.")
	}

	const simulation = "Simulate SSLE, central, N=11"
	if b.wants(simulation) {
		speeds, err := b.speeds(simulated(ctx, 11, false))
		if err != nil {
			return err
		}
		b.table("Steps a second", "ringcheck", "PRISM 4.9", "Spin 6.5.2")
		b.row(simulation, figure(speeds[0]), "81,000", "43,000")
	}

	b.say("Larger proofs, on two cores:")
	b.table("Job", "Answer", "Time", "CPU time", "Peak memory")
	for _, t := range largeProofs {
		if !b.wants(t.name) {
			continue
		}
		o, err := t.run(ctx, t.scale, 2)
		if err != nil {
			return err
		}
		b.row(t.name, o.Answer, duration(o.Wall), duration(o.CPU), mebibytes(o.Memory))
	}
	return nil
}
