//go:build whole || bench

package faults

import (
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// SSCTC returns the faulty variants of SSCTC that show on small rings.
func SSCTC() []Fault[protocols.SSCTCState] {
	type state = protocols.SSCTCState
	privileged := ring.OnWeak[protocols.Token](protocols.HasPrivilege)
	hasToken := ring.OnStrong[protocols.Privilege](protocols.HasToken)
	free := protocols.SSCTC()
	free.Actions = append(free.Actions, ring.Action[state]{
		Name:  "free",
		Guard: func(v ring.View[state]) bool { return privileged(v) && !hasToken(v) },
		Do: func(v ring.View[state], c ring.Coins) state {
			next := v.Self()
			if c.Flip() {
				next.Weak.T = above(v.Left().Weak.T, v.N())
			}
			return next
		},
	})
	return []Fault[state]{
		fault("ssctc-without-token", free, ring.Distributed, properties.Converges(protocols.SSCTCOnePrivilege()), at(4, 5), at(2, 3), 31),
		capped("ssctc-m-fixed-at-2", 2, at(2, 4), at(3, 5)),
		capped("ssctc-m-capped-at-3", 3, at(6), at(2, 3, 4, 5)),
	}
}

// CappedAtFive returns SSCTC with m at most 5, which first fails at N=60.
func CappedAtFive() Fault[protocols.SSCTCState] {
	return capped("ssctc-m-capped-at-5", 5, at(60), at(2, 3, 4, 5))
}

// capped is SSCTC, with its privilege, for counters modulo at most limit.
func capped(name string, limit int, violated, holds []int) Fault[protocols.SSCTCState] {
	type (
		state = protocols.SSCTCState
		view  = ring.View[state]
	)
	m := func(n int) int { return min(ring.SmallestNonDivisor(n), limit) }
	passed := func(v view) (s state) {
		s.Weak.T, s.Strong.DT = (v.Left().Weak.T+1)%m(v.N()), (v.Left().Strong.DT+1)%m(v.N())
		return s
	}
	privileged := func(v view) bool { return v.Self().Weak != passed(v).Weak }
	p := ring.Protocol[state]{
		Name: "ssctc",
		Max: func(n int) state {
			return state{Weak: protocols.Privilege{T: m(n) - 1}, Strong: protocols.Token{DT: m(n) - 1}}
		},
		Actions: []ring.Action[state]{{
			Name:  "A",
			Guard: func(v view) bool { return v.Self().Strong != passed(v).Strong },
			Do: func(v view, c ring.Coins) state {
				next := passed(v)
				if privileged(v) && !c.Flip() {
					next.Weak = v.Self().Weak
				}
				return next
			},
		}},
	}
	return fault(name, p, ring.Distributed, properties.Converges(properties.Exactly(1, "privilege", privileged)), violated, holds)
}
