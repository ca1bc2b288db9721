package properties_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// The actions of choosy, on the values -1, 0 and 1.
const (
	wait  = iota // stays as it is, unless at 1
	raise        // adds one, unless at 1; it is fair
	sink         // goes from 0 to -1
)

var choosy = ring.Protocol[int]{
	Name: "choosy", Min: constant(-1), Max: constant(1), Overlap: true,
	Actions: []ring.Action[int]{
		{Name: "wait", Guard: func(v view) bool { return v.Self() < 1 }, Do: func(v view, _ ring.Coins) int { return v.Self() }},
		{Name: "raise", Guard: func(v view) bool { return v.Self() < 1 }, Do: func(v view, _ ring.Coins) int { return v.Self() + 1 }, Fair: true},
		{Name: "sink", Guard: is(0), Do: func(view, ring.Coins) int { return -1 }},
	},
}

var (
	allUp    = properties.All("up", is(1))
	noneDown = properties.AtMost(0, "down", is(-1))
)

func move(process, action int) ring.Move { return ring.Move{Process: process, Action: action} }

func run(start []int, steps ...ring.Step) cx { return cx{Start: start, Steps: steps} }

// choosing is a node whose picks are single moves.
func choosing(start []int, moves ...ring.Move) node {
	n := node{States: start}
	for _, m := range moves {
		n.Picks = append(n.Picks, []int{m.Process})
		n.Actions = append(n.Actions, []int{m.Action})
	}
	return n
}

func staying(nodes ...node) cx { return cx{Start: nodes[0].States, Trap: nodes} }

