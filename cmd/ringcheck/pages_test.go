package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryPageSaysWhatTheProtocolDoes(t *testing.T) {
	t.Chdir(t.TempDir())
	page := ringcheck(t, success, "simulate ssle --size 3 --steps 9 --save run.json --html -").stdout
	for _, page := range []string{page, ringcheck(t, success, "show run.json --html -").stdout} {
		assert.Contains(t, page, "The ring elects one leader.")
		assert.Contains(t, page, "<dt>legitimate</dt><dd>The configurations in which exactly one process has the mark privilege, and exactly one")
		assert.Regexp(t, `<dt>p\d A\d&#43;A\([01,]+\)</dt>`, page)
	}
}
