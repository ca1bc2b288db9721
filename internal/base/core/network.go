package core

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Network is what a protocol from package network has at every ring size.
type Network struct {
	Links
	// NodeTest is the code address of the predicates that Ring.Node returns. They read
	// nothing but one node's fields, so their answers can be kept by those.
	NodeTest uintptr
	// Unchanged reports whether a ring.Protocol still has the network's own actions and roles.
	Unchanged func(protocol any) bool
}

// CodeOf returns the code address of a function.
//
//go:noinline
func CodeOf(function any) uintptr { return reflect.ValueOf(function).Pointer() }

// Field is a listed field of a node or a message. Its values are those of the user's
// integer as 64 bits, with the sign extended, or places in a list of values.
type Field struct {
	Name            string
	Least, Greatest uint64
	Signed          bool
	// Label, unless nil, names a value. It may call the user's String method.
	Label func(value uint64) string
	// Labelled is what decides the labels: the list of values, or one value of the type.
	Labelled any
}

// Text prints a value as the user knows it.
func (f *Field) Text(value uint64) string {
	switch {
	case f.Label != nil:
		return f.Label(value)
	case f.Signed:
		return strconv.FormatInt(int64(value), 10)
	}
	return strconv.FormatUint(value, 10)
}

// FieldsText prints the values of some fields, as in "{seq=3 holding=true}".
func FieldsText(fields []Field, values []uint64) string {
	return "{" + strings.Join(namedValues(fields, values), " ") + "}"
}

func namedValues(fields []Field, values []uint64) []string {
	parts := make([]string, len(fields))
	for i := range fields {
		parts[i] = fields[i].Name + "=" + fields[i].Text(values[i])
	}
	return parts
}

// Input is what a node handles: a tick, or a message that comes from one side.
type Input struct {
	Tick    bool
	From    Side
	Message []uint64
}

// Handler returns the name of the function that takes the input.
func (in Input) Handler() string {
	if in.Tick {
		return "OnTick"
	}
	return "OnMessage"
}

// Input returns what an enabled action hands to a node with these neighbours, unless it drops a message.
func (p Part) Input(left, right Station) Input {
	if p.Verb != Receives {
		return Input{Tick: true}
	}
	sender := [...]Station{Right: left, Left: right}[p.Side]
	return Input{From: p.Side.Opposite(), Message: sender.Out[p.Side][p.Place]}
}

// InputText says, in words, that the node with an index and some fields handles an input.
func InputText(node, message []Field, index int, fields []uint64, in Input) string {
	who := fmt.Sprintf("node %d %s", index, FieldsText(node, fields))
	if in.Tick {
		return who + " ticks"
	}
	return fmt.Sprintf("%s receives %s from the %v", who, FieldsText(message, in.Message), in.From)
}

// Reaction is what a handler did: the node's fields after it, and all that it sent.
type Reaction struct {
	Fields []uint64
	Sent   []Send
}

// Equal reports whether two reactions are the same.
func (r Reaction) Equal(other Reaction) bool {
	sameSend := func(a, b Send) bool { return a.To == b.To && slices.Equal(a.Message, b.Message) }
	return slices.Equal(r.Fields, other.Fields) && slices.EqualFunc(r.Sent, other.Sent, sameSend)
}

// Nodes runs the user's handlers at one ring size. It is safe for concurrent use. Its
// errors blame the user's code.
type Nodes interface {
	// Handle builds the node with an index, gives it these fields, and hands it an input.
	Handle(index int, fields []uint64, in Input) (Reaction, error)
	// HandleAll hands one node input after input, as production would. With reset, its
	// ignored fields are made new before each. begin hears of each input first. With an
	// error it returns the reactions so far.
	HandleAll(index int, fields []uint64, inputs []Input, reset bool, begin func(fields []uint64, in Input)) ([]Reaction, error)
}

