package prooftest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// Mutant draws a claim about a shipped protocol with up to two small changes.
func Mutant(dice *rand.Rand, kind core.Kind, daemon ring.Daemon) Case {
	return pick(dice,
		mutants(protocols.DTCClaims(), protocols.HasToken, 2, 3, 4, 5, 6, 7),
		mutants(protocols.CTCClaims(), protocols.HasPrivilege, 2, 3, 4, 5, 7),
		mutants(protocols.SSCTCClaims(), ring.OnWeak[protocols.Token](protocols.HasPrivilege), 2, 3, 4, 5),
		mutants(protocols.LEClaims(), protocols.IsLeader, 2, 3),
		mutants(protocols.SSLEClaims(), ring.OnWeak[protocols.Token](protocols.IsLeader), 2, 3, 3),
		mutants(protocols.KStateClaims(), protocols.KState().Enabled, 2, 3, 4, 5),
		mutants(protocols.ThreeStateClaims(), protocols.ThreeState().Enabled, 3, 4, 5, 6),
		mutants(protocols.HermanClaims(), func(v ring.View[bool]) bool { return v.Self() == v.Left() }, 3, 5, 7),
		mutants(protocols.ColouringClaims(), protocols.Colouring().Enabled, 3, 4, 5, 6),
		mutants(protocols.HuangClaims(), func(v ring.View[int]) bool { return v.Self() == 0 }, 3, 5),
	)(dice, kind, daemon)
}

// mutants returns the generator for one protocol. Its properties are made from the
// predicates of its claims, and from an atom.
func mutants[S comparable](claims []properties.Claim[S], atom func(ring.View[S]) bool, sizes ...int) Generator {
	return func(dice *rand.Rand, kind core.Kind, daemon ring.Daemon) Case {
		n := pick(dice, sizes...)
		claim := claims[0]
		if dice.IntN(4) > 0 {
			claim.Daemon = daemon
		}
		for range pick(dice, 0, 1, 1, 1, 2) {
			claim.Protocol = mutate(claim.Protocol, n, dice)
		}
		predicates := []properties.Predicate[S]{properties.Exactly(1, "holder", atom)}
		for _, c := range claims {
			spec := *core.SpecOf(core.Property[S](c.Property))
			for _, f := range []*core.Formula[S]{spec.From, spec.To} {
				if f != nil {
					predicates = append(predicates, properties.Predicate[S](core.NewPredicate(f)))
				}
			}
		}
		bound := pick(dice, n-2, n-1, n-1, n, n*n)
		claim.Property = parts[S]{
			from:  pick(dice, predicates...),
			to:    pick(dice, predicates...),
			atom:  atom,
			bound: func(int) int { return bound },
			unit:  pick(dice, ring.Steps, ring.Moves, ring.Rounds),
		}.property(kind)
		return Of(claim, n)
	}
}

// mutate changes one action on a ring of n, in all of its views or in a few.
func mutate[S comparable](p ring.Protocol[S], n int, dice *rand.Rand) ring.Protocol[S] {
	domain, _ := core.NewDomain(p.Min, p.Max, n) // a shipped protocol has one
	number := func(s S) uint64 {
		encoded, _ := domain.Encode(s)
		return encoded
	}
	change := drawChange(dice, domain.Variables, domain.States)
	applies := func(v ring.View[S]) bool { return change.applies(number(v.Left()), number(v.Self())) }
	p.Actions = slices.Clone(p.Actions)
	action := &p.Actions[dice.IntN(len(p.Actions))]
	original := *action
	p.Name += fmt.Sprintf(", %s %v", action.Name, change)
	switch change.edit {
	case disabled:
		action.Guard = func(v ring.View[S]) bool { return original.Guard(v) && !applies(v) }
	case coinStuck:
		action.Do = func(v ring.View[S], coins ring.Coins) S {
			if applies(v) {
				coins = ring.Coins(core.Coins(coins).Stuck(0, change.high))
			}
			return original.Do(v, coins)
		}
	default:
		action.Do = func(v ring.View[S], coins ring.Coins) S {
			next := original.Do(v, coins)
			if !applies(v) {
				return next
			}
			return domain.Decode(change.result(number(v.Left()), number(v.Self()), number(next)))
		}
	}
	return p
}

// edit is what a change does to an action.
type edit string

const (
	disabled   edit = "is disabled"
	coinStuck  edit = "has its first coin stuck"
	keeps      edit = "keeps"
	copies     edit = "copies"
	overshoots edit = "overshoots"
	bumps      edit = "always adds one to"
)

// change is an edit of one variable, in the views whose left and own states are listed.
type change struct {
	edit     edit
	variable core.Variable
	high     bool
	// left and self are anyState, or the one state in which the change applies.
	left, self uint64
}

const anyState = ^uint64(0)

func drawChange(dice *rand.Rand, variables []core.Variable, states uint64) change {
	c := change{
		edit:     pick(dice, disabled, coinStuck, keeps, keeps, copies, overshoots, overshoots, bumps),
		variable: pick(dice, variables...),
		high:     dice.IntN(2) == 0,
		left:     anyState,
		self:     anyState,
	}
	narrowness := dice.IntN(4)
	if narrowness >= 2 {
		c.self = dice.Uint64N(states)
	}
	if narrowness == 3 {
		c.left = dice.Uint64N(states)
	}
	return c
}

func (c change) applies(left, self uint64) bool {
	return (c.left == anyState || c.left == left) && (c.self == anyState || c.self == self)
}

// result returns what a statement gives instead of next.
func (c change) result(left, self, next uint64) uint64 {
	v := &c.variable
	value := v.Get(next)
	switch {
	case c.edit == keeps:
		value = v.Get(self)
	case c.edit == copies && next != self:
		value = v.Get(left)
	case c.edit == bumps, c.edit == overshoots && value != v.Get(self):
		value = (value + 1) % v.Values
	}
	return v.Set(next, value)
}

func (c change) String() string {
	return fmt.Sprintf("%s (%s; left %d, self %d)", c.edit, c.variable.Name, int64(c.left), int64(c.self))
}
