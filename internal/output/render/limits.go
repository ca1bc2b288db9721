package render

import (
	"fmt"
	"strings"
)

// These keep the memory of a picture small beside that of its document.
const (
	// maxPicture is the size in bytes of the largest SVG, or text in a page.
	maxPicture = 64 << 20
	// maxSteppedFile is the size in bytes of the largest file that a page steps through.
	maxSteppedFile = 32 << 20
)

var errTooLarge = fmt.Errorf("the whole picture is too large: the limit is %d MiB; draw a part, or print all of it as text", maxPicture>>20)

// cappedText collects text until it passes maxPicture.
type cappedText struct{ text strings.Builder }

func (c *cappedText) full() bool { return c.text.Len() > maxPicture }

func (c *cappedText) Write(data []byte) (int, error) {
	if c.full() {
		return 0, errTooLarge
	}
	return c.text.Write(data)
}

func (c *cappedText) String() string { return c.text.String() }
