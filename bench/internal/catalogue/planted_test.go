//go:build bench

package catalogue_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/testkit/faults"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/ring"
)

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
}

func run[S comparable](t *testing.T, s fuzz.Suite[S]) fuzz.Result {
	t.Helper()
	report, err := s.Run(t.Context())
	require.NoError(t, err)
	return report.Results[0]
}

func TestEachFaultShowsAtExactlyItsSizes(t *testing.T) {
	skipIfShort(t)
	showsAtItsSizes(t, faults.DTC())
	showsAtItsSizes(t, faults.CTC())
	showsAtItsSizes(t, faults.SSCTC())
	showsAtItsSizes(t, faults.SSLE())
	showsAtItsSizes(t, faults.Harmless())
	showsAtItsSizes(t, faults.KState())
}

func showsAtItsSizes[S comparable](t *testing.T, all []faults.Fault[S]) {
	for _, f := range all {
		t.Run(f.Name, func(t *testing.T) {
			for _, searchOnly := range []bool{false, true} {
				for _, n := range slices.Concat(f.Violated, f.Holds) {
					s, want := f.Suite(n), fuzz.Proved
					if s.SearchOnly = searchOnly; searchOnly {
						s.Cases, want = 200, fuzz.Passed
					}
					if slices.Contains(f.Violated, n) {
						s.Cases, want = 0, fuzz.Violated
					}
					assert.Equal(t, want, run(t, s).Verdict, "N=%d, search only: %t", n, searchOnly)
				}
			}
			if len(f.Violated) > 0 {
				cx := run(t, f.Suite()).Counterexample
				require.NotNil(t, cx)
				assert.Equal(t, f.Violated[0], cx.Size)
				assert.True(t, cx.Minimal, cx.Open)
			}
		})
	}
}

func TestTheSearchFindsFaultsOnLargeRings(t *testing.T) {
	skipIfShort(t)
	foundAtLargeSizes(t, faults.DTC())
	foundAtLargeSizes(t, faults.CTC())
	foundAtLargeSizes(t, faults.SSCTC())
	foundAtLargeSizes(t, faults.SSLE())
	foundAtLargeSizes(t, append(faults.KState(), faults.RareView()))
}

func foundAtLargeSizes[S comparable](t *testing.T, all []faults.Fault[S]) {
	traceSteps := map[string]int{"dtc-n-2-fair": 31, "dtc-n-2-fair-central": 121, "ssle-a3-copies-on-lost-toss": 1, "kstate-step-bound": 120, "kstate-one-wrong-view": 1}
	seeds := uint64(1)
	if sample.Long() {
		seeds = 10
	}
	for _, f := range all {
		for _, n := range f.Large {
			t.Run(fmt.Sprint(f.Name, "/", n), func(t *testing.T) {
				for seed := range seeds {
					s := f.Suite(n)
					s.Seed = seed
					r := run(t, s)
					require.Equal(t, fuzz.Violated, r.Verdict, "seed %d", seed)
					kind := fuzz.Trap
					if traceSteps[f.Name] > 0 {
						kind = fuzz.Trace
					}
					assert.Equal(t, []any{n, kind, traceSteps[f.Name]}, []any{r.Counterexample.Size, r.Counterexample.Kind, r.Counterexample.Steps})
				}
			})
		}
	}
}

func TestAFaultAtOneLargeSizeIsFoundAndTheSmallerAreProved(t *testing.T) {
	skipIfShort(t)
	s := faults.CappedAtFive().Suite()
	if !sample.Long() {
		s.Sizes = sizes.Range(55, 64)
	}
	cx := run(t, s).Counterexample
	require.NotNil(t, cx)
	assert.Equal(t, 60, cx.Size)
	assert.True(t, cx.Minimal, cx.Open)
}

func TestATrapAtSixtyThreeShrinksToFour(t *testing.T) {
	f := faults.CTC()[0]
	require.Equal(t, ring.Distributed, f.Daemon)
	large := run(t, f.Suite(63)).Counterexample
	require.Equal(t, 63, large.Size)
	small, err := f.Suite(sizes.Range(2, 63)...).Shrink(t.Context(), large)
	require.NoError(t, err)
	assert.Equal(t, 4, small.Counterexample.Size)
	assert.True(t, small.Counterexample.Minimal)
	assert.Equal(t, []int{2, 3}, small.ProvedSizes)
}
