package engine

import (
	"context"

	"github.com/ringcheck/ringcheck/internal/base/watch"
)

// LabelsAlone calls the atoms with some label bits on a process in each role and state, in
// order, until visit returns false. An atom that read no neighbour has that value whatever the
// neighbours are, and its bit is in settled. No table is needed.
func (e *Evaluator) LabelsAlone(ctx context.Context, bits uint32, visit func(self State, labels, settled uint32) bool) {
	user := e.newCaller(watch.ProbeOf(ctx))
	defer func() { e.user.fail(user.err) }()
	for self := range e.States {
		for class := range int32(len(e.Roles)) {
			var labels, settled uint32
			for bit := range e.atoms {
				if bits>>bit&1 == 0 {
					continue
				}
				labels |= user.labels(e.atoms[bit:bit+1], View{class, self, self, self}) << bit
				if left, right := user.code.ReadLeft(), user.ReadRight(); !left && !right {
					settled |= 1 << bit
				}
			}
			if user.err != nil || ctx.Err() != nil || !visit(self, labels, settled) {
				return
			}
		}
	}
}
