package properties_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

type (
	view     = ring.View[int]
	config   = ring.Config[int]
	property = properties.Property[int]
	node     = properties.Node[int]
	cx       = properties.Counterexample[int]
)

// The states of the protocol that every certificate here is about.
const (
	dead  = iota // is disabled
	spin         // stays as it is
	ping         // becomes pong
	pong         // becomes ping
	heads        // tosses a coin for heads or tails
	tails        // likewise
	fuse         // dies
	echo         // stays as it is, and is enabled only to the right of a ping
)

var zoo = ring.Protocol[int]{
	Name: "zoo",
	Max:  func(int) int { return echo },
	Actions: []ring.Action[int]{{
		Name:  "act",
		Guard: func(v view) bool { return v.Self() != dead && (v.Self() != echo || v.Left() == ping) },
		Do: func(v view, c ring.Coins) int {
			switch v.Self() {
			case ping, pong:
				return ping + pong - v.Self()
			case heads, tails:
				return heads + c.IntN(2)
			case fuse:
				return dead
			}
			return v.Self()
		},
	}},
}

func is(state int) func(view) bool { return func(v view) bool { return v.Self() == state } }

func constant(k int) func(int) int { return func(int) int { return k } }

var (
	allDead   = properties.All("dead", is(dead))
	onePing   = properties.Exactly(1, "ping", is(ping))
	oneFuse   = properties.Exactly(1, "fuse", is(fuse))
	converges = properties.Converges(allDead)
)

func states(s ...int) []int { return s }

// trace takes picks of processes that toss no coin.
func trace(start []int, picks ...[]int) cx {
	c := cx{Start: start}
	for _, pick := range picks {
		var step ring.Step
		for _, p := range pick {
			step = append(step, ring.Move{Process: p})
		}
		c.Steps = append(c.Steps, step)
	}
	return c
}

func pick(processes ...int) []int { return processes }

func at(states []int, picks ...[]int) node { return node{States: states, Picks: picks} }

func counted(n node, counts ...properties.Count) node {
	n.Counts = counts
	return n
}

func waited(waiter, actor, times int) properties.Count {
	return properties.Count{Waiter: waiter, Actor: actor, Times: times}
}

func trap(nodes ...node) cx { return cx{Start: nodes[0].States, Trap: nodes} }

func into(lead cx, nodes ...node) cx {
	lead.Trap = nodes
	return lead
}

// row is a certificate, and what the checker says of it: "" if it is confirmed.
type row struct {
	name     string
	daemon   ring.Daemon
	property property
	cx       cx
	want     string
}

func check(t *testing.T, rows []row) {
	t.Helper()
	for _, r := range rows {
		t.Run(r.name, func(t *testing.T) {
			err := properties.Claim[int]{Protocol: zoo, Daemon: r.daemon, Property: r.property}.Confirm(r.cx)
			if r.want == "" {
				assert.NoError(t, err)
				return
			}
			assert.ErrorContains(t, err, r.want)
			assert.NotErrorIs(t, err, ring.ErrMalformed)
		})
	}
}

func TestClosedAndPreserves(t *testing.T) {
	closed := properties.Closed(onePing)
	still := properties.Preserves("still", onePing, func(before, after config) bool { return before.State(1) == after.State(1) })
	check(t, []row{
		{"closed", "", closed, trace(states(ping, spin), pick(0)), ""},
		{"closed, after a lead-in", "", closed, trace(states(pong, spin), pick(0), pick(0)), ""},
		{"the step stays inside", "", closed, trace(states(ping, spin), pick(1)), "the last step keeps closed:one-ping"},
		{"the step starts outside", "", closed, trace(states(pong, spin), pick(1)), "before the last step: the configuration does not satisfy one-ping"},
		{"no step", "", closed, trace(states(ping, spin)), "the trace has no step"},
		{"a trap", "", closed, trap(at(states(spin, spin), pick(0))), "only a trace can refute closed:one-ping"},
		{"preserves", "", still, trace(states(ping, fuse), pick(1)), ""},
		{"the condition holds", "", still, trace(states(ping, fuse), pick(0)), "the last step keeps preserves:still"},
		{"not given", "", still, trace(states(pong, fuse), pick(1)), "does not satisfy one-ping"},
	})
}

func TestNoDeadlock(t *testing.T) {
	p := properties.NoDeadlock[int]()
	check(t, []row{
		{"terminal", "", p, trace(states(dead, echo)), ""},
		{"terminal in the end", "", p, trace(states(dead, fuse), pick(1)), ""},
		{"not terminal", "", p, trace(states(dead, fuse)), "not terminal: process 1 is enabled"},
	})
}

