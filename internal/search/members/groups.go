package members

import (
	"encoding/binary"

	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// grouping is what some labels can tell of the local states.
type grouping struct {
	// groups holds the states that can replace each other anywhere, with no label changed.
	groups                [][]engine.State
	readsLeft, readsRight bool
}

// maxUngrouped is the most states that are tried one by one, where there is no table.
const maxUngrouped = 1 << 12

// groupStates groups the states by some label bits. It fails if they are too many.
func groupStates(e *engine.Evaluator, bits uint32) (g grouping, ok bool) {
	if e.Tabled() {
		return groupByTable(e, bits), true
	}
	g = grouping{readsLeft: true, readsRight: e.ReadsRight()}
	for s := range min(e.States, maxUngrouped) {
		g.groups = append(g.groups, []engine.State{s})
	}
	return g, e.States <= maxUngrouped
}

func groupByTable(e *engine.Evaluator, bits uint32) (g grouping) {
	labels := func(v engine.View) uint32 { return e.Cell(v).Labels() & bits }
	withRight := e.ReadsRight()
	// A state's signature is the labels of all the views in which it has each place.
	signatures := make([][3][]byte, e.States)
	for i := range uint64(e.Views(withRight)) {
		v := e.NthView(i, withRight)
		here := labels(v)
		for place, s := range [...]engine.State{v.Left, v.Self, v.Right} {
			signatures[s][place] = binary.AppendUvarint(signatures[s][place], uint64(here))
		}
		otherLeft, otherRight := v, v
		otherLeft.Left = 0
		otherRight.Right = 0
		if !withRight {
			otherLeft.Right = 0
		}
		g.readsLeft = g.readsLeft || labels(otherLeft) != here
		g.readsRight = g.readsRight || withRight && labels(otherRight) != here
	}
	numbers := map[[3]string]int{}
	for s, signature := range signatures {
		key := [3]string{string(signature[0]), string(signature[1]), string(signature[2])}
		if _, known := numbers[key]; !known {
			numbers[key] = len(g.groups)
			g.groups = append(g.groups, nil)
		}
		g.groups[numbers[key]] = append(g.groups[numbers[key]], engine.State(s))
	}
	return g
}

// overlap is how many states the views of two neighbours share, as far as labels read them.
func (g grouping) overlap() int {
	switch {
	case g.readsLeft && g.readsRight:
		return 2
	case g.readsLeft || g.readsRight:
		return 1
	}
	return 0
}

// viewEndingAt returns the view whose last state is that of process p. window holds the
// groups of p and the two processes before it.
func (g grouping) viewEndingAt(m *engine.Model, p int, window [3]int32) engine.View {
	state := func(i int) engine.State { return g.groups[window[i]][0] }
	if g.readsRight {
		return engine.View{Class: m.Class[(p-1)%m.N], Left: state(0), Self: state(1), Right: state(2)}
	}
	return engine.View{Class: m.Class[p%m.N], Left: state(1), Self: state(2), Right: state(1)}
}
