package network

import (
	"errors"
	"fmt"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ringcheck/ringcheck/internal/base/core"
)

// nodes runs the user's handlers on a ring of n, and checks that they keep the rules.
type nodes struct {
	*code
	name                      string
	links                     core.Links
	n                         int
	nodeFields, messageFields []core.Field
	// strayed is set once a port has been used after its event.
	strayed atomic.Bool
}

// describe finds the fields, and checks that every node has them.
func (ns *nodes) describe() (err error) {
	calling := "Message"
	defer func() {
		if r := recover(); r != nil {
			err = panicked(calling, r)
		}
	}()
	f := Fields{mode: describing, n: ns.n}
	ns.message(ns.newMessage(), &f)
	ns.messageFields = f.listed
	if f.err == nil {
		f.err = ns.expectOwnFields(ns.message, ns.newMessage(), ns.newMessage(), ns.messageFields)
	}
	if f.err != nil {
		return fmt.Errorf("in Message, %w", f.err)
	}
	for index := range ns.n {
		calling = fmt.Sprintf("New, for node %d,", index)
		one, other := ns.newNode(&port{index: index, n: ns.n}), ns.newNode(&port{index: index, n: ns.n})
		calling = fmt.Sprintf("State, for node %d,", index)
		if index == 0 {
			f = Fields{mode: describing, n: ns.n}
			ns.state(one, &f)
			ns.nodeFields = f.listed
		}
		if f.err == nil {
			f.err = ns.expectOwnFields(ns.state, one, other, ns.nodeFields)
		}
		if f.err != nil {
			return fmt.Errorf("in State, for node %d, %w", index, f.err)
		}
	}
	return nil
}

// panicked words a panic, with its line. The deferred function that recovered must call it.
func panicked(function string, value any) error {
	const ownFrames = 3 // Callers, this function and the deferred one
	var stack [32]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(ownFrames, stack[:])])
	frame, more := frames.Next()
	for more && (strings.HasPrefix(frame.Function, "runtime.") || strings.HasPrefix(frame.Function, "internal/runtime/")) {
		frame, more = frames.Next()
	}
	return fmt.Errorf("%s panics: %v (at %s:%d)", function, value, path.Base(frame.File), frame.Line)
}

// expectOwnFields checks that each listed field keeps what is written to it, and is not
// shared between two nodes, two messages or two names.
func (ns *nodes) expectOwnFields(list func(any, *Fields), one, other any, fields []core.Field) error {
	least := make([]uint64, len(fields))
	for i := range fields {
		least[i] = fields[i].Least
	}
	if _, err := ns.write(list, one, fields, least); err != nil {
		return err
	}
	for i, field := range fields {
		raised := slices.Clone(least)
		raised[i] = field.Greatest
		for _, values := range [...][]uint64{least, raised} {
			_, err := ns.write(list, one, fields, values)
			kept, errKept := ns.read(list, one, fields)
			if err != nil || errors.Is(errKept, errOtherFields) {
				return errors.Join(err, errKept)
			}
			if errKept != nil || !slices.Equal(kept.values, values) {
				return fmt.Errorf("field %s does not keep the value that it is given: list each field once, and make the node a pointer", field.Name)
			}
		}
		_, err := ns.write(list, other, fields, least)
		if kept, _ := ns.read(list, one, fields); err != nil || !slices.Equal(kept.values, raised) {
			return fmt.Errorf("field %s is shared with other nodes: keep no state outside the node, and have New build a new one each time", field.Name)
		}
	}
	return nil
}

// write sets the fields of a node or a message, which list goes through.
func (ns *nodes) write(list func(any, *Fields), owner any, fields []core.Field, values []uint64) (*Fields, error) {
	f := &Fields{mode: writing, n: ns.n, listed: fields, checked: true, values: values}
	list(owner, f)
	return f, f.end()
}

