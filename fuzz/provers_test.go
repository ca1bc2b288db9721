package fuzz_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// synchronousCTC says that a version of CTC converges, which it does under that daemon.
func synchronousCTC(sizes ...int) fuzz.Suite[protocols.Privilege] {
	s := trappedCTC(sizes...)
	s.Daemon = ring.Synchronous
	s.Cases = 5
	return s
}

func TestTheReportSaysHowEachSizeWasProved(t *testing.T) {
	r := run(t, synchronousCTC(2, 3, 60, 255)).Results[0]
	assert.Equal(t, fuzz.Proved, r.Verdict)
	assert.Equal(t, map[string][]int{"exhaustion": {2, 3}, "sweep": {60, 255}}, r.ProvedBy)
	assert.Zero(t, r.Cases)

	s := synchronousCTC(3, 15)
	s.SearchOnly = true
	r = run(t, s).Results[0]
	assert.Equal(t, fuzz.Passed, r.Verdict)
	assert.Empty(t, r.ProvedBy)
}

func TestProveSaysWhyEachMethodFailed(t *testing.T) {
	s := synchronousCTC(5001)
	s.Protocol.Role = func(index, _ int) int { return index % 2 }
	report, err := s.Prove(t.Context())
	require.NoError(t, err)
	r := report.Results[0]
	assert.Equal(t, fuzz.Inconclusive, r.Verdict)
	assert.Regexp(t, `^stopped with no proof at N=5001 \(.*sweep does not cover .*exhaustion has 5001 processes`, r.Reason)
}

func TestProveSkipsOnlySizesThatWouldBeNoEasier(t *testing.T) {
	claim := protocols.KStateClaims()[0]
	claim.Protocol = protocols.KStateWith(func(n int) int { return map[int]int{12: 13, 13: 14, 14: 12}[n] })
	claim.Protocol.Supports = func(n int) bool { return n >= 12 && n <= 14 }
	claim.Property = properties.Converges(protocols.KStateOnePrivilege())
	s := check.Suite{Program: erase.Claim(claim)}
	s.Program.Specs = append(s.Program.Specs, s.Program.Query)
	reason, err := check.Do(t.Context(), s, func(ctx context.Context, s *check.Session) (string, error) {
		e := check.NewEvidence(s.Claims[0])
		err := s.ProveRest(ctx, e, proof.Limits{Work: 1e6, Memory: 1 << 26})
		return e.Gaps.Other, err
	})
	require.NoError(t, err)
	assert.Regexp(t, `^stopped with no proof at N=12 .*; N=14 failed too; N=13 would be no easier`, reason)
}

func TestALargeCounterexampleIsMinimalOnceTheSmallerRingsAreProved(t *testing.T) {
	const faultySize = 41
	s := synchronousCTC(sizes.Range(2, faultySize)...)
	s.Protocol.Actions[0].Guard = func(v ring.View[protocols.Privilege]) bool { return protocols.HasPrivilege(v) && v.N() != faultySize }
	cx := refute(t, s)
	assert.Equal(t, faultySize, cx.Size)
	assert.True(t, cx.Minimal, cx.Open)
}
