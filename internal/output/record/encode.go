package record

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Encode gives the text of a valid document: always the same bytes, with a
// variable, a step or a node on each line, so that files diff well.
func Encode(d *Document) ([]byte, error) {
	if err := d.Validate(); err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err := d.write(&text, MaxFileSize)
	return text.Bytes(), err
}

// FitsIn reports whether a valid document's file would have at most so many bytes.
func (d *Document) FitsIn(limit int) bool { return d.write(io.Discard, limit) == nil }

// LeastFileSize returns a lower bound on the bytes that a step takes in a file.
func (s Step) LeastFileSize() int {
	size := len(`    {"moves": []},`)
	for _, m := range s.Moves {
		size += len(`{"process": 0, "state": }`) + len(m.Action) + len("0, ")*(len(m.State)+len(m.Coins))
	}
	if e := s.Event; e != nil {
		size += len(`"event": {"kind": "tick", "node": 0}, `) + len("0, ")*len(e.Message)
		for _, send := range e.Sent {
			size += len(`{"node": 0, "to": "left", "message": }`) + len("0, ")*len(send.Message)
		}
	}
	for _, t := range s.Toggled {
		size += len(`"": , `) + len(t.Mark) + len("0, ")*len(t.Processes)
	}
	return size
}

// write streams a valid document, and fails with ErrTooLarge once it passes limit.
func (d *Document) write(w io.Writer, limit int) error {
	file := stored{Document: *d}
	if d.hasWideValue() {
		file.Unrounded = canary
	}
	writers := json.JoinMarshalers(json.MarshalToFunc(writeVariable), json.MarshalToFunc(writeToggles),
		json.MarshalToFunc(func(out *jsontext.Encoder, s *State) error { return writeValues(out, *s, d.Variables) }),
		json.MarshalToFunc(func(out *jsontext.Encoder, m *Message) error { return writeValues(out, *m, d.Network.Message) }))
	err := json.MarshalWrite(&layout{to: w, room: limit}, &file, json.WithMarshalers(writers),
		json.Deterministic(true), jsontext.EscapeForJS(true), jsontext.AllowInvalidUTF8(true))
	if errors.Is(err, ErrTooLarge) {
		return ErrTooLarge // without the library's prefix
	}
	return err
}

func writeVariable(out *jsontext.Encoder, x *Variable) error {
	if !x.Unsigned {
		return errors.ErrUnsupported
	}
	return json.MarshalEncode(out, x.asUnsigned())
}

func writeValues(out *jsontext.Encoder, values []int64, variables []Variable) error {
	if err := out.WriteToken(jsontext.BeginArray); err != nil {
		return err
	}
	for i, value := range values {
		token := jsontext.Int(value)
		if variables[i].Unsigned {
			token = jsontext.Uint(uint64(value))
		}
		if err := out.WriteToken(token); err != nil {
			return err
		}
	}
	return out.WriteToken(jsontext.EndArray)
}

func writeToggles(out *jsontext.Encoder, toggles *Toggles) error {
	marked := make(Marked, len(*toggles))
	for _, t := range *toggles {
		marked[t.Mark] = t.Processes
	}
	return json.MarshalEncode(out, marked)
}

// layout spaces compact JSON as it passes. It breaks the lines of the document, of
// its objects and of its lists of objects, and keeps all else on one line.
type layout struct {
	to io.Writer
	// room is how many more bytes may be written.
	room int
	text []byte
	// broken has an entry for each open list or object.
	broken            []bool
	inString, escaped bool
	// last is the two bytes before the current one.
	last [2]byte
}

func (l *layout) Write(compact []byte) (int, error) {
	l.text = l.text[:0]
	for _, c := range compact {
		if l.inString {
			l.addToString(c)
		} else {
			l.add(c)
		}
		l.last = [2]byte{l.last[1], c}
	}
	if l.room -= len(l.text); l.room < 0 {
		return 0, ErrTooLarge
	}
	_, err := l.to.Write(l.text)
	return len(compact), err
}

func (l *layout) addToString(c byte) {
	if c == '[' && l.last == [2]byte{'#', '#'} { // GitHub Actions would read a command in a log
		l.text = append(l.text, `\u005b`...)
		return
	}
	l.text = append(l.text, c)
	l.inString = l.escaped || c != '"'
	l.escaped = !l.escaped && c == '\\'
}

func (l *layout) add(c byte) {
	depth := len(l.broken)
	if c == '{' && l.last[1] == '[' && depth == 2 { // only now is it known to be a list of objects
		l.broken[1] = true
		l.newLine()
	}
	if c == '}' || c == ']' {
		wasBroken := l.broken[depth-1]
		l.broken = l.broken[:depth-1]
		if wasBroken {
			l.newLine()
		}
	}
	l.text = append(l.text, c)
	switch {
	case c == '"':
		l.inString = true
	case c == '{' && depth < 2:
		l.broken = append(l.broken, true)
		l.newLine()
	case c == '{' || c == '[':
		l.broken = append(l.broken, false)
	case c == ',' && l.broken[depth-1], c == '}' && depth == 1:
		l.newLine()
	case c == ',' || c == ':':
		l.text = append(l.text, ' ')
	}
}

func (l *layout) newLine() {
	l.text = append(l.text, '\n')
	l.text = append(l.text, strings.Repeat("  ", len(l.broken))...)
}
