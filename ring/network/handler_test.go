package network_test

import (
	"errors"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/nettest"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
	"github.com/ringcheck/ringcheck/ring/network"
)

// server has the kinds of field that production code has. It takes the greatest level that it hears of.
type server struct {
	mu      sync.Mutex
	port    network.Port[note]
	role    string
	levels  []int8
	peers   map[string]*peer
	started time.Time
	buffer  [512]byte
	log     []string
	failure error
	count   func() int
	backups [2]*peer
	chosen  *peer
	current atomic.Pointer[peer]
	cache   sync.Map
}

type peer struct {
	owner *server
	seen  int
}

type note struct {
	level  int8
	trace  string
	extras []int
}

type servers = network.Ring[*server, note]

func soundServers() servers {
	return servers{
		Name: "servers",
		New: func(port network.Port[note]) *server {
			calls := 0
			s := &server{port: port, levels: []int8{0, 7}, started: time.Now(), count: func() int { calls++; return calls }}
			s.peers = map[string]*peer{"left": {owner: s}, "right": {owner: s}}
			s.backups = [2]*peer{{seen: 1}, {seen: 2}}
			s.chosen = s.backups[0]
			s.current.Store(&peer{})
			s.cache.Store("left", 0)
			port.Send(network.Right, note{level: 99})
			return s
		},
		State: func(s *server, f *network.Fields) {
			network.OneOf(f, "role", &s.role, "", "active")
			network.Between(f, "level", &s.levels[0], -1, 1)
			network.Ignore(f, &s.log)
		},
		Message: func(n *note, f *network.Fields) {
			network.Between(f, "level", &n.level, -1, 1)
			network.Ignore(f, &n.trace)
		},
		OnMessage: func(s *server, _ network.Side, n note) {
			s.mu.Lock()
			defer s.mu.Unlock()
			if len(s.log) > 0 || n.trace != "" {
				s.role = "stale"
			}
			s.levels = []int8{max(s.levels[0], n.level), 7}
			s.current.Store(&peer{})
			s.cache.Load("right")
			s.log = append(s.log, "received")
		},
		OnTick: func(s *server) {
			s.role = "active"
			s.port.Send(network.Right, note{level: s.levels[0], trace: "abc", extras: []int{}})
		},
	}
}

func suiteOf(r servers) fuzz.Suite[network.State] {
	active := properties.All("active", r.Node(func(s *server) bool { return s.role == "active" }))
	return fuzz.Suite[network.State]{
		Protocol: r.Protocol(), Sizes: []int{2}, Properties: []properties.Property[network.State]{properties.Stabilizes(active)},
	}
}

func TestASoundNodeOfManyKindsOfFieldIsProved(t *testing.T) {
	report, err := suiteOf(soundServers()).Run(t.Context())
	require.NoError(t, err)
	assert.Equal(t, fuzz.Proved, report.Verdict())
	assert.Equal(t, 24*24, report.Results[0].Configurations)
}

func TestAValueBehindAGetterAndASetterCanBeListed(t *testing.T) {
	r := onTick(func(s *server) { s.peers["left"].seen = 1 })
	listOthers := r.State
	r.State = func(s *server, f *network.Fields) {
		listOthers(s, f)
		seen := s.peers["left"].seen
		network.Between(f, "seen", &seen, 0, 1)
		s.peers["left"].seen = seen
	}
	report, err := suiteOf(r).Run(t.Context())
	require.NoError(t, err)
	assert.Equal(t, fuzz.Proved, report.Verdict())
}

func TestAStatePrintsItsOwnLabelsAndEqualsItsTwin(t *testing.T) {
	least := func(r servers) network.State {
		s := suiteOf(r)
		s.Properties[0] = properties.Always(properties.And[network.State](), properties.Or[network.State]())
		_, cx, err := s.Certificate(t.Context(), result(t, s).Counterexample)
		require.NoError(t, err)
		return cx.Start[0]
	}
	assert.Equal(t, `{role="" level=-1 right=[]}`, least(soundServers()).String())
	assert.Len(t, map[network.State]bool{least(soundServers()): true, least(soundServers()): true}, 1)
	assert.Equal(t, "{role=idle level=-1 right=[]}", least(listing(func(s *server, f *network.Fields) {
		network.OneOf(f, "role", &s.role, "idle", "active", "stale")
		network.Between(f, "level", &s.levels[0], -1, 1)
		network.Ignore(f, &s.log)
	})).String())
	assert.Equal(t, "{}", network.State{}.String())
}

