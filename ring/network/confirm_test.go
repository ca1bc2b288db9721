package network_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/internal/model/netsim"
	"github.com/ringcheck/ringcheck/internal/testkit/enginetest"
	"github.com/ringcheck/ringcheck/internal/testkit/nettest"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
	"github.com/ringcheck/ringcheck/ring/network"
)

// chatter is a network in which node 0 sends 0 and then 1 on each tick, and nothing else
// ever happens. Every fair trap refutes its claim.
func chatter(links network.Links, lockstep bool) nettest.Claim {
	links.Capacity = 2
	r := nettest.Ring{
		Name: "chatter", New: nettest.NewNode, Links: links, Lockstep: lockstep,
		State:     func(*nettest.Node, *network.Fields) {},
		Message:   func(m *nettest.Message, f *network.Fields) { network.Between(f, "value", &m.Value, 0, 2) },
		OnMessage: func(*nettest.Node, network.Side, nettest.Message) {},
		OnTick: func(n *nettest.Node) {
			if n.Port.Index() == 0 {
				n.Port.Send(network.Right, nettest.Message{Value: 0})
				n.Port.Send(network.Right, nettest.Message{Value: 1})
			}
		},
	}
	return nettest.Claim{Protocol: r.Protocol(), Property: properties.Converges(properties.Or[network.State]())}
}

func tick(p int) core.Event { return core.Event{Kind: core.Tick, Node: p} }

func take(kind core.EventKind, place int) core.Event { return core.Event{Kind: kind, Place: place} }

// cycle returns the trap of some events on a ring of 2, which begins with some messages from node 0.
func cycle(t *testing.T, claim nettest.Claim, messages []uint64, events ...core.Event) properties.Counterexample[network.State] {
	compiled := enginetest.Claim(t, claim, engine.TableViews)
	p := enginetest.At(t, compiled, 2)
	m := netsim.New(t.Context(), p)
	run := &netsim.Run{Start: m.ConfigOf([]engine.State{0, 0})}
	for _, value := range messages {
		m.Push(run.Start, 0, m.Message([]uint64{value}))
	}
	for _, e := range events {
		run.Cycle = append(run.Cycle, m.Number(e))
	}
	cx, err := compiled.Compiler.AddCoins(t.Context(), m.Witness(run))
	require.NoError(t, err)
	return erase.DecodeCertificate[network.State](p.Numbering, cx)
}

func TestTheCheckerHoldsATrapToEachRule(t *testing.T) {
	var (
		deliver, lose, duplicate = take(core.Deliver, 0), take(core.Lose, 0), take(core.Duplicate, 0)
		deliverSecond            = take(core.Deliver, 1)
		lossy, reordering        = network.Links{}, network.Links{Reorder: true}
	)
	for name, c := range map[string]struct {
		links    network.Links
		messages []uint64
		events   []core.Event
		want     string
	}{
		"fair":                 {lossy, nil, []core.Event{tick(0), tick(1), deliver, deliver}, ""},
		"a loss now and then":  {lossy, nil, []core.Event{tick(0), tick(1), deliver, lose, tick(0), lose, deliver}, ""},
		"a duplicate delivers": {network.Links{Duplicate: true}, nil, []core.Event{tick(0), tick(1), deliver, duplicate, lose}, ""},
		"a node never ticks":   {lossy, nil, []core.Event{tick(0), deliver, deliver}, "node 1 may tick, and never does"},
		"a value is always lost": {
			lossy, nil, []core.Event{tick(0), tick(1), deliver, lose}, "node 0 sends the message {value=1} to the right, and it is never delivered",
		},
		"a value always finds the link full": {
			lossy, []uint64{0}, []core.Event{tick(0), tick(1), deliver}, "node 0 sends the message {value=1} to the right, and it is never delivered",
		},
		"the oldest stays": {
			reordering, []uint64{2}, []core.Event{tick(0), tick(1), deliverSecond}, "the oldest message from node 0 to the right never leaves",
		},
		"a duplicate does not leave": {
			network.Links{Duplicate: true}, []uint64{0, 1}, []core.Event{tick(0), tick(1), duplicate}, "the oldest message from node 0 to the right never leaves",
		},
		"a reliable link loses": {network.Links{Reliable: true}, nil, []core.Event{tick(0), tick(1), deliver, lose}, "the links are reliable"},
		"a link duplicates":     {lossy, nil, []core.Event{tick(0), tick(1), duplicate, deliver, deliver}, "the links do not duplicate"},
	} {
		claim := chatter(c.links, false)
		err := claim.Confirm(cycle(t, claim, c.messages, c.events...))
		if c.want == "" {
			assert.NoError(t, err, name)
		} else {
			assert.ErrorContains(t, err, c.want, name)
		}
	}
}

func TestTheCheckerKnowsLockstep(t *testing.T) {
	free, lockstep, deliver := chatter(network.Links{}, false), chatter(network.Links{}, true), take(core.Deliver, 0)
	together := cycle(t, lockstep, nil, tick(0), deliver, deliver)
	assert.NoError(t, lockstep.Confirm(together))
	assert.ErrorContains(t, free.Confirm(together), "the moves are not one event")
	assert.ErrorContains(t, lockstep.Confirm(cycle(t, free, nil, tick(0), tick(1), deliver, deliver)), "all nodes tick at once")
	assert.ErrorContains(t, lockstep.Confirm(cycle(t, lockstep, nil, tick(0), tick(0), deliver, deliver)), "only when every link is empty")
}

func TestTheCheckerTakesOneEventAtATime(t *testing.T) {
	claim := chatter(network.Links{Reorder: true}, false)
	cx := cycle(t, claim, []uint64{0, 1}, tick(0))
	cx.Trap = nil
	links := core.Links{Capacity: 2, Reorder: true}
	move := func(p int, verb core.Verb, place int) ring.Move {
		return ring.Move{Process: p, Action: links.Action(core.Part{Verb: verb, Place: place})}
	}
	for _, step := range []ring.Step{
		{move(0, core.Drops, 0), move(1, core.Receives, 1)},
		{move(0, core.Ticks, 0), move(1, core.Receives, 0)},
		{move(0, core.Drops, 0), move(1, core.Ticks, 0)},
	} {
		cx.Steps = []ring.Step{step}
		assert.ErrorContains(t, claim.Confirm(cx), "the moves are not one event")
	}
	claim.Daemon = ring.Central
	assert.ErrorContains(t, claim.Confirm(cx), "a network takes no daemon")
}
