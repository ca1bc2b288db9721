//go:build !whole

package sample

import (
	"runtime/debug"
	"testing"
)

// Tagged reports whether the build has the tag whole: see tagged.go.
const Tagged = false

// The quick tests keep so little that Go would spend a seventh of their time collecting.
func init() {
	if testing.Testing() {
		debug.SetGCPercent(400)
	}
}
