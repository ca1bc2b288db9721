package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize is the size in bytes of the largest file, far above real use.
const MaxFileSize = 256 << 20

var (
	errTooLarge    = fmt.Errorf("too large: the limit is %d MiB", MaxFileSize>>20)
	conflictMarker = regexp.MustCompile(`^(<{7}|\|{7}|={7}|>{7})`)
)

// jsonText returns a copy of a file's content in UTF-8, or says why it is not JSON.
func jsonText(data []byte) ([]byte, error) {
	if len(data) > MaxFileSize {
		return nil, errTooLarge
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	// A file that two tools have converted has two marks.
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if !json.Valid(text) {
		return nil, syntaxError(text)
	}
	// encoding/json would replace such bytes without a word, and so change a name.
	if !utf8.Valid(text) {
		return nil, errorAt(text, bytes.IndexRune(text, utf8.RuneError), "the text is not UTF-8: save the file as UTF-8")
	}
	return text, nil
}

// syntaxError explains what json.Valid refused.
func syntaxError(text []byte) error {
	// A cut may have split a character, and an editor may then have ended the line.
	whole := bytes.TrimRight(text, " \t\r\n\uFFFD")
	var value json.RawMessage
	if err := json.NewDecoder(bytes.NewReader(whole)).Decode(&value); errors.Is(err, io.ErrUnexpectedEOF) {
		return errorAt(text, len(whole), "truncated: the file ends before its JSON does")
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return errors.New("the file is empty")
	}
	var syntax *json.SyntaxError
	if err := json.Unmarshal(text, &value); !errors.As(err, &syntax) {
		return err
	}
	at := int(syntax.Offset) - 1
	if marker := conflictMarker.Find(text[at:]); marker != nil {
		return errorAt(text, at, "merge conflict marker %s: resolve the conflict by keeping one side whole", marker)
	}
	if text[at] == 0 {
		return errorAt(text, at, "a zero byte: save the file as UTF-8, or as UTF-16 with a byte-order mark")
	}
	if strings.Contains(syntax.Error(), "max depth") {
		return errorAt(text, at, "nested too deeply")
	}
	return errorAt(text, at, "%w", syntax)
}

// errorAt puts the line and column of an offset before a message.
func errorAt(text []byte, offset int, format string, args ...any) error {
	before := text[:offset]
	lineEnds := bytes.Count(before, []byte("\n")) + bytes.Count(before, []byte("\r")) - bytes.Count(before, []byte("\r\n"))
	inLine := before[bytes.LastIndexAny(before, "\r\n")+1:]
	return fmt.Errorf("line %d, column %d: %w", lineEnds+1, utf8.RuneCount(inLine)+1, fmt.Errorf(format, args...))
}
