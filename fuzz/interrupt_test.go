package fuzz_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

func TestAnInterruptSparesThePropertiesThatHadFinished(t *testing.T) {
	s := levelling(3, 9)
	s.SearchOnly = true
	// The last property never finishes, and ends the run once the others have.
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var done atomic.Bool
	s.Properties = append(s.Properties[:1], properties.Converges(properties.Where("last", func(config) bool {
		for !done.Load() {
			time.Sleep(time.Millisecond)
		}
		interrupt()
		return true
	})))
	batchesLeft := 0
	s.Progress = func(fuzz.Progress) { batchesLeft++ }
	whole := run(t, firstAlone(s)).Results[0]
	s.Progress = func(p fuzz.Progress) {
		if p.Subject == whole.Property {
			batchesLeft--
			done.Store(batchesLeft <= 0)
		}
	}
	report, err := s.Run(ctx)
	require.NoError(t, err)
	assert.Equal(t, []fuzz.Verdict{fuzz.Passed, fuzz.Inconclusive}, verdicts(report))
	assert.Equal(t, whole, report.Results[0])
}

func firstAlone(s fuzz.Suite[int]) fuzz.Suite[int] {
	s.Properties = s.Properties[:1]
	return s
}

// Work is counted in calls of Max, which every stage makes for each size.
func TestAnInterruptEndsTheWalkThroughManySizes(t *testing.T) {
	const many = sizes.MaxCount
	for stage, at := range map[string]int64{"validating": many / 100, "the shard's fingerprint": 0} {
		ctx, interrupt := context.WithCancel(t.Context())
		s := levelling(3, sizes.Range(2, many+1)...)
		s.Shard = fuzz.Shard{Index: 1, Count: 2}
		var calls, late atomic.Int64
		s.Protocol.Max = func(int) int {
			if ctx.Err() != nil {
				late.Add(1)
			}
			if calls.Add(1) == at {
				interrupt()
			}
			return 3
		}
		guard(func(v view) bool { interrupt(); return v.Left() > v.Self() })(&s)
		report, err := s.Run(ctx)
		interrupt()
		require.NoError(t, err, stage)
		assert.Equal(t, fuzz.Inconclusive, report.Verdict(), stage)
		assert.Less(t, late.Load(), int64(50), stage)
	}
}

// A slow guard stands for a huge trap. The clock is a bubble's.
func TestAnInterruptEndsTheConfirmingAndDrawingOfATrap(t *testing.T) {
	trap := refute(t, trappedCTC(5))
	var slowFrom, calls atomic.Int64
	ctx, interrupt := context.WithCancel(t.Context())
	s := trappedCTC(5)
	s.Protocol.Actions[0].Guard = func(v ring.View[protocols.Privilege]) bool {
		if call := calls.Add(1); call >= slowFrom.Load() {
			interrupt()
			time.Sleep(time.Second / 4)
		}
		return protocols.HasPrivilege(v)
	}
	slowFrom.Store(1 << 62)
	require.NoError(t, second(s.Replay(ctx, trap)))
	whole := calls.Load()
	for _, from := range []int64{1, whole / 4, whole / 2, whole * 3 / 4} {
		synctest.Test(t, func(t *testing.T) {
			ctx, interrupt = context.WithCancel(t.Context())
			calls.Store(0)
			slowFrom.Store(from)
			_, err := s.Replay(ctx, trap)
			assert.ErrorIs(t, err, context.Canceled)
			assert.False(t, errors.Is(err, fuzz.ErrStale))
			time.Sleep(time.Hour)
			assert.Less(t, calls.Load(), from+20)
		})
	}

	synctest.Test(t, func(t *testing.T) {
		ctx, interrupt = context.WithCancel(t.Context())
		slowFrom.Store(1 << 62)
		s.Progress = func(p fuzz.Progress) {
			if p.Stage == fuzz.Shrinking {
				slowFrom.Store(calls.Load())
			}
		}
		report, err := s.Run(ctx)
		require.NoError(t, err)
		assert.Equal(t, fuzz.Inconclusive, report.Verdict())
		assert.Contains(t, report.Results[0].Reason, "a counterexample at N=5 was not yet confirmed")
		time.Sleep(time.Hour)
	})
}

func TestASuiteRunsInsideABubble(t *testing.T) {
	inEmptyFolder(t)
	synctest.Test(t, func(t *testing.T) {
		s := levelling(3, 2, 9)
		s.SearchOnly = true
		s.Test(t)
		assert.Contains(t, asTest(unfairDTC(3).Test).log, "VIOLATED")

		s.Cases = 0
		s.Time = time.Second
		assert.Contains(t, named("TestTimed", s.Test).log, "the clock stands still inside synctest.Test")
	})
}