func TestFair(t *testing.T) {
	p, start := properties.Fair[int]("1", constant(1)), states(spin, spin, spin)
	const fair = "no process acts more than 1 times after another's last action"
	check(t, []row{
		{"overtaken", "", p, trace(start, pick(0), pick(1), pick(1)), ""},
		{"overtaken from a shared step", "", p, trace(start, pick(0, 1), pick(1), pick(1, 2)), ""},
		{"only k times", "", p, trace(start, pick(0), pick(1), pick(2)), fair},
		{"a shared first step does not count", "", p, trace(start, pick(0, 1), pick(1)), fair},
		{"nor a shared last step", "", p, trace(start, pick(0), pick(1), pick(0, 1)), fair},
		{"steps before the first action are free", "", p, trace(start, pick(1), pick(1), pick(1)), fair},
		{"no step", "", p, trace(start), fair},
		{"starved", "", p, trap(at(start, pick(0), pick(1))), ""},
		{"terminal", "", p, trap(at(states(dead, dead))), ""},
		{"everyone acts", "", p, trap(at(start, pick(0), pick(1, 2))), "every process acts in the trap"},
	})
}

func TestConverges(t *testing.T) {
	toPing := properties.Converges(onePing)
	cycle := trap(at(states(pong, dead), pick(0)), at(states(ping, dead), pick(0)))
	check(t, []row{
		{"a cycle", "", converges, cycle, ""},
		{"coins", "", converges, trap(at(states(heads, dead), pick(0)), at(states(tails, dead), pick(0))), ""},
		{"terminal", "", toPing, trap(at(states(dead, dead))), ""},
		{"a legitimate configuration in the trap", "", toPing, cycle, "at n1: the configuration satisfies one-ping"},
		{"legitimate and terminal", "", converges, trap(at(states(dead, dead))), "at n0: the configuration satisfies all-dead"},
		{"a long run is no certificate", "", converges, trace(states(spin, dead), pick(0), pick(0)), "only a trap can refute converges:all-dead"},
	})
}

func TestAttracts(t *testing.T) {
	p, spinning := properties.Attracts(oneFuse, onePing), at(states(dead, pong, spin), pick(2))
	check(t, []row{
		{"into a trap", "", p, into(trace(states(fuse, pong, spin), pick(0)), spinning), ""},
		{"not from the premise", "", p, trap(spinning), "the start: the configuration does not satisfy one-fuse"},
		{"through the target", "", p, into(trace(states(fuse, pong, spin), pick(1), pick(0, 1)), spinning), "after 1 steps: the configuration satisfies one-ping"},
		{"short of the trap", "", p, into(trace(states(fuse, pong, spin)), spinning), "the trace does not end at a node of the trap"},
		{"the target in the trap", "", p, trap(at(states(fuse, pong), pick(1)), at(states(fuse, ping), pick(1))), "at n1: the configuration satisfies one-ping"},
	})
}

func TestConvergesWithin(t *testing.T) {
	within := func(steps int) property { return properties.ConvergesWithin("k", allDead, constant(steps)) }
	check(t, []row{
		{"too slow", "", within(2), trace(states(fuse, fuse, fuse), pick(0), pick(1)), ""},
		{"not at once", "", within(0), trace(states(fuse, dead)), ""},
		{"stuck", "", within(9), trace(states(fuse, echo), pick(0)), ""},
		{"too short", "", within(2), trace(states(fuse, fuse), pick(0)), "the trace has 1 of 2 steps, and the configuration is not terminal"},
		{"just in time", "", within(2), trace(states(fuse, fuse), pick(0), pick(1)), "after 2 steps: the configuration satisfies all-dead"},
	})
}

func TestEventuallyUnique(t *testing.T) {
	p := properties.EventuallyUnique("leader", is(ping))
	check(t, []row{
		{"none", "", p, trap(at(states(dead, dead))), ""},
		{"two", "", p, trap(at(states(ping, ping, spin), pick(2))), ""},
		{"one, that moves", "", p, trap(at(states(ping, pong), pick(0, 1)), at(states(pong, ping), pick(0, 1))), ""},
		{"one, that stays", "", p, trap(at(states(heads, ping), pick(0)), at(states(tails, ping), pick(0))), `process 1 is the only "leader" throughout the trap`},
	})
}

func TestCirculates(t *testing.T) {
	p := properties.Circulates("token", is(ping))
	check(t, []row{
		{"left out", "", p, trap(at(states(ping, pong), pick(0)), at(states(pong, pong), pick(0))), ""},
		{"everyone in turn", "", p, trap(at(states(ping, pong), pick(0, 1)), at(states(pong, ping), pick(0, 1))), `every process is "token" somewhere in the trap`},
	})
}

