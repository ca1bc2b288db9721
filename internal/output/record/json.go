package record

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ringcheck/ringcheck/internal/base/words"
)

// Unmarshal reads JSON as people keep it: in UTF-8 or UTF-16, with any line ends,
// layout, key order and unknown keys. Unlike encoding/json it matches keys
// exactly, and refuses a repeated key and a null that would read as zero. An error
// gives the line, column and path.
func Unmarshal[T any](data []byte) (none T, _ error) {
	text, err := utf8Text(data)
	if err != nil {
		return none, err
	}
	return unmarshal[T](text)
}

// utf8Text returns a file's content in UTF-8.
func utf8Text(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	// A file that two tools have converted has two marks.
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	// In a truncated file, half a character and an editor's line end would hide the cause.
	return bytes.TrimRight(text, " \t\r\n\uFFFD"), err
}

func unmarshal[T any](text []byte, readers ...*json.Unmarshalers) (result T, _ error) {
	readers = append(readers, json.UnmarshalFromFunc(readScalar))
	err := json.Unmarshal(text, &result, json.WithUnmarshalers(json.JoinUnmarshalers(readers...)))
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return result, explainSyntax(text, syntax)
	}
	if meaning, ok := errors.AsType[*json.SemanticError](err); ok {
		return result, explainMeaning(text, meaning)
	}
	return result, err
}

// readScalar reads integers, and refuses a null that would read as zero. It leaves
// all else to the library.
func readScalar(in *jsontext.Decoder, target any) error {
	value := reflect.ValueOf(target).Elem()
	nullable := value.Kind() == reflect.Pointer || value.Kind() == reflect.Slice || value.Kind() == reflect.Map
	switch found := in.PeekKind(); {
	case found == 'n' && !nullable:
		return &json.SemanticError{JSONKind: found, GoType: value.Type()}
	case found != '0' || !value.CanInt() && !value.CanUint():
		return errors.ErrUnsupported
	}
	number, err := in.ReadValue()
	if err != nil {
		return err
	}
	// Tools that keep every number as a float write 3 as 3.0.
	digits := string(bytes.TrimSuffix(number, []byte(".0")))
	if value.CanInt() {
		var n int64
		n, err = strconv.ParseInt(digits, 10, value.Type().Bits())
		value.SetInt(n)
	} else {
		var n uint64
		n, err = strconv.ParseUint(digits, 10, value.Type().Bits())
		value.SetUint(n)
	}
	if err != nil {
		return &json.SemanticError{JSONKind: '0', JSONValue: number.Clone(), GoType: value.Type()}
	}
	return nil
}

var conflictMarker = regexp.MustCompile(`^(<{7}|\|{7}|={7}|>{7})`)

func explainSyntax(text []byte, e *jsontext.SyntacticError) error {
	rest := text[e.ByteOffset:]
	first, size := utf8.DecodeRune(rest)
	cause := e.Err
	switch {
	case len(text) == 0:
		return errors.New("the file is empty")
	case errors.Is(cause, io.ErrUnexpectedEOF):
		return errorAt(text, int64(len(text)), "", errors.New("truncated: the file ends before its JSON does"))
	case errors.Is(cause, jsontext.ErrDuplicateName):
		return errorAt(text, e.ByteOffset, e.JSONPointer.Parent(), fmt.Errorf("duplicate key %.60q", e.JSONPointer.LastToken()))
	case conflictMarker.Match(rest):
		cause = fmt.Errorf("merge conflict marker %s: resolve the conflict by keeping one side whole", conflictMarker.Find(rest))
	case strings.Contains(cause.Error(), "max depth"):
		cause = errors.New("nested too deeply")
	case first == 0:
		cause = errors.New("a zero byte: save the file as UTF-8, or as UTF-16 with a byte-order mark")
	case first == utf8.RuneError && size == 1:
		cause = errors.New("the text is not UTF-8: save the file as UTF-8")
	}
	return errorAt(text, e.ByteOffset, "", cause)
}

// missingKey is the error for an object that lacks a key.
type missingKey struct {
	name string
	// object is the offset of the opening brace.
	object int64
}

func (key missingKey) Error() string { return fmt.Sprintf("the key %q is missing", key.name) }

func explainMeaning(text []byte, e *json.SemanticError) error {
	if key, ok := errors.AsType[missingKey](e.Err); ok {
		return errorAt(text, key.object, e.JSONPointer, key)
	}
	found := map[jsontext.Kind]string{'n': "null", 't': "true", 'f': "false", '0': "a number", '"': "a string", '[': "a list", '{': "an object"}[e.JSONKind]
	if len(e.JSONValue) > 0 {
		found = string(e.JSONValue)
	}
	cause := fmt.Errorf("found %.60s where %s should be", words.Printable(found), describe(e.GoType))
	switch {
	case found == "": // a type's own method refused the value
		cause = e.Err
	case isRoundedFloat(found):
		cause = fmt.Errorf("%w: %w", cause, errRounded)
	}
	return errorAt(text, e.ByteOffset, e.JSONPointer, cause)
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

// errorAt puts a line, a column and a path, if there is one, before an error.
func errorAt(text []byte, offset int64, pointer jsontext.Pointer, cause error) error {
	var path strings.Builder
	for token := range pointer.Tokens() {
		if _, err := strconv.Atoi(token); err == nil {
			path.WriteString("[" + token + "]")
		} else {
			path.WriteString("." + pathKey(token))
		}
	}
	if pointer != "" {
		cause = fmt.Errorf("%s: %w", strings.TrimPrefix(path.String(), "."), cause)
	}
	before := text[:offset]
	lineEnds := bytes.Count(before, []byte("\n")) + bytes.Count(before, []byte("\r")) - bytes.Count(before, []byte("\r\n"))
	inLine := before[bytes.LastIndexAny(before, "\r\n")+1:]
	return fmt.Errorf("line %d, column %d: %w", lineEnds+1, utf8.RuneCount(inLine)+1, cause)
}
