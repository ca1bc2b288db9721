// Package levels finds proofs of convergence, and of what follows from it, for a whole
// class of ring sizes.
//
// A level is a sum over the processes of weights that depend on their surroundings.
// [verify.Levels] says why a list of them rules out every trap. This package looks for
// such a list by linear programming, on the walk's graph of steps. Nothing here is trusted.
package levels

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/class"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
	"github.com/ringcheck/ringcheck/internal/prove/walk"
)

// Method is the search for levels. It ignores what a fair or bounded daemon promises, which
// only takes runs away. A bound on moves is also one on steps and rounds.
var Method = class.Method{
	Name:          "levels",
	NeedsProgress: true,
	Supports: append(
		engine.Kinds(
			core.Converges, core.Attracts, core.ConvergesWithin, core.ConvergesIn,
			core.Stabilizes, core.EventuallyUnique, core.Circulates, core.NeverGrows,
		),
		engine.CostInMoves, engine.CostInRounds,
		engine.SingleDaemon, engine.ApartDaemon, engine.EveryoneDaemon, engine.FairDaemon, engine.BoundedDaemon,
		engine.Overlap, engine.FairActions, engine.Roles, engine.Assumption,
	),
	Share: 0.1,
	Find:  find,
}

const (
	// mostViews is the largest table that is worth a try. Graphs grow with its square.
	mostViews = 1 << 14
	// longestSizes is the longest description of sizes that a graph is multiplied by.
	longestSizes = 64
)

var errTooManyStates = class.NoProof("needs fewer local states")

// finder is the work on one task.
type finder struct {
	class.Task
	meter *proof.Meter
	walk  *walk.Class
}

func find(meter *proof.Meter, task class.Task) (class.Finding, error) {
	if task.Table.Views() > mostViews {
		return class.Finding{}, errTooManyStates
	}
	f := &finder{Task: task, meter: meter, walk: walk.NewClass(meter, task)}
	if f.walk == nil {
		return class.Finding{}, nil
	}
	if task.Claim.Kind == verify.NeverGrows {
		return f.neverGrows()
	}
	var err error
	for _, outline := range f.outlines() {
		var finding class.Finding
		if finding, err = f.complete(outline); err == nil || meter.Stopped() {
			return finding, nil
		}
	}
	return class.Finding{}, err
}

// outlines lists the ways to argue for the claim, as certificates without levels.
func (f *finder) outlines() []verify.Levels {
	switch f.Claim.Kind {
	case verify.Stabilizes, verify.Unique:
		return []verify.Levels{{}, {Silent: true}}
	case verify.Attracts:
		return []verify.Levels{{}, {WithinPremise: true}}
	default:
		return []verify.Levels{{}}
	}
}

// premises returns the configurations among which the levels must rule out cycles, and the
// sizes at which something else that the outline needs is false.
func (f *finder) premises(outline verify.Levels) (open verify.Formula, failing []verify.Lengths) {
	legitimate := f.Claim.Legitimate()
	open = legitimate.Not()
	switch {
	case outline.WithinPremise:
		failing = append(failing, f.walk.Steps(open.And(f.Claim.Premise), open.And(f.Claim.Premise.Not())))
		open = open.And(f.Claim.Premise)
	case outline.Silent:
	case f.Claim.Kind == verify.Stabilizes:
		failing = append(failing, f.walk.Steps(legitimate, open))
	case f.Claim.Kind == verify.Unique:
		failing = append(failing, f.walk.Changes(legitimate, f.Claim.Atom))
	}
	failing = append(failing, f.walk.Terminal(open))
	if outline.Silent || f.Claim.Kind == verify.Circulates {
		open = verify.Formula{}
	}
	return open, failing
}