// read gets them.
func (ns *nodes) read(list func(any, *Fields), owner any, fields []core.Field) (*Fields, error) {
	f := &Fields{mode: reading, n: ns.n, listed: fields, checked: true, values: make([]uint64, 0, len(fields))}
	list(owner, f)
	return f, f.end()
}

// Handle builds a node, and hands it one input.
func (ns *nodes) Handle(index int, fields []uint64, in core.Input) (core.Reaction, error) {
	reactions, err := ns.HandleAll(index, fields, []core.Input{in}, false, func([]uint64, core.Input) {})
	if err != nil {
		return core.Reaction{}, err
	}
	return reactions[0], nil
}

// HandleAll builds a node, and hands it each input in turn.
func (ns *nodes) HandleAll(
	index int, fields []uint64, inputs []core.Input, reset bool, begin func(fields []uint64, in core.Input),
) (reactions []core.Reaction, err error) {
	c := &call{nodes: ns, port: port{index: index, n: ns.n}, calling: "New", fields: fields, in: inputs[0]}
	defer func() {
		if r := recover(); r != nil {
			err = panicked(c.calling, r)
		}
		c.port.close(ns)
		if err != nil {
			event := core.InputText(ns.nodeFields, ns.messageFields, index, c.fields, c.in)
			err = core.Malformed("protocol %s at N=%d: when %s, %v", ns.name, ns.n, event, err)
		}
		if ns.strayed.Load() {
			err = core.Malformed("protocol %s at N=%d: a node sends after its handler has returned: "+
				"start no goroutine or timer, and keep no port outside its node", ns.name, ns.n)
		}
	}()
	begin(c.fields, c.in)
	c.node = ns.newNode(&c.port)
	for _, c.in = range inputs {
		begin(c.fields, c.in)
		if reset {
			c.resetIgnored()
		}
		reaction, err := c.handle()
		if err != nil {
			return reactions, err
		}
		reactions = append(reactions, reaction)
		c.fields = reaction.Fields
	}
	return reactions, nil
}

// call is one node at work.
type call struct {
	*nodes
	port port
	node any
	// calling names the user's function that is running.
	calling string
	// fields is the node's state before the input.
	fields []uint64
	in     core.Input

	// sent and sendErr are under the port's lock.
	sent    []core.Send
	sendErr error
}

func (c *call) handle() (core.Reaction, error) {
	before, err := c.setFields(c.fields)
	if err != nil {
		return core.Reaction{}, err
	}
	unlisted, err := spell(c.node, before.ignored)
	if err != nil {
		return core.Reaction{}, err
	}
	handler, err := c.runHandler()
	if err != nil {
		return core.Reaction{}, fmt.Errorf("%s %w", handler, err)
	}
	c.calling = "State"
	after, err := c.read(c.state, c.node, c.nodeFields)
	if err != nil {
		return core.Reaction{}, fmt.Errorf("%s %w", handler, outOfRange("sets", err))
	}
	// With the listed fields put back, whatever differs was not listed.
	if before, err = c.setFields(c.fields); err != nil {
		return core.Reaction{}, err
	}
	if field, differs := changed(c.node, before.ignored, unlisted); differs {
		return core.Reaction{}, fmt.Errorf("%s changes %s, which State neither lists nor ignores", handler, fieldOf("the node", field))
	}
	return core.Reaction{Fields: after.values, Sent: c.sent}, nil
}

func (c *call) setFields(values []uint64) (*Fields, error) {
	c.calling = "State"
	f, err := c.write(c.state, c.node, c.nodeFields, values)
	if err != nil {
		return nil, fmt.Errorf("in State, %w", err)
	}
	return f, nil
}

