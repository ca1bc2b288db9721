package erase

import (
	"fmt"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/ring"
)

// decodedSlots is how many decoded states one goroutine keeps, since decoding
// costs a division for each variable.
const decodedSlots = 1 << 10

// code is a source at one ring size, for one goroutine.
type code[S comparable] struct {
	source *source[S]
	model  *engine.Model
	domain core.Domain[S]
	probe  *watch.Probe
	// reference is the protocol under watch, once Outcomes has needed it.
	reference ring.Protocol[S]

	decoded []decoded[S] // by the low bits of the number
	view    core.View[S]
	// looked is what view shows.
	looked engine.View
	// seen holds the states of view, and those of two more views.
	seen          [3][3]S
	size          *core.Size
	reads         core.Reads
	before, after snapshot[S]
}

type decoded[S comparable] struct {
	numberPlusOne engine.State
	state         S
}

// snapshot is a configuration in both forms, so that only changes are decoded.
type snapshot[S comparable] struct {
	numbersPlusOne []engine.State
	config         core.Config[S]
}

func (s *source[S]) Bind(probe *watch.Probe, m *engine.Model) engine.Code {
	c := &code[S]{source: s, model: m, domain: core.Domain[S](m.Numbering), probe: probe}
	c.size = core.NewSize(m.N, &c.reads)
	c.looked.Class = -1 // no view has that
	return c
}

func (c *code[S]) decode(number engine.State) S {
	if c.decoded == nil {
		c.decoded = make([]decoded[S], min(c.model.States, decodedSlots))
	}
	slot := &c.decoded[number%decodedSlots]
	if slot.numberPlusOne != number+1 {
		*slot = decoded[S]{number + 1, c.domain.Decode(number)}
	}
	return slot.state
}

// viewOf returns a view that keeps its states in room.
//
//go:noinline
func (c *code[S]) viewOf(v engine.View, room *[3]S) core.View[S] {
	room[0], room[1], room[2] = c.decode(v.Left), c.decode(v.Self), c.decode(v.Right)
	return core.NewView(&room[0], &room[1], &room[2], c.model.Roles[v.Class], c.size)
}

//go:noinline
func (c *code[S]) configOf(s *snapshot[S], states []engine.State) core.Config[S] {
	if s.numbersPlusOne == nil {
		s.numbersPlusOne = make([]engine.State, len(states))
		s.config = core.NewConfig(make([]S, len(states)), c.model.RoleOf).Open()
	}
	for p, number := range states {
		if s.numbersPlusOne[p] != number+1 {
			s.numbersPlusOne[p] = number + 1
			s.config.Set(p, c.decode(number))
		}
	}
	return s.config
}

func (c *code[S]) Look(v engine.View) {
	if v != c.looked {
		c.view, c.looked = c.viewOf(v, &c.seen[0]), v
	}
}

func (c *code[S]) Guard(action int) bool {
	return c.source.protocol.Actions[action].Guard(ring.View[S](c.view))
}

func (c *code[S]) Do(action int, coins core.Coins) (engine.State, bool) {
	return c.domain.Encode(c.source.protocol.Actions[action].Do(ring.View[S](c.view), ring.Coins(coins)))
}

func (c *code[S]) Atom(id int) bool { return c.source.atoms[id].Test(c.view) }

func (c *code[S]) PartRead(id int) core.Component {
	atom := c.source.atoms[id]
	if atom.Part != core.Whole {
		return atom.Part
	}
	return c.size.PartRead(atom.Closure)
}

func (c *code[S]) Outcomes() ([]engine.Outcome, error) {
	if c.reference.Actions == nil {
		c.reference = watchedProtocol(c.probe, c.source.protocol, c.model.N)
	}
	outcomes, err := c.reference.Outcomes(ring.View[S](c.view))
	numbered := make([]engine.Outcome, len(outcomes))
	for i, o := range outcomes {
		next, _ := c.domain.Encode(o.Next)
		numbered[i] = engine.Outcome{Action: o.Action, Coins: o.Coins, Next: next, Probability: o.Probability}
	}
	return numbered, err
}

func (c *code[S]) ReadRight() bool {
	read := c.reads.Right
	c.reads.Right = false
	return read
}

func (c *code[S]) ReadLeft() bool {
	read := c.reads.Left
	c.reads.Left = false
	return read
}

func (c *code[S]) Reads() core.Reads { return c.reads }

func (c *code[S]) Key(id int, s engine.State) int { return c.source.opaque[id].Key(c.decode(s)) }

func (c *code[S]) Where(id int, states []engine.State) bool {
	return c.source.opaque[id].Test(c.configOf(&c.after, states))
}

func (c *code[S]) Step(spec int, before, after []engine.State) bool {
	return c.source.specs[spec].Step(c.configOf(&c.before, before), c.configOf(&c.after, after))
}

func (c *code[S]) StepEach(spec int, before, after engine.View) bool {
	return c.source.specs[spec].StepEach(c.viewOf(before, &c.seen[1]), c.viewOf(after, &c.seen[2]))
}

func (c *code[S]) Weight(spec int, v engine.View) int {
	return c.source.specs[spec].Weight(c.viewOf(v, &c.seen[1]))
}

func (c *code[S]) StateText(s engine.State) string { return fmt.Sprintf("%+v", c.domain.Decode(s)) }

func (c *code[S]) ViewText(v engine.View) string { return c.viewOf(v, new([3]S)).String() }

func (c *code[S]) ConfigText(states []engine.State) string {
	return c.configOf(&c.before, states).String()
}
