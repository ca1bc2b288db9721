//go:build whole || bench

package faults

import (
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

type (
	election = protocols.Election
	view     = ring.View[election]
)

// The places of LE's actions.
const (
	a1 = iota
	a2
	a3
)

// ssle returns SSLE with the result of one of LE's actions amended.
func ssle(action int, amend func(v view, won bool, next *election)) ring.Protocol[protocols.SSLEState] {
	le := protocols.LE()
	do := le.Actions[action].Do
	le.Actions[action].Do = func(v view, c ring.Coins) election {
		next := do(v, c)
		amend(v, next.T != v.Self().T, &next)
		return next
	}
	return withDTC(le)
}

func withDTC(le ring.Protocol[election]) ring.Protocol[protocols.SSLEState] {
	p := ring.Crossover(le, protocols.DTC())
	p.Name = "ssle"
	return p
}

func noFirstCoin() ring.Protocol[protocols.SSLEState] {
	le := protocols.LE()
	le.Actions[a1].Do = func(v view, _ ring.Coins) election {
		return election{LM: above(v.Left().LM, v.N()), T: above(v.Left().T, v.N()), C: v.Left().C}
	}
	le.Actions[a2].Do = func(v view, c ring.Coins) election {
		return election{LM: v.Self().LM, T: above(v.Left().T, v.N()), C: c.Flip()}
	}
	le.Actions[a3].Do = func(v view, _ ring.Coins) election {
		return election{LM: v.Self().LM, T: above(v.Left().T, v.N()), C: v.Left().C}
	}
	return withDTC(le)
}

func uniqueLeader() properties.Property[protocols.SSLEState] {
	return properties.EventuallyUnique("leader", ring.OnWeak[protocols.Token](protocols.IsLeader))
}

// SSLE returns the faulty variants of SSLE.
func SSLE() []Fault[protocols.SSLEState] {
	keepColour := func(v view, _ bool, next *election) { next.C = v.Self().C }
	keepLM := func(v view, _ bool, next *election) { next.LM = v.Self().LM }
	alwaysCopy := func(v view, _ bool, next *election) { next.C = v.Left().C }
	unique, closed, all := uniqueLeader(), properties.Closed(protocols.SSLELegitimate()), at(2, 3, 4, 5)
	return []Fault[protocols.SSLEState]{
		fault("ssle-a1-keeps-colour", ssle(a1, keepColour), ring.Distributed, unique, at(2, 4), at(3, 5)),
		fault("ssle-a1-keeps-lm", ssle(a1, keepLM), ring.Distributed, unique, all, nil),
		fault("ssle-a2-keeps-colour", ssle(a2, keepColour), ring.Distributed, unique, all, nil, 31),
		fault("ssle-a3-keeps-colour", ssle(a3, keepColour), ring.Distributed, unique, at(2, 3), nil),
		fault("ssle-a3-keeps-colour-closure", ssle(a3, keepColour), ring.Distributed, closed, at(2, 3), nil),
		fault("ssle-a3-copies-on-lost-toss", ssle(a3, alwaysCopy), ring.Distributed, closed, at(3), at(2), 63),
		fault("ssle-no-first-coin", noFirstCoin(), ring.Distributed, unique, all, nil),
		fault("ssle-no-first-coin-central", noFirstCoin(), ring.Central, unique, at(4, 5), at(2, 3)),
	}
}

// Harmless returns changes to SSLE that leave the leader unique.
func Harmless() []Fault[protocols.SSLEState] {
	increment := ssle(a1, func(v view, won bool, next *election) {
		if won {
			next.LM = above(v.Self().LM, v.N())
		}
	})
	alwaysCopy := ssle(a3, func(v view, _ bool, next *election) { next.C = v.Left().C })
	return []Fault[protocols.SSLEState]{
		fault("ssle-a1-increments-lm", increment, ring.Distributed, uniqueLeader(), nil, at(2, 3, 4, 5)),
		fault("ssle-a3-copies-on-lost-toss-leader", alwaysCopy, ring.Distributed, uniqueLeader(), nil, at(2, 3, 4, 5)),
	}
}
