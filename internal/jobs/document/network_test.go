package document

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
	"github.com/ringcheck/ringcheck/ring/network"
)

// adder adds up what it receives, and tells its neighbours.
type adder struct {
	port network.Port[int]
	sum  int
	mood string
}

type adderRing = network.Ring[*adder, int]

// adders returns a claim about a network of adders, whose sums range from -1 to most.
func adders(t *testing.T, links network.Links, lockstep bool, most int, changes ...func(*adderRing)) *engine.Claim {
	r := adderRing{
		Name: "adders", Links: links, Lockstep: lockstep,
		New: func(port network.Port[int]) *adder { return &adder{port: port} },
		State: func(a *adder, f *network.Fields) {
			network.Between(f, "sum", &a.sum, -1, most)
			network.OneOf(f, "mood", &a.mood, "calm", "busy")
		},
		Message: func(m *int, f *network.Fields) { network.Between(f, "value", m, -1, most) },
		OnTick:  func(a *adder) { a.port.Send(network.Right, a.sum) },
		OnMessage: func(a *adder, from network.Side, value int) {
			a.sum = (a.sum+value+3)%3 - 1
			a.mood = "busy"
			if links.BothWays && a.sum == 0 {
				a.port.Send(from, value)
			}
		},
	}
	for _, change := range changes {
		change(&r)
	}
	zero := properties.Exactly(1, "zero", r.Node(func(a *adder) bool { return a.sum == 0 })).Named("one zero")
	program := erase.Claim(properties.Claim[network.State]{Protocol: r.Protocol(), Property: properties.Converges(zero)})
	claim, err := engine.NewCompiler(program, 0).Claim(daemon.Network, program.Query)
	require.NoError(t, err)
	return claim
}

// legalEvents lists what the adversary may do.
func legalEvents(m *engine.Model, states []engine.State) (events []core.Event) {
	links := m.Layout.Links
	for p, s := range states {
		for side, messages := range m.Station(s).Out {
			for place := range min(len(messages), links.Places()) {
				for kind, allowed := range []bool{core.Deliver: true, core.Duplicate: links.Duplicate, core.Lose: !links.Reliable} {
					if allowed {
						events = append(events, core.Event{Kind: core.EventKind(kind), Node: core.Side(side).Of(p, m.N), From: p, Side: core.Side(side), Place: place})
					}
				}
			}
		}
	}
	for p := 0; p < m.N && !links.Lockstep; p++ {
		events = append(events, core.Event{Kind: core.Tick, Node: p})
	}
	if len(events) == 0 {
		events = append(events, core.Event{Kind: core.TickAll})
	}
	return events
}

// walk takes random events until a configuration repeats, and makes the loop a trap. It
// also returns the configuration before each step and pick.
func walk(m *engine.Model, user *engine.Caller, random *rand.Rand) (cx engine.Certificate, seen [][]engine.State) {
	states := make([]engine.State, m.N)
	for p := range states {
		states[p] = m.NumberOf(core.Station{Fields: []uint64{random.Uint64N(2), 0}, Out: [2][][]uint64{{{1}}}})
	}
	cx.Start = states
	for {
		if loop := slices.IndexFunc(seen, func(earlier []engine.State) bool { return slices.Equal(earlier, states) }); loop >= 0 {
			for i, step := range cx.Steps[loop:] {
				node := properties.Node[engine.State]{States: seen[loop+i], Picks: [][]int{nil}, Actions: [][]int{nil}}
				for _, move := range step {
					node.Picks[0] = append(node.Picks[0], move.Process)
					node.Actions[0] = append(node.Actions[0], move.Action)
				}
				cx.Trap = append(cx.Trap, node)
			}
			cx.Steps = append([]ring.Step(nil), cx.Steps[:loop]...)
			return cx, seen
		}
		seen = append(seen, states)
		events := legalEvents(m, states)
		next := slices.Clone(states)
		var step ring.Step
		for _, mover := range m.EventPick(events[random.IntN(len(events))]) {
			move := ring.Move{Process: mover.Process, Action: mover.Action}
			step = append(step, move)
			next[move.Process] = user.Next(m.ViewOf(states, move.Process), move)
		}
		cx.Steps = append(cx.Steps, step)
		states = next
	}
}