// onTick returns the servers with more to do on each tick.
func onTick(more func(*server)) servers {
	r := soundServers()
	tick := r.OnTick
	r.OnTick = func(s *server) {
		tick(s)
		more(s)
	}
	return r
}

func sending(to network.Side, n note) servers {
	r := soundServers()
	r.OnTick = func(s *server) { s.port.Send(to, n) }
	return r
}

func with(change func(*servers)) servers {
	r := soundServers()
	change(&r)
	return r
}

func listing(list func(*server, *network.Fields)) servers {
	return with(func(r *servers) { r.State = list })
}

func TestAFaultyNodeGetsAnErrorThatSaysWhy(t *testing.T) {
	var (
		ticks     atomic.Int64
		firstPort atomic.Pointer[network.Port[note]]
		shared    int8
	)
	const notDeterministic = "OnTick is not deterministic, or keeps state outside its node"
	for _, c := range []struct {
		want string
		ring servers
	}{
		{"ticks, OnTick panics: no quorum (at handler_test.go:", onTick(func(*server) { panic("no quorum") })},
		{"in nil map (at handler_test.go:", onTick(func(*server) { new(server).peers["left"] = nil })},
		{`when node 1 {role="" level=-1} receives {level=1} from the left, OnMessage panics: runtime error`, with(func(r *servers) {
			r.OnMessage = func(s *server, _ network.Side, n note) {
				if s.port.Index() == 1 && s.role == "" && s.levels[0] == -1 && n.level == 1 {
					s.levels[2] = 0
				}
			}
		})},
		{"New, for node 0, panics: no config", with(func(r *servers) { r.New = func(network.Port[note]) *server { panic("no config") } })},
		{notDeterministic, onTick(func(s *server) { s.levels[0] = int8(rand.IntN(2)) })},
		{notDeterministic, onTick(func(s *server) { s.levels[0] = int8(ticks.Add(1) / 100 % 2) })},
		{"OnTick keeps state outside its node's fields", onTick(func(s *server) { s.levels[0] = int8(s.count() / 20 % 2) })},
		{"a node sends after its handler has returned", onTick(func(s *server) {
			if !firstPort.CompareAndSwap(nil, &s.port) {
				(*firstPort.Load()).Send(network.Right, note{})
			}
		})},
		{"field level is shared with other nodes", listing(func(_ *server, f *network.Fields) { network.Between(f, "level", &shared, -1, 1) })},
		{"field level does not keep the value", listing(func(s *server, f *network.Fields) {
			level := s.levels[0]
			network.Between(f, "level", &level, -1, 1)
		})},

		{"OnTick changes field levels[1] of the node, which State neither lists nor ignores", onTick(func(s *server) { s.levels[1]++ })},
		{"OnTick changes field levels of the node", onTick(func(s *server) { s.levels = append(s.levels, 0) })},
		{"OnTick changes field buffer of the node", onTick(func(s *server) { s.buffer[511]++ })},
		{"OnTick changes field peers of the node", onTick(func(s *server) { s.peers["right"].seen++ })},
		{"OnTick changes field chosen of the node", onTick(func(s *server) { s.chosen = s.backups[1] })},
		{"OnTick changes field current.seen of the node", onTick(func(s *server) { s.current.Load().seen++ })},
		{"OnTick changes field cache of the node", onTick(func(s *server) { s.cache.Store("left", 1) })},
		{"OnTick changes field started.", onTick(func(s *server) { s.started = s.started.Add(time.Hour) })},
		{"OnTick changes field failure of the node", onTick(func(s *server) { s.failure = errors.New("late") })},
		{"OnTick changes field mu.", onTick(func(s *server) { s.mu.Lock() })},
		{"OnTick sets field level to 2, outside -1..1", onTick(func(s *server) { s.levels[0] = 2 })},
		{"OnTick sets field role to retired, which OneOf does not list", onTick(func(s *server) { s.role = "retired" })},

		{"OnTick sends a message that sets field level to -2, outside -1..1", sending(network.Right, note{level: -2})},
		{"OnTick sets field extras of a message of type network_test.note, which Message neither", sending(network.Right, note{extras: []int{1}})},
		{"OnTick sends to the left, but the links run only to the right", sending(network.Left, note{})},
		{"OnTick sends to side 7", sending(7, note{})},
		{"OnTick sends more messages to the right than the links' Capacity, 1", onTick(func(s *server) { s.port.Send(network.Right, note{}) })},

		{"the network's OnTick is nil", with(func(r *servers) { r.OnTick = nil })},
		{"the links' Capacity, -1, is outside 0..64", with(func(r *servers) { r.Links.Capacity = -1 })},
		{"the protocol has no Name", with(func(r *servers) { r.Name = "" })},
		{"field role has no values", listing(func(s *server, f *network.Fields) { network.OneOf(f, "role", &s.role) })},
		{"field role lists the value a twice", listing(func(s *server, f *network.Fields) { network.OneOf(f, "role", &s.role, "a", "a") })},
		{"field level ranges from 1 to 0", listing(func(s *server, f *network.Fields) { network.Between(f, "level", &s.levels[0], 1, 0) })},
		{"field level is given by a nil pointer", listing(func(_ *server, f *network.Fields) { network.Any[int](f, "level", nil) })},
		{"field 1 needs a name", listing(func(s *server, f *network.Fields) { network.Any(f, "", &s.levels[0]) })},
		{`the name "right.len" is taken by a link`, listing(func(s *server, f *network.Fields) { network.Any(f, "right.len", &s.levels[0]) })},
		{"two fields are named level", listing(func(s *server, f *network.Fields) {
			network.Any(f, "level", &s.levels[0])
			network.Any(f, "level", &s.levels[1])
		})},
		{"in State, for node 1, at field level, the fields or their ranges differ", listing(func(s *server, f *network.Fields) {
			network.Between(f, "level", &s.levels[0], 0, int8(1+s.port.Index()))
		})},
	} {
		_, err := suiteOf(c.ring).Run(t.Context())
		assert.ErrorIs(t, err, ring.ErrMalformed, c.want)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestAProofRepeatsEveryCallOfAHandler(t *testing.T) {
	for odd := uint64(77); odd < 79; odd++ {
		var called atomic.Bool
		r := nettest.Ring{
			Name:      "resets",
			New:       nettest.NewNode,
			State:     func(n *nettest.Node, f *network.Fields) { network.Between(f, "value", &n.Value, 0, 79) },
			Message:   func(*nettest.Message, *network.Fields) {},
			OnMessage: func(*nettest.Node, network.Side, nettest.Message) {},
			OnTick: func(n *nettest.Node) {
				if n.Port.Index() == 0 || n.Value != odd || !called.Swap(true) {
					n.Value = 0
				}
			},
			Lockstep: true,
		}
		zero := properties.All("zero", r.Node(func(n *nettest.Node) bool { return n.Value == 0 }))
		_, err := suiteFor(nettest.Claim{Protocol: r.Protocol(), Property: properties.Converges(zero)}, 2).Prove(t.Context())
		assert.ErrorContains(t, err, "OnTick is not deterministic", "at the value %d", odd)
	}
}

// The hang lies at one value in many, so that each driver meets it in its own way.
func TestAHandlerThatHangsIsNamedWithItsEvent(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	defer close(release)
	suite := func(hangs bool) fuzz.Suite[network.State] {
		r := nettest.Ring{
			Name:    "stuck",
			New:     nettest.NewNode,
			State:   func(n *nettest.Node, f *network.Fields) { network.Between(f, "value", &n.Value, 0, 20) },
			Message: func(*nettest.Message, *network.Fields) {},
			OnMessage: func(n *nettest.Node, _ network.Side, _ nettest.Message) {
				if hangs && n.Value == 20 && n.Port.Index() == 1 {
					<-release
				}
			},
			OnTick: func(n *nettest.Node) { n.Port.Send(network.Right, nettest.Message{}) },
		}
		low := properties.AtLeast(1, "low", r.Node(func(n *nettest.Node) bool { return n.Value < 20 }))
		return suiteFor(nettest.Claim{Protocol: r.Protocol(), Property: properties.Converges(low)}, 2)
	}
	trap, stuck := result(t, suite(false)).Counterexample, suite(true)
	_, cx, err := suite(false).Certificate(t.Context(), trap)
	require.NoError(t, err)
	var drivers sync.WaitGroup
	for name, drive := range map[string]func() (any, error){
		"prover":  func() (any, error) { return stuck.Prove(t.Context()) },
		"checker": func() (any, error) { return stuck.Replay(t.Context(), trap) },
		"simulation": func() (any, error) {
			return stuck.Simulate(t.Context(), fuzz.Scenario[network.State]{Start: cx.Start, Steps: 1000})
		},
	} {
		drivers.Go(func() {
			_, err := drive()
			assert.ErrorContains(t, err, "protocol stuck at N=2: when node 1 {value=20} receives {} from the left, OnMessage has not returned after", name)
		})
	}
	drivers.Wait()
}
