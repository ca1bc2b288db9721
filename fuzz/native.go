package fuzz

import (
	"context"
	"flag"
	"fmt"
	"iter"
	"math/bits"
	"strings"
	"testing"
	"time"

	"github.com/ringcheck/ringcheck/internal/check"
	"github.com/ringcheck/ringcheck/internal/render"
	"github.com/ringcheck/ringcheck/internal/watch"
)

// Go's fuzzer takes an input that lasts ten seconds for a crash. So after fuzzTime
// no further property is tried, and shrinking ends.
const (
	fuzzTime         = 4 * time.Second
	fuzzShrinkBudget = 1 << 25
)

// Fuzz makes the suite a native fuzz target. Every byte string decodes to a legal
// [Case], which is tried against every property as by [Runner.Try]. A failure is
// minimized, drawn and saved as by [Suite.Test], and plain go test replays it.
//
// Run it with a count, and a short leash on the fuzzer's own minimizer:
//
//	go test -run '^$' -fuzz FuzzName -fuzztime 20000x -fuzzminimizetime 100x
//
// What an input means depends on the suite's sizes and properties, so Fuzz does
// not read the environment.
func (s Suite[S]) Fuzz(f *testing.F) {
	f.Helper()
	s.erased().fuzz(f)
}

func (e *erasedSuite) fuzz(f *testing.F) {
	f.Helper()
	s, err := e.open()
	must(f, err)
	worker := flag.Lookup("test.fuzzworker")
	hurried := worker != nil && worker.Value.String() == "true"
	if !hurried {
		replayForDriver(f, s)
	}
	for _, seed := range seedInputs() {
		f.Add(seed)
	}
	target := fuzzTarget{session: s, dir: savedDir(f), name: f.Name(), hurried: hurried, failures: map[string]string{}}
	f.Fuzz(func(t *testing.T, input []byte) {
		message, err := target.run(input)
		if err != nil {
			message = "ringcheck: " + plainLines(err)
		}
		if message != "" {
			// t.Error would name a line of this file, as no frame here is the user's.
			fmt.Fprintln(t.Output(), strings.TrimLeft(message, "\n"))
			t.Fail()
		}
	})
}

// fuzzTarget takes one input at a time.
type fuzzTarget struct {
	session   *check.Session
	dir, name string
	// hurried is set in a fuzzing worker. first is the property that the last input
	// to run out of time did not come to, so that slow ones starve no other.
	hurried bool
	first   int

	// The fuzzer reruns a failure many times as it minimizes, so each property's is
	// shrunk and saved only once in a process.
	failures map[string]string
}

// run returns the failure that an input causes, or "".
func (f *fuzzTarget) run(input []byte) (string, error) {
	deadline := time.Now().Add(fuzzTime)
	c, err := f.session.Draw(context.Background(), chooseFrom(input))
	if err != nil {
		return "", err
	}
	return watch.Run(context.Background(), func(ctx context.Context) (string, error) {
		found, err := f.session.Try(ctx, c, f.propertiesUntil(deadline))
		if found.Spec == nil {
			return "", err
		}
		name := found.Spec.Name
		switch known := f.failures[name]; {
		case known != "" && f.hurried:
			return known, nil // only a worker's last failure is shown
		case known != "":
			return render.Plain("this input too violates " + name + ", as drawn above"), nil
		}
		ctx, cancel := context.WithDeadline(ctx, deadline)
		defer cancel()
		result, err := f.session.Shrink(ctx, found, fuzzShrinkBudget)
		if err != nil {
			return "", err
		}
		f.failures[name] = failureIn(f.dir, f.name, newResult(f.session, result))
		return f.failures[name], nil
	})
}

func (f *fuzzTarget) propertiesUntil(deadline time.Time) iter.Seq[int] {
	return func(yield func(int) bool) {
		count := len(f.session.Program.Specs)
		for i := range count {
			at := (f.first + i) % count
			if i > 0 && f.hurried && time.Now().After(deadline) {
				f.first = at
				return
			}
			if !yield(at) {
				return
			}
		}
	}
}

// chooseFrom reads choices off bytes, as docs/formats.md lays down. The fuzzer's
// minimizer deletes bytes and rewrites them to '0', so both must mean 0.
func chooseFrom(input []byte) func(string, int) int {
	return func(_ string, n int) int {
		var number uint64
		for i := range max(1, (bits.Len(uint(n-1))+7)/8) {
			if len(input) > 0 {
				number = number | uint64(input[0]-'0')<<(8*i)
				input = input[1:]
			}
		}
		return int(number % uint64(n))
	}
}

// seedInputs gives every shape and every tactic a first case, on small rings.
func seedInputs() [][]byte {
	seeds := [][]byte{{}}
	for i := range byte(len(tacticNames)) {
		digit := '0' + i
		const size, property, shape, tactic, starve = 0, 1, 2, 5, 7
		seed := []byte("0001000000000000")
		seed[size], seed[property], seed[shape], seed[tactic], seed[starve] = '0'+i%9, digit, digit, digit, digit
		seeds = append(seeds, seed)
	}
	return seeds
}
