package record

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// networkText is a file with every kind of event.
func networkText(t testing.TB) string {
	t.Helper()
	data, err := os.ReadFile("testdata/network.json")
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestANetworkKeepsItsMeaningAndLayout(t *testing.T) {
	d := decoded(t, networkText(t))
	assert.Equal(t, networkText(t), encoded(t, d))
	assert.Equal(t, Settings{Capacity: 2, BothWays: true, Duplicate: true, Reorder: true}, d.Network.Settings)
	assert.True(t, d.Network.Message[1].Unsigned)

	traffic := TrafficOf(d.Size, d.Start.Links)
	traffic.Take(&d.Steps[0])
	traffic.Take(&d.Steps[1])
	assert.Equal(t, Traffic{{{{0, 7}}, nil}, {nil, {{1, 0}}}, {nil, {{1, 4}}}}, traffic)
	assert.Equal(t, decoded(t, networkText(t)), d, "taking a step changes no document")
	traffic.Take(&Step{Fault: true, Moves: []Move{{Process: 0}, {Process: 1}}, Links: []Link{{Node: 1, To: Right, Messages: []Message{{0, 0}}}}})
	assert.Equal(t, Traffic{{}, {{{0, 0}}, nil}, {nil, {{1, 4}}}}, traffic)

	_, err := Decode([]byte(rounded(t, networkText(t))))
	assert.ErrorIs(t, err, errRounded)
}

func TestADamagedNetworkIsRefused(t *testing.T) {
	for want, damage := range map[string]func(*Document){
		`network: this needs format version 3`:                        func(d *Document) { d.Version = 2 },
		`network.capacity: 0 is outside 1..64`:                        func(d *Document) { d.Network.Capacity = 0 },
		`network.message[1]: duplicate name "kind"`:                   func(d *Document) { d.Network.Message[1].Name = "kind" },
		`start.links: only a file with a "network" may have this`:     func(d *Document) { d.Network = nil },
		`start.links[0].messages: 2 messages are more than`:           func(d *Document) { d.Network.Capacity = 1 },
		`start.links[1].to: the links go only to the right`:           func(d *Document) { d.Network.BothWays = false },
		`start.links[1].to: "up" is not left or right`:                func(d *Document) { d.Start.Links[1].To = "up" },
		`start.links[1].node: process 3 is outside 0..2`:              func(d *Document) { d.Start.Links[1].Node = 3 },
		`start.links[1]: duplicate name "0 right"`:                    func(d *Document) { d.Start.Links[1] = d.Start.Links[0] },
		`start.links[1].messages[0][0]: 2 is above 1`:                 func(d *Document) { d.Start.Links[1].Messages[0] = Message{2, 0} },
		`steps[0]: the key "event" is missing`:                        func(d *Document) { d.Steps[0].Event = nil },
		`steps[0].event.kind: "tock" is not tick,`:                    func(d *Document) { d.Steps[0].Event.Kind = "tock" },
		`steps[0].event.node: process -1 is outside`:                  func(d *Document) { d.Steps[0].Event.Node = -1 },
		`steps[0].event: its handlers are not those of the processes`: func(d *Document) { d.Steps[0].Event.Node = 1 },
		`steps[0].event.message: a tick has no message`:               func(d *Document) { d.Steps[0].Event.Message = Message{0, 0, 0} },
		`steps[0].event.sent[0].dropped: it is false, but`:            func(d *Document) { d.Steps[0].Event.Sent[0].Dropped = false },
		`steps[0].event.sent[0].node: node 2 runs no handler`:         func(d *Document) { d.Steps[0].Event.Sent[0].Node = 2 },
		`steps[0].event.sent[0].message: has length 0`:                func(d *Document) { d.Steps[0].Event.Sent[0].Message = nil },
		`steps[0].links: only a fault may set links`:                  func(d *Document) { d.Steps[0].Links = d.Start.Links },
		`steps[1].event.from: "" is not left or right`:                func(d *Document) { d.Steps[1].Event.From = "" },
		`steps[1].event: the link from node 0 has no message at`:      func(d *Document) { d.Steps[1].Event.Place = 2 },
		`steps[1].event.message: the link from node 0 has another`:    func(d *Document) { d.Steps[1].Event.Place = 0 },
		`trap[1].picks[0].event: the link from node 0 has no message`: func(d *Document) { d.Trap[1].Links = nil },
	} {
		d := decoded(t, networkText(t))
		damage(d)
		assert.ErrorContains(t, d.Validate(), want)
	}
}
