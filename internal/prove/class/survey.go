package class

import (
	"bytes"
	"context"
	"time"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/base/watch"
)

// Surveyed is the size up to which the callbacks that take a bare N are called.
const Surveyed = core.MaxSize

// survey is the sizes of an endless run at which a test of N passes. A test that panics
// has failed.
type survey struct {
	run sizes.Run
	// upTo is the last size that was to be tested.
	upTo int
	// passes has a 1 for each step of the run at which the test passed, or was not due.
	passes []byte
	// period is how many steps it takes to repeat from the step loop on, for ever as far as
	// can be told. It is 0 if nothing is claimed past the last size tested.
	period, loop int
}

// newSurvey tests every size of a run up to a limit, and a few far beyond.
func newSurvey(ctx context.Context, name string, run sizes.Run, upTo int, test func(n int) bool) *survey {
	probe := watch.ProbeOf(ctx)
	defer probe.Leave()
	s := &survey{run: run, upTo: upTo, passes: make([]byte, 0, max(0, upTo-run.From)/run.Step+1)}
	for slowBatches := 0; s.next() <= s.upTo && ctx.Err() == nil; {
		calls, allowed := batchAt(len(s.passes))
		probe.Enter(&name)
		began := time.Now()
		s.extend(test, calls)
		if slowBatches++; time.Since(began) <= allowed {
			slowBatches = 0
		}
		if slowBatches == mostSlowBatches {
			s.cutShort()
			return s
		}
	}
	s.findPeriod()
	for n := 2 * upTo; n <= 1<<30 && s.period > 0; n *= 2 {
		probe.Enter(&name)
		if far := s.firstFrom(n); far > 0 && !safely(test, far) {
			s.period = 0
		}
	}
	return s
}

// A callback whose cost grows with N would take hours to survey, and its work can't be
// counted. So a survey ends early if several batches in a row are a thousand times slower
// than plain arithmetic. That only ever claims less.
const mostSlowBatches = 8

func batchAt(tested int) (calls int, allowed time.Duration) {
	const batch, perCall = 256, 20 * time.Microsecond
	if tested < batch {
		return 1, batch * perCall
	}
	return batch, batch * perCall
}

// cutShort keeps the sizes up to a power of ten, so that the exact moment hardly matters.
func (s *survey) cutShort() {
	limit := 10
	for 10*limit < s.next() {
		limit *= 10
	}
	for len(s.passes) > 0 && s.next()-s.run.Step > limit {
		s.passes = s.passes[:len(s.passes)-1]
	}
}

// next returns the first size that has not been tested.
func (s *survey) next() int { return s.run.From + len(s.passes)*s.run.Step }

// extend tests so many more sizes, or up to the first panic.
func (s *survey) extend(test func(n int) bool, calls int) {
	defer func() {
		if recover() != nil {
			s.passes = append(s.passes, 0)
		}
	}()
	for n := s.next(); calls > 0 && n <= s.upTo; calls, n = calls-1, n+s.run.Step {
		var passed byte
		if s.run.Except > 0 && n%s.run.Except == 0 || test(n) {
			passed = 1
		}
		s.passes = append(s.passes, passed)
	}
}

func safely(test func(n int) bool, n int) (passed bool) {
	defer func() { _ = recover() }()
	return test(n)
}

// findPeriod looks for a pattern that fills the second half of what was tested.
func (s *survey) findPeriod() {
	const longest = 840
	half := s.passes[len(s.passes)/2:]
	if len(s.passes) > 0 && !bytes.Contains(s.passes, []byte{0}) {
		s.period = 1
		return
	}
	for period := 1; period <= min(longest, len(half)/4); period++ {
		if bytes.Equal(half[period:], half[:len(half)-period]) {
			s.period, s.loop = period, len(s.passes)/2
			for s.loop > 0 && s.passes[s.loop-1] == s.passes[s.loop-1+period] {
				s.loop--
			}
			return
		}
	}
}

// has reports whether a size of the run passes.
func (s *survey) has(n int) bool {
	step := (n - s.run.From) / s.run.Step
	if step >= len(s.passes) {
		if s.period == 0 {
			return false
		}
		step = s.loop + (step-s.loop)%s.period
	}
	return s.passes[step] == 1
}

// firstFrom returns the first size from n on that the pattern holds, or 0.
func (s *survey) firstFrom(n int) int {
	n = s.run.From + max(0, n-s.run.From)/s.run.Step*s.run.Step
	for range 2 * s.period {
		if n += s.run.Step; s.run.Has(n) && s.has(n) {
			return n
		}
	}
	return 0
}

// repeats says from which size on the survey repeats, and after how many of its steps.
// With a period of 0 it holds nothing from that size on.
func (s *survey) repeats() (from, period int) {
	if s.period == 0 {
		return s.next(), 0
	}
	return s.run.From + s.loop*s.run.Step, s.period
}
