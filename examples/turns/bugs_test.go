package turns

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/fuzz/ringgopter"
	"github.com/ringcheck/ringcheck/fuzz/ringrapid"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/internal/testkit/testlog"
	"github.com/ringcheck/ringcheck/ring/network"
)

// TestMain keeps the project's own tests quick. Only make long runs the suite as it stands.
func TestMain(m *testing.M) {
	if !sample.Long() {
		suite.Sizes = sample.Either([]int{2}, []int{2, 3, 8})
		suite.Cases = sample.Either(5, 25)
	}
	m.Run()
}

// bug is a mistake in one of the node's handlers.
type bug struct {
	name string
	// breaks is the place in the suite of a property that no longer holds.
	breaks int
	// shrunk is the leader's state at the start of the simplest counterexample.
	shrunk    string
	onMessage func(*Node, network.Side, Message)
	onTick    func(*Node)
}

const exclusion, circulation = 0, 2

var bugs = []bug{{
	// This is right for 2^64-1 laps.
	name: "ignores-wrap-around", breaks: circulation, shrunk: "phase=waiting lap=18446744073709551615 jobs=0",
	onMessage: func(n *Node, _ network.Side, m Message) {
		if n.leader && m.Lap > n.lap || !n.leader && m.Lap != n.lap {
			n.lap = m.Lap
			n.phase = Working
		}
	},
}, {
	name: "never-resends", breaks: circulation, shrunk: "phase=waiting lap=0 jobs=0",
	onTick: func(n *Node) {
		if n.HasTurn() {
			n.OnTick()
		}
	},
}, {
	name: "takes-a-resend-for-a-turn", breaks: exclusion, shrunk: "phase=waiting lap=0 jobs=0",
	onMessage: func(n *Node, _ network.Side, m Message) {
		if !n.leader || m.Lap == n.lap+1 {
			n.lap = m.Lap
			n.phase = Working
		}
	},
}, {
	name: "keeps-the-turn-when-idle", breaks: circulation, shrunk: "lap=0 jobs=0",
	onTick: func(n *Node) {
		if n.HasTurn() && len(n.jobs) == 0 {
			return
		}
		n.OnTick()
	},
}, {
	// The lap is decoded into a variable that is too narrow.
	name: "truncates-the-lap", breaks: circulation, shrunk: "phase=waiting lap=4294967295 jobs=0",
	onMessage: func(n *Node, _ network.Side, m Message) { n.OnMessage(Message{Lap: uint64(uint32(m.Lap))}) },
}}

// planted returns the suite for a node with the bug.
func (b bug) planted() fuzz.Suite[network.State] {
	faulty := cluster
	if b.onMessage != nil {
		faulty.OnMessage = b.onMessage
	}
	if b.onTick != nil {
		faulty.OnTick = b.onTick
	}
	return fuzz.Suite[network.State]{Protocol: faulty.Protocol(), Properties: suite.Properties[b.breaks:][:1]}
}

// expectShrunk checks the counterexample that a failed test has saved under dir.
func (b bug) expectShrunk(t *testing.T, dir, log string) {
	t.Helper()
	require.Contains(t, log, "VIOLATED")
	saved, err := filepath.Glob(filepath.Join(dir, "testdata", "ringcheck", "*", "*.json"))
	require.NoError(t, err)
	require.Len(t, saved, 1, log)
	cx, err := fuzz.LoadTranscript(saved[0])
	require.NoError(t, err)
	assert.Equal(t, 2, cx.Size, log)
	assert.LessOrEqual(t, cx.Steps, 6, log)
	assert.LessOrEqual(t, cx.Nodes, 4, log)
	assert.Regexp(t, "p0 .*"+b.shrunk, log)
	t.Log(log)
}

func TestTheManualQuotesThisExample(t *testing.T) {
	page, err := os.ReadFile("../../docs/network.md")
	require.NoError(t, err)
	source, err := os.ReadFile("node_test.go")
	require.NoError(t, err)
	_, quoted, found := strings.Cut(string(page), "```go\n")
	require.True(t, found)
	quoted, _, _ = strings.Cut(quoted, "```")
	for paragraph := range strings.SplitSeq(quoted, "\n\n") {
		assert.Contains(t, string(source), paragraph)
	}
}

var drivers = map[string]func(testing.TB, fuzz.Suite[network.State]){
	"test": func(t testing.TB, s fuzz.Suite[network.State]) {
		s.Cases = sample.Either(25, 0)
		s.Test(t)
	},
	"rapid":  ringrapid.Check[network.State],
	"gopter": ringgopter.Check[network.State],
}

func TestNoDriverPassesAFaultThatLeavesNoTrap(t *testing.T) {
	sample.SkipUnlessWhole(t)
	reordering, restless := cluster, cluster
	reordering.Links = network.Links{Capacity: 2, Reorder: true}
	restless.OnTick = func(n *Node) {
		n.phase = Working
		n.lap++
	}
	for fault, faulty := range map[string]network.Ring[*Node, Message]{"reordering": reordering, "restless": restless} {
		for _, name := range []string{"rapid", "gopter"} {
			t.Run(fault+"/"+name, func(t *testing.T) {
				testlog.Isolate(t)
				testlog.SetFlag(t, "rapid.seed", "1")
				s := fuzz.Suite[network.State]{Protocol: faulty.Protocol(), Properties: suite.Properties[1:2], Sizes: []int{2}}
				log, failed := testlog.Run("TestBug", func(t testing.TB) { drivers[name](t, s) })
				assert.True(t, failed)
				assert.Contains(t, log, "INCONCLUSIVE")
			})
		}
	}
}

func TestPlantedBugsAreFoundAndShrunk(t *testing.T) {
	for _, b := range sample.Some(bugs) {
		for name, driver := range drivers {
			if name != "test" && !sample.Whole() {
				continue
			}
			t.Run(b.name+"/"+name, func(t *testing.T) {
				testlog.Isolate(t)
				testlog.SetFlag(t, "rapid.seed", "1")
				log, failed := testlog.Run("TestBug", func(t testing.TB) { driver(t, b.planted()) })
				require.True(t, failed, log)
				dir, err := os.Getwd()
				require.NoError(t, err)
				b.expectShrunk(t, dir, log)
			})
		}
	}
}
