package names

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNearest(t *testing.T) {
	known := []string{"le", "ssle", "central", "locally-central", "threestate"}
	for name, want := range map[string]string{
		"cental": "central", "CENTRALL": "central", "cnetral": "central", "sle": "le or ssle",
		"three": "threestate", "locally": "locally-central", "paxos": "", "": "", strings.Repeat("le", 1<<20): "",
	} {
		assert.Equal(t, want, Nearest(name, known), "%.20s", name)
	}
}

func TestShellWord(t *testing.T) {
	assert.Equal(t, "found/fair-n-2.json", ShellWord("found/fair-n-2.json"))
	assert.Equal(t, `'it'\''s $HOME'`, ShellWord("it's $HOME"))
}
