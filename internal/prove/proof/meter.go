package proof

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// pollWork is how much work may pass between two looks at the context.
const pollWork = 1 << 15

// OutOfWork is why a meter stops at its limit on work.
const OutOfWork = "ran out of work"

// ErrStopped stands for whatever has stopped a meter, in code that returns errors.
var ErrStopped = errors.New("the meter has stopped")

// Meter counts the work and the memory of one attempt. Once it has stopped it stays
// stopped, and whatever was computed since is meaningless, so an answer must pass
// through [Meter.Finish].
type Meter struct {
	ctx      context.Context
	limits   Limits
	work     int64
	nextPoll int64
	held     int64
	mostHeld int64
	// why is empty until the meter stops.
	why string
}

// NewMeter returns a meter that stops at the limits, or when ctx ends.
func NewMeter(ctx context.Context, l Limits) *Meter {
	return &Meter{ctx: ctx, limits: l}
}

// Spend counts work, and reports whether the attempt may go on.
func (m *Meter) Spend(work int) bool {
	m.work += int64(work)
	if m.work >= m.nextPoll {
		m.poll()
	}
	return m.why == ""
}

func (m *Meter) poll() {
	m.nextPoll = m.work + int64(min(pollWork, m.limits.Work-float64(m.work)+1))
	switch {
	case m.why != "":
	case float64(m.work) > m.limits.Work:
		m.why = OutOfWork
	case m.ctx.Err() != nil:
		m.why = "was cancelled"
	}
}

// Hold counts memory that is about to be taken, or with a negative number given
// back, and reports whether the attempt may go on.
func (m *Meter) Hold(bytes int64) bool {
	m.held += bytes
	m.mostHeld = max(m.mostHeld, m.held)
	if m.held > m.limits.Memory && m.why == "" {
		m.why = fmt.Sprintf("needs more than the limit of %.4g MiB", float64(m.limits.Memory)/(1<<20))
	}
	return m.why == ""
}

// Charge counts work that needs some bytes only while it lasts. It returns [ErrStopped]
// unless the attempt may go on.
func (m *Meter) Charge(work int, bytes int64) error {
	m.Spend(work)
	m.Hold(bytes)
	m.held -= bytes
	if m.Stopped() {
		return ErrStopped
	}
	return nil
}

// Try runs a piece of the attempt that may spend only so much, and that returns
// [ErrStopped] if the meter stops. If it spends more, it alone is given up, and the attempt
// goes on without what it held. A lack of memory ends the whole attempt, so that one which
// finishes has the same result under any limit on memory.
func (m *Meter) Try(work float64, piece func() error) (gaveUp bool, _ error) {
	whole, held := m.limits.Work, m.held
	m.limits.Work = min(whole, float64(m.work)+work)
	m.nextPoll = m.work
	err := piece()
	m.limits.Work = whole
	if m.why != OutOfWork {
		return false, err
	}
	m.why = ""
	m.held = held
	m.poll()
	return true, m.Charge(0, 0)
}

// Stop ends the attempt for a reason of the prover's own, unless it has already ended.
func (m *Meter) Stop(why string) { m.why = cmp.Or(m.why, why) }

// Stopped reports whether a limit has been passed, or the context has ended.
func (m *Meter) Stopped() bool { return m.why != "" }

// Limits returns those at which the meter stops.
func (m *Meter) Limits() Limits { return m.limits }

// Work returns what has been spent.
func (m *Meter) Work() float64 { return float64(m.work) }

// Held returns the bytes that are held.
func (m *Meter) Held() int64 { return m.held }

// MostHeld returns the most bytes that were asked for at once.
func (m *Meter) MostHeld() int64 { return m.mostHeld }

// Finish returns the answer with its work filled in. If the meter has stopped, the
// answer is that it gave up.
func (m *Meter) Finish(a Answer) (Answer, error) {
	if err := m.ctx.Err(); err != nil {
		return Answer{}, err
	}
	if m.Stopped() {
		a = Answer{Status: GaveUp, Why: m.why}
	}
	a.Work = float64(m.work)
	return a, nil
}

// Budget returns the meter in the form that the checker takes.
func (m *Meter) Budget() verify.Budget { return budget{m} }

type budget struct{ meter *Meter }

func (b budget) Spend(work int) error  { return b.meter.Charge(work, 0) }
func (b budget) Fit(bytes int64) error { return b.meter.Charge(0, bytes) }
