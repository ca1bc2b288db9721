package core

import (
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"sync"
	"unsafe"
)

// Variable is one integer or bool in a local state.
type Variable struct {
	// Name is the field's path, such as "Weak.T" or "Queue[2]".
	Name string
	// Values is the size of the domain, which starts at 0.
	Values uint64
	// Stride is what one unit of the variable adds to a state's number.
	Stride uint64

	offset, size uintptr
	signed       bool
	goType       reflect.Type
}

// Get returns the variable's value in a numbered state.
func (v *Variable) Get(state uint64) uint64 { return state / v.Stride % v.Values }

// Set returns a numbered state with the variable changed.
func (v *Variable) Set(state, value uint64) uint64 {
	return state - v.Get(state)*v.Stride + value*v.Stride
}

// HasLabels reports whether the variable's type has a String method.
func (v *Variable) HasLabels() bool {
	return reflect.PointerTo(v.goType).Implements(reflect.TypeFor[fmt.Stringer]())
}

// Label returns what the variable's String method gives for a value. It needs
// HasLabels, and panics if the method does.
func (v *Variable) Label(value uint64) string {
	field := reflect.New(v.goType)
	v.store(field.UnsafePointer(), value)
	return field.Interface().(fmt.Stringer).String()
}

// Fields are reached by offset, which is fast and works for unexported ones.
func (v *Variable) load(field unsafe.Pointer) uint64 {
	switch v.size {
	case 8:
		return *(*uint64)(field)
	case 4:
		return uint64(*(*uint32)(field))
	case 2:
		return uint64(*(*uint16)(field))
	}
	return uint64(*(*uint8)(field))
}

func (v *Variable) store(field unsafe.Pointer, value uint64) {
	switch v.size {
	case 8:
		*(*uint64)(field) = value
	case 4:
		*(*uint32)(field) = uint32(value)
	case 2:
		*(*uint16)(field) = uint16(value)
	default:
		*(*uint8)(field) = uint8(value)
	}
}

// number prints raw bits as the field's type reads them.
func (v *Variable) number(raw uint64) string {
	if shift := 64 - 8*v.size; v.signed {
		return fmt.Sprint(int64(raw<<shift) >> shift)
	}
	return fmt.Sprint(raw)
}

// Domain numbers the local states at one ring size, in lexicographic order.
type Domain[S comparable] struct {
	Variables []Variable
	States    uint64
}

// NewDomain returns the domain whose integer fields go up to those of most.
func NewDomain[S comparable](most S) (Domain[S], error) {
	variables, err := layoutOf(reflect.TypeFor[S]())
	if err != nil {
		return Domain[S]{}, err
	}
	d := Domain[S]{Variables: slices.Clone(variables), States: 1}
	for i := len(variables) - 1; i >= 0; i-- {
		v := &d.Variables[i]
		top := v.load(unsafe.Add(unsafe.Pointer(&most), v.offset))
		if v.goType.Kind() == reflect.Bool {
			top = 1
		}
		if v.signed && top>>(8*v.size-1) == 1 {
			return Domain[S]{}, fmt.Errorf("field %s has a negative Max, %s", v.Name, v.number(top))
		}
		v.Values, v.Stride = top+1, d.States
		overflow, states := bits.Mul64(d.States, v.Values)
		if top >= MaxStates || overflow != 0 || states > MaxStates {
			return Domain[S]{}, fmt.Errorf("field %s takes the local states past the limit of 2^62", v.Name)
		}
		d.States = states
	}
	return d, nil
}

// Encode returns the number of a state, if it is in the domain.
func (d Domain[S]) Encode(state S) (uint64, bool) {
	var number uint64
	for i := range d.Variables {
		v := &d.Variables[i]
		value := v.load(unsafe.Add(unsafe.Pointer(&state), v.offset))
		if value >= v.Values {
			return 0, false
		}
		number += value * v.Stride
	}
	return number, true
}

// Decode returns the state with a number.
func (d Domain[S]) Decode(number uint64) (state S) {
	for i := range d.Variables {
		v := &d.Variables[i]
		v.store(unsafe.Add(unsafe.Pointer(&state), v.offset), number/v.Stride)
		number %= v.Stride
	}
	return state
}

// Check names the first variable of a state that is outside the domain.
func (d Domain[S]) Check(state S) error {
	for i := range d.Variables {
		v := &d.Variables[i]
		if value := v.load(unsafe.Add(unsafe.Pointer(&state), v.offset)); value >= v.Values {
			return fmt.Errorf("%s = %s, outside 0..%d (Max)", v.Name, v.number(value), v.Values-1)
		}
	}
	return nil
}

var layouts sync.Map // reflect.Type to []Variable

func layoutOf(t reflect.Type) ([]Variable, error) {
	if known, ok := layouts.Load(t); ok {
		return known.([]Variable), nil
	}
	variables, err := flatten(nil, t, "", 0)
	if err != nil {
		return nil, err
	}
	if len(variables) == 0 {
		return nil, fmt.Errorf("state type %s has no variables", t)
	}
	layouts.Store(t, variables)
	return variables, nil
}

func flatten(into []Variable, t reflect.Type, path string, offset uintptr) (_ []Variable, err error) {
	switch kind := t.Kind(); {
	case kind == reflect.Struct:
		for i := 0; i < t.NumField() && err == nil; i++ {
			field := t.Field(i)
			if field.Name == "_" {
				continue
			}
			if path != "" {
				field.Name = path + "." + field.Name
			}
			into, err = flatten(into, field.Type, field.Name, offset+field.Offset)
		}
		return into, err
	case path == "":
		return flatten(into, t, "x", offset)
	case kind == reflect.Array:
		for i := 0; i < t.Len() && t.Size() > 0 && err == nil; i++ {
			into, err = flatten(into, t.Elem(), fmt.Sprintf("%s[%d]", path, i), offset+uintptr(i)*t.Elem().Size())
		}
		return into, err
	case kind < reflect.Bool || kind > reflect.Uintptr:
		return nil, fmt.Errorf("field %s has unsupported type %s: a state holds only integers, bools, and structs or arrays of those", path, t)
	case len(into) == MaxVariables:
		return nil, fmt.Errorf("field %s takes the state past the limit of %d variables", path, MaxVariables)
	default:
		signed := kind >= reflect.Int && kind <= reflect.Int64
		return append(into, Variable{Name: path, offset: offset, size: t.Size(), signed: signed, goType: t}), nil
	}
}
