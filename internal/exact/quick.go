package exact

import (
	"context"
	"errors"

	"github.com/ringcheck/ringcheck/internal/engine"
)

// Quick is the limit up to which a check, or shrinking, exhausts a size rather
// than searching it: a fraction of a second.
var Quick = Limits{Work: 8e6, Memory: 256 << 20}

// DecideAt is Decide for a problem that it compiles only if there is hope. A job
// that does not fit is no error here.
func DecideAt(
	ctx context.Context, n int,
	states func(context.Context, int) (uint64, error),
	problem func(context.Context, int) (*engine.Problem, error),
	l Limits,
) (result Result, tooLarge *TooLargeError, err error) {
	count, err := states(ctx, n)
	if err != nil {
		return result, nil, err
	}
	if Hopeless(count, n, l) {
		return result, &TooLargeError{Reason: "has far too many configurations"}, nil
	}
	p, err := problem(ctx, n)
	if err == nil {
		result, err = Decide(ctx, p, l)
	}
	if errors.As(err, &tooLarge) {
		return Result{}, tooLarge, nil
	}
	return result, nil, err
}
