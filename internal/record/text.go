package record

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"
)

// The limits on what is read. Both are far above real use.
const (
	// MaxFileSize is the size in bytes of the largest file.
	MaxFileSize = 256 << 20
	// MaxDepth is the deepest nesting of lists and objects.
	MaxDepth = 64
)

var errTooLarge = fmt.Errorf("too large: the limit is %d MiB", MaxFileSize>>20)

// toUTF8 undoes what editors and shells do to a file's encoding.
func toUTF8(data []byte) ([]byte, error) {
	if len(data) > MaxFileSize {
		return nil, errTooLarge
	}
	if order := utf16Order(data); order != nil {
		if len(data)%2 != 0 {
			return nil, errors.New("truncated: the file ends in the middle of a UTF-16 character")
		}
		data = fromUTF16(data, order)
	}
	// A file that two tools have converted may have two marks.
	return bytes.TrimLeft(data, "\uFEFF"), nil
}

// utf16Order is nil for UTF-8. JSON starts with an ASCII character, so a zero
// byte gives UTF-16 away even without a byte-order mark.
func utf16Order(data []byte) binary.ByteOrder {
	switch {
	case len(data) < 2:
		return nil
	case data[0] == 0xFF && data[1] == 0xFE, data[0] != 0 && data[1] == 0:
		return binary.LittleEndian
	case data[0] == 0xFE && data[1] == 0xFF, data[0] == 0 && data[1] != 0:
		return binary.BigEndian
	}
	return nil
}

func fromUTF16(data []byte, order binary.ByteOrder) []byte {
	text := make([]byte, 0, len(data)/2)
	for i := 0; i < len(data); i += 2 {
		r := rune(order.Uint16(data[i:]))
		if utf16.IsSurrogate(r) && i+2 < len(data) {
			if pair := utf16.DecodeRune(r, rune(order.Uint16(data[i+2:]))); pair != utf8.RuneError {
				r = pair
				i += 2
			}
		}
		text = utf8.AppendRune(text, r)
	}
	return text
}

// position gives the line and column of an offset, both from 1.
func position(text []byte, offset int) (line, column int) {
	before := text[:offset]
	line = 1 + bytes.Count(before, []byte("\n")) + bytes.Count(before, []byte("\r")) - bytes.Count(before, []byte("\r\n"))
	return line, 1 + utf8.RuneCount(before[bytes.LastIndexAny(before, "\r\n")+1:])
}
