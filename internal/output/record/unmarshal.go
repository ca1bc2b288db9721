package record

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Unmarshal reads JSON as people keep it: in UTF-8 or UTF-16, with any line ends,
// layout, key order and unknown keys. Unlike json.Unmarshal it matches keys
// exactly, and refuses a repeated key and a null that would read as zero. An error
// gives the line, column and path. T's fields need json tags.
func Unmarshal[T any](data []byte) (T, error) { return unmarshal[T](data, false) }

// unmarshal is Unmarshal. If complete, a key may be missing only if json.Marshal
// could have left it out.
func unmarshal[T any](data []byte, complete bool) (T, error) {
	var result T
	text, err := jsonText(data)
	if err != nil {
		return result, err
	}
	c := shapeCheck{text: text, tokens: json.NewDecoder(bytes.NewReader(text)), complete: complete, fields: map[reflect.Type][]field{}}
	c.tokens.UseNumber()
	if err := c.value(reflect.TypeFor[T](), ""); err != nil {
		return result, err
	}
	err = json.Unmarshal(text, &result)
	return result, err
}

// shapeCheck compares valid JSON with a Go type, and blanks out of the text what
// json.Unmarshal would then take amiss.
type shapeCheck struct {
	text     []byte
	tokens   *json.Decoder
	complete bool
	fields   map[reflect.Type][]field
}

type field struct {
	key      string
	of       reflect.Type
	required bool
}

var anyValue = reflect.TypeFor[json.RawMessage]()

// next returns the next token and where it stands in the text.
func (c *shapeCheck) next() (token json.Token, start, end int) {
	start = len(c.text) - len(bytes.TrimLeft(c.text[c.tokens.InputOffset():], " \t\r\n,:"))
	token, _ = c.tokens.Token() // the text is valid
	return token, start, int(c.tokens.InputOffset())
}

func (c *shapeCheck) blank(start, end int) { copy(c.text[start:end], strings.Repeat(" ", end-start)) }

func (c *shapeCheck) fault(offset int, path, format string, args ...any) error {
	place := strings.TrimPrefix(strings.TrimPrefix(path+": ", "."), ": ")
	return errorAt(c.text, offset, "%s%w", place, fmt.Errorf(format, args...))
}

func (c *shapeCheck) value(t reflect.Type, path string) error {
	if t == anyValue {
		return c.tokens.Decode(new(json.RawMessage))
	}
	token, start, end := c.next()
	if token == nil && slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, t.Kind()) {
		return nil
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	found := string(c.text[start:end])
	switch token := token.(type) {
	case json.Delim:
		if token == '[' && t.Kind() == reflect.Slice {
			return c.list(t, path)
		}
		if token == '{' && (t.Kind() == reflect.Struct || t.Kind() == reflect.Map) {
			return c.object(t, path, start)
		}
		found = map[json.Delim]string{'[': "a list", '{': "an object"}[token]
	case string:
		if t.Kind() == reflect.String {
			return nil
		}
		found = "a string"
	case bool:
		if t.Kind() == reflect.Bool {
			return nil
		}
	case json.Number:
		// Tools that keep every number as a float write 3 as 3.0.
		if whole := strings.TrimSuffix(found, ".0"); fits(whole, t) {
			c.blank(start+len(whole), end)
			return nil
		}
		if isRoundedFloat(token) {
			return c.fault(start, path, "found %.60s where %s should be: %w", found, describe(t), errRounded)
		}
	}
	return c.fault(start, path, "found %.60s where %s should be", found, describe(t))
}

func (c *shapeCheck) list(t reflect.Type, path string) error {
	for i := 0; c.tokens.More(); i++ {
		if err := c.value(t.Elem(), path+"["+strconv.Itoa(i)+"]"); err != nil {
			return err
		}
	}
	c.next()
	return nil
}

func (c *shapeCheck) object(t reflect.Type, path string, opening int) error {
	fields, seen := c.fieldsOf(t), map[string]bool{}
	for c.tokens.More() {
		token, start, end := c.next()
		key, _ := token.(string)
		member := anyValue
		at := slices.IndexFunc(fields, func(f field) bool { return f.key == key })
		switch {
		case seen[key]:
			return c.fault(start, path, "duplicate key %.60q", key)
		case at >= 0:
			member = fields[at].of
		case t.Kind() != reflect.Map:
			c.blank(start+1, end-1) // or a user's own "Size" would be read as "size"
		case t.Key().Kind() != reflect.String && !fits(key, t.Key()):
			return c.fault(start, path, "the key %.60q should be %s", key, describe(t.Key()))
		default:
			member = t.Elem()
		}
		seen[key] = true
		if err := c.value(member, path+"."+pathKey(key)); err != nil {
			return err
		}
	}
	c.next()
	for _, f := range fields {
		if c.complete && f.required && !seen[f.key] {
			return c.fault(opening, path, "the key %q is missing", f.key)
		}
	}
	return nil
}

func (c *shapeCheck) fieldsOf(t reflect.Type) []field {
	if c.fields[t] != nil || t.Kind() != reflect.Struct {
		return c.fields[t]
	}
	for _, f := range reflect.VisibleFields(t) {
		key, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if key != "" && key != "-" {
			c.fields[t] = append(c.fields[t], field{key: key, of: f.Type, required: !strings.Contains(options, "omit")})
		}
	}
	return c.fields[t]
}

// fits reports whether a type can hold a number.
func fits(number string, t reflect.Type) bool {
	err := strconv.ErrSyntax
	switch zero := reflect.Zero(t); {
	case zero.CanInt():
		_, err = strconv.ParseInt(number, 10, t.Bits())
	case zero.CanUint():
		_, err = strconv.ParseUint(number, 10, t.Bits())
	case zero.CanFloat():
		_, err = strconv.ParseFloat(number, t.Bits())
	}
	return err == nil
}

// describe names the JSON values that a type can hold.
func describe(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case zero.CanInt():
		return fmt.Sprintf("an integer of at most %d bits", t.Bits())
	case zero.CanUint():
		return fmt.Sprintf("a non-negative integer of at most %d bits", t.Bits())
	case zero.CanFloat():
		return "a number"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.String:
		return "a string"
	case t.Kind() == reflect.Slice:
		return "a list"
	}
	return "an object"
}
