//go:build bench

package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"
	"pgregory.net/rapid"

	"github.com/ringcheck/ringcheck/bench/internal/catalogue"
	"github.com/ringcheck/ringcheck/bench/internal/gofuzz"
	"github.com/ringcheck/ringcheck/bench/internal/plain"
	"github.com/ringcheck/ringcheck/internal/testkit/testlog"
)

// referee times a library that drives the plain harness. A library only moves on
// to a simpler failure, so the last is what it has shrunk to.
type referee struct {
	result  outcome
	harness plain.Harness
	limits  plain.Limits
	shrink  time.Duration
	began   time.Time
	err     error
}

func refereed(j job, e catalogue.Entry, library func(t testing.TB, passes func(plain.Input) bool)) (outcome, error) {
	r := referee{harness: e.Drivers().Plain(j.Settings), shrink: j.Shrink, began: time.Now()}
	r.limits = plain.Limits{Patience: j.Patience, Deadline: r.began.Add(j.Cap)}
	log, _ := testlog.Run("Plain", func(t testing.TB) { library(t, r.passes) })
	if r.err == nil && !r.result.Found && time.Since(r.began) < j.Cap {
		r.err = errors.New("the library gave up early: " + log)
	}
	return r.result, r.err
}

// passes ends the library's goroutine when its time is up.
func (r *referee) passes(in plain.Input) bool {
	failure, err := r.harness(in, r.limits)
	if err != nil || time.Now().After(r.limits.Deadline) {
		r.err = err
		runtime.Goexit()
	}
	if failure == nil {
		return true
	}
	if !r.result.Found {
		r.limits.Deadline = time.Now().Add(r.shrink)
	}
	r.result.blame(failure, time.Since(r.began))
	return false
}

func (o *outcome) blame(failure *plain.Failure, after time.Duration) {
	if !o.Found {
		o.After = after
	}
	o.Found = true
	o.Size = failure.Size
	o.Steps = failure.Steps
}

func plainByRapid(_ context.Context, j job, e catalogue.Entry) (outcome, error) {
	if err := setUpRapid(j, fmt.Sprint("-rapid.checks=", endless)); err != nil {
		return outcome{}, err
	}
	return refereed(j, e, func(t testing.TB, passes func(plain.Input) bool) {
		rapid.Check(t, func(t *rapid.T) {
			n := rapid.SampledFrom(j.Settings.Sizes).Draw(t, "size")
			in := plain.Input{
				Size:      n,
				Shape:     plain.Shape(rapid.IntRange(0, plain.Shapes-1).Draw(t, "shape")),
				Scheduler: plain.Scheduler(rapid.IntRange(0, plain.Schedulers-1).Draw(t, "scheduler")),
				Start:     rapid.SliceOfN(rapid.Uint32(), n, n).Draw(t, "start"),
				Schedule:  rapid.SliceOf(rapid.Uint64()).Draw(t, "schedule"),
				Seed:      rapid.Uint64().Draw(t, "seed"),
			}
			if !passes(in) {
				t.Fatal("blamed")
			}
		})
	})
}

func plainByGopter(_ context.Context, j job, e catalogue.Entry) (outcome, error) {
	sizes := j.Settings.Sizes
	return refereed(j, e, func(t testing.TB, passes func(plain.Input) bool) {
		// The start does not depend on the size, which FlatMap would never shrink.
		property := prop.ForAll(
			func(size, shape, scheduler int, start []uint32, schedule []uint64, seed uint64) bool {
				return passes(plain.Input{
					Size: sizes[size], Shape: plain.Shape(shape), Scheduler: plain.Scheduler(scheduler),
					Start: start, Schedule: schedule, Seed: seed,
				})
			},
			gen.IntRange(0, len(sizes)-1), gen.IntRange(0, plain.Shapes-1), gen.IntRange(0, plain.Schedulers-1),
			gen.SliceOfN(slices.Max(sizes), gen.UInt32()), gen.SliceOf(gen.UInt64()), gen.UInt64(),
		)
		// Round after round, since schedules grow longer in the course of each.
		params := gopter.DefaultTestParametersWithSeed(int64(j.Settings.Seed))
		result := property.Check(params)
		for result.Passed() {
			result = property.Check(params)
		}
		t.Log(result.Status, result.Error)
	})
}

// fromJournal returns what the plain harness found under Go's fuzzer.
func fromJournal(r gofuzz.Result) (o outcome, err error) {
	if len(r.Journal) == 0 {
		return o, errors.New("the fuzz target did not start: " + r.Output)
	}
	var began time.Time
	for _, event := range r.Journal {
		switch {
		case event.Failure != nil:
			o.blame(event.Failure, event.At.Sub(began))
		case !o.Found:
			began = event.At // the worker's start, which follows the coordinator's
		}
	}
	return o, nil
}
