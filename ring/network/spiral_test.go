package network_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search"
	"github.com/ringcheck/ringcheck/internal/testkit/enginetest"
	"github.com/ringcheck/ringcheck/internal/testkit/nettest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring/network"
)

func TestAFaultUnderWhichACounterKeepsRisingIsNoPass(t *testing.T) {
	// With a narrow counter, this has a trap. A gentle schedule always recovers.
	reordered := nettest.Flushing{Greatest: math.MaxUint64, Links: network.Links{Capacity: 2, Reorder: true}}
	for _, n := range sample.Some([]int{2, 4}) {
		s := suiteFor(reordered.Stabilizes(), n)
		s.Cases = sample.Either(25, 100)
		r := result(t, s)
		assert.Equal(t, fuzz.Inconclusive, r.Verdict)
		assert.Contains(t, r.Reason, "a fair round of events fails again and again")
		assert.Regexp(t, `moves number on\n +from  p0 \{number=\d+ holding=\w+\}(?s:.*) \d+  \{number=\d+\} from p0 to p1: arrives\n`, r.String())
	}
}

// heartbeats numbers the message that each node sends in each round of ticks. A node is
// suspicious from the third round in which it has heard nothing.
func heartbeats(links network.Links, greatest uint64) nettest.Ring {
	return nettest.Ring{
		Name: "heartbeats", New: nettest.NewNode, Links: links, Lockstep: true,
		State: func(n *nettest.Node, f *network.Fields) {
			network.Between(f, "silence", &n.Value, 0, 3)
			network.Between(f, "seq", &n.Ticks, 0, greatest)
		},
		Message:   func(m *nettest.Message, f *network.Fields) { network.Between(f, "seq", &m.Value, 0, greatest) },
		OnMessage: func(n *nettest.Node, _ network.Side, _ nettest.Message) { n.Value = 0 },
		OnTick: func(n *nettest.Node) {
			n.Value = min(n.Value+1, 3)
			n.Ticks = (n.Ticks + 1) & greatest
			n.Port.Send(network.Right, nettest.Message{Value: n.Ticks})
		},
	}
}

func TestOnlyARoundThatFailsWhereverItsCountersStandIsASpiral(t *testing.T) {
	const top = math.MaxUint32
	suspicious := func(n *nettest.Node) bool { return n.Value == 3 }
	stopsAtTheTop := heartbeats(network.Links{}, top)
	tick := stopsAtTheTop.OnTick
	stopsAtTheTop.OnTick = func(n *nettest.Node) {
		n.Ticks = min(n.Ticks, top-1)
		tick(n)
	}
	evenOnesCount := heartbeats(network.Links{}, top)
	evenOnesCount.OnMessage = func(n *nettest.Node, _ network.Side, m nettest.Message) { n.Flag = n.Flag || m.Value%2 == 0 }
	state := evenOnesCount.State
	evenOnesCount.State = func(n *nettest.Node, f *network.Fields) {
		state(n, f)
		network.Any(f, "heard", &n.Flag)
	}
	for name, c := range map[string]struct {
		ring nettest.Ring
		bad  func(*nettest.Node) bool
		want fuzz.Verdict
	}{
		"three losses in a row":               {heartbeats(network.Links{}, math.MaxUint64), suspicious, fuzz.Inconclusive},
		"no loss":                             {heartbeats(network.Links{Reliable: true}, math.MaxUint64), suspicious, fuzz.Passed},
		"slow, until the counter stops":       {stopsAtTheTop, func(n *nettest.Node) bool { return n.Ticks < top && suspicious(n) }, fuzz.Passed},
		"the even ones cannot be lost always": {evenOnesCount, func(n *nettest.Node) bool { return !n.Flag }, fuzz.Passed},
	} {
		t.Run(name, func(t *testing.T) {
			calm := properties.Exactly(0, "bad", c.ring.Node(c.bad))
			s := suiteFor(nettest.Claim{Protocol: c.ring.Protocol(), Property: properties.Stabilizes(calm)}, 2)
			s.Cases = sample.Either(25, 0)
			r := result(t, s)
			assert.Equal(t, c.want, r.Verdict, r.Reason)
		})
	}
}

func TestWorkThatIsDoneEverySoManyTicksIsNoSpiral(t *testing.T) {
	sample.SkipUnlessWhole(t)
	scrubbing := nettest.Ring{
		Name: "scrubbing", New: nettest.NewNode,
		State: func(n *nettest.Node, f *network.Fields) {
			network.Any(f, "ticks", &n.Ticks)
			network.Any(f, "dirty", &n.Flag)
		},
		Message:   func(*nettest.Message, *network.Fields) {},
		OnMessage: func(*nettest.Node, network.Side, nettest.Message) {},
		OnTick: func(n *nettest.Node) {
			n.Ticks++
			n.Flag = n.Flag && n.Ticks%3600 != 0
		},
	}
	clean := properties.Exactly(0, "dirty", scrubbing.Node(func(n *nettest.Node) bool { return n.Flag }))
	r := result(t, suiteFor(nettest.Claim{Protocol: scrubbing.Protocol(), Property: properties.Stabilizes(clean)}, 8))
	assert.Equal(t, fuzz.Passed, r.Verdict, r.Reason)
}

func TestACounterThatNothingReadsHidesNoFaultAndMakesNone(t *testing.T) {
	sample.SkipUnlessWhole(t)
	violated, missed := 0, 0
	for i := range sample.Of(16) {
		table := nettest.Random(uint64(i), i*37%nettest.Settings)
		table.CountsTicks = true
		solver, program := table.Solver(), table.Program()
		compiler := engine.NewCompiler(program, engine.TableViews)
		for k, spec := range program.Specs[len(program.Specs)-len(nettest.Kinds):] {
			claim, err := compiler.Claim(daemon.Network, spec)
			require.NoError(t, err)
			p := enginetest.At(t, claim, table.N)
			if !p.Goals[0].RefutedByTrap() {
				continue
			}
			result, err := search.NewRunner(t.Context(), p).Batch(t.Context(), search.Plan{Cases: search.BatchSize}, 0)
			require.NoError(t, err)
			where := fmt.Sprintf("case %d, %s: %v", i, nettest.Kinds[k], table)
			fails := result.Spiral != "" || result.Stalled || result.Witness != nil
			if want, _ := solver.Solve(nettest.Kinds[k]); want != nettest.Violated {
				require.False(t, fails, "%s: %s", where, result.Spiral)
				continue
			}
			violated++
			if !fails {
				missed++
				t.Log("the search misses", where)
			}
		}
	}
	t.Log(violated, "violated, of which the search misses", missed)
	assert.GreaterOrEqual(t, violated, sample.Floor(20))
	assert.LessOrEqual(t, missed, violated/8)
}
