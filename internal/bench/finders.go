package bench

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"
	"pgregory.net/rapid"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/bench/gofuzz"
	"github.com/ringcheck/ringcheck/internal/bench/plain"
	"github.com/ringcheck/ringcheck/internal/bench/subjects"
	"github.com/ringcheck/ringcheck/internal/bench/testlog"
)

// endless is a number of cases that no cap reaches.
const endless = math.MaxInt32 / 16

func findBySuite(ctx context.Context, j job) (o outcome, err error) {
	subject, err := subjects.Named(j.Subject)
	if err != nil {
		return o, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	began, timer := time.Now(), time.AfterFunc(j.Cap, cancel)
	result, err := subject.Run(ctx, subjects.Settings{
		Sizes: j.Sizes, Seed: j.Seed, Cases: endless, SearchOnly: j.Kind == "search-only",
		Progress: func(p fuzz.Progress) {
			if p.Stage == "shrinking" && !o.Found && timer.Stop() {
				o.Found, o.After = true, time.Since(began)
				timer.Reset(j.Shrink)
			}
		},
	})
	if cx := result.Counterexample; cx != nil {
		o.Size, o.Steps = cx.Size, cx.Steps
	}
	return o, err
}

// referee times a library that drives the plain harness. A library only moves on
// to a simpler failure, so the last is what it has shrunk to.
type referee struct {
	outcome
	harness plain.Harness
	limits  plain.Limits
	shrink  time.Duration
	began   time.Time
	err     error
}

func refereed(j job, library func(t testing.TB, passes func(plain.Input) bool)) (outcome, error) {
	subject, err := subjects.Named(j.Subject)
	if err != nil {
		return outcome{}, err
	}
	r := referee{harness: subject.Plain, shrink: j.Shrink, began: time.Now()}
	r.limits = plain.Limits{Patience: j.Patience, Deadline: r.began.Add(j.Cap)}
	log, _ := testlog.Run("Plain", func(t testing.TB) { library(t, r.passes) })
	if r.err == nil && !r.Found && time.Since(r.began) < j.Cap {
		r.err = errors.New("the library gave up early: " + log)
	}
	return r.outcome, r.err
}

// passes ends the library's goroutine when its time is up.
func (r *referee) passes(in plain.Input) bool {
	failure, err := r.harness(in, r.limits)
	if r.err = err; err != nil || time.Now().After(r.limits.Deadline) {
		runtime.Goexit()
	}
	if failure == nil {
		return true
	}
	if !r.Found {
		r.Found, r.After, r.limits.Deadline = true, time.Since(r.began), time.Now().Add(r.shrink)
	}
	r.Size, r.Steps = failure.Size, failure.Steps
	return false
}

func findByRapid(_ context.Context, j job) (outcome, error) {
	testing.Init() // rapid asks whether tests are short
	// Close seeds would share their cases.
	settings := []string{fmt.Sprint("-rapid.seed=", j.Seed<<40), fmt.Sprint("-rapid.checks=", endless), "-rapid.nofailfile"}
	if err := flag.CommandLine.Parse(settings); err != nil {
		return outcome{}, err
	}
	return refereed(j, func(t testing.TB, passes func(plain.Input) bool) {
		rapid.Check(t, func(t *rapid.T) {
			n := rapid.SampledFrom(j.Sizes).Draw(t, "size")
			if !passes(plain.Input{
				Size:     n,
				Start:    rapid.SliceOfN(rapid.Uint16(), n, n).Draw(t, "start"),
				Schedule: rapid.SliceOf(rapid.Uint64()).Draw(t, "schedule"),
				Seed:     rapid.Uint64().Draw(t, "seed"),
			}) {
				t.Fatal("blamed")
			}
		})
	})
}

func findByGopter(_ context.Context, j job) (outcome, error) {
	return refereed(j, func(t testing.TB, passes func(plain.Input) bool) {
		// The start does not depend on the size, which FlatMap would never shrink.
		property := prop.ForAll(
			func(size int, start []uint16, schedule []uint64, seed uint64) bool {
				return passes(plain.Input{Size: j.Sizes[size], Start: start, Schedule: schedule, Seed: seed})
			},
			gen.IntRange(0, len(j.Sizes)-1), gen.SliceOfN(slices.Max(j.Sizes), gen.UInt16()), gen.SliceOf(gen.UInt64()), gen.UInt64(),
		)
		// Round after round, since schedules grow longer in the course of each.
		params := gopter.DefaultTestParametersWithSeed(int64(j.Seed))
		result := property.Check(params)
		for result.Passed() {
			result = property.Check(params)
		}
		t.Log(result.Status, result.Error)
	})
}

func findByGoFuzz(ctx context.Context, fuzzer gofuzz.Fuzzer, j job) (o outcome, err error) {
	r, err := fuzzer.Run(ctx, gofuzz.Target{Subject: j.Subject, Sizes: j.Sizes, Plain: true, Seed: j.Seed, Patience: j.Patience, Time: j.Cap})
	if err == nil && len(r.Journal) == 0 {
		err = errors.New("the fuzz target did not start: " + r.Output)
	}
	var began time.Time
	for _, event := range r.Journal {
		switch {
		case event.Failure != nil:
			if !o.Found {
				o.Found, o.After = true, event.At.Sub(began)
			}
			o.Size, o.Steps = event.Failure.Size, event.Failure.Steps
		case !o.Found:
			began = event.At // the worker's start, which follows the coordinator's
		}
	}
	return o, err
}
