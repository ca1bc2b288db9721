//go:build bench

package main

import (
	"context"

	"github.com/ringcheck/ringcheck/bench/internal/tasks"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

var (
	ssleConverges  = properties.Converges(protocols.SSLELegitimate())
	ssctcConverges = properties.Converges(protocols.SSCTCOnePrivilege())

	proveSSLE        = tasks.Proof(protocols.SSLE(), ring.Distributed, ssleConverges)
	proveSSLECentral = tasks.Proof(protocols.SSLE(), ring.Central, ssleConverges)
	proveSSLEClosed  = tasks.Proof(protocols.SSLE(), ring.Central, properties.Closed(protocols.SSLEOnePrivilege()))
	proveSSCTC       = tasks.Proof(protocols.SSCTC(), ring.Central, ssctcConverges)

	proveHerman        = tasks.Proof(protocols.Herman(), ring.Synchronous, properties.Converges(protocols.HermanOnePrivilege()))
	proveColouring     = tasks.Proof(protocols.Colouring(), ring.Central, properties.Converges(protocols.ColouringLegitimate()))
	proveThreeState    = tasks.Proof(protocols.ThreeState(), ring.Distributed, properties.Converges(protocols.ThreeStateOnePrivilege()))
	proveKState        = tasks.Proof(protocols.KState(), ring.Distributed, properties.Converges(protocols.KStateOnePrivilege()))
	proveKStateCentral = tasks.Proof(protocols.KState(), ring.Central, properties.Converges(protocols.KStateOnePrivilege()))
	proveKStateClosed  = tasks.Proof(protocols.KState(), ring.Distributed, properties.Closed(protocols.KStateOnePrivilege()))

	worstSSCTC  = tasks.Worst(protocols.SSCTC(), ring.Central, protocols.SSCTCOnePrivilege())
	worstHerman = tasks.Worst(protocols.Herman(), ring.Synchronous, protocols.HermanOnePrivilege())
	faultKState = tasks.AfterAFault(protocols.KState(), ring.Central, protocols.KStateOnePrivilege())

	checkFour = tasks.CheckUpTo(
		tasks.CheckerOf(protocols.DTCClaims()), tasks.CheckerOf(protocols.CTCClaims()),
		tasks.CheckerOf(protocols.SSCTCClaims()), tasks.CheckerOf(protocols.SSLEClaims()),
	)
)

// proofTasks are the rows of the section.
var proofTasks = []task{
	{name: "prove colouring, all sizes", do: tasks.ProofOfAllSizes(protocols.ColouringClaims())},
	{name: "prove matching, all sizes", do: tasks.ProofOfAllSizes(protocols.MatchingClaims())},
	{name: "prove herman, all sizes", do: tasks.ProofOfAllSizes(protocols.HermanClaims())},
	{name: "prove threestate, all sizes", do: tasks.ProofOfAllSizes(protocols.ThreeStateClaims())},
	{name: "prove fourstate, all sizes", do: tasks.ProofOfAllSizes(protocols.FourStateClaims())},
	{name: "prove dtc, all sizes", do: tasks.ProofOfAllSizes(protocols.DTCClaims())},
	{name: "prove ctc, all sizes", do: tasks.ProofOfAllSizes(protocols.CTCClaims())},
	{name: "prove ssctc, all sizes", do: tasks.ProofOfAllSizes(protocols.SSCTCClaims())},
	{name: "prove le but for its Preserves, all sizes", do: tasks.ProofOfAllSizes(tasks.WithoutPreserves(protocols.LEClaims()))},
	{name: "prove ssle, all sizes", do: tasks.ProofOfAllSizes(protocols.SSLEClaims())},
	{name: "check ssle, N=2..64", do: tasks.CheckUpTo(tasks.CheckerOf(protocols.SSLEClaims())), scale: 64},
	{name: "check dtc ctc ssctc ssle, N=2..64", do: checkFour, scale: 64},
	{name: "check le, N=2..64", do: tasks.CheckUpTo(tasks.CheckerOf(protocols.LEClaims())), scale: 64},
	{name: "prove ssle, N=255", do: tasks.ProofOfAll(protocols.SSLEClaims()), scale: 255},
	{name: "SSLE converges, distributed: N=5", do: proveSSLE, scale: 5, peerSeconds: 32},
	{name: "SSLE converges, distributed: N=7", do: proveSSLE, scale: 7, peerSeconds: prismCap, unfinished: true},
	{name: "SSLE converges, distributed: N=60", do: proveSSLE, scale: 60},
	{name: "SSLE converges, central: N=5", do: proveSSLECentral, scale: 5, peerSeconds: 7.7},
	{name: "SSCTC converges, central: N=9", do: proveSSCTC, scale: 9, peerSeconds: 3.1},
	{name: "SSCTC converges, central: N=13", do: proveSSCTC, scale: 13, peerSeconds: prismCap, unfinished: true},
	{name: "SSLE one-privilege closed, central: N=31", do: proveSSLEClosed, scale: 31, peerSeconds: 1.5},
	{name: "K-state one-privilege closed, distributed: N=63", do: proveKStateClosed, scale: 63},
	{name: "Herman converges, synchronous: N=31", do: proveHerman, scale: 31, peerSeconds: 1.5},
	{name: "Herman converges, synchronous: N=63", do: proveHerman, scale: 63},
	{name: "Colouring converges, central: N=64", do: proveColouring, scale: 64},
	{name: "Three-state converges, distributed: N=24", do: proveThreeState, scale: 24},
	{name: "K-state converges, central: N=9", do: proveKStateCentral, scale: 9, peerSeconds: 47},
	{name: "K-state converges, distributed: N=16", do: proveKState, scale: 16},
	{name: "SSCTC worst expected steps, central: N=9", do: worstSSCTC, scale: 9, peerSeconds: 7.1},
	{name: "Herman worst expected steps: N=17", do: worstHerman, scale: 17, peerSeconds: 41},
	{name: "K-state after one fault, central: N=12", do: faultKState, scale: 12},
	{name: "K-state after one fault, central: N=18", do: faultKState, scale: 18},
	{name: "Herman after one fault: N=31", do: tasks.AfterAFault(protocols.Herman(), ring.Synchronous, protocols.HermanOnePrivilege()), scale: 31},
	{name: "Election, a leader in one lap: N=5", do: tasks.ElectInOneLap, scale: 5},
	{name: "Election, a leader in one lap: N=12", do: tasks.ElectInOneLap, scale: 12},
}

// prismCap is the CPU seconds after which PRISM was stopped.
const prismCap = 100

func (b *bench) proofs(ctx context.Context) error {
	b.say("## Proofs")
	b.say("CPU time and peak memory of one process on one core, start-up and the compiling of tables included.\n" +
		"PRISM's CPU times were measured separately: see docs/benchmarks.md.")
	b.table("Job", "Answer", "CPU time", "Peak memory", "PRISM")
	for _, t := range proofTasks {
		if !b.wants(t.name) {
			continue
		}
		o, err := t.run(ctx, t.scale, 1)
		if err != nil {
			return err
		}
		b.row(t.name, o.Answer, duration(o.CPU), mebibytes(o.Memory), t.peerTime())
	}
	return nil
}

func (t task) peerTime() string {
	switch {
	case t.peerSeconds == 0:
		return ""
	case t.unfinished:
		return "over " + figure(t.peerSeconds) + " s"
	}
	return figure(t.peerSeconds) + " s"
}
