package record

import (
	"bytes"
	"cmp"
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
	return toStore(d).text()
}

func (file stored) text() ([]byte, error) {
	var compact bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(file); err != nil {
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
	file, err := readStored(data)
	if err != nil {
		return nil, cmp.Or(checkHeader(data), err)
	}
	d, err := file.restore()
	if err != nil {
		return nil, err
	}
	if err := d.Validate(); err != nil {
		return nil, d.BlameRounding(err)
	}
	return d, nil
}

// readStored checks the shape of a file, which is most of the work of reading it,
// unless the file is just as Encode wrote it.
func readStored(data []byte) (stored, error) {
	var file stored
	if json.Unmarshal(data, &file) == nil {
		if text, err := file.text(); err == nil && bytes.Equal(text, data) {
			return file, nil
		}
	}
	return unmarshal[stored](data, true)
}

// checkHeader looks for the better reason why a file cannot be read: another
// format, or a later version of this one, may give the other keys any shape.
func checkHeader(data []byte) error {
	text, err := jsonText(data)
	if err != nil {
		return err
	}
	var keys map[string]json.RawMessage
	if json.Unmarshal(text, &keys) != nil {
		return errors.New("not a ringcheck counterexample: the file is not a JSON object")
	}
	format, _ := Unmarshal[string](keys["format"])
	if err := checkFormat(format); err != nil {
		return err
	}
	if version, err := Unmarshal[int](keys["version"]); err == nil {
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
	case version < FirstVersion:
		return fmt.Errorf("version: there is no format version %d", version)
	}
	return nil
}
