package members

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// grouping is what some labels can tell of the local states.
type grouping struct {
	// groups holds the states that can replace each other anywhere, with no label changed.
	groups                [][]engine.State
	readsLeft, readsRight bool
}

// Where there is no table, up to maxSorted states are sorted, into up to maxGroups.
const maxSorted, maxGroups = 1 << 24, 1 << 12

// groupStates groups the states by some label bits. It may leave out those that can never have
// the labels that every process needs. It fails if the groups are too many.
func groupStates(ctx context.Context, e *engine.Evaluator, bits, needed uint32) (g grouping, ok bool) {
	if e.Tabled() {
		return groupByTable(e, bits), true
	}
	if e.States > maxSorted/uint64(len(e.Roles)) {
		return g, false
	}
	// Only if no atom ever reads a neighbour can two states be known to be alike.
	var (
		usable    []engine.State
		signature []byte
		roles     int
		canServe  bool
	)
	numbers := map[string]int{}
	e.LabelsAlone(ctx, bits, func(self engine.State, labels, settled uint32) bool {
		g.readsLeft = g.readsLeft || settled != bits
		canServe = canServe || needed&settled&^labels == 0
		signature = binary.AppendUvarint(signature, uint64(labels))
		if roles++; roles < len(e.Roles) {
			return true
		}
		if canServe {
			g.add(numbers, string(signature), self)
			usable = append(usable[:min(len(usable), maxGroups)], self)
		}
		signature, roles, canServe = signature[:0], 0, false
		return !g.readsLeft || len(usable) <= maxGroups
	})
	if g.readsLeft {
		g.readsRight = e.ReadsRight()
		g.groups = slices.Collect(slices.Chunk(usable, 1))
	}
	return g, len(g.groups) <= maxGroups
}

// add puts a state in the group that has its signature.
func (g *grouping) add(numbers map[string]int, signature string, s engine.State) {
	if _, known := numbers[signature]; !known {
		numbers[signature] = len(g.groups)
		g.groups = append(g.groups, nil)
	}
	g.groups[numbers[signature]] = append(g.groups[numbers[signature]], s)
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
	numbers := map[string]int{}
	for s, signature := range signatures {
		g.add(numbers, string(slices.Concat(signature[:]...)), engine.State(s))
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