func TestTamperedTraces(t *testing.T) {
	p := properties.Closed(onePing)
	check(t, []row{
		{"a disabled mover", "", p, trace(states(ping, dead), pick(0, 1)), "step 1: process 1 is not enabled"},
		{"an empty step", "", p, trace(states(ping, dead), pick(), pick(0)), "step 1: a step needs at least one move"},
		{"an impossible coin", "", p, cx{Start: states(ping, heads), Steps: []ring.Step{{{}, {Process: 1, Coins: []int{2}}}}}, "coin 1 cannot give 2"},
		{"a start outside the domain", "", p, trace(states(ping, 8), pick(0)), "the start: process 1 has x = 8, outside 0..7"},
		{"a ring of one", "", p, trace(states(ping), pick(0)), "ring size 1 is outside"},
		{"nothing", "", p, cx{}, "ring size 0 is outside"},
	})
}

func TestTamperedTraps(t *testing.T) {
	spinning, both := at(states(spin, dead), pick(0)), pick(0, 1)
	tosses := []node{at(states(heads, heads), both), at(states(heads, tails), both), at(states(tails, tails), both), at(states(tails, heads), both)}
	check(t, []row{
		{"every joint outcome", "", converges, trap(tosses...), ""},
		{"a missing joint outcome", "", converges, trap(tosses[:3]...), "at n0, picking p0 p1: a step can leave the trap"},
		{"unlucky coins", "", converges, trap(at(states(heads, dead), pick(0))), "a step can leave the trap"},
		{"one pick of two leaves", "", converges, trap(at(states(spin, fuse), pick(0), pick(1))), "at n0, picking p1: a step can leave the trap"},
		{"a disabled mover", "", converges, trap(at(states(spin, dead), both)), "process 1 is not enabled"},
		{"a process off the ring", "", converges, trap(at(states(spin, dead), pick(2))), "has no process 2"},
		{"a process twice", "", converges, trap(at(states(spin, dead), pick(0, 0))), "process 0 moves twice"},
		{"an empty pick", "", converges, trap(at(states(fuse, dead), pick())), "a step needs at least one move"},
		{"no pick", "", converges, trap(at(states(fuse, dead))), "n0 has no pick, but the configuration is not terminal"},
		{"two traps", "", converges, trap(spinning, at(states(dead, spin), pick(1))), "not strongly connected"},
		{"no way back", "", converges, trap(at(states(spin, fuse), pick(1)), spinning), "not strongly connected"},
		{"no way there", "", converges, trap(spinning, at(states(spin, fuse), pick(1))), "not strongly connected"},
		{"a node twice", "", converges, trap(spinning, spinning), "n0 and n1 are the same"},
		{"a node of another size", "", converges, trap(spinning, at(states(spin, dead, dead), pick(0))), "at n1: it has 3 processes, not 2"},
		{"a node outside the domain", "", converges, trap(spinning, at(states(spin, -1), pick(0))), "at n1: process 1 has x = -1"},
		{"counts without a bound", "", converges, trap(counted(spinning, waited(1, 0, 1))), "does not end at a node of the trap"},
	})
}

func TestEachDaemonForbidsItsOwnPicks(t *testing.T) {
	start := states(spin, spin, spin, spin)
	for _, r := range []struct {
		daemon ring.Daemon
		pick   []int
		want   string
	}{
		{ring.Distributed, pick(0, 1), ""},
		{ring.Central, pick(2), ""},
		{ring.Central, pick(0, 2), "the central daemon may pick only one process"},
		{ring.LocallyCentral, pick(0, 2), ""},
		{ring.LocallyCentral, pick(2, 1), "may not pick neighbours 1 and 2"},
		{ring.LocallyCentral, pick(0, 3), "may not pick neighbours 3 and 0"},
		{ring.Synchronous, pick(0, 1, 2, 3), ""},
		{ring.Synchronous, pick(0, 1, 3), "the synchronous daemon must pick process 2 too"},
	} {
		check(t, []row{
			{"trap/" + string(r.daemon), r.daemon, converges, trap(at(start, r.pick)), r.want},
			{"trace/" + string(r.daemon), r.daemon, properties.ConvergesWithin("1", allDead, constant(1)), trace(start, r.pick), r.want},
		})
	}
	check(t, []row{{"synchronous leaves out the disabled", ring.Synchronous, converges, trap(at(states(spin, dead), pick(0))), ""}})
}

func TestWeaklyFairTraps(t *testing.T) {
	d := ring.WeaklyFair
	check(t, []row{
		{"an unfair trap", d, converges, trap(at(states(spin, fuse), pick(0))), "not weakly fair: process 1 is always enabled and never picked"},
		{"several picks at a node", d, converges, trap(at(states(spin, spin), pick(0), pick(1))), ""},
		{"disabled now and then", d, converges, trap(at(states(ping, echo), pick(0)), at(states(pong, echo), pick(0))), ""},
		{"any trace is fair", d, properties.Fair[int]("1", constant(1)), trace(states(spin, spin), pick(0), pick(1), pick(1)), ""},
	})
}