func inWatch(t *testing.T, work func(context.Context)) {
	_, err := watch.Run(t.Context(), func(ctx context.Context) (bool, error) {
		work(ctx)
		return true, nil
	})
	require.NoError(t, err)
}

func TestANetworksFileHoldsWhatTheEngineDid(t *testing.T) {
	kinds := map[record.EventKind]int{}
	for seed := range uint64(64) {
		links := network.Links{Capacity: 1 + int(seed&1), BothWays: seed&2 != 0, Reliable: seed&4 != 0, Duplicate: seed&8 != 0, Reorder: seed&16 != 0}
		claim := adders(t, links, seed&32 != 0, 1)
		inWatch(t, func(ctx context.Context) {
			m, user, err := claim.Compiler.Caller(ctx, 2+int(seed%3))
			require.NoError(t, err)
			cx, seen := walk(m, user, rand.New(rand.NewPCG(seed, 0)))
			written, err := Write(ctx, claim, cx)
			require.NoError(t, err)
			data, err := record.Encode(written)
			require.NoError(t, err)
			d, err := record.Decode(data)
			require.NoError(t, err)

			read, err := Read(d, claim.Compiler.Program, m.Numbering)
			require.NoError(t, err)
			assert.Equal(t, cx, read)

			// The links that the file's events imply are those of the engine.
			traffic := record.TrafficOf(d.Size, d.Start.Links)
			for i := range d.Steps {
				kinds[d.Steps[i].Event.Kind]++
				traffic.Take(&d.Steps[i])
				after, err := Write(ctx, claim, engine.Certificate{Start: seen[i+1]})
				require.NoError(t, err)
				require.True(t, traffic.Equal(record.TrafficOf(d.Size, after.Start.Links)), "seed %d, step %d", seed, i)
			}
		})
	}
	assert.Len(t, kinds, len(eventKinds))
}

func TestANetworksFileOutlivesChangesThatLeaveItsEventsPossible(t *testing.T) {
	links := network.Links{Capacity: 2, BothWays: true, Reorder: true}
	inWatch(t, func(ctx context.Context) {
		claim := adders(t, links, false, 2)
		m, _, err := claim.Compiler.Caller(ctx, 2)
		require.NoError(t, err)
		full := m.NumberOf(core.Station{Fields: []uint64{2, 1}, Out: [2][][]uint64{{{0}, {1}}, {{1}}}})
		lose := m.EventPick(core.Event{Kind: core.Lose, Node: 1, Place: 1})[0]
		d, err := Write(ctx, claim, engine.Certificate{Start: []engine.State{full, full}, Steps: []ring.Step{{{Process: lose.Process, Action: lose.Action}}}})
		require.NoError(t, err)
		assert.Equal(t, map[int64]string{1: "busy"}, d.Variables[1].Labels)

		for want, now := range map[string]*engine.Claim{
			"": adders(t, network.Links{Capacity: 3, BothWays: true, Reorder: true, Duplicate: true}, false, 5),
			"the domains changed: sum = 2 is now outside -1..1":            adders(t, links, false, 1),
			"no longer hold all its messages: they are now capacity 1":     adders(t, network.Links{BothWays: true}, false, 2),
			"no longer hold all its messages: they are now capacity 2, on": adders(t, network.Links{Capacity: 2, Reorder: true}, false, 2),
			"no longer allow all its events":                               adders(t, network.Links{Capacity: 2, BothWays: true}, false, 2),
		} {
			m, _, err := now.Compiler.Caller(ctx, 2)
			require.NoError(t, err)
			cx, err := Read(d, now.Compiler.Program, m.Numbering)
			if want == "" {
				require.NoError(t, err)
				assert.Equal(t, [2][][]uint64{{{0}, {1}}, {{1}}}, m.Station(cx.Start[1]).Out)
			} else {
				assert.ErrorContains(t, err, want)
			}
			start, _ := Salvage(d, m)
			assert.Len(t, start, 2)
		}
		_, err = Read(d, &engine.Program{}, numberingOf(t, copying(1)))
		assert.ErrorContains(t, err, "between a network and one whose processes read")
	})
}

