package network_test

import (
	"context"
	"fmt"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring/network"
)

// Member passes a token round a ring by counter flushing. It knows nothing of ringcheck.
type Member struct {
	first   bool
	laps    uint8
	lap     uint8
	holding bool
	send    func(lap uint8)
}

func (m *Member) Receive(lap uint8) {
	if m.first == (lap == m.lap) {
		m.lap, m.holding = lap, true
	}
}

func (m *Member) Tick() {
	if m.first && m.holding {
		m.lap = (m.lap + 1) % m.laps
	}
	m.holding = false
	m.send(m.lap)
}

// Three members need five numbers, since each link may hold one too.
func Example() {
	for _, laps := range []uint8{4, 5} {
		members := network.Ring[*Member, uint8]{
			Name: "token",
			New: func(port network.Port[uint8]) *Member {
				return &Member{first: port.Index() == 0, laps: laps, send: func(lap uint8) { port.Send(network.Right, lap) }}
			},
			State: func(m *Member, f *network.Fields) {
				network.Between(f, "lap", &m.lap, 0, laps-1)
				network.Any(f, "holding", &m.holding)
			},
			Message:   func(lap *uint8, f *network.Fields) { network.Between(f, "lap", lap, 0, laps-1) },
			OnMessage: func(m *Member, _ network.Side, lap uint8) { m.Receive(lap) },
			OnTick:    (*Member).Tick,
		}
		holds := members.Node(func(m *Member) bool { return m.holding })
		report, err := fuzz.Suite[network.State]{
			Protocol:   members.Protocol(),
			Properties: []properties.Property[network.State]{properties.Stabilizes(properties.AtMost(1, "token", holds))},
			Sizes:      []int{2, 3},
		}.Run(context.Background())
		if err != nil {
			panic(err)
		}
		fmt.Println(laps, "numbers:", report.Verdict())
	}
	// Output:
	// 4 numbers: violated
	// 5 numbers: proved
}
