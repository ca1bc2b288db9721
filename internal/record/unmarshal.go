package record

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// Unmarshal reads JSON as people keep it: in UTF-8 or UTF-16, with or without
// a byte-order mark, with any line ends, layout, key order and unknown keys.
// Unlike json.Unmarshal it matches keys exactly, and refuses duplicate keys and
// a null that would read as zero. An error gives the line, column and path.
func Unmarshal[T any](data []byte) (T, error) {
	text, err := toUTF8(data)
	if err != nil {
		var zero T
		return zero, err
	}
	return parse[T](text, false)
}

// parse reads UTF-8 text. If complete, a key may be missing only if
// json.Marshal could have left it out.
func parse[T any](text []byte, complete bool) (T, error) {
	var result, zero T
	p := parser{scanner: scanner{text: text}, complete: complete, shapes: map[reflect.Type]shape{}}
	if p.peek(); p.at == len(text) {
		return zero, errors.New("the file is empty")
	}
	if err := p.value(reflect.ValueOf(&result).Elem()); err != nil {
		return zero, err
	}
	if p.peek(); p.at < len(text) {
		return zero, p.unexpected("the end of the file")
	}
	return result, nil
}

// parser fills Go values from a scanner.
type parser struct {
	scanner
	complete bool
	shapes   map[reflect.Type]shape
}

// shape is what the parser needs to know about a type.
type shape struct {
	// delegated is set for the types that are left to encoding/json.
	delegated bool
	fields    map[string][]int
	required  []string
}

func (p *parser) shapeOf(t reflect.Type) shape {
	sh, ok := p.shapes[t]
	if ok {
		return sh
	}
	kind, pointer := t.Kind(), reflect.PointerTo(t)
	sh.delegated = kind == reflect.Interface || kind == reflect.Array ||
		kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8 ||
		pointer.Implements(reflect.TypeFor[json.Unmarshaler]()) ||
		pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
	if kind == reflect.Struct {
		sh.fields = map[string][]int{}
		sh.addFields(t, nil)
	}
	p.shapes[t] = sh
	return sh
}

func (sh *shape) addFields(t reflect.Type, outer []int) {
	for i := range t.NumField() {
		f := t.Field(i)
		index := append(outer[:len(outer):len(outer)], i)
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.Anonymous && name == "" && f.Type.Kind() == reflect.Struct {
			sh.addFields(f.Type, index)
			continue
		}
		if name == "" {
			name = f.Name
		}
		if other, taken := sh.fields[name]; !f.IsExported() || name == "-" || taken && len(other) < len(index) {
			continue
		}
		sh.fields[name] = index
		if !strings.Contains(options, "omit") {
			sh.required = append(sh.required, name)
		}
	}
}

func (p *parser) value(v reflect.Value) error {
	first, start, kind := p.peek(), p.at, v.Kind()
	sh := p.shapeOf(v.Type())
	switch {
	case sh.delegated:
		if err := p.skip(); err != nil {
			return err
		}
		if err := json.Unmarshal(p.text[start:p.at], v.Addr().Interface()); err != nil {
			return p.errorAt(start, "%w", err)
		}
		return nil
	case kind == reflect.Pointer && first != 'n':
		v.Set(reflect.New(v.Type().Elem()))
		return p.value(v.Elem())
	case kind == reflect.Struct && first == '{':
		return p.structure(v, sh)
	case kind == reflect.Map && first == '{':
		return p.mapping(v)
	case kind == reflect.Slice && first == '[':
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		return p.list(func(i int) error {
			v.Grow(1)
			v.SetLen(i + 1)
			return p.value(v.Index(i))
		})
	case kind == reflect.String && first == '"':
		text, err := p.quoted()
		v.SetString(text)
		return err
	}
	found, composite := composites[first]
	if !composite {
		word, err := p.literal()
		if err != nil || setLiteral(v, word) {
			return err
		}
		found = word
	}
	return p.errorAt(start, "found %.60s where %s should be", found, describe(v))
}

var composites = map[byte]string{'{': "an object", '[': "a list", '"': "a string"}

func (p *parser) structure(v reflect.Value, sh shape) error {
	start := p.at
	seen, err := p.object(func(key string) error {
		if index, known := sh.fields[key]; known {
			return p.value(v.FieldByIndex(index))
		}
		return p.skip()
	})
	if err != nil || !p.complete {
		return err
	}
	for _, key := range sh.required {
		if !seen[key] {
			return p.errorAt(start, "the key %q is missing", key)
		}
	}
	return nil
}

func (p *parser) mapping(v reflect.Value) error {
	v.Set(reflect.MakeMap(v.Type()))
	_, err := p.object(func(name string) error {
		key, element := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		if key.Kind() == reflect.String {
			key.SetString(name)
		} else if name == "null" || !setLiteral(key, name) {
			return p.errorAt(p.at, "the key should be %s", describe(key))
		}
		if v.MapIndex(key).IsValid() {
			return p.errorAt(p.at, "duplicate key %v", key)
		}
		err := p.value(element)
		v.SetMapIndex(key, element)
		return err
	})
	return err
}

// setLiteral stores a number, true, false or null, if v can hold it.
func setLiteral(v reflect.Value, word string) bool {
	// Tools that keep every number as a float write 3 as 3.0.
	whole := strings.TrimSuffix(word, ".0")
	switch kind := v.Kind(); {
	case word == "null":
		return kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map
	case kind == reflect.Bool:
		v.SetBool(word == "true")
		return word == "true" || word == "false"
	case v.CanInt():
		n, err := strconv.ParseInt(whole, 10, v.Type().Bits())
		v.SetInt(n)
		return err == nil
	case v.CanUint():
		n, err := strconv.ParseUint(whole, 10, v.Type().Bits())
		v.SetUint(n)
		return err == nil
	case v.CanFloat():
		x, err := strconv.ParseFloat(word, v.Type().Bits())
		v.SetFloat(x)
		return err == nil
	}
	return false
}

// describe names the JSON values that v can hold.
func describe(v reflect.Value) string {
	switch kind := v.Kind(); {
	case v.CanInt():
		return fmt.Sprintf("an integer of at most %d bits", v.Type().Bits())
	case v.CanUint():
		return fmt.Sprintf("a non-negative integer of at most %d bits", v.Type().Bits())
	case v.CanFloat():
		return "a number"
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.String:
		return "a string"
	case kind == reflect.Slice:
		return "a list"
	}
	return "an object"
}
