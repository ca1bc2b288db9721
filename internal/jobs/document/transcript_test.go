package document

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/internal/testkit/enginetest"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// copying has an action for each name. Only the one called "copy" is ever enabled.
func copying[S comparable](most S, names ...string) ring.Protocol[S] {
	p := ring.Protocol[S]{Name: "toy", Max: func(int) S { return most }}
	for _, name := range names {
		p.Actions = append(p.Actions, ring.Action[S]{
			Name:  name,
			Guard: func(ring.View[S]) bool { return name == "copy" },
			Do:    func(v ring.View[S], _ ring.Coins) S { return v.Left() },
		})
	}
	return p
}

func write[S comparable](t *testing.T, p ring.Protocol[S], property properties.Property[S], cx properties.Counterexample[S]) (*record.Document, error) {
	claim := enginetest.Claim(t, properties.Claim[S]{Protocol: p, Property: property}, 0)
	numbered, err := erase.CounterexampleOf(cx).Encode(numberingOf(t, p))
	require.NoError(t, err)
	return watch.Run(t.Context(), func(ctx context.Context) (*record.Document, error) { return Write(ctx, claim, numbered) })
}

func numberingOf[S comparable](t *testing.T, p ring.Protocol[S]) core.Numbering {
	domain, err := core.NewDomain(p.Min, p.Max, 2)
	require.NoError(t, err)
	return core.Numbering(domain)
}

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

func standingStill[S comparable](states ...S) properties.Counterexample[S] {
	return properties.Counterexample[S]{Start: states, Trap: []properties.Node[S]{{States: states, Picks: [][]int{{0}}}}}
}

func TestAPredicateCalledEnabledIsNotTakenForTheBuiltInMark(t *testing.T) {
	d, err := write(t, copying(1, "copy"), properties.Circulates("enabled", func(v ring.View[int]) bool { return v.Self() == 0 }), standingStill(0, 1, 0))
	require.NoError(t, err)
	assert.Equal(t, "p1 never gets the own-enabled mark", d.Reason)
}

func TestTheReasonSaysWhatIsWrongWithTheLeaders(t *testing.T) {
	for want, leaders := range map[string][][]int{
		"no process ever has the leader mark":                         {{}},
		"the leader mark never stops moving":                          {{0}, {1}},
		"2 processes have the leader mark, for ever":                  {{0, 1}, {1, 2}},
		"the number of leader marks varies between 0 and 2, for ever": {{}, {0, 2}},
	} {
		d := &record.Document{Size: 3}
		for _, marked := range leaders {
			d.Trap = append(d.Trap, record.Node{Configuration: record.Configuration{Marks: record.Marked{"leader": marked}}})
		}
		assert.Equal(t, want, explainLeaders(d, "leader"))
	}
}

type sleepy int

func (s sleepy) String() string {
	if s == 1 {
		panic("boom")
	}
	time.Sleep(time.Hour)
	return ""
}

func TestUserCodeThatOnlyDrawingCallsIsNamed(t *testing.T) {
	p := copying(1, "copy")
	p.Role = func(index, _ int) int { return 1 / (index - 2) }
	_, err := write(t, p, properties.Fair[int]("k", func(int) int { return 1 }), properties.Counterexample[int]{Start: []int{0, 0, 0}, Steps: []ring.Step{{{}}}})
	assert.ErrorContains(t, err, "Role panics for process 2 at N=3")

	_, err = write(t, copying(sleepy(1), "copy"), properties.Converges(properties.Or[sleepy]()), standingStill[sleepy](1, 1))
	assert.ErrorContains(t, err, "the String method of field x panics for the value 1: boom")

	synctest.Test(t, func(t *testing.T) {
		_, err := write(t, copying(sleepy(1), "copy"), properties.Converges(properties.Or[sleepy]()), standingStill[sleepy](0, 0))
		assert.ErrorContains(t, err, "the String method of field x has not returned")
		time.Sleep(time.Hour)
	})
}