// complete looks for the levels of an outline.
func (f *finder) complete(cert verify.Levels) (class.Finding, error) {
	open, failing := f.premises(cert)
	finding, err := f.walk.Finding(failing...)
	if err != nil {
		return finding, err
	}
	q := walk.Question{Before: open, Sizes: finding.Certificate.Sizes.Only, Token: f.token()}
	if len(q.Sizes.Listed) > longestSizes {
		return finding, class.NoProof("finds that the sizes at which it may hold follow no short pattern")
	}
	finding.Certificate.Levels = &cert
	cert.Token = q.Token
	if f.Claim.Kind != verify.Circulates {
		if bounding, toll := f.findBound(q); toll > 0 {
			cert.Levels, cert.Toll = []verify.Level{bounding.terms()}, int64(toll)
			finding.Reason = f.reason(&cert, bounding)
			return finding, nil
		}
	}
	if f.Claim.Kind == verify.Within {
		return finding, class.NoProof("found no sum that every move lowers")
	}
	q.After, q.Victim = open.And(f.Claim.Assume), f.Claim.Kind == verify.Circulates
	for _, q.Tokens = range [...]bool{false, true} {
		for _, q.Coins = range f.coinRules() {
			found, ok := f.findLevels(q)
			if !ok {
				continue
			}
			cert.Coins = q.Coins
			for _, l := range found {
				cert.Levels = append(cert.Levels, l.terms())
			}
			if len(found) > 0 {
				finding.Reason = f.reason(&cert, found[0])
			}
			return finding, nil
		}
	}
	return finding, class.NoProof("found no proof")
}

// token returns the atom that the claim counts first.
func (f *finder) token() int {
	for queue := []verify.Formula{f.Claim.Legitimate()}; len(queue) > 0; queue = append(queue[1:], queue[0].Parts...) {
		if queue[0].Op == verify.Count {
			return queue[0].Atom
		}
	}
	return f.Claim.Atom
}

func (f *finder) widest() int {
	if f.Table.TwoWay {
		return 3
	}
	return 2
}

// findBound looks for the level that gives the least bound on moves. The toll is 0 if
// there is none.
func (f *finder) findBound(q walk.Question) (best level, bestToll float64) {
	g := f.walk.Graph(q)
	if g == nil {
		return level{}, 0
	}
	// If the widest family has no such level, none has.
	for width := f.widest(); width >= 1; width-- {
		found, toll := newSearch(f.meter, g, family{width: width, places: f.Table.Roles}).findToll()
		if toll == 0 || bestToll > 0 && slices.Max(found.x)*bestToll > slices.Max(best.x)*toll {
			break
		}
		best, bestToll = found, toll
	}
	return best, bestToll
}

// families lists those that a graph allows, the simplest first.
func (f *finder) families(q walk.Question) (families []family) {
	upTo := func(allowed bool) []bool { return slices.Compact([]bool{false, allowed}) }
	for width := 2; width <= f.widest(); width++ {
		for _, victim := range upTo(q.Victim) {
			for _, tokens := range upTo(q.Tokens) {
				for _, indexed := range upTo(true) {
					families = append(families, family{
						width: width, places: f.Table.Roles || tokens || indexed, tokens: tokens, victim: victim, indexed: indexed,
					})
				}
			}
		}
	}
	return families
}

// findLevels takes, again and again, the simplest family that lowers any step that is left.
func (f *finder) findLevels(q walk.Question) (found []level, ok bool) {
	whole := f.walk.Graph(q)
	if whole == nil {
		return nil, false
	}
	families := f.families(q)
	for g := whole; len(g.Edges) > 0; {
		next, left := f.findAny(g, families)
		if left == nil {
			return nil, false
		}
		found, g = append(found, next), left
	}
	for i := len(found) - 1; i >= 0; i-- {
		if fewer := slices.Delete(slices.Clone(found), i, i+1); f.suffice(whole, fewer) {
			found = fewer
		}
	}
	return found, true
}

func (f *finder) findAny(g *walk.Graph, families []family) (level, *walk.Graph) {
	for _, shape := range families {
		s := newSearch(f.meter, g, shape)
		for _, toll := range [...]float64{1, 0} {
			if found, left := s.find(toll); left != nil || f.meter.Stopped() {
				return found, left
			}
		}
	}
	return level{}, nil
}

// suffice reports whether some levels leave no step of a graph.
func (f *finder) suffice(g *walk.Graph, levels []level) bool {
	for i := 0; i < len(levels) && g != nil; i++ {
		g = levels[i].weights(levels[i].x).keptEqual(f.meter, g, 0)
	}
	return g != nil && len(g.Edges) == 0
}
