package drive

import (
	"bytes"
	"context"
	"hash/fnv"
	"math/bits"
	"testing"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/gotest"
	"github.com/ringcheck/ringcheck/internal/jobs/cases"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search"
)

// notForFuzzing are the variables that Suite.Fuzz cannot honour.
var notForFuzzing = []string{"SEED", "CASES", "EFFORT", "TIME", "SIZES", "SHARD", "REPORT"}

// Fuzz is Suite.Fuzz.
func Fuzz(f *testing.F, suite check.Suite) {
	f.Helper()
	s, err := suite.Open(engine.TableViews)
	must(f, err)
	isWorker := gotest.IsFuzzWorker()
	if !isWorker {
		ReplaySaved(f, s, unusedVariables("Suite.Fuzz", notForFuzzing)...)
		requireGrounds(f, s)
		gotest.ShareHome(f)
	}
	for _, seed := range SeedInputs() {
		f.Add(seed)
	}
	target := NewTarget(s, f.Name(), isWorker)
	if gotest.IsFuzzing() && !isWorker {
		defer awaitUnfinished(f, target)()
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		if isWorker {
			failWith(t, target.AnswerInTime(input))
			return
		}
		ctx, cancel := gotest.BeforeDeadline(context.Background(), t)
		defer cancel()
		failWith(t, target.Run(ctx, input))
	})
}

// requireGrounds ends the test if inputs could show nothing about some property.
func requireGrounds(f *testing.F, s *check.Session) {
	f.Helper()
	ctx, stop := gotest.Context(f)
	defer stop()
	var sources []search.Chooser
	for _, seed := range SeedInputs() {
		sources = append(sources, ChooseFrom(seed))
	}
	unfounded, err := cases.Unfounded(ctx, s, sources)
	must(f, err)
	if len(unfounded) > 0 {
		announce(ctx, f, report.Report{Results: unfounded})
		f.FailNow()
	}
}

// ChooseFrom reads choices off bytes, as docs/formats.md lays down. The fuzzer's
// minimizer deletes bytes and rewrites them to '0', so both must mean 0.
func ChooseFrom(input []byte) func(string, int) int {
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

// SeedInputs gives every shape and every tactic a first case, on small rings.
func SeedInputs() [][]byte {
	seeds := [][]byte{{}}
	for i := range byte(search.Tactics) {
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
