package core

import (
	"fmt"
	"reflect"
	"sync"
	"unsafe"
)

// Variable is one integer or bool in a local state. The engine knows its values
// by their offsets from Min.
type Variable struct {
	// Name is the field's path, such as "Weak.T" or "Queue[2]".
	Name string
	// Min is the least value. Like every int64 that stands for a value, it holds the bits
	// of a uint64 if the variable is Unsigned.
	Min int64
	// Last is the greatest offset.
	Last uint64
	// Values is the size of the domain, or 2^64-1 for all of a 64-bit type.
	Values uint64
	// Stride is what one unit of the variable adds to a state's number, unless that is wide.
	Stride uint64

	// table is that of a wide numbering, and index the variable's place in its states.
	table *stateTable
	index int

	offset, size uintptr
	signed       bool
	goType       reflect.Type
	// field replaces goType in a network.
	field *Field
}

// Get returns the variable's offset in a numbered state.
func (v *Variable) Get(state uint64) uint64 {
	if v.table != nil {
		return v.table.offsetAt(state, v.index)
	}
	return state / v.Stride % v.Values
}

// Set returns a numbered state with the variable's offset changed.
func (v *Variable) Set(state, offset uint64) uint64 {
	if v.table != nil {
		return v.table.withOffset(state, v.index, offset)
	}
	return state - v.Get(state)*v.Stride + offset*v.Stride
}

// Value returns the variable's value in a numbered state, as the user knows it.
func (v *Variable) Value(state uint64) int64 { return v.Min + int64(v.Get(state)) }

// HasLabels reports whether the variable's type has a String method.
func (v *Variable) HasLabels() bool {
	if v.field != nil {
		return v.field.Label != nil
	}
	return reflect.PointerTo(v.goType).Implements(reflect.TypeFor[fmt.Stringer]())
}

// Label returns what the variable's String method gives for a value. It needs
// HasLabels, and panics if the method does.
func (v *Variable) Label(value int64) string {
	if v.field != nil {
		return v.field.Label(uint64(value))
	}
	field := reflect.New(v.goType)
	v.store(field.UnsafePointer(), uint64(value))
	return field.Interface().(fmt.Stringer).String()
}

// less orders two values that load gave.
func (v *Variable) less(a, b uint64) bool {
	if v.signed {
		return int64(a) < int64(b)
	}
	return a < b
}

// load reads the variable from a state, and extends its sign. Fields are reached
// by offset, which is fast and works for unexported ones.
func (v *Variable) load(state unsafe.Pointer) uint64 {
	field := unsafe.Add(state, v.offset)
	var raw uint64
	switch v.size {
	case 8:
		return *(*uint64)(field)
	case 4:
		raw = uint64(*(*uint32)(field))
	case 2:
		raw = uint64(*(*uint16)(field))
	default:
		raw = uint64(*(*uint8)(field))
	}
	if !v.signed {
		return raw
	}
	unused := 64 - 8*v.size
	return uint64(int64(raw<<unused) >> unused)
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

// text prints what load gave as the field's type reads it.
func (v *Variable) text(loaded uint64) string {
	if v.signed {
		return fmt.Sprint(int64(loaded))
	}
	return fmt.Sprint(loaded)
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
	case isPacked(t):
		return nil, fmt.Errorf("field %s is a network's State: a network cannot be part of a cross-over, or of another state", path)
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
