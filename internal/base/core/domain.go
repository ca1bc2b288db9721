package core

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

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

// numberVariables reads the variables' ranges from the least state and the greatest.
func numberVariables(variables []Variable, least, most unsafe.Pointer) (Numbering, error) {
	variables = slices.Clone(variables)
	for i := range slices.Backward(variables) {
		v := &variables[i]
		low, high := v.load(least), v.load(most)
		switch {
		case v.field == nil && v.goType.Kind() == reflect.Bool:
			low, high = 0, 1
		case v.less(high, low) && low == 0:
			return Numbering{}, fmt.Errorf("field %s has a negative Max, %s: give it a Min too", v.Name, v.text(high))
		case v.less(high, low):
			return Numbering{}, fmt.Errorf("field %s has a Min, %s, above its Max, %s", v.Name, v.text(low), v.text(high))
		}
		v.setRange(low, high)
	}
	return numberDigits(variables), nil
}

//go:noinline
func (d Numbering) encode(state unsafe.Pointer) (uint64, bool) {
	if d.Layout != nil {
		return d.encodePacked(*(*Packed)(state))
	}
	if d.Wide() {
		return d.encodeWide(state)
	}
	var number uint64
	for i := range d.Variables {
		v := &d.Variables[i]
		offset := v.load(state) - uint64(v.Min)
		if offset > v.Last {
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
	if d.Wide() {
		d.decodeWide(number, state)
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
		case value-uint64(v.Min) <= v.Last:
		case v.Min == 0:
			return fmt.Errorf("%s = %s, outside %s (Max)", v.Name, v.text(value), v.Range())
		default:
			return fmt.Errorf("%s = %s, outside %s (Min and Max)", v.Name, v.text(value), v.Range())
		}
	}
	return nil
}

func (d Numbering) encodeWide(state unsafe.Pointer) (uint64, bool) {
	var few [8]uint64
	offsets := few[:0]
	for i := range d.Variables {
		v := &d.Variables[i]
		offset := v.load(state) - uint64(v.Min)
		if offset > v.Last {
			return 0, false
		}
		offsets = append(offsets, offset)
	}
	return d.table.numberOf(offsets), true
}

func (d Numbering) decodeWide(number uint64, state unsafe.Pointer) {
	for i, offset := range d.table.offsetsOf(number) {
		v := &d.Variables[i]
		v.store(unsafe.Add(state, v.offset), offset+uint64(v.Min))
	}
}