// runHandler returns the name of the handler, and the first mistake in what it sent.
func (c *call) runHandler() (handler string, _ error) {
	if c.in.Tick {
		c.calling = "OnTick"
		return "OnTick", c.sending(func() { c.onTick(c.node) })
	}
	c.calling = "Message"
	message := c.newMessage()
	if _, err := c.write(c.message, message, c.messageFields, c.in.Message); err != nil {
		return "Message", fmt.Errorf("fails: %w", err)
	}
	c.calling = "OnMessage"
	return "OnMessage", c.sending(func() { c.onMessage(c.node, Side(c.in.From), message) })
}

func (c *call) sending(handler func()) error {
	c.sent = nil
	c.port.connect(c)
	handler()
	c.port.connect(nil)
	return c.sendErr
}

// resetIgnored gives the node the ignored fields of a new one.
func (c *call) resetIgnored() {
	c.calling = "New"
	fresh := c.newNode(&c.port)
	c.calling = "State"
	from, _ := c.write(c.state, fresh, c.nodeFields, c.fields) // handle reports any mistake
	to, _ := c.write(c.state, c.node, c.nodeFields, c.fields)
	for i := range min(len(from.ignored), len(to.ignored)) {
		if from.ignored[i].Type() == to.ignored[i].Type() {
			to.ignored[i].Set(from.ignored[i])
		}
	}
}

// accept reads a message that the handler sends.
func (c *call) accept(to core.Side, message any) error {
	if to != core.Right && to != core.Left {
		return fmt.Errorf("sends to side %d, which is neither Left nor Right", int(to))
	}
	if to >= c.links.Sides() {
		return errors.New("sends to the left, but the links run only to the right: set BothWays")
	}
	earlier := 0
	for _, send := range c.sent {
		if send.To == to {
			earlier++
		}
	}
	if earlier == c.links.Capacity {
		return fmt.Errorf("sends more messages to the %v than the links' Capacity, %d: raise that", to, c.links.Capacity)
	}
	f, err := c.read(c.message, message, c.messageFields)
	if err != nil {
		return outOfRange("sends a message that sets", err)
	}
	if err := c.expectOnlyListed(message, f); err != nil {
		return err
	}
	c.sent = append(c.sent, core.Send{From: c.port.index, To: to, Message: f.values})
	return nil
}

// expectOnlyListed checks that a message equals the one that its listed fields make.
func (c *call) expectOnlyListed(message any, listed *Fields) error {
	arriving := c.newMessage()
	f, err := c.write(c.message, arriving, c.messageFields, listed.values)
	if err != nil {
		return outOfRange("", err)
	}
	want, err := spell(arriving, f.ignored)
	if err != nil {
		return fmt.Errorf("sends a message whose %w", err)
	}
	if field, differs := changed(message, listed.ignored, want); differs {
		what := fieldOf("a message of type "+reflect.TypeOf(message).Elem().String(), field)
		return fmt.Errorf("sets %s, which Message neither lists nor ignores", what)
	}
	return nil
}

// outOfRange words a mistake that reading the fields has found, to follow a handler's name.
func outOfRange(verb string, err error) error {
	if errors.Is(err, errOtherFields) {
		return fmt.Errorf("changes what is listed: %w", err)
	}
	return fmt.Errorf("%s %w", verb, err)
}

func fieldOf(owner, field string) string {
	if field == "" {
		return owner
	}
	return "field " + field + " of " + owner
}

// port is a node's place in the ring. It ignores what is sent outside a handler.
type port struct {
	index, n int

	// mu makes a send from a goroutine of the node's an error, and not a crash.
	mu   sync.Mutex
	call *call
	// closedBy is set once the node's events are over.
	closedBy *nodes
}

func (p *port) Index() int { return p.index }

func (p *port) N() int { return p.n }

func (p *port) connect(c *call) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.call = c
}

func (p *port) close(ns *nodes) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.call = nil
	p.closedBy = ns
}

func (p *port) send(to core.Side, message any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.closedBy != nil:
		p.closedBy.strayed.Store(true)
	case p.call != nil && p.call.sendErr == nil:
		p.call.sendErr = p.call.accept(to, message)
	}
}