// savedAdders is a file in which p0 ticks, and p1 then receives its message.
func savedAdders(ctx context.Context, t *testing.T) *record.Document {
	claim := adders(t, network.Links{}, false, 1)
	m, _, err := claim.Compiler.Caller(ctx, 2)
	require.NoError(t, err)
	calm := m.NumberOf(core.Station{Fields: []uint64{1, 0}})
	cx := engine.Certificate{Start: []engine.State{calm, calm}}
	for _, e := range []core.Event{{Kind: core.Tick}, {Kind: core.Deliver, Node: 1}} {
		var step ring.Step
		for _, mover := range m.EventPick(e) {
			step = append(step, ring.Move{Process: mover.Process, Action: mover.Action})
		}
		cx.Steps = append(cx.Steps, step)
	}
	d, err := Write(ctx, claim, cx)
	require.NoError(t, err)
	return d
}

func TestAReasonQuotesANameOfSeveralWords(t *testing.T) {
	inWatch(t, func(ctx context.Context) {
		assert.Equal(t, `the ring never reaches "one zero"`, savedAdders(ctx, t).Reason)
	})
}

func TestASavedValueFollowsItsLabel(t *testing.T) {
	reordered := adders(t, network.Links{}, false, 1, func(r *adderRing) {
		r.State = func(a *adder, f *network.Fields) {
			network.Between(f, "sum", &a.sum, -1, 1)
			network.OneOf(f, "mood", &a.mood, "idle", "busy", "calm")
		}
	})
	inWatch(t, func(ctx context.Context) {
		m, _, err := reordered.Compiler.Caller(ctx, 2)
		require.NoError(t, err)
		cx, err := Read(savedAdders(ctx, t), reordered.Compiler.Program, m.Numbering)
		require.NoError(t, err)
		assert.Equal(t, "{sum=1 mood=calm}", core.FieldsText(m.Layout.Node, m.Station(cx.Start[0]).Fields))
	})
}

func TestAStaleFileIsExplainedByWhatChanged(t *testing.T) {
	deaf := func(r *adderRing) { r.OnMessage = func(*adder, network.Side, int) {} }
	inWatch(t, func(ctx context.Context) {
		d := savedAdders(ctx, t)
		for want, change := range map[string]func(*adderRing){
			"in event 1, when node 0 {sum=1 mood=calm} ticks, it now sends nothing; in the file it sends {value=1} to the right": func(r *adderRing) {
				r.OnTick = func(*adder) {}
			},
			"in event 2, when node 1 {sum=1 mood=calm} receives {value=1} from the left, it now ends with mood=calm; in the file it ends with mood=busy": deaf,
			"the links changed: they are now capacity 1, one way, lossy, no duplicates, in order, ticks in lockstep": func(r *adderRing) {
				r.Lockstep = true
			},
			`the nodes do what they did, but that no longer breaks "converges:one zero"`: func(*adderRing) {},
		} {
			assert.EqualError(t, WhyStale(ctx, adders(t, network.Links{}, false, 1, change).Compiler, d), want)
		}

		claim := adders(t, network.Links{}, false, 1)
		m, user, err := claim.Compiler.Caller(ctx, 2)
		require.NoError(t, err)
		cx, _ := walk(m, user, rand.New(rand.NewPCG(1, 0)))
		d, err = Write(ctx, claim, engine.Certificate{Start: cx.Trap[0].States, Trap: cx.Trap})
		require.NoError(t, err)
		assert.ErrorContains(t, WhyStale(ctx, claim.Compiler, d), "the nodes do what they did")
		silent := adders(t, network.Links{}, false, 1, func(r *adderRing) { r.OnTick = func(*adder) {} })
		assert.Regexp(t, `^at c\d+, when node .* ticks, it now sends nothing`, WhyStale(ctx, silent.Compiler, d))
	})
}
