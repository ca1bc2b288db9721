package core

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

// Packed is the inside of network.State: the variables of a [Layout], which are known
// only at run time.
type Packed struct {
	// values has 8 bytes for each variable.
	values string
	form   *Layout
	// domain is set only in what a network's Max returns.
	domain *packedDomain
}

type packedDomain struct {
	network *Network
	layout  *Layout
	err     error
}

// PackedMax returns what a network's Max gives: its layout at that size, or why it has none.
func PackedMax(network *Network, layout *Layout, err error) Packed {
	return Packed{domain: &packedDomain{network, layout, err}}
}

// Pack returns the state with these variables.
func (l *Layout) Pack(values []uint64) Packed {
	bytes := make([]byte, 0, 8*len(values))
	for _, value := range values {
		bytes = binary.LittleEndian.AppendUint64(bytes, value)
	}
	return Packed{values: string(bytes), form: l.form}
}

// Values returns the state's variables.
func (p Packed) Values() []uint64 {
	values := make([]uint64, len(p.values)/8)
	for i := range values {
		values[i] = binary.LittleEndian.Uint64([]byte(p.values[8*i : 8*i+8]))
	}
	return values
}

// Form returns the state's fields and the shape of its links. It has no handlers.
func (p Packed) Form() *Layout { return p.form }

// Station returns the state's node and links. The zero value has neither.
func (p Packed) Station() Station {
	if p.form == nil {
		return Station{}
	}
	return p.form.Split(p.Values())
}

// String lists the node's fields and each link's messages, as in "{seq=3 right=[{seq=2}]}".
func (p Packed) String() string {
	if p.form == nil {
		return "{}"
	}
	s := p.Station()
	parts := namedValues(p.form.Node, s.Fields)
	for side := range p.form.Sides() {
		var messages []string
		for _, message := range s.Out[side] {
			messages = append(messages, FieldsText(p.form.Message, message))
		}
		parts = append(parts, fmt.Sprintf("%v=%v", side, messages))
	}
	return "{" + strings.Join(parts, " ") + "}"
}

// forms holds a *Layout for each way that states are laid out and labelled.
var forms sync.Map

// formOf returns as much of a layout as it takes to split and print a state. Layouts with the
// same fields share it, so that == on states holds across sizes and calls of Protocol.
func formOf(l *Layout) *Layout {
	key := fmt.Sprint(len(l.Node), l.Capacity, l.BothWays, l.names)
	for _, f := range slices.Concat(l.Node, l.Message) {
		key += fmt.Sprintf("%T %#[1]v\n", f.Labelled)
	}
	links := Links{Capacity: l.Capacity, BothWays: l.BothWays}
	form, _ := forms.LoadOrStore(key, &Layout{Network: &Network{Links: links}, Node: l.Node, Message: l.Message, names: l.names})
	return form.(*Layout)
}

// fits reports whether a state has the variables of a layout.
func (p Packed) fits(l *Layout) bool { return p.form != nil && p.form.names == l.names }

// isPacked reports whether a state type is network.State.
func isPacked(t reflect.Type) bool {
	packed := reflect.TypeFor[Packed]()
	return t.Kind() == reflect.Struct && t.Size() == packed.Size() && t.ConvertibleTo(packed)
}

// AsPacked returns a state of a protocol that is known to be a network.
func AsPacked[S comparable](state S) Packed { return *(*Packed)(unsafe.Pointer(&state)) }

// NetworkOf returns the network whose protocol has this Max, or nil for shared memory.
// At a size of 0 a network's Max runs none of the user's code.
func NetworkOf[S comparable](most func(n int) S) *Network {
	if most == nil || !isPacked(reflect.TypeFor[S]()) {
		return nil
	}
	if domain := AsPacked(most(0)).domain; domain != nil {
		return domain.network
	}
	return nil
}

// numbering returns the numbering that a network's Max stands for. Its variables lie in
// an array of 64-bit values.
func (p *Packed) numbering() (Numbering, error) {
	if p.domain == nil {
		return Numbering{}, errors.New("only a network's own Max can give the domains of its State")
	}
	if p.domain.err != nil {
		return Numbering{}, p.domain.err
	}
	fields := p.domain.layout.Variables
	variables := make([]Variable, len(fields))
	least, most := make([]uint64, len(fields)), make([]uint64, len(fields))
	for i := range fields {
		f := &fields[i]
		variables[i] = Variable{Name: f.Name, offset: uintptr(8 * i), size: 8, signed: f.Signed, field: f}
		least[i] = f.Least
		most[i] = f.Greatest
	}
	d, err := numberVariables(variables, unsafe.Pointer(&least[0]), unsafe.Pointer(&most[0]))
	d.Layout = p.domain.layout
	return d, err
}

// plain returns a network's numbering as one of arrays of values.
func (d Numbering) plain() Numbering {
	d.Layout = nil
	return d
}

// Station returns the state of a network's process with a number. Whatever the number
// has in places that hold no message is left out.
func (d Numbering) Station(number uint64) Station {
	values := make([]uint64, len(d.Variables))
	d.plain().decode(number, unsafe.Pointer(&values[0]))
	return d.Layout.Split(values)
}

// NumberOf undoes Station, for values that are in range.
func (d Numbering) NumberOf(s Station) uint64 {
	number, _ := d.plain().encode(unsafe.Pointer(&d.Layout.Join(s)[0]))
	return number
}

func (d Numbering) encodePacked(p Packed) (uint64, bool) {
	if !p.fits(d.Layout) {
		return 0, false
	}
	return d.plain().encode(unsafe.Pointer(&p.Values()[0]))
}

func (d Numbering) decodePacked(number uint64, p *Packed) {
	*p = d.Layout.Pack(d.Layout.Join(d.Station(number)))
}

func (d Numbering) checkPacked(p Packed) error {
	if !p.fits(d.Layout) {
		return errors.New("a state that is not one of this network's")
	}
	return d.plain().check(unsafe.Pointer(&p.Values()[0]))
}
