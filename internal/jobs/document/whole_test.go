//go:build whole

package document

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Only the gate compiles the tests of this file, which name state types that no other test here needs.

func TestVariablesAndActionsAreMatchedByName(t *testing.T) {
	type (
		before struct{ A, B int }
		after  struct{ B, A int }
		grown  struct{ C, A int }
	)
	d, err := write(t, copying(before{5, 5}, "copy", "rest"), properties.Closed(properties.And[before]()),
		properties.Counterexample[before]{Start: []before{{1, 2}, {5, 4}}, Steps: []ring.Step{{{Process: 1}}}})
	require.NoError(t, err)

	domain := numberingOf(t, copying(after{9, 9}))
	cx, err := Read(d, &engine.Program{Actions: []string{"rest", "copy"}}, domain)
	require.NoError(t, err)
	want := properties.Counterexample[after]{Start: []after{{B: 2, A: 1}, {B: 4, A: 5}}, Steps: []ring.Step{{{Process: 1, Action: 1}}}}
	assert.Equal(t, want, erase.DecodeCertificate[after](domain, cx))

	changed := numberingOf(t, copying(grown{C: 9, A: 2}))
	_, err = Read(d, &engine.Program{Actions: []string{"copy"}}, changed)
	assert.EqualError(t, err, "the variables changed, from A, B to C, A")
	start, picks := Salvage(d, &engine.Model{Numbering: changed})
	assert.Equal(t, []grown{{A: 1}, {A: 2}}, erase.Decode[grown](changed, start))
	assert.Equal(t, []daemon.Pick{daemon.PickOf(1)}, picks)
}
