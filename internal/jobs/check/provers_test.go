package check

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// openCTC opens a suite that says that a version of CTC converges.
func openCTC(t *testing.T, p ring.Protocol[protocols.Privilege], settings Settings) *Session {
	t.Helper()
	settings.Daemon = string(ring.Synchronous)
	converges := []properties.Property[protocols.Privilege]{properties.Converges(protocols.CTCOnePrivilege())}
	s, err := Open(t.Context(), erase.Program(p, properties.Predicate[protocols.Privilege]{}, converges), settings, engine.TableViews)
	require.NoError(t, err)
	return s
}

func checkOne(t *testing.T, s *Session) Result {
	t.Helper()
	report, err := s.Check(t.Context(), nil)
	require.NoError(t, err)
	return report.Results[0]
}

func TestTheReportSaysHowEachSizeWasProved(t *testing.T) {
	settings := Settings{Sizes: []int{2, 3, 60, 255}, Cases: 5}
	r := checkOne(t, openCTC(t, protocols.CTC(), settings))
	assert.Equal(t, Proved, r.Verdict)
	assert.Equal(t, map[string][]int{"exhaustion": {2, 3}, "sweep": {60, 255}}, r.ProvedBy)
	assert.Zero(t, r.Cases)

	settings.SearchOnly = true
	settings.Sizes = []int{3, 15}
	r = checkOne(t, openCTC(t, protocols.CTC(), settings))
	assert.Equal(t, Passed, r.Verdict)
	assert.Empty(t, r.ProvedBy)
}

func TestProveSaysWhyEachMethodFailed(t *testing.T) {
	withRoles := protocols.CTC()
	withRoles.Role = func(index, _ int) int { return index % 2 }
	report, err := openCTC(t, withRoles, Settings{Sizes: []int{5001}}).Prove(t.Context())
	require.NoError(t, err)
	r := report.Results[0]
	assert.Equal(t, Inconclusive, r.Verdict)
	assert.Regexp(t, `^no proof at N=5001 \(.*sweep does not cover roles; .*exhaustion has 5001 processes`, r.Reason)
}

func TestALargeCounterexampleIsMinimalOnceTheSmallerRingsAreProved(t *testing.T) {
	const faultySize = 41
	p := protocols.CTC()
	p.Actions[0].Guard = func(v ring.View[protocols.Privilege]) bool { return protocols.HasPrivilege(v) && v.N() != faultySize }
	r := checkOne(t, openCTC(t, p, Settings{Sizes: sizes.Range(2, faultySize)}))
	require.Equal(t, Violated, r.Verdict)
	assert.Equal(t, faultySize, r.Counterexample.Size)
	assert.True(t, r.Counterexample.Minimal, r.Counterexample.Open)
}
