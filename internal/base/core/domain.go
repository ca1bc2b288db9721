package core

import (
	"fmt"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"unsafe"
)

// Numbering numbers the local states at one ring size, in lexicographic order.
type Numbering struct {
	Variables []Variable
	States    uint64
	// Layout is set for a network, whose states are Packed.
	Layout *Layout
}

// Domain is a Numbering that knows the state type. Its methods only pass pointers
// on, because generic code is compiled again for every type.
type Domain[S comparable] Numbering

// NewDomain returns the domain on a ring of n. Without least, fields begin at 0.
func NewDomain[S comparable](least, most func(n int) S, n int) (Domain[S], error) {
	var low S
	if least != nil {
		low = least(n)
	}
	high := most(n)
	numbering, err := newNumbering(reflect.TypeOf(&high).Elem(), unsafe.Pointer(&low), unsafe.Pointer(&high))
	return Domain[S](numbering), err
}

// Encode returns the number of a state, if it is in the domain.
func (d Domain[S]) Encode(state S) (uint64, bool) { return Numbering(d).encode(unsafe.Pointer(&state)) }

// Decode returns the state with a number.
func (d Domain[S]) Decode(number uint64) (state S) {
	Numbering(d).decode(number, unsafe.Pointer(&state))
	return state
}

// Check names the first variable of a state that is outside the domain.
func (d Domain[S]) Check(state S) error { return Numbering(d).check(unsafe.Pointer(&state)) }

func newNumbering(t reflect.Type, least, most unsafe.Pointer) (Numbering, error) {
	if isPacked(t) {
		return (*Packed)(most).numbering()
	}
	variables, err := layoutOf(t)
	if err != nil {
		return Numbering{}, err
	}
	return numberVariables(variables, least, most)
}

func numberVariables(variables []Variable, least, most unsafe.Pointer) (Numbering, error) {
	d := Numbering{Variables: slices.Clone(variables), States: 1}
	for i := range slices.Backward(d.Variables) {
		v := &d.Variables[i]
		if err := v.setRange(v.load(least), v.load(most)); err != nil {
			return Numbering{}, err
		}
		overflow, states := bits.Mul64(d.States, v.Values)
		if overflow != 0 || states > MaxStates {
			return Numbering{}, v.tooManyStates()
		}
		v.Stride = d.States
		d.States = states
	}
	return d, nil
}

func (v *Variable) setRange(low, high uint64) error {
	if v.field == nil && v.goType.Kind() == reflect.Bool {
		low, high = 0, 1
	}
	inverted := low > high
	if v.signed {
		inverted = int64(low) > int64(high)
	}
	switch {
	case inverted && low == 0:
		return fmt.Errorf("field %s has a negative Max, %s: give it a Min too", v.Name, v.text(high))
	case inverted:
		return fmt.Errorf("field %s has a Min, %s, above its Max, %s", v.Name, v.text(low), v.text(high))
	case high-low >= MaxStates:
		return v.tooManyStates()
	case !v.signed && high > math.MaxInt64:
		return fmt.Errorf("field %s has a Max past the limit of 2^63-1", v.Name)
	}
	v.Min = int64(low)
	v.Values = high - low + 1
	return nil
}

func (v *Variable) tooManyStates() error {
	return fmt.Errorf("field %s takes the local states past the limit of 2^62", v.Name)
}

//go:noinline
func (d Numbering) encode(state unsafe.Pointer) (uint64, bool) {
	if d.Layout != nil {
		return d.encodePacked(*(*Packed)(state))
	}
	var number uint64
	for i := range d.Variables {
		v := &d.Variables[i]
		offset := v.load(state) - uint64(v.Min)
		if offset >= v.Values {
			return 0, false
		}
		number += offset * v.Stride
	}
	return number, true
}

//go:noinline
func (d Numbering) decode(number uint64, state unsafe.Pointer) {
	if d.Layout != nil {
		d.decodePacked(number, (*Packed)(state))
		return
	}
	for i := range d.Variables {
		v := &d.Variables[i]
		v.store(unsafe.Add(state, v.offset), number/v.Stride+uint64(v.Min))
		number %= v.Stride
	}
}

//go:noinline
func (d Numbering) check(state unsafe.Pointer) error {
	if d.Layout != nil {
		return d.checkPacked(*(*Packed)(state))
	}
	for i := range d.Variables {
		v := &d.Variables[i]
		value := v.load(state)
		switch {
		case value-uint64(v.Min) < v.Values:
		case v.Min == 0:
			return fmt.Errorf("%s = %s, outside 0..%d (Max)", v.Name, v.text(value), v.Max())
		default:
			return fmt.Errorf("%s = %s, outside %d..%d (Min and Max)", v.Name, v.text(value), v.Min, v.Max())
		}
	}
	return nil
}

// Equal reports whether two numberings of one state type have the same domains.
func (d Numbering) Equal(other Numbering) bool { return slices.Equal(d.Variables, other.Variables) }

// Convert carries a state over to the same type's domains at another size. It
// wraps the values that those lack.
func (d Numbering) Convert(state uint64, to Numbering) (converted uint64) {
	for i := range to.Variables {
		v := &to.Variables[i]
		converted += v.Wrap(d.Variables[i].Value(state)) * v.Stride
	}
	return converted
}

// Wrap returns the offset of a value, modulo the size of the domain.
func (v *Variable) Wrap(value int64) uint64 {
	if value >= v.Min {
		return uint64(value-v.Min) % v.Values
	}
	return v.Values - 1 - uint64(v.Min-value-1)%v.Values
}
