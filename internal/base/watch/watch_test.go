package watch

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/base/core"
)

func sleeper(ctx context.Context) func(time.Duration) bool {
	return Func1(ProbeOf(ctx), "the sleeper", func(d time.Duration) bool { time.Sleep(d); return true })
}

func TestOnlyOneLongCallIsBlamed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx := t.Context()
		got, err := Run(ctx, func(ctx context.Context) (int, error) {
			sleep := sleeper(ctx)
			for range 100 {
				sleep(Patience * 9 / 10)
			}
			time.Sleep(time.Minute) // our own work may take any time
			return 7, nil
		})
		require.NoError(t, err)
		assert.Equal(t, 7, got)

		start := time.Now()
		_, err = Run(ctx, func(ctx context.Context) (bool, error) { return sleeper(ctx)(time.Hour), nil })
		assert.EqualError(t, err, "the sleeper has not returned after 5s: a callback must end, and quickly")
		assert.ErrorIs(t, err, core.ErrMalformed)
		assert.WithinDuration(t, start.Add(Patience), time.Now(), Patience/10)
		time.Sleep(time.Hour)
	})
}

func TestAStuckWorkerCallsOffTheOthers(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	synctest.Test(t, func(t *testing.T) {
		var waiting atomic.Int64
		_, err := Run(t.Context(), func(ctx context.Context) (bool, error) {
			return true, Each(ctx, 100, func(ctx context.Context) func(int) error {
				return func(i int) error {
					if i == 1 {
						sleeper(ctx)(time.Hour)
						return nil
					}
					waiting.Add(1)
					defer waiting.Add(-1)
					<-ctx.Done()
					return ctx.Err()
				}
			})
		})
		assert.ErrorContains(t, err, "the sleeper has not returned after 5s")
		assert.Zero(t, waiting.Load())
		time.Sleep(time.Hour)
	})
}

func TestEachRunsEveryJobOnce(t *testing.T) {
	runs := make([]int, 1000)
	require.NoError(t, Each(t.Context(), len(runs), func(context.Context) func(int) error {
		return func(i int) error { runs[i]++; return nil }
	}))
	for _, count := range runs {
		require.Equal(t, 1, count)
	}
}

func TestEachReturnsTheLowestNumberedError(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	synctest.Test(t, func(t *testing.T) {
		var started atomic.Int64
		err := Each(t.Context(), 100, func(context.Context) func(int) error {
			return func(i int) error {
				started.Add(1)
				time.Sleep(time.Duration(10-i) * time.Second)
				return fmt.Errorf("job %d", i)
			}
		})
		assert.EqualError(t, err, "job 0")
		assert.EqualValues(t, 3, started.Load())
	})
}

func TestAGoroutineThatExitsIsAnError(t *testing.T) {
	_, errRun := Run(t.Context(), func(context.Context) (bool, error) { runtime.Goexit(); return true, nil })
	errEach := Each(t.Context(), 1, func(context.Context) func(int) error {
		return func(int) error { runtime.Goexit(); return errors.New("not reached") }
	})
	assert.ErrorIs(t, errRun, errGoexit)
	assert.ErrorIs(t, errEach, errGoexit)
}

func TestFinishGivesWorkAMomentAfterTheEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int64
		finish := func(sleeps int) (int, error) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			calls.Store(0)
			return Finish(ctx, func(ctx context.Context) (int, error) {
				for range sleeps {
					sleeper(ctx)(Grace / 4)
					calls.Add(1)
				}
				return sleeps, ctx.Err()
			})
		}
		inTime := int(4*time.Minute/Grace) + 3
		got, err := finish(inTime)
		require.NoError(t, err)
		assert.Equal(t, inTime, got)

		_, err = finish(1000 * inTime)
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		time.Sleep(time.Hour)
		assert.LessOrEqual(t, calls.Load(), int64(inTime+2), "the work must not go on unseen")
	})
}

func TestFinishStillNamesACallbackThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := Run(t.Context(), func(ctx context.Context) (bool, error) {
			return Finish(ctx, func(ctx context.Context) (bool, error) { return sleeper(ctx)(time.Hour), nil })
		})
		assert.ErrorContains(t, err, "the sleeper has not returned")
		time.Sleep(time.Hour)
	})
}
