package protocols_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

func suiteFor[S comparable](p ring.Protocol[S], d ring.Daemon, holds ...properties.Property[S]) fuzz.Suite[S] {
	return fuzz.Suite[S]{Protocol: p, Daemon: d, Properties: holds}
}

func suiteOf[S comparable](claims []properties.Claim[S]) fuzz.Suite[S] {
	s := fuzz.Suite[S]{Protocol: claims[0].Protocol, Daemon: claims[0].Daemon, Assume: claims[0].Assume}
	for _, c := range claims {
		s.Properties = append(s.Properties, c.Property)
	}
	return s
}

// requireHolds proves a suite from N=2 to a size, and searches a few larger rings.
func requireHolds[S comparable](t *testing.T, s fuzz.Suite[S], provedTo int) {
	t.Helper()
	requireProved(t, s, sizes.Range(2, sample.Either(3, provedTo))...)
	s.Sizes, s.Cases, s.SearchOnly = sample.Either([]int{7}, []int{12, 17}), sample.Of(25), true
	report, err := s.Run(t.Context())
	require.NoError(t, err)
	require.Equal(t, fuzz.Passed, report.Verdict(), report)
}

func requireProved[S comparable](t *testing.T, s fuzz.Suite[S], at ...int) {
	t.Helper()
	s.Sizes = at
	// A check proves most of these, and spends less on the sizes that are not asked for.
	s.Cases = 1
	report, err := s.Run(t.Context())
	if err == nil && report.Verdict() != fuzz.Proved {
		report, err = s.Prove(t.Context())
	}
	require.NoError(t, err)
	for _, r := range report.Results {
		require.Equal(t, fuzz.Proved, r.Verdict, r)
		require.Empty(t, r.VacuousSizes, r)
	}
}

// failure is the size, kind and length of a counterexample.
type failure struct {
	size  int
	kind  fuzz.Kind
	steps int
}

// assertFails checks the minimal counterexample among some sizes, by default all.
func assertFails[S comparable](t *testing.T, s fuzz.Suite[S], want failure, among ...int) {
	t.Helper()
	s.Sizes = among
	report, err := s.Run(t.Context())
	require.NoError(t, err)
	for _, r := range report.Results {
		require.Equal(t, fuzz.Violated, r.Verdict, r)
		cx := r.Counterexample
		assert.Equal(t, want, failure{cx.Size, cx.Kind, cx.Steps}, r)
		assert.True(t, cx.Minimal, r)
	}
}