func TestBoundedCounts(t *testing.T) {
	one, two, start := ring.Bounded(1), ring.Bounded(2), states(spin, spin)
	slow := properties.ConvergesWithin("1", allDead, constant(1))
	first, second := counted(at(start, pick(1)), waited(1, 0, 1)), counted(at(start, pick(0)), waited(0, 1, 1))
	entry := trace(start, pick(0))
	check(t, []row{
		{"k actions", two, slow, trace(start, pick(0), pick(0)), ""},
		{"one more", two, slow, trace(start, pick(0), pick(0), pick(0)), "step 3: the bounded:2 daemon may not pick process 0 again while process 1 waits"},
		{"acting resets a count", one, slow, trace(start, pick(0), pick(0, 1), pick(0)), ""},
		{"so does being disabled", one, slow, trace(states(ping, echo), pick(0), pick(0), pick(0)), ""},
		{"each actor has its own count", one, slow, trace(states(spin, spin, spin), pick(0), pick(1)), ""},
		{"a step that disables still counts", one, slow, trace(states(ping, echo, spin), pick(2), pick(0, 2)), "may not pick process 2 again while process 1 waits"},

		{"turns", one, converges, into(entry, first, second), ""},
		{"starving", two, converges, trap(at(states(spin, fuse), pick(0))), "a step can leave the trap"},
		{"no lead-in", one, converges, trap(first, second), "does not end at a node of the trap"},
		{"a count too high", two, converges, into(entry, first, counted(second, waited(0, 1, 2))), "a step can leave the trap"},
		{"a count left out", one, converges, into(entry, first, counted(second)), "a step can leave the trap"},
		{"a count twice", one, converges, into(entry, first, counted(second, waited(0, 1, 7), waited(0, 1, 1))), "n1 lists a count twice"},
		{"a pick past the bound", one, converges, into(entry, counted(at(start, pick(0)), waited(1, 0, 1))), "may not pick process 0 again"},
	})
}

func TestAnUnsupportedSizeRefutesNothing(t *testing.T) {
	claim := properties.Claim[int]{Protocol: zoo, Property: properties.NoDeadlock[int]()}
	claim.Protocol.Supports = func(n int) bool { return n > 2 }
	assert.EqualError(t, claim.Confirm(trace(states(dead, dead))), "protocol zoo does not support a ring of 2")
}

func TestConfirmBlamesAMalformedClaim(t *testing.T) {
	boom := func(view) bool { panic("boom") }
	for want, p := range map[string]property{
		"a property is the zero value":                      {},
		"a predicate is the zero value":                     properties.Closed(properties.Not(properties.Predicate[int]{})),
		`predicate "one-a" has a nil function`:              properties.Closed(properties.Exactly[int](1, "a", nil)),
		`predicate "b" has a nil function`:                  properties.Attracts(onePing, properties.Where[int]("b", nil)),
		`property "fair:k" has a nil function`:              properties.Fair[int]("k", nil),
		`property "preserves:p" has a nil function`:         properties.Preserves("p", onePing, nil),
		`property "unique:u" has a nil function`:            properties.EventuallyUnique[int]("u", nil),
		`property "circulates:" has no name`:                properties.Circulates("", is(ping)),
		"a predicate has no name":                           properties.Closed(properties.All("", is(ping))),
		"counts a negative number":                          properties.Closed(properties.Exactly(-1, "a", is(ping))),
		`the bound of property "fair:k" is negative at N=2`: properties.Fair[int]("k", constant(-1)),
		`the bound of property "fair:k" panics at N=2`:      properties.Fair[int]("k", func(int) int { panic("boom") }),
		`predicate "a" panics in view (N=2`:                 properties.Closed(properties.Not(properties.All("a", boom))),
		`predicate "b" panics in configuration (N=2)`:       properties.Closed(properties.Where("b", func(config) bool { panic("boom") })),
		`property "preserves:p" panics on a step from`:      properties.Preserves("p", onePing, func(_, _ config) bool { panic("boom") }),
	} {
		err := properties.Claim[int]{Protocol: zoo, Property: p}.Confirm(trace(states(ping, dead), pick(0)))
		assert.ErrorContains(t, err, want)
		assert.ErrorIs(t, err, ring.ErrMalformed, want)
	}
	err := properties.Claim[int]{Protocol: zoo, Daemon: ring.Bounded(0), Property: converges}.Confirm(trap(at(states(spin, dead), pick(0))))
	assert.ErrorContains(t, err, `unknown daemon "bounded:0"`)
}
