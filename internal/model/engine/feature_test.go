package engine_test

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/testkit/enginetest"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// What a field is, if it has no feature of its own.
const (
	everyProverReads engine.Feature = "every prover reads it, or a table made from it"
	followsFromKind  engine.Feature = "it follows from the kind of property"
	noVerdictNeeds   engine.Feature = "no verdict depends on it"
)

// fieldFeatures accounts for each field of the types that make up a problem.
var fieldFeatures = map[reflect.Type]map[string]engine.Feature{
	reflect.TypeFor[engine.Problem](): {
		"Model": everyProverReads, "Daemon": everyProverReads, "Atoms": everyProverReads, "atoms": everyProverReads,
		"Assume": engine.Assumption,
		"Goals":  engine.SeveralGoals,
		"views":  engine.NoTable,
		"twice":  noVerdictNeeds,
	},
	reflect.TypeFor[engine.Model](): {
		"Numbering": everyProverReads, "N": everyProverReads, "rules": everyProverReads, "source": everyProverReads,
		"Name": noVerdictNeeds, "Actions": noVerdictNeeds, "guardNames": noVerdictNeeds, "statementNames": noVerdictNeeds,
		"HeedsIgnored": noVerdictNeeds,
		"Overlap":      engine.Overlap,
		"FairActions":  engine.FairActions,
		"Roles":        engine.Roles,
		"Class":        engine.Roles,
		"table":        engine.NoTable,
	},
	reflect.TypeFor[core.Numbering](): {"Variables": everyProverReads, "States": everyProverReads, "table": engine.Wide, "Layout": engine.Links},
	reflect.TypeFor[engine.Goal](): {
		"Demands": followsFromKind, "From": followsFromKind, "To": followsFromKind, "Atom": followsFromKind, "Bound": followsFromKind,
		"Kind": everyProverReads,
		"Name": noVerdictNeeds, "Index": noVerdictNeeds, "spec": followsFromKind,
		"Unit": engine.CostInMoves,
	},
	reflect.TypeFor[goal.Demands](): {
		"HasPremise": followsFromKind, "Step": followsFromKind, "Target": followsFromKind,
		"Limit": followsFromKind, "Rest": followsFromKind, "Trap": followsFromKind,
	},
	reflect.TypeFor[engine.Formula](): {
		"Op": everyProverReads, "Atom": everyProverReads, "Least": everyProverReads, "Most": everyProverReads, "Parts": everyProverReads,
		"Name":   noVerdictNeeds,
		"Opaque": engine.Where,
		"source": engine.Where,
	},
	reflect.TypeFor[daemon.Daemon](): {
		"name": noVerdictNeeds, "weigh": noVerdictNeeds, "list": everyProverReads,
		"Single":   engine.SingleDaemon,
		"Apart":    engine.ApartDaemon,
		"Everyone": engine.EveryoneDaemon,
		"Fair":     engine.FairDaemon,
		"Events":   engine.Links,
		"Bound":    engine.BoundedDaemon,
	},
}

func TestEveryFieldOfAProblemIsAccountedFor(t *testing.T) {
	for of, features := range fieldFeatures {
		for field := range of.Fields() {
			assert.Contains(t, features, field.Name, "a prover that ignores %v.%s may give a false proof. "+
				"Give it a Feature in Problem.Features, or say in fieldFeatures why it needs none", of, field.Name)
		}
		assert.Len(t, features, of.NumField(), "fieldFeatures lists a field that %v lacks", of)
	}
}

// copying uses no feature but its kind of property.
func copying() properties.Claim[int] {
	p := ring.Protocol[int]{Name: "copying", Max: func(int) int { return 1 }, Actions: []ring.Action[int]{{
		Name:  "copy",
		Guard: func(v ring.View[int]) bool { return v.Self() != v.Left() },
		Do:    func(v ring.View[int], _ ring.Coins) int { return v.Left() },
	}}}
	return properties.Claim[int]{Protocol: p, Property: properties.Closed(properties.Exactly(1, "token", p.Enabled))}
}

func TestAProblemListsTheFeaturesThatItUses(t *testing.T) {
	type (
		state = int
		claim = properties.Claim[state]
	)
	one := properties.Exactly(1, "token", copying().Protocol.Enabled)
	anything := properties.Where("anything", func(ring.Config[state]) bool { return true })
	distinct := properties.Distinct("counters", func(s state) int { return s })
	readsRight := properties.All("level", func(v ring.View[state]) bool { return v.Self() == v.Right() })
	within := func(unit ring.Unit) func(*claim) {
		return func(c *claim) { c.Property = properties.ConvergesIn("n", one, unit, func(n int) int { return n }) }
	}
	under := func(d ring.Daemon) func(*claim) { return func(c *claim) { c.Daemon = d } }
	for _, c := range []struct {
		change func(*claim)
		want   []engine.Feature
	}{
		{func(*claim) {}, []engine.Feature{"Converges"}},
		{within(ring.Steps), []engine.Feature{"ConvergesIn"}},
		{within(ring.Moves), []engine.Feature{"ConvergesIn", engine.CostInMoves}},
		{within(ring.Rounds), []engine.Feature{"ConvergesIn", engine.CostInRounds}},
		{under(ring.LocallyCentral), []engine.Feature{"Converges", engine.ApartDaemon}},
		{under(ring.Synchronous), []engine.Feature{"Converges", engine.EveryoneDaemon}},
		{under(ring.FairCentral), []engine.Feature{"Converges", engine.SingleDaemon, engine.FairDaemon}},
		{under(ring.Bounded(2)), []engine.Feature{"Converges", engine.BoundedDaemon}},
		{func(c *claim) { c.Protocol.Overlap = true }, []engine.Feature{"Converges", engine.Overlap}},
		{func(c *claim) { c.Protocol.Actions[0].Fair = true }, []engine.Feature{"Converges", engine.FairActions}},
		{func(c *claim) { c.Protocol.Role = func(p, _ int) int { return p } }, []engine.Feature{"Converges", engine.Roles}},
		{func(c *claim) { c.Assume = distinct }, []engine.Feature{"Converges", engine.Assumption, engine.Distinct}},
		{func(c *claim) { c.Property = properties.Closed(properties.Not(anything)) }, []engine.Feature{"Closed", engine.Where}},
		{func(c *claim) { c.Property = properties.Converges(readsRight) }, []engine.Feature{"Converges", engine.RightNeighbour}},
	} {
		changed := claim{Protocol: copying().Protocol, Property: properties.Converges(one)}
		c.change(&changed)
		assert.Equal(t, c.want, enginetest.At(t, enginetest.Claim(t, changed, engine.TableViews), 5).Features())
	}
	untabled := enginetest.At(t, enginetest.Claim(t, copying(), 0), 5)
	assert.Contains(t, untabled.Features(), engine.NoTable)
}

func TestWhatNobodyNamedIsUnsupported(t *testing.T) {
	p := *enginetest.At(t, enginetest.Claim(t, copying(), engine.TableViews), 5)
	known := p.Features()
	_, found := p.Unsupported(known)
	assert.False(t, found)
	for want, g := range map[engine.Feature]engine.Goal{
		"properties of kind 200": {Kind: 200},
		`the predicate "new"`:    {Kind: core.Closed, From: &engine.Formula{Op: 200, Name: "new"}},
		"a bound on days":        {Kind: core.Closed, Demands: goal.Demands{Limit: goal.Cost}, Unit: "days"},
	} {
		p.Goals = []engine.Goal{g}
		feature, _ := p.Unsupported(known)
		assert.Equal(t, want, feature)
	}
}
