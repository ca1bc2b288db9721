package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

var scaleTasks = []task{
	{name: "Ring size: simulate SSLE, central, 100 steps a process", usual: 10_000, do: simulateRing},
	{name: "Ring size: find, shrink and confirm CTC's trap", usual: 63, do: trapOnRing},
	{name: "Trace length: find, confirm, save, load and replay", usual: 10_000, do: longTrace},
	{name: "Domain size: search K-state at N=16, small K", usual: 100, do: searchDomain},
	{name: "Domain size: search K-state at N=16, large K", usual: 100_000_000, do: searchDomain},
}

func simulateRing(ctx context.Context, n int) (string, error) {
	return figure(float64(100*n)) + " steps", simulated(ctx, n, false)(100 * n)
}

func trapOnRing(ctx context.Context, n int) (string, error) {
	suite := fuzz.Suite[protocols.Privilege]{
		Protocol: protocols.CTC(), Sizes: []int{n},
		Properties: []properties.Property[protocols.Privilege]{properties.Converges(protocols.CTCOnePrivilege())},
	}
	report, err := suite.Run(ctx)
	if err != nil || report.Verdict() != fuzz.Violated {
		return string(report.Verdict()), err
	}
	return figure(float64(report.Results[0].Counterexample.Nodes)) + " nodes", nil
}

// longTrace refutes that DTC stops within some steps, which takes a trace that long.
func longTrace(ctx context.Context, steps int) (_ string, err error) {
	stops := properties.ConvergesWithin("steps", properties.Exactly(0, "token", protocols.HasToken), func(int) int { return steps })
	suite := fuzz.Suite[protocols.Token]{Protocol: protocols.DTC(), Daemon: ring.Central, Properties: []properties.Property[protocols.Token]{stops}}
	run, err := suite.Try(fuzz.Case[protocols.Token]{Start: make([]protocols.Token, 9)})
	if err != nil {
		return "", err
	}
	trace, err := suite.Transcribe(ctx, stops, run.Counterexample)
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp("", "ringcheck-bench")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := trace.Save(filepath.Join(dir, "trace.json")); err != nil {
		return "", err
	}
	if trace, err = fuzz.LoadTranscript(trace.File); err != nil {
		return "", err
	}
	result, err := suite.Replay(ctx, trace)
	return string(result.Verdict), err
}

func searchDomain(ctx context.Context, k int) (string, error) {
	report, err := fuzz.Suite[int]{
		Protocol: protocols.KStateWith(func(int) int { return k }), Sizes: []int{16},
		Properties: []properties.Property[int]{properties.Converges(protocols.KStateOnePrivilege())},
	}.Run(ctx)
	return string(report.Verdict()), err
}

func (b *bench) scale(ctx context.Context) error {
	b.say("## Ten times the job")
	b.say("One process on one core, start-up included.")
	b.table("Job", "Size", "Answer", "CPU time", "Peak memory")
	for _, t := range scaleTasks {
		if !b.wants(t.name) {
			continue
		}
		usual, errUsual := t.run(ctx, t.usual, 1)
		tenfold, err := t.run(ctx, 10*t.usual, 1)
		if err := errors.Join(errUsual, err); err != nil {
			return err
		}
		b.row(t.name, figure(float64(t.usual)), usual.Answer, duration(usual.CPU), mebibytes(usual.Memory))
		b.row("", figure(float64(10*t.usual)), tenfold.Answer,
			fmt.Sprintf("%s (× %.1f)", duration(tenfold.CPU), tenfold.CPU.Seconds()/usual.CPU.Seconds()), mebibytes(tenfold.Memory))
	}
	return nil
}
