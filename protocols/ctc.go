package protocols

import (
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Privilege is the state of [CTC]: the counter whose marks are privileges.
type Privilege struct{ T int }

// CTC merges privileges into one by passing each on a coin toss (Protocol 5.2).
// It needs a bounded daemon: an unfair one keeps two privileges apart for ever.
func CTC() ring.Protocol[Privilege] {
	return ring.Protocol[Privilege]{
		Name:        "ctc",
		Description: aboutCTC,
		Max:         func(n int) Privilege { return Privilege{T: counterMax(n)} },
		Actions: []ring.Action[Privilege]{{
			Name:  "A",
			Guard: HasPrivilege,
			Do: func(v ring.View[Privilege], c ring.Coins) Privilege {
				if !c.Flip() {
					return v.Self()
				}
				return Privilege{T: above(v.Left().T, v.SmallestNonDivisor())}
			},
		}},
	}
}

// HasPrivilege reports whether a process of [CTC] is privileged.
func HasPrivilege(v ring.View[Privilege]) bool {
	return v.Self().T != above(v.Left().T, v.SmallestNonDivisor())
}

// CTCOnePrivilege is L_ME, the legitimate configurations of [CTC].
func CTCOnePrivilege() properties.Predicate[Privilege] {
	return properties.Exactly(1, "privilege", HasPrivilege)
}

// CTCClaims returns Lemma 10 and Theorem 11, under the 2-bounded daemon.
func CTCClaims() []properties.Claim[Privilege] {
	return claims(CTC(), ring.Bounded(2),
		properties.Closed(CTCOnePrivilege()),
		properties.Converges(CTCOnePrivilege()),
		properties.Circulates("privilege", HasPrivilege),
	)
}

// SSCTCState is the state of [SSCTC].
type SSCTCState = ring.Pair[Privilege, Token]

// SSCTC is [CTC] scheduled by [DTC], which makes it work under any daemon
// (Protocol 5.3).
func SSCTC() ring.Protocol[SSCTCState] {
	p := ring.Crossover(CTC(), DTC())
	p.Name = "ssctc"
	return p
}

// SSCTCOnePrivilege is L_ME, the legitimate configurations of [SSCTC].
func SSCTCOnePrivilege() properties.Predicate[SSCTCState] {
	return properties.OnWeak[Token](CTCOnePrivilege())
}

// SSCTCClaims returns Lemmas 4 and 10, and Theorem 12.
func SSCTCClaims() []properties.Claim[SSCTCState] {
	return claims(SSCTC(), ring.Distributed,
		properties.Closed(SSCTCOnePrivilege()),
		fairAsDTC[SSCTCState](),
		properties.Converges(SSCTCOnePrivilege()),
		properties.Circulates("privilege", ring.OnWeak[Token](HasPrivilege)),
	)
}
