//go:build bench

package plain

import (
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/ring"
)

// Input is what a library draws for the harness.
type Input struct {
	Size      int
	Shape     Shape
	Scheduler Scheduler
	// Start numbers the processes' states, modulo how many there are. Missing ones are 0.
	Start []uint32
	// Schedule holds the first picks of the Random scheduler: masks over the enabled
	// processes or, under the central daemon, places among them.
	Schedule []uint64
	// Seed decides its other picks, and the coins, which are fair.
	Seed uint64
}

// Shape is the form of a start. All but Drawn use only its first number.
type Shape int

// The shapes, and their number.
const (
	Drawn Shape = iota
	Constant
	Rising
	Falling
	Shapes int = iota
)

// Scheduler is how processes are picked. One that the daemon forbids acts as Random.
type Scheduler int

// The schedulers, and their number.
const (
	Random     Scheduler = iota
	First                // the lowest enabled process
	Last                 // the highest
	SweepRight           // the next one after the last to move
	SweepLeft
	Everyone
	StarveZero     // everyone once, and then process 0 only if it is alone
	Schedulers int = iota
)

func (s Scheduler) legalUnder(d ring.Daemon) bool {
	switch s {
	case First, Last:
		return d != ring.WeaklyFair
	case Everyone, StarveZero:
		return !movesOne(d)
	default:
		return true
	}
}

// movesOne holds for the daemons under which the harness picks a single process.
func movesOne(d ring.Daemon) bool { return d == ring.Central || d == ring.LocallyCentral }

// Decode reads an input off a fuzzer's bytes. Its minimizer deletes bytes and
// rewrites them to '0', so both count as 0.
func Decode(data []byte, sizes []int) Input {
	take := func(count int) (number uint64) {
		for i := range min(count, len(data)) {
			number |= uint64(data[0]-'0') << (8 * i)
			data = data[1:]
		}
		return number
	}
	var in Input
	in.Size = sizes[int(take(1))%len(sizes)]
	in.Shape = Shape(int(take(1)) % Shapes)
	in.Scheduler = Scheduler(int(take(1)) % Schedulers)
	in.Seed = take(2)
	for range in.Size {
		in.Start = append(in.Start, uint32(take(4)))
	}
	for len(data) > 0 {
		in.Schedule = append(in.Schedule, take(min(8, (in.Size+7)/8)))
	}
	return in
}

// StartOf returns an input's start.
func StartOf[S comparable](p ring.Protocol[S], in Input) ([]S, error) {
	domain, err := core.NewDomain(p.Min, p.Max, in.Size)
	if err != nil {
		return nil, err
	}
	numbers := make([]uint32, in.Size)
	copy(numbers, in.Start)
	start := make([]S, in.Size)
	for i := range start {
		number := uint64(numbers[0])
		switch in.Shape {
		case Drawn:
			number = uint64(numbers[i])
		case Constant:
		case Rising:
			number += uint64(i)
		case Falling:
			number += uint64(in.Size - 1 - i)
		}
		start[i] = domain.Decode(number % domain.States)
	}
	return start, nil
}
