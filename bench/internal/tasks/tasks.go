//go:build bench

// Package tasks holds the jobs that are timed as a whole.
package tasks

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

// Task is a job at some scale, such as a ring size. It answers in a few words.
type Task func(ctx context.Context, scale int) (string, error)

func ssleSuite(d ring.Daemon) fuzz.Suite[protocols.SSLEState] {
	s := fuzz.Suite[protocols.SSLEState]{Protocol: protocols.SSLE(), Daemon: d}
	for _, claim := range protocols.SSLEClaims() {
		s.Properties = append(s.Properties, claim.Property)
	}
	return s
}

// Simulate takes steps of SSLE under the central daemon, checking its claims if asked.
func Simulate(ctx context.Context, n, steps int, check bool) error {
	sim, err := ssleSuite(ring.Central).Simulate(ctx, fuzz.Scenario[protocols.SSLEState]{Size: n, Steps: steps, Check: check})
	if err == nil && sim.Steps != steps {
		err = fmt.Errorf("the simulation ended after %d of %d steps", sim.Steps, steps)
	}
	return err
}

// SearchSSLE runs some cases for each of SSLE's claims at each size, and returns
// their number in all.
func SearchSSLE(ctx context.Context, sizes []int, each int) (cases int, _ error) {
	suite := ssleSuite(ring.Distributed)
	suite.Sizes, suite.Cases, suite.SearchOnly = sizes, each, true
	report, err := suite.Run(ctx)
	for _, result := range report.Results {
		cases += result.Cases
	}
	return cases, errors.Join(err, ctx.Err())
}

// SimulateRing simulates 100 steps for each of n processes.
func SimulateRing(ctx context.Context, n int) (string, error) {
	return fmt.Sprint(100*n, " steps"), Simulate(ctx, n, 100*n, false)
}

// FindTrap finds, shrinks and confirms CTC's trap on a ring of n.
func FindTrap(ctx context.Context, n int) (string, error) {
	suite := fuzz.Suite[protocols.Privilege]{
		Protocol: protocols.CTC(), Sizes: []int{n},
		Properties: []properties.Property[protocols.Privilege]{properties.Converges(protocols.CTCOnePrivilege())},
	}
	report, err := suite.Run(ctx)
	if err != nil || report.Verdict() != fuzz.Violated {
		return string(report.Verdict()), err
	}
	return fmt.Sprint(report.Results[0].Counterexample.Nodes, " nodes"), nil
}

// LongTrace refutes that DTC stops within some steps, which takes a trace that long.
// It saves, loads and replays the trace.
func LongTrace(ctx context.Context, steps int) (_ string, err error) {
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

// SearchDomain checks that the K-state ring of 16 converges, with k values.
func SearchDomain(ctx context.Context, k int) (string, error) {
	report, err := fuzz.Suite[int]{
		Protocol: protocols.KStateWith(func(int) int { return k }), Sizes: []int{16},
		Properties: []properties.Property[int]{properties.Converges(protocols.KStateOnePrivilege())},
	}.Run(ctx)
	return string(report.Verdict()), err
}
