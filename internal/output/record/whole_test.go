//go:build whole && unix

package record

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnEndlessInputIsRefused(t *testing.T) {
	_, err := ReadFile("/dev/zero")
	assert.ErrorIs(t, err, ErrTooLarge)
}
