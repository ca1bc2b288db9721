// Package watch runs work that calls user code, on one goroutine or many, and
// reports a callback that never returns.
package watch

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ringcheck/ringcheck/internal/base/core"
)

// Patience is how long one callback may take. It is half of the time that Go's
// fuzzer allows an input.
const Patience = 5 * time.Second

// Patience is counted in ticks rather than read off the clock, so that a
// suspended machine blames nobody.
const ticks = 50

var errGoexit = core.Malformed("a callback ended its goroutine (t.Fatal, t.Skip or runtime.Goexit) instead of returning")

type probeKey struct{}

// Probe shows which callback one goroutine is in.
type Probe struct {
	inside   atomic.Pointer[string]
	lazyName atomic.Pointer[func() string]
	_        [48]byte // keeps the cores off each other's cache line

	owner *supervisor
	seen  *string // the supervisor's mark on the call in progress
	age   int
	stuck chan struct{}
	// dismissed is set once nobody waits for the goroutine's work.
	dismissed atomic.Bool
}

// ProbeOf returns the probe of the goroutine that was given ctx. Outside [Run]
// it is one that nobody watches.
func ProbeOf(ctx context.Context) *Probe {
	if p, ok := ctx.Value(probeKey{}).(*Probe); ok {
		return p
	}
	return &Probe{owner: &supervisor{probes: map[*Probe]bool{}}}
}

// Enter notes that the goroutine is about to call the callback with a name.
func (p *Probe) Enter(name *string) { p.inside.Store(name) }

// unnamed stands for a name that is still to be worked out, or that could not be.
var unnamed = "a callback or a String method"

// EnterLazily is Enter for a name that is costly. It is asked for only if the callback hangs,
// and on another goroutine.
func (p *Probe) EnterLazily(name func() string) {
	p.lazyName.Store(&name)
	p.Enter(&unnamed)
}

// stuckIn returns the name of the callback that hangs. Working that out may hang too.
func (p *Probe) stuckIn(entered string) string {
	if entered != unnamed {
		return entered
	}
	name, found := *p.lazyName.Load(), make(chan string, 1)
	go func() {
		defer func() { _ = recover() }() // the callback may have returned after all, and let go of its arguments
		found <- name()
	}()
	select {
	case text := <-found:
		return text
	case <-time.After(time.Second):
		return unnamed
	}
}

// Leave notes that it is in none.
func (p *Probe) Leave() { p.inside.Store(nil) }

// Func1 returns f, watched under a name. A nil f stays nil.
func Func1[A, R any](p *Probe, name string, f func(A) R) func(A) R {
	if f == nil {
		return nil
	}
	return func(a A) R {
		p.exitIfDismissed()
		p.Enter(&name)
		defer p.Leave()
		return f(a)
	}
}

// Func2 is [Func1] for two arguments.
func Func2[A, B, R any](p *Probe, name string, f func(A, B) R) func(A, B) R {
	if f == nil {
		return nil
	}
	return func(a A, b B) R {
		p.exitIfDismissed()
		p.Enter(&name)
		defer p.Leave()
		return f(a, b)
	}
}

type supervisor struct {
	mu     sync.Mutex
	probes map[*Probe]bool
}

// task is a watched goroutine.
type task struct {
	probe *Probe
	done  chan struct{}
	err   error
}

func (s *supervisor) start(ctx context.Context, work func(context.Context) error) *task {
	t := &task{probe: &Probe{owner: s, stuck: make(chan struct{})}, done: make(chan struct{}), err: errGoexit}
	s.mu.Lock()
	s.probes[t.probe] = true
	s.mu.Unlock()
	go func() {
		defer close(t.done)
		defer func() {
			s.mu.Lock()
			delete(s.probes, t.probe)
			s.mu.Unlock()
		}()
		t.err = work(context.WithValue(ctx, probeKey{}, t.probe))
	}()
	return t
}

// errAbandoned stands in until Run replaces it with the callback's name.
var errAbandoned = core.Malformed("a callback never returned")

func (t *task) wait() error {
	select {
	case <-t.done:
		return t.err
	case <-t.probe.stuck:
		return errAbandoned
	}
}

// tick ages the calls in progress, gives up on those that are too old, and
// returns the name of one of them.
func (s *supervisor) tick() (stuck string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for p := range s.probes {
		switch inside := p.inside.Load(); {
		case inside == nil:
		case inside != p.seen:
			// Any later call overwrites the mark, even one to the same callback.
			mark := *inside
			p.inside.CompareAndSwap(inside, &mark)
			p.seen = &mark
			p.age = 0
		case p.age < ticks:
			p.age++
		default:
			stuck = p.stuckIn(*inside)
			close(p.stuck)
			delete(s.probes, p)
		}
	}
	return stuck
}

// Run runs work under watch. If a callback outlasts the patience, Run cancels
// the rest and names it; only goroutines stuck in user code are left behind.
func Run[T any](ctx context.Context, work func(context.Context) (T, error)) (T, error) {
	if _, watched := ctx.Value(probeKey{}).(*Probe); watched {
		return work(ctx)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var (
		result, none T
		stuck        error
		s            = &supervisor{probes: map[*Probe]bool{}}
	)
	t := s.start(ctx, func(ctx context.Context) (err error) {
		result, err = work(ctx)
		return err
	})
	ticker := time.NewTicker(Patience / ticks)
	defer ticker.Stop()
	for {
		select {
		case <-t.done:
			if stuck != nil {
				return none, stuck
			}
			return result, t.err
		case <-t.probe.stuck:
			return none, stuck
		case <-ticker.C:
			if name := s.tick(); name != "" && stuck == nil {
				stuck = core.Malformed("%s has not returned after %v: a callback must end, and quickly", name, Patience)
				cancel()
			}
		}
	}
}

// Each calls job for 0..jobs-1, in order of starting, on all cores. Every
// goroutine gets its own job function from newWorker, with a context that
// carries its probe. After an error no new job starts, and the error of the
// lowest-numbered job is returned, so that it does not depend on timing.
func Each(ctx context.Context, jobs int, newWorker func(context.Context) (job func(i int) error)) error {
	var (
		next     atomic.Int64
		mu       sync.Mutex
		failedAt = jobs
		failure  error
	)
	work := func(ctx context.Context) error {
		job := newWorker(ctx)
		for {
			i := int(next.Add(1) - 1)
			if i >= jobs {
				return nil
			}
			err := ctx.Err()
			if err == nil {
				err = job(i)
			}
			if err != nil {
				next.Store(int64(jobs))
				mu.Lock()
				if i < failedAt {
					failedAt, failure = i, err
				}
				mu.Unlock()
			}
		}
	}
	var tasks []*task
	for range min(jobs, runtime.GOMAXPROCS(0)) {
		tasks = append(tasks, ProbeOf(ctx).owner.start(ctx, work))
	}
	var lost error
	for _, t := range tasks {
		if err := t.wait(); err != nil {
			lost = err
		}
	}
	if lost != nil {
		return lost
	}
	return failure
}
