package gotest

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

// interrupted is set once a test has caught a signal, which is meant for the whole
// run: later contexts then end at once.
var interrupted atomic.Bool

// Context ends on Ctrl-C or SIGTERM, and early enough before a test's deadline to
// report. Inside a synctest bubble it sees neither.
func Context(t testing.TB) (context.Context, context.CancelFunc) {
	if InBubble() {
		return context.WithCancel(context.Background())
	}
	// Not t.Context: that has ended by the time a cleanup runs.
	signalled, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	if interrupted.Load() {
		stop()
	}
	// A later signal kills. Not at once, because wrappers such as timeout deliver one twice.
	disarm := context.AfterFunc(signalled, func() { time.AfterFunc(time.Second, stop) })
	ctx, cancel := BeforeDeadline(signalled, t)
	return ctx, sync.OnceFunc(func() {
		if errors.Is(signalled.Err(), context.Canceled) {
			interrupted.Store(true)
		}
		cancel()
		if disarm() {
			stop()
		}
	})
}

// leastMargin is the time to leave for a report, if there is twice as much.
const leastMargin = 3 * time.Second

// BeforeDeadline returns a context that ends early enough before a test's deadline
// to report.
func BeforeDeadline(ctx context.Context, t testing.TB) (context.Context, context.CancelFunc) {
	timed, ok := t.(interface{ Deadline() (time.Time, bool) })
	if !ok {
		return context.WithCancel(ctx)
	}
	deadline, set := timed.Deadline()
	if !set {
		return context.WithCancel(ctx)
	}
	left := time.Until(deadline)
	margin := min(left/2, max(left/10, leastMargin))
	return context.WithTimeout(ctx, left-margin)
}

// InBubble reports whether the caller runs under synctest.Test, where it is fatal to
// ask for the deadline or to wait for a signal. The clock there has no monotonic
// reading for Round to strip.
func InBubble() bool {
	now := time.Now()
	return now == now.Round(0) //nolint:staticcheck // Equal ignores the reading
}
