package exact

import (
	"context"
	"errors"
	"math"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/testkit/modeltest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

func requireTooLarge(t *testing.T, err error, reason string) {
	t.Helper()
	var tooLarge *TooLargeError
	require.ErrorAs(t, err, &tooLarge)
	require.Contains(t, tooLarge.Reason, reason)
}

func TestABoundedDaemonIsExploredOnlyUpToTheLimits(t *testing.T) {
	p := compile(t, protocols.CTC(), ring.Bounded(4), properties.Converges(protocols.CTCOnePrivilege()), 5).problem
	for _, l := range []proof.Limits{{Work: 3e6, Memory: 2 << 30}, {Work: 1e15, Memory: 1 << 21}} {
		j := newJob(p, l)
		_, err := j.answer(t.Context())
		requireTooLarge(t, err, "needs more than the limit")
		assert.Less(t, float64(j.budget.work.Load()), 1.1*l.Work)
		assert.Less(t, j.budget.bytes.Load(), l.Memory*11/10)
	}
}

// Under any limits the answer is the same or a refusal, and Hopeless foretells one.
func TestLimitsNeverChangeAnAnswer(t *testing.T) {
	t.Parallel()
	refusals, hopeless := 0, 0
	for seed := range sample.Of(189) {
		c := modeltest.Example(seed)
		p := compileWith(t, c.Claim(), c.N, engine.TableViews).problem
		want, err := decide(t.Context(), p, ample)
		require.NoError(t, err)
		for size := 4; size < 1e5; size *= 5 {
			for _, l := range []proof.Limits{{Work: float64(size), Memory: ample.Memory}, {Work: ample.Work, Memory: int64(size)}} {
				got, err := decide(t.Context(), p, l)
				if Hopeless(p.States, p.N, l) {
					hopeless++
					require.Error(t, err)
				}
				if _, refused := errors.AsType[*TooLargeError](err); refused {
					refusals++
					continue
				}
				require.NoError(t, err)
				require.Equal(t, want.Witness, got.Witness, c)
			}
		}
	}
	assert.Greater(t, hopeless, sample.Floor(100))
	assert.Greater(t, refusals, hopeless)
}

func TestResultCountsWhatWasVisited(t *testing.T) {
	// Up to symmetry a ring of 3 has one privilege or three.
	got, err := decide(t.Context(), compile(t, protocols.CTC(), "", properties.Closed(protocols.CTCOnePrivilege()), 3).problem, ample)
	require.NoError(t, err)
	assert.Equal(t, proof.Answer{Status: proof.Proved, Configurations: 2, Premise: 1, Fired: []int{4}}, got)
}

// meddled is CTC without tables. Once it is compiled, meddle sees each call of the
// guard, with its number, and gives the answer.
func meddled(t *testing.T, d ring.Daemon, meddle func(call int64, enabled bool) bool) subject {
	var (
		armed atomic.Bool
		calls atomic.Int64
		p     = protocols.CTC()
	)
	p.Actions[0].Guard = func(v ring.View[protocols.Privilege]) bool {
		if !armed.Load() {
			return protocols.HasPrivilege(v)
		}
		return meddle(calls.Add(1), protocols.HasPrivilege(v))
	}
	defer armed.Store(true)
	unique := properties.EventuallyUnique("privilege", protocols.HasPrivilege)
	return compileWith(t, properties.Claim[protocols.Privilege]{Protocol: p, Daemon: d, Property: unique}, 3, 0)
}

// atEachCall interferes with the first call of the guard, then in another job with
// the second, and so on through every stage.
func atEachCall(t *testing.T, meddle func(cancel func(), enabled bool) bool, check func(proof.Answer, error)) {
	for _, d := range []ring.Daemon{ring.Distributed, ring.Bounded(1)} {
		for at := int64(1); ; at += 1 + at/50 {
			var reached atomic.Bool
			ctx, cancel := context.WithCancel(t.Context())
			s := meddled(t, d, func(call int64, enabled bool) bool {
				if call != at {
					return enabled
				}
				reached.Store(true)
				return meddle(cancel, enabled)
			})
			result, err := decide(ctx, s.problem, ample)
			if cancel(); !reached.Load() {
				require.Greater(t, at, int64(50))
				break
			}
			check(result, err)
		}
	}
}

func TestCancellationGivesNoResult(t *testing.T) {
	atEachCall(t, func(cancel func(), enabled bool) bool { cancel(); return enabled }, func(result proof.Answer, err error) {
		require.ErrorIs(t, err, context.Canceled)
		require.Zero(t, result)
	})
}

func TestAPanicGivesNoResult(t *testing.T) {
	atEachCall(t, func(func(), bool) bool { panic("planted") }, func(result proof.Answer, err error) {
		require.ErrorIs(t, err, ring.ErrMalformed)
		require.Zero(t, result)
	})
}

// A lie can go unnoticed, but must not crash the solver.
func TestAnImpureGuardIsBlamed(t *testing.T) {
	blamed := 0
	atEachCall(t, func(_ func(), enabled bool) bool { return !enabled }, func(_ proof.Answer, err error) {
		if err != nil {
			require.ErrorIs(t, err, ring.ErrMalformed)
			require.ErrorContains(t, err, "impure")
			blamed++
		}
	})
	assert.Greater(t, blamed, 20)
}

// Lucky coins let one process overtake the other for ever, unless the daemon is bounded.
func TestALongTraceOfALooserDaemonRefutesNothing(t *testing.T) {
	resting := func(v ring.View[int]) int { return (v.Left() + v.Role()) % 3 }
	p := ring.Protocol[int]{
		Name: "turns", Max: func(int) int { return 2 }, Role: func(index, _ int) int { return 2 * index },
		Actions: []ring.Action[int]{{
			Name:  "draw",
			Guard: func(v ring.View[int]) bool { return v.Self() != resting(v) },
			Do: func(v ring.View[int], c ring.Coins) int {
				contending := (resting(v) + 2) % 3 // both are enabled then
				if v.Self() == contending && c.Flip() {
					return resting(v)
				}
				return contending
			},
		}},
	}
	huge := properties.Fair[int]("huge", func(int) int { return math.MaxInt })
	_, err := decide(t.Context(), compile(t, p, ring.Distributed, huge, 2).problem, ample)
	require.ErrorIs(t, err, errUnlisted)
	assert.Equal(t, holds, compile(t, p, ring.Bounded(1), huge, 2).decide())
}

// A race would keep a stage for each node and each count up to the bound.
func TestALongBoundNeedsNoMoreMemory(t *testing.T) {
	long := func(int) int { return 20 * longBound }
	p := compile(t, protocols.CTC(), "", properties.Fair[protocols.Privilege]("long", long), 4).problem
	answer, err := decide(t.Context(), p, proof.Limits{Work: 1e6, Memory: 1 << 16})
	require.NoError(t, err)
	assert.Equal(t, proof.Refuted, answer.Status)
}
