package network

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/ringcheck/ringcheck/internal/base/core"
)

// Integer is any integer type.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Fields is the list that a [Ring]'s State and Message add to. Each call of [OneOf],
// [Between] or [Any] reads or sets its field at once. So a value behind a getter and a
// setter can be listed too: get it into a variable, list that, and set it again.
type Fields struct {
	mode mode
	n    int
	// listed is what describing finds. The other modes check against it, if checked is set.
	listed  []core.Field
	checked bool
	// values is what reading finds, or what writing sets; next counts the fields so far.
	values  []uint64
	next    int
	ignored []reflect.Value
	err     error
}

// N returns the number of nodes in the ring, for a range that depends on it.
func (f *Fields) N() int { return f.n }

type mode uint8

const (
	describing mode = iota
	reading
	writing
)

// OneOf lists a field that has one of some values, such as a role or a kind of message.
func OneOf[T comparable](f *Fields, name string, field *T, values ...T) {
	if len(values) == 0 {
		f.fail(fmt.Errorf("field %s has no values", name))
	}
	spec := core.Field{Name: name, Greatest: uint64(len(values) - 1)}
	if !f.begin(spec, field == nil) {
		return
	}
	switch f.mode {
	case describing:
		kept := slices.Clone(values)
		for i, value := range kept {
			if slices.Index(kept, value) != i {
				f.fail(fmt.Errorf("field %s lists the value %v twice, or it does not equal itself", name, value))
			}
		}
		spec.Label = func(i uint64) string { return label(kept[i]) }
		spec.Labelled = kept
		f.describe(spec)
	case reading:
		i := slices.Index(values, *field)
		if i < 0 {
			f.fail(fmt.Errorf("field %s to %s, which OneOf does not list", name, label(*field)))
		}
		f.values = append(f.values, uint64(i))
	case writing:
		*field = values[f.values[f.next-1]]
	}
}

// Between lists an integer field that ranges from least to greatest, both included.
func Between[T Integer](f *Fields, name string, field *T, least, greatest T) {
	if least > greatest {
		f.fail(fmt.Errorf("field %s ranges from %d to %d, so it has no values", name, least, greatest))
	}
	f.integer(core.Field{Name: name, Least: uint64(least), Greatest: uint64(greatest), Signed: ^T(0) < 0}, reflect.ValueOf(field))
}

// Any lists a field that has every value of its type. Give a counter its real width: a
// narrowed one has livelocks that the real one has not.
func Any[T Integer | ~bool](f *Fields, name string, field *T) {
	spec := core.Field{Name: name, Greatest: 1}
	switch t := reflect.TypeFor[T](); {
	case t.Kind() == reflect.Bool:
	case t.Kind() <= reflect.Int64:
		spec.Signed = true
		spec.Greatest = math.MaxInt64 >> (64 - t.Bits())
		spec.Least = ^spec.Greatest
	default:
		spec.Greatest = math.MaxUint64 >> (64 - t.Bits())
	}
	f.integer(spec, reflect.ValueOf(field))
}

// Ignore lists a field that does not matter, such as a log or a counter for metrics. In a
// node it is as New left it before each event. In a message it arrives as zero. A report
// warns only if it is seen to matter, so list any field that a handler's choices depend on.
func Ignore[T any](f *Fields, field *T) {
	if field == nil {
		f.fail(errors.New("a field that is ignored is given by a nil pointer"))
		return
	}
	f.ignored = append(f.ignored, reflect.ValueOf(field).Elem())
}

// integer lists the integer or bool that a pointer points to.
func (f *Fields) integer(spec core.Field, pointer reflect.Value) {
	if !f.begin(spec, pointer.IsNil()) {
		return
	}
	field := pointer.Elem()
	switch f.mode {
	case describing:
		spec.Label = labelsOf(field.Type())
		spec.Labelled = reflect.Zero(field.Type()).Interface()
		f.describe(spec)
	case reading:
		value := bitsOf(field)
		if value-spec.Least > spec.Greatest-spec.Least {
			f.fail(fmt.Errorf("field %s to %s, outside %s..%s", spec.Name, spec.Text(value), spec.Text(spec.Least), spec.Text(spec.Greatest)))
		}
		f.values = append(f.values, value)
	case writing:
		setBits(field, f.values[f.next-1])
	}
}

var errOtherFields = errors.New("the fields or their ranges differ from one call to another: list the same for every node and message")

// begin counts a field, and reports whether to go on with it.
func (f *Fields) begin(spec core.Field, isNil bool) bool {
	switch {
	case isNil:
		f.fail(fmt.Errorf("field %s is given by a nil pointer", spec.Name))
	case f.checked && (f.next >= len(f.listed) || !sameRange(f.listed[f.next], spec)):
		f.fail(fmt.Errorf("at field %s, %w", spec.Name, errOtherFields))
	case f.mode == writing && (f.next >= len(f.values) || f.values[f.next]-spec.Least > spec.Greatest-spec.Least):
		f.fail(fmt.Errorf("the state has no value for field %s: it is not one of this network's", spec.Name))
	}
	f.next++
	return f.err == nil
}

// end returns the first mistake of a call of State or Message.
func (f *Fields) end() error {
	if f.checked && f.next < len(f.listed) {
		f.fail(fmt.Errorf("at field %s, %w", f.listed[f.next].Name, errOtherFields))
	}
	return f.err
}

func sameRange(a, b core.Field) bool {
	return a.Name == b.Name && a.Least == b.Least && a.Greatest == b.Greatest
}

func (f *Fields) describe(spec core.Field) {
	switch {
	case spec.Name == "" || strings.ContainsFunc(spec.Name, unicode.IsControl):
		f.fail(fmt.Errorf("field %d needs a name that can be printed, not %q", f.next, spec.Name))
	case slices.ContainsFunc(f.listed, func(earlier core.Field) bool { return earlier.Name == spec.Name }):
		f.fail(fmt.Errorf("two fields are named %s", spec.Name))
	}
	f.listed = append(f.listed, spec)
}

func (f *Fields) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

func bitsOf(field reflect.Value) uint64 {
	switch {
	case field.CanInt():
		return uint64(field.Int())
	case field.CanUint():
		return field.Uint()
	case field.Bool():
		return 1
	}
	return 0
}

func setBits(field reflect.Value, value uint64) {
	switch {
	case field.CanInt():
		field.SetInt(int64(value))
	case field.CanUint():
		field.SetUint(value)
	default:
		field.SetBool(value == 1)
	}
}

// labelsOf returns how to name the values of a bool, or of a type with a String method.
func labelsOf(t reflect.Type) func(uint64) string {
	if reflect.PointerTo(t).Implements(reflect.TypeFor[fmt.Stringer]()) {
		return func(value uint64) string {
			field := reflect.New(t)
			setBits(field.Elem(), value)
			return label(field.Interface())
		}
	}
	if t.Kind() == reflect.Bool {
		return func(value uint64) string { return strconv.FormatBool(value == 1) }
	}
	return nil
}

func label(value any) string {
	if text := fmt.Sprint(value); text != "" {
		return text
	}
	return `""`
}
