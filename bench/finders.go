//go:build bench

package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ringcheck/ringcheck/bench/internal/catalogue"
	"github.com/ringcheck/ringcheck/bench/internal/gofuzz"
	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/testlog"
)

// endless is a number of cases that no cap reaches.
const endless = math.MaxInt32 / 16

// findBySuite has the default budget, unless the job has a cap.
func findBySuite(ctx context.Context, j job, e catalogue.Entry) (o outcome, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	settings := j.Settings
	settings.SearchOnly = j.Kind == search && !e.NeedsProvers
	began := time.Now()
	timer := time.AfterFunc(math.MaxInt64, cancel)
	if j.Cap > 0 {
		settings.Cases = endless
		timer.Reset(j.Cap)
	}
	settings.Progress = func(p fuzz.Progress) {
		if p.Stage == fuzz.Shrinking && o.After == 0 {
			o.After = time.Since(began)
			// An ended run gets only a moment to confirm, and a large trap would count as a miss.
			if j.Cap > 0 || j.Shrink > 0 {
				timer.Reset(j.Shrink)
			}
		}
	}
	report, err := e.Claim.Run(ctx, settings)
	if err != nil {
		return o, err
	}
	o.record(report.Results[0].Counterexample)
	if !o.Found && e.OrInconclusive && report.Verdict() == fuzz.Inconclusive {
		o.Found = true
		o.Inconclusive = true
	}
	return o, nil
}

func (o *outcome) record(cx *fuzz.Transcript) {
	if cx != nil {
		o.Found = true
		o.Size = cx.Size
		o.Steps = cx.Steps
	}
}

func decide(ctx context.Context, j job, e catalogue.Entry) (outcome, error) {
	report, err := e.Claim.Prove(ctx, j.Settings)
	return outcome{Answer: string(report.Verdict())}, err
}

// findByDriver runs ringrapid or ringgopter as a user's test does.
func findByDriver(_ context.Context, j job, e catalogue.Entry) (outcome, error) {
	check := e.Drivers().Gopter
	if j.Kind == byRapid {
		check = e.Drivers().Rapid
	}
	var flags []string
	if j.Shrink == 0 {
		flags = []string{"-rapid.shrinktime=1ms"}
	}
	if err := setUpRapid(j, flags...); err != nil {
		return outcome{}, err
	}
	log, failed := testlog.Run("Test", func(t testing.TB) { check(t, j.Settings) })
	return savedIn(".", failed, log)
}

func setUpRapid(j job, flags ...string) error {
	testing.Init() // rapid asks whether tests are short
	// Close seeds would share their cases, and 0 asks for a random one.
	return flag.CommandLine.Parse(append(flags, fmt.Sprint("-rapid.seed=", (j.Settings.Seed+1)<<40), "-rapid.nofailfile"))
}

// savedIn returns what a test found. Only a saved counterexample counts.
func savedIn(dir string, failed bool, log string) (o outcome, err error) {
	saved, err := filepath.Glob(filepath.Join(dir, "testdata", "ringcheck", "*", "*.json"))
	if err != nil || !failed {
		return o, err
	}
	if len(saved) == 0 {
		return o, errors.New("the test failed without a counterexample: " + strings.TrimSpace(log))
	}
	cx, err := fuzz.LoadTranscript(saved[0])
	o.record(cx)
	return o, err
}

// findByFuzzer runs Go's fuzzer on Suite.Fuzz for some inputs, or on the plain
// harness until the cap.
func findByFuzzer(ctx context.Context, fuzzer gofuzz.Fuzzer, j job, inputs int) (o outcome, err error) {
	target := gofuzz.Target{Subject: j.Subject, Settings: j.Settings, Executions: inputs}
	if j.Kind == plainFuzzer {
		target = gofuzz.Target{Subject: j.Subject, Settings: j.Settings, Plain: true, Patience: j.Patience, Time: j.Cap}
	}
	r, err := fuzzer.Run(ctx, target)
	switch {
	case err != nil:
	case target.Plain:
		o, err = fromJournal(r)
	default:
		o, err = savedIn(r.Dir, r.Failed, r.Output)
	}
	o.CPU = r.CPU
	return o, err
}
