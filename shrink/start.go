package shrink

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// tryStart tries the script with one variable changed at processes from..to.
func (e *editor) tryStart(v *core.Variable, from, to int, change func(value uint64) uint64) bool {
	start := slices.Clone(e.script.start)
	for p := from; p < to; p++ {
		start[p] = v.Set(start[p], change(v.Get(start[p])))
	}
	e.budget -= len(start)
	return e.lowersStart(start) && e.try(script{start, e.script.steps})
}

func (e *editor) lowersStart(start []engine.State) bool {
	return slices.CompareFunc(start, e.script.start, e.ring.Compare) < 0
}

// shiftVariables zeroes a variable from some process on, or subtracts that
// process's value from there on. Protocols that compare neighbours notice the
// second only at the seam.
func (e *editor) shiftVariables() {
	for p := 0; p < e.ring.N && e.going(); p++ {
		for i := range e.ring.Variables {
			v := &e.ring.Variables[i]
			first := v.Get(e.script.start[p])
			if !e.tryStart(v, p, e.ring.N, func(uint64) uint64 { return 0 }) {
				e.tryStart(v, p, e.ring.N, func(value uint64) uint64 { return v.Sub(value, first) })
			}
		}
	}
}

// lowerStates lowers each value on its own: to 0, or by ever smaller amounts.
func (e *editor) lowerStates() {
	for p := range e.ring.N {
		for i := range e.ring.Variables {
			v := &e.ring.Variables[i]
			for by := v.Get(e.script.start[p]); by > 0 && e.going(); {
				if !e.tryStart(v, p, p+1, func(value uint64) uint64 { return value - min(by, value) }) {
					by /= 2
				}
			}
		}
	}
}