// Layout is a network at one ring size. The variables of a process are its node's
// fields and then, for each link that leaves it, the number of messages and the fields
// of each, oldest first. Places that hold no message have their least values, so each
// content of a link has one form.
type Layout struct {
	*Network
	Nodes
	Node, Message []Field
	// Variables lists the fields of a whole process.
	Variables []Field

	// names has a line for each variable, and form is what the layout's states point to.
	names string
	form  *Layout
}

// NewLayout lays out the processes of a network.
func NewLayout(network *Network, nodes Nodes, node, message []Field) (*Layout, error) {
	l := &Layout{Network: network, Nodes: nodes, Node: node, Message: message, Variables: slices.Clone(node)}
	for side := range l.Sides() {
		l.Variables = append(l.Variables, Field{Name: side.String() + ".len", Greatest: uint64(l.Capacity)})
		for place := range l.Capacity {
			for _, f := range message {
				f.Name = fmt.Sprintf("%v[%d].%s", side, place, f.Name)
				l.Variables = append(l.Variables, f)
			}
		}
	}
	if len(l.Variables) > MaxVariables {
		return nil, fmt.Errorf("a node and its links have %d fields, past the limit of %d: lower the Capacity", len(l.Variables), MaxVariables)
	}
	for i, f := range l.Variables {
		if slices.ContainsFunc(l.Variables[:i], func(earlier Field) bool { return earlier.Name == f.Name }) {
			return nil, fmt.Errorf("the name %q is taken by a link: give the node's field another", f.Name)
		}
		l.names += fmt.Sprintln(f.Name, f.Signed)
	}
	l.form = formOf(l)
	return l, nil
}

// Station is the state of one process: its node's fields and, by side, the messages
// that it has sent and that are still on their way, oldest first.
type Station struct {
	Fields []uint64
	Out    [2][][]uint64
}

// Split reads the variables of a process. The result shares their array.
func (l *Layout) Split(values []uint64) Station {
	s := Station{Fields: values[:len(l.Node):len(l.Node)]}
	at, width := len(l.Node), len(l.Message)
	for side := range l.Sides() {
		for place := range int(values[at]) {
			from := at + 1 + place*width
			s.Out[side] = append(s.Out[side], values[from:from+width:from+width])
		}
		at += 1 + l.Capacity*width
	}
	return s
}

// Join undoes Split.
func (l *Layout) Join(s Station) []uint64 {
	values := append(make([]uint64, 0, len(l.Variables)), s.Fields...)
	for side := range l.Sides() {
		values = append(values, uint64(len(s.Out[side])))
		for _, message := range s.Out[side] {
			values = append(values, message...)
		}
		for range l.Capacity - len(s.Out[side]) {
			for i := range l.Message {
				values = append(values, l.Message[i].Least)
			}
		}
	}
	return values
}

// Describe adds to a legal event its message, and what the handlers send. station gives
// the state of each process of a ring of n before the event.
func (l *Layout) Describe(n int, e Event, station func(p int) Station) (Event, error) {
	in, first, last := Input{Tick: true}, e.Node, e.Node
	if e.Kind == TickAll {
		first, last = 0, n-1
	} else if e.Kind != Tick {
		e.Message = station(e.From).Out[e.Side][e.Place]
		in = Input{From: e.Side.Opposite(), Message: e.Message}
	}
	for p := first; p <= last && e.Kind != Lose; p++ {
		s := station(p)
		reaction, err := l.Handle(p, s.Fields, in)
		if err != nil {
			return e, err
		}
		held := [2]int{len(s.Out[Right]), len(s.Out[Left])}
		for _, send := range reaction.Sent {
			send.Dropped = held[send.To] >= l.Capacity
			held[send.To]++
			e.Sent = append(e.Sent, send)
		}
	}
	return e, nil
}

// Fault is what a network's action panics with. It is an error that already says all.
type Fault struct{ Err error }

// Error returns the text of the error.
func (f Fault) Error() string { return f.Err.Error() }
