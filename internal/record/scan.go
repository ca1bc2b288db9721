package record

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"
)

// scanner reads JSON's syntax. It exists because encoding/json accepts
// duplicate keys, matches keys in any letter case, reads null as 0, and does
// not say where in a list an error is.
type scanner struct {
	text []byte
	at   int
	path []pathElement
}

// pathElement is a list index or, when that is negative, an object key.
type pathElement struct {
	key   string
	index int
}

// errorAt describes a fault at an offset, inside the value being read.
func (s *scanner) errorAt(offset int, format string, args ...any) error {
	var path strings.Builder
	for _, e := range s.path {
		if e.index >= 0 {
			fmt.Fprintf(&path, "[%d]", e.index)
		} else {
			fmt.Fprintf(&path, ".%s", pathKey(e.key))
		}
	}
	line, column := position(s.text, offset)
	place := fmt.Sprintf("line %d, column %d", line, column)
	if path.Len() > 0 {
		place += ": " + strings.TrimPrefix(path.String(), ".")
	}
	return fmt.Errorf("%s: %w", place, fmt.Errorf(format, args...))
}

// pathKey quotes a key unless it is a short, plain word.
func pathKey(key string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	if key != "" && len(key) <= 60 && strings.Trim(key, plain) == "" {
		return key
	}
	return fmt.Sprintf("%.60q", key)
}

// unexpected explains why the next character is not the one wanted.
func (s *scanner) unexpected(want string) error {
	rest := s.text[s.at:]
	if len(rest) == 0 {
		return s.errorAt(s.at, "truncated: the file ends where %s should be", want)
	}
	for _, marker := range []string{"<<<<<<<", "|||||||", "=======", ">>>>>>>"} {
		if bytes.HasPrefix(rest, []byte(marker)) {
			return s.errorAt(s.at, "merge conflict marker %s: resolve the conflict by keeping one side whole", marker)
		}
	}
	r, _ := utf8.DecodeRune(rest)
	return s.errorAt(s.at, "found %q where %s should be", r, want)
}

// peek skips white space and gives the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

// accept consumes the next token if it is c.
func (s *scanner) accept(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

// sequence reads the comma-separated items between the next byte and closer.
func (s *scanner) sequence(closer byte, item func(index int) error) error {
	if len(s.path) >= MaxDepth {
		shallow := scanner{text: s.text, path: s.path[:1]}
		return shallow.errorAt(s.at, "nested too deeply: the limit is %d levels", MaxDepth)
	}
	s.at++
	if s.accept(closer) {
		return nil
	}
	for index := 0; ; index++ {
		if err := item(index); err != nil {
			return err
		}
		if s.accept(closer) {
			return nil
		}
		if !s.accept(',') {
			return s.unexpected(fmt.Sprintf("',' or %q", closer))
		}
	}
}

// list calls element with the scanner at each element in turn.
func (s *scanner) list(element func(index int) error) error {
	return s.sequence(']', func(index int) error {
		s.path = append(s.path, pathElement{index: index})
		err := element(index)
		s.path = s.path[:len(s.path)-1]
		return err
	})
}

// object calls member with the scanner at each value in turn, and returns the
// keys that it met.
func (s *scanner) object(member func(key string) error) (map[string]bool, error) {
	seen := map[string]bool{}
	return seen, s.sequence('}', func(int) error {
		if s.peek() != '"' {
			return s.unexpected("a quoted key")
		}
		start := s.at
		key, err := s.quoted()
		if err != nil {
			return err
		}
		if seen[key] {
			return s.errorAt(start, "duplicate key %.60q", key)
		}
		seen[key] = true
		if !s.accept(':') {
			return s.unexpected("':'")
		}
		s.path = append(s.path, pathElement{key: key, index: -1})
		err = member(key)
		s.path = s.path[:len(s.path)-1]
		return err
	})
}

// quoted reads the string that starts at the next byte.
func (s *scanner) quoted() (string, error) {
	start, escaped := s.at, false
	for s.at++; s.at < len(s.text); s.at++ {
		switch c := s.text[s.at]; {
		case c == '\\' && s.at+1 < len(s.text):
			escaped = true
			s.at++
		case c < ' ':
			if len(bytes.TrimSpace(s.text[s.at:])) == 0 {
				s.at = len(s.text) // cut short, and then given a final newline
			}
			return "", s.unexpected("a closing quote")
		case c == '"':
			s.at++
			raw := s.text[start:s.at]
			if !utf8.Valid(raw) {
				return "", s.errorAt(start, "the string is not UTF-8: save the file as UTF-8")
			}
			if !escaped {
				return string(raw[1 : len(raw)-1]), nil
			}
			var text string
			if json.Unmarshal(raw, &text) != nil {
				return "", s.errorAt(start, "the string has an invalid backslash escape")
			}
			return text, nil
		}
	}
	return "", s.unexpected("a closing quote")
}

// literal reads a number, true, false or null.
func (s *scanner) literal() (string, error) {
	start := s.at
	for s.at < len(s.text) && inLiteral(s.text[s.at]) {
		s.at++
	}
	word := s.text[start:s.at]
	switch {
	case len(word) > 0 && json.Valid(word):
		return string(word), nil
	case len(word) == 0:
		return "", s.unexpected("a value")
	case s.at == len(s.text) && len(s.path) > 0:
		return "", s.unexpected("the rest of a value")
	}
	return "", s.errorAt(start, "found %.60q where a JSON value should be", word)
}

func inLiteral(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '-' || c == '+' || c == '.'
}

// skip checks the syntax of the next value and discards it.
func (s *scanner) skip() (err error) {
	switch s.peek() {
	case '{':
		_, err = s.object(func(string) error { return s.skip() })
	case '[':
		err = s.list(func(int) error { return s.skip() })
	case '"':
		_, err = s.quoted()
	default:
		_, err = s.literal()
	}
	return err
}
