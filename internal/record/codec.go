package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Encode gives the text of a valid document: always the same bytes, with a
// variable, a step or a node on each line, so that files diff well.
func Encode(d *Document) ([]byte, error) {
	if err := d.Validate(); err != nil {
		return nil, err
	}
	var compact bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(d); err != nil {
		return nil, err
	}
	text := layOut(compact.Bytes())
	if len(text) > MaxFileSize {
		return nil, errTooLarge
	}
	return text, nil
}

// layOut spaces a compact document. It breaks the lines of the document, of
// its objects and of its lists of objects, and keeps all else on one line.
func layOut(compact []byte) []byte {
	text := make([]byte, 0, len(compact)+len(compact)/4)
	var broken []bool // for each open list or object
	newLine := func() { text = append(append(text, '\n'), strings.Repeat("  ", len(broken))...) }
	for i := 0; i < len(compact); i++ {
		switch c := compact[i]; c {
		case '"':
			start := i
			for i++; compact[i] != '"'; i++ {
				if compact[i] == '\\' {
					i++
				}
			}
			text = append(text, compact[start:i+1]...)
		case 'n': // only a nil list is ever null
			text = append(text, "[]"...)
			i += len("ull")
		case '{', '[':
			breaks := len(broken) < 2 && (c == '{' || compact[i+1] == '{')
			text, broken = append(text, c), append(broken, breaks)
			if breaks {
				newLine()
			}
		case '}', ']':
			breaks := broken[len(broken)-1]
			broken = broken[:len(broken)-1]
			if breaks {
				newLine()
			}
			text = append(text, c)
		case ',', ':':
			text = append(text, c)
			if c == ',' && broken[len(broken)-1] {
				newLine()
			} else {
				text = append(text, ' ')
			}
		default:
			text = append(text, c)
		}
	}
	return text
}

// Decode reads a document as tolerantly as Unmarshal does, requires every key
// that Encode always writes, and validates the result.
func Decode(data []byte) (*Document, error) {
	text, err := toUTF8(data)
	if err != nil {
		return nil, err
	}
	if err := checkHeader(text); err != nil {
		return nil, err
	}
	d, err := parse[Document](text, true)
	if err != nil {
		return nil, err
	}
	if err := d.Validate(); err != nil {
		return nil, err
	}
	return &d, nil
}

// checkHeader comes first because another format, or a later version of this
// one, may give the other keys any shape.
func checkHeader(text []byte) error {
	if first := (&scanner{text: text}).peek(); first == '[' || first == '"' {
		return errors.New("not a ringcheck counterexample: the file is not a JSON object")
	}
	header, err := parse[struct {
		Format  json.RawMessage `json:"format"`
		Version json.RawMessage `json:"version"`
	}](text, false)
	if err != nil {
		return err
	}
	format, _ := parse[string](header.Format, false)
	if err := checkFormat(format); err != nil {
		return err
	}
	// A missing or malformed version is reported later, with its place.
	if version, err := parse[int](header.Version, false); err == nil {
		return checkVersion(version)
	}
	return nil
}

func checkFormat(format string) error {
	switch format {
	case Format:
		return nil
	case "":
		return fmt.Errorf(`not a ringcheck counterexample: it lacks "format": %q`, Format)
	}
	return fmt.Errorf("not a ringcheck counterexample: its format is %.60q, not %q", format, Format)
}

func checkVersion(version int) error {
	switch {
	case version > Version:
		return fmt.Errorf("version: the file has format version %d, but this ringcheck reads only up to %d: upgrade ringcheck", version, Version)
	case version < 1:
		return fmt.Errorf("version: there is no format version %d", version)
	}
	return nil
}
