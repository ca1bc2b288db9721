package proof

import (
	"cmp"
	"context"
	"fmt"
)

// pollWork is how much work may pass between two looks at the context.
const pollWork = 1 << 15

// Meter counts the work and the memory of one attempt. Once it has stopped it stays
// stopped, and whatever was computed since is meaningless, so an answer must pass
// through [Meter.Finish].
type Meter struct {
	ctx      context.Context
	limits   Limits
	work     int64
	nextPoll int64
	held     int64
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
		m.why = "ran out of work"
	case m.ctx.Err() != nil:
		m.why = "was cancelled"
	}
}

// Hold counts memory that is about to be taken, or with a negative number given
// back, and reports whether the attempt may go on.
func (m *Meter) Hold(bytes int64) bool {
	m.held += bytes
	if m.held > m.limits.Memory && m.why == "" {
		m.why = fmt.Sprintf("needs more than the limit of %.4g MiB", float64(m.limits.Memory)/(1<<20))
	}
	return m.why == ""
}

// Stop ends the attempt for a reason of the prover's own, unless it has already ended.
func (m *Meter) Stop(why string) { m.why = cmp.Or(m.why, why) }

// Stopped reports whether a limit has been passed, or the context has ended.
func (m *Meter) Stopped() bool { return m.why != "" }

// Work returns what has been spent.
func (m *Meter) Work() float64 { return float64(m.work) }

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
