package sweep

import (
	"context"
	"errors"

	"github.com/ringcheck/ringcheck/internal/prove/proof"
)

// pollWork is the work between two looks at the context: well under a millisecond.
const pollWork = 1 << 15

var (
	errWork   = errors.New("out of work")
	errMemory = errors.New("out of memory")
)

// meter counts the work of one attempt, and ends it with errWork, errMemory or the
// context's error.
type meter struct {
	ctx      context.Context
	limits   proof.Limits
	spent    float64
	nextPoll float64
	// held is the bytes that outlast the piece of work in hand.
	held int64
}

// Spend counts work.
func (m *meter) Spend(work int) error {
	m.spent += float64(work)
	if m.spent > m.limits.Work {
		return errWork
	}
	if m.spent < m.nextPoll {
		return nil
	}
	m.nextPoll = m.spent + pollWork
	return m.ctx.Err()
}

// Fit asks whether the piece of work in hand may hold this many bytes.
func (m *meter) Fit(bytes int64) error {
	if m.held+bytes > m.limits.Memory {
		return errMemory
	}
	return nil
}

// charge is Spend and Fit.
func (m *meter) charge(work int, bytes int64) error {
	if err := m.Spend(work); err != nil {
		return err
	}
	return m.Fit(bytes)
}

// hold counts bytes that are kept.
func (m *meter) hold(bytes int64) error {
	if err := m.Fit(bytes); err != nil {
		return err
	}
	m.held += bytes
	return nil
}

// capped runs a job that may do only so much of the work that is left.
func (m *meter) capped(work float64, job func() error) error {
	whole := m.limits.Work
	m.limits.Work = min(whole, m.spent+work)
	err := job()
	m.limits.Work = whole
	return err
}

// pastLimit reports whether an error is that of a limit, rather than of the context.
func pastLimit(err error) bool { return errors.Is(err, errWork) || errors.Is(err, errMemory) }
