package engine

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
)

// A wide numbering holds every state that it has numbered. So work that has no end, or
// comes in batches, runs on a scratch copy of its problem, and keeps only its witness.
// A single long run also forgets as it goes. None of this costs a narrow problem anything.

// Scratch returns a copy of a wide problem for one goroutine. The states that it meets are
// freed with it, unless they are kept. A narrow problem is returned as it is.
func (p *Problem) Scratch() *Problem { return p.With(p.Numbering.Scratch()) }

// With returns the problem on a given scratch numbering of its size.
func (p *Problem) With(numbering core.Numbering) *Problem {
	if !p.Wide() {
		return p
	}
	scratch := *p
	scratch.Model = p.with(numbering)
	return &scratch
}

func (m *Model) with(numbering core.Numbering) *Model {
	scratch := *m
	scratch.Numbering = numbering
	return &scratch
}

// Scratch is [Problem.Scratch] for a caller and its model.
func (c *Caller) Scratch() (*Model, *Caller) {
	if !c.model.Wide() || c.err != nil {
		return c.model, c
	}
	m := c.model.with(c.model.Scratch())
	return m, m.newCaller(c.probe)
}

// KeepWitness makes a witness of a scratch problem one of the problem that it was made
// from. It may be nil.
func (m *Model) KeepWitness(w *Witness) {
	if w != nil && m.Wide() {
		*w = *w.Mapped(m.Keep)
	}
}

// KeepStates is KeepWitness for a configuration.
func (m *Model) KeepStates(states []State) {
	for p, s := range states {
		states[p] = m.Keep(s)
	}
}

// forgetAfter is how many states a run may meet before it forgets any.
const forgetAfter = 1 << 14

// Forgetter bounds the memory of a long run on a scratch problem.
type Forgetter struct {
	ring *Ring
	// wide is kept here, since Forget is called at every step.
	wide bool
	// held is how many states there were before, all of which stay. The next round of
	// forgetting is due at limit.
	held, limit int
}

// NewForgetter returns a forgetter of the states that are first met from now on.
func (r *Ring) NewForgetter() Forgetter {
	held := r.Held()
	return Forgetter{ring: r, wide: r.Wide(), held: held, limit: held + forgetAfter}
}

// Forget drops those states, once they are many. It spares what the ring and its monitors
// need, and the given ones. Rules that the ring gave out are no longer valid.
func (f *Forgetter) Forget(spared ...State) {
	if f.wide && f.ring.Held() >= f.limit {
		f.forget(spared)
	}
}

func (f *Forgetter) forget(spared []State) {
	r := f.ring
	needed := slices.Concat(spared, r.states, r.pastStates())
	r.Forget(f.held, needed)
	clear(r.viewCache.entries)
	r.ruleCache = ruleCache{}
	f.limit = r.Held() + len(needed) + forgetAfter
}

// pastStates returns the states from which a trace of the run may yet be rebuilt.
func (r *Ring) pastStates() (states []State) {
	logs := [][]change{r.last}
	if r.overtaking != nil {
		logs = append(logs, r.overtaking.log)
	}
	for _, m := range r.monitors {
		logs = append(logs, m.history)
	}
	for _, log := range logs {
		for _, c := range log {
			states = append(states, c.old)
		}
	}
	return states
}
