package engine

import (
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/ring"
)

// NetworkKinds lists the kinds of property that can be stated of a network.
var NetworkKinds = []core.Kind{
	core.Closed, core.Preserves, core.PreservesEach, core.Always,
	core.Converges, core.Attracts, core.Stabilizes, core.EventuallyUnique, core.Circulates,
}

// admits rejects a daemon or a property that does not go with the program's kind of ring.
func (p *Program) admits(d daemon.Daemon, specs ...*Spec) error {
	if d.Events != (p.Network != nil) {
		return core.Malformed("protocol %s cannot run under the %v daemon: a network takes no daemon, and no other protocol takes a network's", p.Name, d)
	}
	for _, s := range specs {
		if p.Network != nil && s.Kind != 0 && !slices.Contains(NetworkKinds, s.Kind) {
			return core.Malformed("property %q cannot be checked on a network, where a node can always tick and an event may take any time: "+
				"use Closed, Preserves, PreservesEach, Always, Converges, Attracts, Stabilizes, EventuallyUnique or Circulates", s.Name)
		}
	}
	return nil
}

// EventPick returns an event of a network as a pick.
func (m *Model) EventPick(e core.Event) daemon.Pick {
	var pick daemon.Pick
	for _, mover := range m.Layout.Moves(m.N, e) {
		pick = append(pick, daemon.Mover(mover))
	}
	return pick
}

// PickEvent undoes EventPick, for a legal pick.
func (m *Model) PickEvent(pick daemon.Pick) core.Event {
	movers := make([]core.Mover, len(pick))
	for i, mover := range pick {
		movers[i] = core.Mover(mover)
	}
	return m.Layout.EventOf(m.N, movers)
}

// Event describes a legal step of a network, with its message and all that is sent.
func (c *Caller) Event(before []State, step ring.Step) core.Event {
	m := c.model
	pick := make(daemon.Pick, len(step))
	for i, move := range step {
		pick[i] = daemon.Mover{Process: move.Process, Action: move.Action}
	}
	event := m.PickEvent(pick)
	if c.err != nil {
		return event
	}
	c.probe.Enter(&m.statementNames[step[0].Action]) // the step has been taken once, so no hang is likely
	defer c.probe.Leave()
	event, err := m.Layout.Describe(m.N, event, func(p int) core.Station { return m.Station(before[p]) })
	c.fail(err)
	return event
}

// enterHandler notes that node p, which has some fields, is about to handle an input.
func (c *Caller) enterHandler(p int, fields []uint64, in core.Input) {
	c.probe.EnterLazily(func() string { return c.model.Callbacks().handler(c.model.Layout, p, fields, in) })
}

// enterStatement notes that an action's statement is about to run. A network's runs a handler.
func (c *Caller) enterStatement(v View, action int) {
	if m := c.model; m.Layout != nil {
		part, p := m.Layout.Part(action), m.Roles[v.Class]
		c.probe.EnterLazily(func() string {
			return m.Callbacks().handler(m.Layout, p, m.Station(v.Self).Fields, part.Input(m.Station(v.Left), m.Station(v.Right)))
		})
		return
	}
	c.probe.Enter(&c.model.statementNames[action])
}

// EnterPart notes on a probe that node p, between its neighbours, is about to take its part in an event.
//
//go:noinline
func (c Callbacks) EnterPart(probe *watch.Probe, part core.Part, p int, left, self, right core.Packed) {
	probe.EnterLazily(func() string {
		return c.handler(self.Form(), p, self.Station().Fields, part.Input(left.Station(), right.Station()))
	})
}

// handler names a call of a network's handler, with its node and its input.
func (c Callbacks) handler(l *core.Layout, p int, fields []uint64, in core.Input) string {
	return c.Function(fmt.Sprintf("when %s, %s", core.InputText(l.Node, l.Message, p, fields, in), in.Handler()))
}

// Handle runs a handler of node p. After a fault, the node stays as it is.
func (c *Caller) Handle(p int, fields []uint64, in core.Input) core.Reaction {
	reaction := c.handleOnce(p, fields, in)
	c.opaqueCalls++
	for range c.handlerRepeats() {
		c.expectReaction(p, fields, in, reaction)
	}
	return reaction
}

// handlerRepeats is how many more times the latest call of a handler is made. A proof repeats
// every call, and its first ones often, since a random answer may well agree with itself once.
func (c *Caller) handlerRepeats() int {
	const firstProofCalls, mostRepeats = 256, 7
	switch {
	case c.twice && c.opaqueCalls <= firstProofCalls:
		return mostRepeats
	case c.twice, c.opaqueCalls <= firstOpaqueCalls, c.opaqueCalls%opaqueRecheck == 0:
		return 1
	}
	return 0
}

func (c *Caller) handleOnce(p int, fields []uint64, in core.Input) core.Reaction {
	if c.err == nil {
		c.enterHandler(p, fields, in)
		defer c.probe.Leave()
		reaction, err := c.model.Layout.Handle(p, fields, in)
		if err == nil {
			return reaction
		}
		c.fail(err)
	}
	return core.Reaction{Fields: fields}
}

