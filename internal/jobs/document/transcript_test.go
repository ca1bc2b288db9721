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

func TestTheReasonNamesThePartOfAnAndThatBroke(t *testing.T) {
	first := func(name string, value int) properties.Predicate[int] {
		return properties.Where(name, func(c ring.Config[int]) bool { return c.State(1) == value })
	}
	small := properties.All("small", func(v ring.View[int]) bool { return v.Self() < 3 })
	distinct := properties.Distinct("x", func(s int) int { return s })
	legal := properties.And(small, properties.And(first("one", 1), properties.Not(first("two", 2))).Named("inner")).Named("legal")
	copies := func(start ...int) properties.Counterexample[int] {
		return properties.Counterexample[int]{Start: start, Steps: []ring.Step{{{Process: 1}}}}
	}
	for _, c := range []struct {
		property properties.Property[int]
		cx       properties.Counterexample[int]
		want     string
	}{
		{properties.Closed(legal), copies(0, 1), "the last step leaves legal: one is false at the end"},
		{properties.Closed(legal), copies(2, 1), "the last step leaves legal: one, not-two are false at the end"},
		{properties.Closed(small), copies(3, 1), "the last step leaves all-small"},
		{properties.Always(small, properties.And(small, distinct).Named("both")), copies(0, 1), "ends outside both: distinct-x is false at the end"},
		{properties.Converges(properties.And(properties.Or(small, distinct), legal).Named("all")), standingStill(0, 0), "never reaches all: one is false throughout the trap"},
	} {
		d, err := write(t, copying(3, "copy"), c.property, c.cx)
		require.NoError(t, err)
		assert.Regexp(t, c.want+"$", d.Reason)
	}
}

func TestTheReasonSaysThatTheDaemonIgnoresAFairAction(t *testing.T) {
	for value, want := range map[int]string{
		0: "the ring never reaches false",
		1: "the ring never reaches false; p0 never takes the action rise, which is marked Fair, but the distributed daemon ignores that mark: " +
			"only weakly-fair and fair-central keep it",
	} {
		p := copying(2, "copy", "rise")
		p.Overlap = true
		p.Actions[1].Fair = true
		p.Actions[1].Guard = func(v ring.View[int]) bool { return v.Self() == 1 }
		cx := standingStill(value, value)
		cx.Trap[0].Actions = [][]int{{0}}
		d, err := write(t, p, properties.Converges(properties.Or[int]()), cx)
		require.NoError(t, err)
		assert.Equal(t, want, d.Reason)
	}
}

func TestTheGlossaryDefinesThePropertysPredicates(t *testing.T) {
	zero := func(v ring.View[int]) bool { return v.Self() == 0 }
	either := properties.Or(properties.AtMost(2, "token", zero), properties.Where("odd", func(ring.Config[int]) bool { return true }))
	p := copying(1, "copy")
	p.Description = "Each copies its neighbour."
	d, err := write(t, p, properties.Converges(properties.And(properties.Exactly(1, "leader", zero), either).Named("legitimate")), standingStill(0, 0))
	require.NoError(t, err)
	assert.Equal(t, []record.Term{
		{Name: "toy", Meaning: "Each copies its neighbour."},
		{Name: "converges:legitimate", Meaning: "The claim that from any start the ring reaches legitimate, with probability 1."},
		{Name: "legitimate", Meaning: "The configurations in which exactly one process has the mark leader, " +
			"and (at most 2 processes have the mark token, or the author's own test odd holds)."},
	}, d.Glossary)
}
