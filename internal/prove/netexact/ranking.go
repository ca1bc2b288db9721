package netexact

import (
	"math"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/netsim"
)

// size counts a network's configurations, the events of all of them, and the different
// calls of its handlers. The counts are exact where they fit a float.
type size struct{ configurations, events, reactions float64 }

func sizeOf(l *core.Layout, n int) size {
	states, messages, sides := count(l.Node), count(l.Message), float64(l.Sides())
	// contents counts those of one link, and takeable the messages that may leave them.
	var contents, takeable float64
	for length := range l.Capacity + 1 {
		ofLength := math.Pow(messages, float64(length))
		contents += ofLength
		takeable += ofLength * float64(min(length, l.Places()))
	}
	ways := 1.0
	for _, allowed := range [...]bool{!l.Reliable, l.Duplicate} {
		if allowed {
			ways++
		}
	}
	nodes := float64(n)
	s := size{configurations: math.Pow(states*math.Pow(contents, sides), nodes), reactions: nodes * states * (1 + sides*messages)}
	ticks := s.configurations * nodes
	if l.Lockstep {
		ticks = math.Pow(states, nodes)
	}
	s.events = ticks + s.configurations/contents*takeable*ways*sides*nodes
	return s
}

func count(fields []core.Field) float64 {
	values := 1.0
	for _, f := range fields {
		values *= float64(f.Greatest-f.Least) + 1
	}
	return values
}

// ranking numbers all the configurations of a network by arithmetic, in lexicographic order.
type ranking struct {
	m                *netsim.Machine
	states, messages int32
	// shorter counts, by length, the contents of a link that are shorter. Its last entry counts all.
	shorter []int32
	row     netsim.Config
}

// newRanking needs a new machine, so that it numbers node states and messages in order.
func newRanking(m *netsim.Machine) *ranking {
	layout := m.Layout
	r := &ranking{m: m, states: int32(count(layout.Node)), messages: int32(count(layout.Message)), shorter: []int32{0}, row: m.Blank()}
	for p := range m.N {
		for rank := range r.states {
			m.Node(p, valuesOf(layout.Node, rank))
		}
	}
	for rank := range r.messages {
		m.Message(valuesOf(layout.Message, rank))
	}
	for length := range layout.Capacity + 1 {
		r.shorter = append(r.shorter, r.shorter[length]*r.messages+1)
	}
	return r
}

func valuesOf(fields []core.Field, rank int32) []uint64 {
	values, rest := make([]uint64, len(fields)), uint64(rank)
	for i := len(fields) - 1; i >= 0; i-- {
		span := fields[i].Greatest - fields[i].Least + 1
		values[i] = fields[i].Least + rest%span
		rest /= span
	}
	return values
}

func (r *ranking) contents() int32 { return r.shorter[len(r.shorter)-1] }

// Number returns the rank of a configuration. None is new.
func (r *ranking) Number(c []int32) (rank int32, isNew bool) {
	sides := r.m.Links / r.m.N
	for p := range r.m.N {
		rank = rank*r.states + c[p] - int32(p)*r.states
		for link := p * sides; link < (p+1)*sides; link++ {
			// Counting messages from 1 gives each content its place, shorter ones first.
			var content int32
			for _, message := range r.m.Queue(c, link) {
				content = content*r.messages + message + 1
			}
			rank = rank*r.contents() + content
		}
	}
	return rank, false
}

// Row returns the configuration with a rank.
func (r *ranking) Row(rank int32) []int32 {
	sides := r.m.Links / r.m.N
	for p := r.m.N - 1; p >= 0; p-- {
		for link := (p+1)*sides - 1; link >= p*sides; link-- {
			r.fill(r.m.Places(r.row, link), rank%r.contents())
			rank /= r.contents()
		}
		r.row[p] = int32(p)*r.states + rank%r.states
		rank /= r.states
	}
	return r.row
}

func (r *ranking) fill(places []int32, content int32) {
	for place := len(places) - 1; place >= 0; place-- {
		if content < r.shorter[place+1] {
			places[place] = netsim.NoMessage
			continue
		}
		places[place] = (content - 1) % r.messages
		content = (content - 1) / r.messages
	}
}
