package engine

import (
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/ring"
)

// Feature is something in a problem that a prover must understand, or its answer may
// be wrong. A prover lists those that it supports, and is given no problem with any
// other. The text completes "does not cover ...".
type Feature string

// The features of a property, besides its kind.
const (
	CostInMoves  Feature = "a bound on moves"
	CostInRounds Feature = "a bound on rounds"
	Where        Feature = "a Where: state it with Exactly, All, AtMost and AtLeast"
	Distinct     Feature = "a Distinct"
	SeveralGoals Feature = "several properties at once"
)

// The features of a daemon. The distributed daemon has none.
const (
	SingleDaemon   Feature = "a central daemon"
	ApartDaemon    Feature = "the locally central daemon"
	EveryoneDaemon Feature = "the synchronous daemon"
	FairDaemon     Feature = "a fair daemon"
	BoundedDaemon  Feature = "a bounded daemon"
)

// The features of a protocol and its suite.
const (
	Links          Feature = "a network"
	Overlap        Feature = "overlapping guards"
	FairActions    Feature = "Fair actions"
	Roles          Feature = "roles"
	Assumption     Feature = "an assumption"
	Wide           Feature = "more than 2^62 local states"
	NoTable        Feature = "a size with too many views or coin outcomes for a table: narrow the domains"
	RightNeighbour Feature = "actions or predicates that read the right neighbour"
)

var kindFeatures = map[core.Kind]Feature{
	core.Closed:           "Closed",
	core.Preserves:        "Preserves",
	core.PreservesEach:    "PreservesEach",
	core.NeverGrows:       "NeverGrows",
	core.Always:           "Always",
	core.NoDeadlock:       "NoDeadlock",
	core.Fair:             "Fair",
	core.Converges:        "Converges",
	core.Attracts:         "Attracts",
	core.ConvergesWithin:  "ConvergesWithin",
	core.ConvergesIn:      "ConvergesIn",
	core.Stabilizes:       "Stabilizes",
	core.EventuallyUnique: "EventuallyUnique",
	core.Circulates:       "Circulates",
}

// Kinds returns the feature of each kind of property.
func Kinds(kinds ...core.Kind) []Feature {
	features := make([]Feature, len(kinds))
	for i, kind := range kinds {
		feature, named := kindFeatures[kind]
		if !named {
			feature = Feature(fmt.Sprintf("properties of kind %d", kind))
		}
		features[i] = feature
	}
	return features
}

// Features lists what the problem uses, beginning with what a user can least change.
func (p *Problem) Features() []Feature {
	var used featureList
	used.addIf(p.Layout != nil || p.Daemon.Events, Links)
	for i := range p.Goals {
		used.addGoal(&p.Goals[i])
	}
	used.addIf(len(p.Goals) > 1, SeveralGoals)

	used.addIf(p.Daemon.Single, SingleDaemon)
	used.addIf(p.Daemon.Apart, ApartDaemon)
	used.addIf(p.Daemon.Everyone, EveryoneDaemon)
	used.addIf(p.Daemon.Fair, FairDaemon)
	used.addIf(p.Daemon.Bound > 0, BoundedDaemon)

	used.addIf(p.Overlap, Overlap)
	used.addIf(len(p.FairActions) > 0, FairActions)
	used.addIf(!p.Anonymous(), Roles)
	used.addIf(p.Assume != nil, Assumption)
	used.addIf(p.Wide(), Wide)
	used.addIf(!p.Tabled(), NoTable)
	used.addIf(p.ReadsRight(), RightNeighbour)

	for i := range p.Goals {
		used.addFormula(p.Goals[i].From)
		used.addFormula(p.Goals[i].To)
	}
	used.addFormula(p.Assume)
	return used
}

// Unsupported returns the first feature of the problem that is not among the supported
// ones, if there is any.
func (p *Problem) Unsupported(supported []Feature) (_ Feature, found bool) {
	for _, feature := range p.Features() {
		if !slices.Contains(supported, feature) {
			return feature, true
		}
	}
	return "", false
}

type featureList []Feature

func (l *featureList) add(feature Feature) {
	if !slices.Contains(*l, feature) {
		*l = append(*l, feature)
	}
}

func (l *featureList) addIf(used bool, feature Feature) {
	if used {
		l.add(feature)
	}
}

func (l *featureList) addGoal(g *Goal) {
	l.add(Kinds(g.Kind)[0])
	if g.Limit != goal.Cost {
		return
	}
	switch g.Unit {
	case ring.Steps:
	case ring.Moves:
		l.add(CostInMoves)
	case ring.Rounds:
		l.add(CostInRounds)
	default:
		l.add(Feature("a bound on " + g.Unit))
	}
}

func (l *featureList) addFormula(f *Formula) {
	if f == nil {
		return
	}
	switch f.Op {
	case core.OpCount, core.OpAll, core.OpAnd, core.OpOr, core.OpNot:
	case core.OpWhere:
		l.add(Where)
	case core.OpDistinct:
		l.add(Distinct)
	default:
		l.add(Feature(fmt.Sprintf("the predicate %q", f.Name)))
	}
	for _, part := range f.Parts {
		l.addFormula(part)
	}
}
