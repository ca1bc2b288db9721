package watch

import (
	"context"
	"runtime"
	"time"
)

// Grace is how long [Finish] goes on after its context has ended.
const Grace = time.Second

// Finish runs work that is worth finishing after an interrupt, and that need not look
// at its context, such as confirming a counterexample. If it is not done within Grace
// of the end of ctx, Finish returns the error of ctx, and the work's goroutine ends
// at its next call through [Func1] or [Func2].
func Finish[T any](ctx context.Context, work func(context.Context) (T, error)) (T, error) {
	var result, none T
	lenient, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	t := ProbeOf(ctx).owner.start(lenient, func(ctx context.Context) (err error) {
		result, err = work(ctx)
		return err
	})
	var overdue <-chan time.Time
	for ended := ctx.Done(); ; ended = nil {
		select {
		case <-t.done:
			return result, t.err
		case <-t.probe.stuck:
			return none, errAbandoned
		case <-ended:
			overdue = time.After(Grace)
		case <-overdue:
			t.probe.dismissed.Store(true)
			return none, ctx.Err()
		}
	}
}

func (p *Probe) exitIfDismissed() {
	if p.dismissed.Load() {
		runtime.Goexit()
	}
}
