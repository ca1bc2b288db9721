package netsearch

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/netsim"
)

// leastNear is the least distance within which an outline tells a counter's values apart,
// and rangePerNear how many times that distance a field must span to count as a counter.
const leastNear, rangePerNear = 4, 16

// outlines numbers configurations by their outline, which leaves out where each counter
// stands, but keeps how far it is from zero, or from another counter, if that is near.
// A run whose counters keep rising comes back to the same outline.
//
// The first configuration with an outline stands for them all, so a cycle of outlines is
// only a guess.
type outlines struct {
	m     *netsim.Machine
	near  uint64
	keys  *netsim.Table[uint64]
	first []int32

	// key and anchors are scratch. An anchor is zero, or a counter near none before it.
	key, anchors []uint64
}

func newOutlines(m *netsim.Machine, near uint64) *outlines {
	width := m.N*len(m.Layout.Node) + m.Links*m.Layout.Capacity*(1+len(m.Layout.Message))
	return &outlines{m: m, near: near, keys: netsim.NewTable[uint64](width)}
}

func isCounter(f *core.Field, near uint64) bool { return (f.Greatest-f.Least)/rangePerNear >= near }

func hasCounter(layout *core.Layout, near uint64) bool {
	return slices.ContainsFunc(slices.Concat(layout.Node, layout.Message), func(f core.Field) bool { return isCounter(&f, near) })
}

// Number is as in [netgraph.Numbering].
func (o *outlines) Number(c []int32) (node int32, isNew bool) {
	m := o.m
	o.key = o.key[:0]
	o.anchors = append(o.anchors[:0], 0)
	for _, state := range c[:m.N] {
		o.add(m.Layout.Node, m.Fields(state))
	}
	for _, message := range c[m.N:] {
		if message == netsim.NoMessage {
			o.key = append(o.key, make([]uint64, 1+len(m.Layout.Message))...)
			continue
		}
		o.key = append(o.key, 1)
		o.add(m.Layout.Message, m.MessageFields(message))
	}
	m.Spend(len(o.key))
	if node, isNew = o.keys.Number(o.key); isNew {
		o.first = append(o.first, c...)
	}
	return node, isNew
}

// Row is as in [netgraph.Numbering].
func (o *outlines) Row(node int32) []int32 {
	return o.first[int(node)*o.m.Width:][:o.m.Width]
}

func (o *outlines) add(fields []core.Field, values []uint64) {
	for i, v := range values {
		if isCounter(&fields[i], o.near) {
			v = o.place(v)
		}
		o.key = append(o.key, v)
	}
}

// place numbers the anchor that a counter is near, with its distance from it. If there is
// none, the counter becomes one, and its place is 0.
func (o *outlines) place(counter uint64) uint64 {
	const mostAnchors = 32
	for i, anchor := range o.anchors {
		if distance := counter - anchor + o.near; distance <= 2*o.near {
			return 1 + uint64(i) + mostAnchors*distance
		}
	}
	if len(o.anchors) < mostAnchors {
		o.anchors = append(o.anchors, counter)
	}
	return 0
}

// kind returns a message with each counter that is not near zero at its least.
func (o *outlines) kind(message int32) int32 {
	values := slices.Clone(o.m.MessageFields(message))
	for i := range values {
		if f := &o.m.Layout.Message[i]; isCounter(f, o.near) && values[i]+o.near > 2*o.near {
			values[i] = f.Least
		}
	}
	return o.m.Message(values)
}
