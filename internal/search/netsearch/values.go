package netsearch

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/netsim"
)

// value is one field of one node or message of a configuration.
type value struct {
	core.Field
	offset uint64
	// index counts the values of the configuration.
	index int
}

// rewrite replaces the offset of each value of a configuration.
func rewrite(m *netsim.Machine, c netsim.Config, change func(value) uint64) {
	index := 0
	changed := func(fields []core.Field, old []uint64) []uint64 {
		values := make([]uint64, len(fields))
		for i, f := range fields {
			values[i] = f.Least + change(value{f, old[i] - f.Least, index})
			index++
		}
		return values
	}
	for p := range m.N {
		c[p] = m.Node(p, changed(m.Layout.Node, m.Fields(c[p])))
		for side := range m.Layout.Sides() {
			queue := m.Queue(c, m.LinkFrom(p, side))
			for i, message := range queue {
				queue[i] = m.Message(changed(m.Layout.Message, m.MessageFields(message)))
			}
		}
	}
}

func valuesOf(m *netsim.Machine, c netsim.Config) (values []value) {
	rewrite(m, slices.Clone(c), func(v value) uint64 {
		values = append(values, v)
		return v.offset
	})
	return values
}
