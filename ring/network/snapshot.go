package network

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"
)

// maxPointers is the most pointers, slices and maps that a snapshot follows.
const maxPointers = 1 << 12

// snapshot spells out all that can be reached from a value, but for its ignored fields.
// It follows pointers and records no address, so two snapshots are equal if the contents are.
type snapshot struct {
	bytes   []byte
	ignored []reflect.Value
	visited []reference
	// The walk stops once it has more bytes than limit, and path then says where.
	limit int
	path  string
}

type reference struct {
	to     unsafe.Pointer
	goType reflect.Type
	length int
}

// spell returns the snapshot of what a pointer points to.
func spell(pointer any, ignored []reflect.Value) ([]byte, error) {
	s := snapshot{bytes: make([]byte, 0, 128), ignored: ignored, limit: math.MaxInt}
	if !s.walk(reflect.ValueOf(pointer).Elem()) {
		field, _, _ := strings.Cut(strings.TrimPrefix(s.path, "."), ".")
		return nil, fmt.Errorf("field %s leads to more than %d pointers, too many to watch for changes: list it with Ignore", field, maxPointers)
	}
	return s.bytes, nil
}

// changed returns the path of the first field in which what a pointer points to differs
// from a snapshot.
func changed(pointer any, ignored []reflect.Value, before []byte) (path string, differs bool) {
	now, _ := spell(pointer, ignored) // what has outgrown the limit differs too
	if bytes.Equal(now, before) {
		return "", false
	}
	s := snapshot{ignored: ignored}
	for s.limit < min(len(now), len(before)) && now[s.limit] == before[s.limit] {
		s.limit++
	}
	s.walk(reflect.ValueOf(pointer).Elem())
	return strings.TrimPrefix(s.path, "."), true
}

// walk adds a value, and reports whether to go on.
func (s *snapshot) walk(v reflect.Value) bool {
	if s.isIgnored(v) {
		return true
	}
	switch v.Kind() {
	case reflect.Struct:
		if held, ok := heldBy(v); ok {
			return s.walk(held)
		}
		return s.walkStruct(v)
	case reflect.Array:
		return s.walkElements(v)
	case reflect.Slice:
		return s.add(uint64(v.Len())) && s.follow(v, v.Len(), s.walkElements)
	case reflect.Map:
		return s.add(uint64(v.Len())) && s.follow(v, v.Len(), s.walkMap)
	case reflect.Pointer:
		return s.addFlag(v.IsNil()) && s.follow(v, 1, s.walkTarget)
	case reflect.Interface:
		return s.addFlag(v.IsNil()) && (v.IsNil() || s.addText(v.Elem().Type().String()) && s.walk(v.Elem()))
	case reflect.String:
		return s.addText(v.String())
	case reflect.Chan:
		return s.addFlag(v.IsNil()) && s.add(uint64(v.Len()))
	case reflect.Func, reflect.UnsafePointer:
		return s.add(uint64(v.Pointer()))
	case reflect.Float32, reflect.Float64:
		return s.add(math.Float64bits(v.Float()))
	case reflect.Complex64, reflect.Complex128:
		return s.add(math.Float64bits(real(v.Complex()))) && s.add(math.Float64bits(imag(v.Complex())))
	default:
		return s.add(bitsOf(v))
	}
}

// heldBy returns the contents of an atomic.Pointer or a sync.Map. Their fields show only addresses.
func heldBy(v reflect.Value) (_ reflect.Value, ok bool) {
	t := v.Type()
	isPointer := t.PkgPath() == "sync/atomic" && strings.HasPrefix(t.Name(), "Pointer[")
	if !v.CanAddr() || !isPointer && t != reflect.TypeFor[sync.Map]() {
		return v, false
	}
	holder := reflect.NewAt(t, v.Addr().UnsafePointer()) // v may be unexported
	if isPointer {
		return holder.MethodByName("Load").Call(nil)[0], true
	}
	return reflect.ValueOf(maps.Collect(holder.Interface().(*sync.Map).Range)), true
}

func (s *snapshot) isIgnored(v reflect.Value) bool {
	if len(s.ignored) == 0 || !v.CanAddr() {
		return false
	}
	for _, field := range s.ignored {
		if field.UnsafeAddr() == v.UnsafeAddr() && field.Type() == v.Type() {
			return true
		}
	}
	return false
}

func (s *snapshot) ignoresByte() bool {
	return slices.ContainsFunc(s.ignored, func(field reflect.Value) bool { return field.Kind() == reflect.Uint8 })
}

func (s *snapshot) walkStruct(v reflect.Value) bool {
	for i := range v.NumField() {
		if !s.walk(v.Field(i)) {
			s.path = "." + v.Type().Field(i).Name + s.path
			return false
		}
	}
	return true
}

func (s *snapshot) walkElements(v reflect.Value) bool {
	if v.Type().Elem().Kind() == reflect.Uint8 && (v.CanAddr() || v.Kind() == reflect.Slice) && !s.ignoresByte() {
		s.bytes = append(s.bytes, v.Bytes()...) // a buffer is too long to walk
		return len(s.bytes) <= s.limit
	}
	for i := range v.Len() {
		if !s.walk(v.Index(i)) {
			s.path = fmt.Sprintf("[%d]%s", i, s.path)
			return false
		}
	}
	return true
}

// walkTarget leaves out the port, which is ours, and time zones, which fill in lazily.
func (s *snapshot) walkTarget(pointer reflect.Value) bool {
	if t := pointer.Type(); t == reflect.TypeFor[*port]() || t == reflect.TypeFor[*time.Location]() {
		return true
	}
	return s.walk(pointer.Elem())
}

// walkMap sorts the entries, since a map has no order.
func (s *snapshot) walkMap(v reflect.Value) bool {
	var entries []string
	for entry := v.MapRange(); entry.Next(); {
		own := snapshot{ignored: s.ignored, visited: s.visited, limit: math.MaxInt}
		if !own.walk(entry.Key()) || !own.walk(entry.Value()) {
			return false
		}
		entries = append(entries, string(own.bytes))
	}
	slices.Sort(entries)
	return s.addText(strings.Join(entries, ""))
}

// follow walks what a pointer, slice or map refers to, unless it has been there before. Then
// it adds where, so that a choice between two things that are already spelt out shows.
func (s *snapshot) follow(v reflect.Value, length int, walk func(reflect.Value) bool) bool {
	if v.IsNil() || length == 0 {
		return true
	}
	target := reference{v.UnsafePointer(), v.Type(), length}
	if at := slices.Index(s.visited, target); at >= 0 {
		return s.add(uint64(1 + at))
	}
	s.visited = append(s.visited, target)
	return len(s.visited) <= maxPointers && s.add(0) && walk(v)
}

func (s *snapshot) add(number uint64) bool {
	s.bytes = binary.AppendUvarint(s.bytes, number)
	return len(s.bytes) <= s.limit
}

func (s *snapshot) addFlag(set bool) bool {
	if set {
		return s.add(1)
	}
	return s.add(0)
}

func (s *snapshot) addText(text string) bool {
	s.add(uint64(len(text)))
	s.bytes = append(s.bytes, text...)
	return len(s.bytes) <= s.limit
}