func (c *Caller) expectReaction(p int, fields []uint64, in core.Input, want core.Reaction) {
	if !c.handleOnce(p, fields, in).Equal(want) {
		c.blameHandler(p, fields, in, "is not deterministic, or keeps state outside its node: it does not always do the same")
	}
}

func (c *Caller) blameHandler(p int, fields []uint64, in core.Input, fault string) {
	m := c.model
	c.enterHandler(p, fields, in) // the text may call a String method
	defer c.probe.Leave()
	c.fail(core.Malformed("protocol %s at N=%d: %s %s when %s. It may use only its node's fields and the message: no clock, random number, "+
		"order of a map, global variable or variable of a closure", m.Name, m.N, in.Handler(), fault, core.InputText(m.Layout.Node, m.Layout.Message, p, fields, in)))
}

// A few nodes each handle a run of inputs, to expose state that is kept outside them.
const auditedNodes, auditedInputs = 4, 128

// handled is an input, the node's fields before it, and what a new node does with it.
type handled struct {
	fields   []uint64
	in       core.Input
	reaction core.Reaction
}

// checkHandlers is CheckPurity for a network. Every event gets a new node, so state that
// lies outside the fields shows only if one node lives through many events, or if events
// come in another order. It reports whether only resetting the ignored fields hides some.
func (c *Caller) checkHandlers() (heedsIgnored bool) {
	dice := NewDice(uint64(c.model.N))
	for i := 0; i < auditedNodes && c.err == nil; i++ {
		p := i * (c.model.N - 1) / (auditedNodes - 1)
		run := c.randomRun(p, &dice)
		for _, h := range slices.Backward(run) {
			c.expectReaction(p, h.fields, h.in, h.reaction)
		}
		if c.firstDifference(p, run, false) < 0 {
			continue
		}
		heedsIgnored = true
		if at := c.firstDifference(p, run, true); at >= 0 {
			c.blameHandler(p, run[at].fields, run[at].in, "keeps state outside its node's fields: a node that has handled earlier events differs from a new one")
		}
	}
	return heedsIgnored
}

// randomRun hands a node ticks, and messages that are often ones that it has sent.
func (c *Caller) randomRun(p int, dice *Dice) (run []handled) {
	layout := c.model.Layout
	fields, lastSent := nearLeast(layout.Node, dice), nearLeast(layout.Message, dice)
	for range auditedInputs {
		in := core.Input{From: core.Side(dice.IntN(int(layout.Sides()))).Opposite(), Message: lastSent}
		switch dice.IntN(4) {
		case 0:
			in.Message = nearLeast(layout.Message, dice)
		case 1, 2:
			in = core.Input{Tick: true}
		}
		reaction := c.handleOnce(p, fields, in)
		run = append(run, handled{fields, in, reaction})
		fields = reaction.Fields
		for _, send := range reaction.Sent {
			lastSent = send.Message
		}
	}
	return run
}

// nearLeast draws values so close together that wide fields are often equal.
func nearLeast(fields []core.Field, dice *Dice) []uint64 {
	const widest = 7
	values := make([]uint64, len(fields))
	for i, f := range fields {
		values[i] = f.Least + dice.Below(min(f.Greatest-f.Least, widest)+1)
	}
	return values
}

// firstDifference returns the first event of a run in which one node that lives through
// all of them differs, or -1.
func (c *Caller) firstDifference(p int, run []handled, reset bool) int {
	if c.err != nil {
		return -1
	}
	inputs := make([]core.Input, len(run))
	for i, h := range run {
		inputs[i] = h.in
	}
	defer c.probe.Leave()
	reactions, err := c.model.Layout.HandleAll(p, run[0].fields, inputs, reset, func(fields []uint64, in core.Input) { c.enterHandler(p, fields, in) })
	for i, reaction := range reactions {
		if !reaction.Equal(run[i].reaction) {
			return i
		}
	}
	if err != nil {
		return min(len(reactions), len(run)-1)
	}
	return -1
}

// Caller returns the caller through which the evaluator reaches the user's code.
func (e *Evaluator) Caller() *Caller { return e.user }

// OnlyReadsNodes reports whether all that a network's problem asks about a configuration
// follows from the labels of its nodes, each of which depends on that node's fields alone.
func (p *Problem) OnlyReadsNodes() bool {
	readsMore := func(a watchedAtom) bool { return a.Code != p.Layout.NodeTest }
	isOpaque := func(g Goal) bool { return g.From.IsOpaque() || g.To.IsOpaque() }
	return !slices.ContainsFunc(p.atoms, readsMore) && !slices.ContainsFunc(p.Goals, isOpaque) && !p.Assume.IsOpaque()
}

// Labels returns the atoms that hold in a view, and evaluates no guard.
func (e *Evaluator) Labels(v View) uint32 {
	labels := e.user.labels(e.atoms, v)
	if e.twice {
		e.user.expectLabels(v, e.atoms, labels)
	}
	return labels
}
