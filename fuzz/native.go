package fuzz

import (
	"bytes"
	"context"
	"fmt"
	"hash/fnv"
	"math/bits"
	"strings"
	"testing"

	"github.com/ringcheck/ringcheck/internal/base/gotest"
)

// notForFuzzing are the variables that Suite.Fuzz cannot honour.
var notForFuzzing = []string{"SEED", "CASES", "EFFORT", "TIME", "SIZES", "SHARD", "REPORT"}

// Fuzz makes the suite a native fuzz target. Every byte string decodes to a legal
// [Case], which is tried against every property as by [Runner.Try], and then seeds
// a short burst of the search that [Suite.Test] runs. A failure is
// minimized, drawn and saved as by [Suite.Test], and plain go test replays it.
//
// Run it with a count, and a short leash on the fuzzer's own minimizer:
//
//	go test -run '^$' -fuzz FuzzName -fuzztime 20000x -fuzzminimizetime 100x
//
// What an input means depends on the suite's sizes and properties, so the
// environment does not change them here: Fuzz warns of a variable that would.
func (s Suite[S]) Fuzz(f *testing.F) {
	f.Helper()
	s.erased().fuzz(f)
}

func (e *erasedSuite) fuzz(f *testing.F) {
	f.Helper()
	s, err := e.open()
	must(f, err)
	isWorker := gotest.IsFuzzWorker()
	if !isWorker {
		replayForDriver(f, s, unusedVariables("Suite.Fuzz", notForFuzzing)...)
		gotest.ShareHome(f)
	}
	for _, seed := range seedInputs() {
		f.Add(seed)
	}
	target := newFuzzTarget(s, f.Name(), isWorker)
	f.Fuzz(func(t *testing.T, input []byte) {
		var message string
		if isWorker {
			message = target.answerInTime(input)
		} else {
			ctx, cancel := gotest.BeforeDeadline(context.Background(), t)
			defer cancel()
			message = target.run(ctx, input)
		}
		if message != "" {
			// t.Error would name a line of this file, as no frame here is the user's.
			fmt.Fprintln(t.Output(), strings.TrimLeft(message, "\n"))
			t.Fail()
		}
	})
}

// chooseFrom reads choices off bytes, as docs/formats.md lays down. The fuzzer's
// minimizer deletes bytes and rewrites them to '0', so both must mean 0.
func chooseFrom(input []byte) func(string, int) int {
	return func(_ string, n int) int {
		var number uint64
		for i := range max(1, (bits.Len(uint(n-1))+7)/8) {
			if len(input) > 0 {
				number |= uint64(input[0]-'0') << (8 * i)
				input = input[1:]
			}
		}
		return int(number % uint64(n))
	}
}

// hashOf covers the bytes after an input's end mark too. A missing byte is a '0' here
// as well.
func hashOf(input []byte) uint64 {
	hash := fnv.New64a()
	hash.Write(bytes.TrimRight(input, "0"))
	return hash.Sum64()
}

// seedInputs gives every shape and every tactic a first case, on small rings.
func seedInputs() [][]byte {
	seeds := [][]byte{{}}
	for i := range byte(len(tacticNames)) {
		digit := '0' + i
		const size, property, shape, tactic, starve = 0, 1, 2, 5, 7
		seed := []byte("0001000000000000")
		seed[size] = '0' + i%9
		for _, choice := range []int{property, shape, tactic, starve} {
			seed[choice] = digit
		}
		seeds = append(seeds, seed)
	}
	return seeds
}
