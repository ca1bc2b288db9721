package command

import (
	"context"
	"runtime/debug"

	"github.com/ringcheck/ringcheck/fuzz"
)

// unlessInterrupted runs work that cannot look at a context, such as decoding or
// drawing a huge file. If ctx ends first, the work is left to finish by itself, so it
// must write nothing.
func unlessInterrupted[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, none T
	if ctx.Err() != nil {
		return none, ctx.Err()
	}
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// fitLargeFiles has the garbage collector work harder near 2 GiB, where it would let the
// heap grow to twice what a file at the limit needs. A lower GOMEMLIMIT stands.
func fitLargeFiles() {
	const limit = 1792 << 20
	debug.SetMemoryLimit(min(limit, debug.SetMemoryLimit(-1)))
}

func loadTranscript(ctx context.Context, path string) (*fuzz.Transcript, error) {
	fitLargeFiles()
	return unlessInterrupted(ctx, func() (*fuzz.Transcript, error) { return fuzz.LoadTranscript(path) })
}