func TestTheCheckerOnTheWiderModel(t *testing.T) {
	type claim = properties.Claim[int]
	var (
		rises     = properties.Converges(allUp)
		within    = func(unit ring.Unit, k int) property { return properties.ConvergesIn("k", allUp, unit, constant(k)) }
		neverDown = properties.PreservesEach("never-down", properties.And[int](), func(before, after view) bool { return after.Self() >= before.Self() })
		distinct  = properties.Distinct("values", func(s int) int { return s })
		waiting   = staying(choosing(states(0, 1), move(0, wait)))
		bobbing   = staying(choosing(states(0, 1), move(0, sink)), choosing(states(-1, 1), move(0, raise)))
		twoRounds = run(states(-1, 0), ring.Step{move(0, raise)}, ring.Step{move(1, wait)}, ring.Step{move(0, raise), move(1, raise)})
		oneRound  = run(states(-1, 0), ring.Step{move(0, wait)}, ring.Step{move(0, raise)}, ring.Step{move(0, raise)})
		sinking   = run(states(0, 1), ring.Step{move(0, sink)})
	)
	for name, test := range map[string]struct {
		claim   claim
		cx      cx
		refusal string
	}{
		"a chosen action":            {claim{Property: rises}, waiting, ""},
		"a disabled action":          {claim{Property: rises}, staying(choosing(states(-1, 1), move(0, sink))), "the chosen action is not enabled at process 0"},
		"a disabled action in steps": {claim{Property: neverDown}, run(states(-1, 1), ring.Step{move(0, sink)}), "enabled for another action"},
		"an action that is not one":  {claim{Property: rises}, staying(choosing(states(0, 1), move(0, 7))), "the chosen action is not enabled"},
		"another action's outcome":   {claim{Property: rises}, staying(choosing(states(0, 1), move(0, sink))), "can leave the trap"},
		"no action":                  {claim{Property: rises}, staying(node{States: states(0, 1), Picks: [][]int{{0}}}), "the node names none"},
		"too few actions":            {claim{Property: rises}, staying(node{States: states(0, 1), Picks: [][]int{{0}}, Actions: [][]int{{}}}), "do not match"},

		"a shunned fair action":    {claim{Property: rises, Daemon: ring.WeaklyFair}, waiting, `the fair action "raise" is always enabled at process 0`},
		"the same, centrally":      {claim{Property: rises, Daemon: ring.FairCentral}, waiting, `the fair action "raise"`},
		"a fair action taken":      {claim{Property: rises, Daemon: ring.FairCentral}, bobbing, ""},
		"a shunned process":        {claim{Property: rises, Daemon: ring.FairCentral}, staying(choosing(states(0, 0), move(0, sink)), choosing(states(-1, 0), move(0, raise))), "process 1 is always enabled"},
		"two under a central one":  {claim{Property: within(ring.Moves, 1), Daemon: ring.FairCentral}, twoRounds, "only one process"},
		"a daemon that is unknown": {claim{Property: rises, Daemon: "distribute"}, waiting, "unknown daemon"},

		"inside the assumption":     {claim{Property: rises, Assume: distinct}, bobbing, ""},
		"a start outside":           {claim{Property: within(ring.Steps, 0), Assume: noneDown}, oneRound, "the start: the configuration is outside the assumption"},
		"a node outside":            {claim{Property: rises, Assume: noneDown}, bobbing, "at n1: the configuration is outside the assumption"},
		"a step from outside":       {claim{Property: within(ring.Steps, 1), Assume: distinct}, twoRounds, "after 1 steps: the configuration is outside the assumption"},
		"the assumption's closure":  {claim{Property: properties.Closed(noneDown), Assume: noneDown}, sinking, ""},
		"a rest outside":            {claim{Property: properties.NoDeadlock[int](), Assume: distinct}, run(states(0, 1), ring.Step{move(0, raise)}), "outside the assumption"},
		"a value below the domains": {claim{Property: rises}, run(states(-2, 1)), "x = -2, outside -1..1"},

		"a second round":          {claim{Property: within(ring.Rounds, 1)}, twoRounds, ""},
		"no third round":          {claim{Property: within(ring.Rounds, 2)}, twoRounds, "takes 2 rounds"},
		"a round that didn't end": {claim{Property: within(ring.Rounds, 1)}, oneRound, "takes 1 rounds"},
		"a fourth move":           {claim{Property: within(ring.Moves, 3)}, twoRounds, ""},
		"no fifth move":           {claim{Property: within(ring.Moves, 4)}, twoRounds, "takes 4 moves"},
		"no fourth step":          {claim{Property: within("", 3)}, twoRounds, "takes 3 steps"},
		"a step from the target":  {claim{Property: properties.ConvergesIn("k", noneDown, ring.Steps, constant(1))}, twoRounds, "satisfies at-most-no-down"},
		"a trap has any cost":     {claim{Property: within(ring.Rounds, 9)}, waiting, ""},
		"a unit that is unknown":  {claim{Property: within("laps", 0)}, twoRounds, `unknown unit "laps"`},

		"a process goes down": {claim{Property: neverDown}, sinking, ""},
		"none goes down":      {claim{Property: neverDown}, twoRounds, "the last step keeps"},

		"a run leaves":       {claim{Property: properties.Always(distinct, noneDown)}, sinking, ""},
		"it starts outside":  {claim{Property: properties.Always(allUp, noneDown)}, sinking, "the start: the configuration does not satisfy all-up"},
		"it ends inside":     {claim{Property: properties.Always(distinct, noneDown)}, twoRounds, "satisfies at-most-no-down"},
		"in and out":         {claim{Property: properties.Stabilizes(noneDown)}, bobbing, ""},
		"never out":          {claim{Property: properties.Stabilizes(noneDown)}, waiting, "every node of the trap satisfies"},
		"out, but only once": {claim{Property: properties.Stabilizes(noneDown)}, sinking, "only a trap"},
	} {
		test.claim.Protocol = choosy
		if err := test.claim.Confirm(test.cx); test.refusal == "" {
			assert.NoError(t, err, name)
		} else {
			assert.ErrorContains(t, err, test.refusal, name)
		}
	}
}

func TestTheCheckerRejectsAKindThatItDoesNotKnow(t *testing.T) {
	unknown := property(core.NewProperty(core.Spec[int]{Statement: core.Statement{Kind: 200, Name: "new"}}))
	claim := properties.Claim[int]{Protocol: choosy, Property: unknown}
	assert.ErrorContains(t, claim.Confirm(run(states(0, 1))), "does not know the kind")
	assert.ErrorContains(t, claim.Confirm(staying(choosing(states(0, 1), move(0, wait)))), "does not know the kind")
}

func TestAnUnknownUnitIsNamedEvenWithATrap(t *testing.T) {
	claim := properties.Claim[int]{Protocol: choosy, Property: properties.ConvergesIn("one", allUp, "laps", constant(1))}
	err := claim.Confirm(staying(choosing(states(0, 1), move(0, wait))))
	assert.ErrorIs(t, err, ring.ErrMalformed)
	assert.ErrorContains(t, err, `unknown unit "laps"`)
}

func TestCountsAndKeys(t *testing.T) {
	c := choosy.Config(-1, 0, 0)
	for p, want := range map[properties.Predicate[int]]bool{
		properties.AtMost(1, "zero", is(0)):                         false,
		properties.AtMost(2, "zero", is(0)):                         true,
		properties.AtLeast(2, "zero", is(0)):                        true,
		properties.AtLeast(3, "zero", is(0)):                        false,
		properties.Distinct("values", func(s int) int { return s }): false,
	} {
		assert.Equal(t, want, p.Holds(c), p.Name())
	}
}
