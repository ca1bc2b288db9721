package trap

import (
	"encoding/binary"
	"math/bits"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/properties"
)

// keys is the form of a node's key: its states, width bytes each, and then its counts.
type keys struct{ width int }

func keysFor(m *engine.Model) keys { return keys{max(1, (bits.Len64(m.States-1)+7)/8)} }

func (k keys) encode(states []engine.State) []byte {
	key := make([]byte, len(states)*k.width)
	for p, s := range states {
		k.put(key, p, s)
	}
	return key
}

func (k keys) put(key []byte, p int, s engine.State) {
	for i := range k.width {
		key[p*k.width+i] = byte(s >> (8 * i))
	}
}

func appendCounts(key []byte, counts daemon.Counts) []byte {
	for _, c := range counts {
		for _, number := range [...]int{c.Waiter, c.Actor, c.Times} {
			key = binary.AppendUvarint(key, uint64(number))
		}
	}
	return key
}

// decode unpacks a key into states, and appends its counts.
func (k keys) decode(key string, states []engine.State, counts daemon.Counts) daemon.Counts {
	for p := range states {
		s := engine.State(key[p*k.width])
		for i := 1; i < k.width; i++ {
			s |= engine.State(key[p*k.width+i]) << (8 * i)
		}
		states[p] = s
	}
	for rest := []byte(key[len(states)*k.width:]); len(rest) > 0; {
		var numbers [3]int
		for i := range numbers {
			number, size := binary.Uvarint(rest)
			numbers[i] = int(number)
			rest = rest[size:]
		}
		counts = append(counts, properties.Count{Waiter: numbers[0], Actor: numbers[1], Times: numbers[2]})
	}
	return counts
}
