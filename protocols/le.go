package protocols

import (
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Election is the state of [LE].
type Election struct {
	LM int  // its marks are leaders
	T  int  // its marks are privileges
	C  bool // the colour
}

// LE elects a leader under a bounded daemon (Protocol 5.4). A leader sends a
// random colour round the ring with the privilege. If another colour comes
// back there must be another leader, and it moves right to merge with it.
func LE() ring.Protocol[Election] {
	type view = ring.View[Election]
	sameColour := func(v view) bool { return v.Self().C == v.Left().C }
	return ring.Protocol[Election]{
		Name:        "le",
		Description: aboutLE,
		Max:         func(n int) Election { return Election{LM: counterMax(n), T: counterMax(n)} },
		Actions: []ring.Action[Election]{{
			Name:  "A1",
			Guard: func(v view) bool { return IsPrivileged(v) && IsLeader(v) && !sameColour(v) },
			Do:    onToss(func(v view, _ ring.Coins) (int, bool) { return above(v.Left().LM, v.SmallestNonDivisor()), v.Left().C }),
		}, {
			Name:  "A2",
			Guard: func(v view) bool { return IsPrivileged(v) && IsLeader(v) && sameColour(v) },
			Do:    onToss(func(v view, c ring.Coins) (int, bool) { return v.Self().LM, c.Flip() }),
		}, {
			Name:  "A3",
			Guard: func(v view) bool { return IsPrivileged(v) && !IsLeader(v) },
			Do:    onToss(func(v view, _ ring.Coins) (int, bool) { return v.Self().LM, v.Left().C }),
		}},
	}
}

// onToss is a statement that, on a fair coin, sets LM and C and passes the
// privilege.
func onToss(set func(ring.View[Election], ring.Coins) (lm int, colour bool)) func(ring.View[Election], ring.Coins) Election {
	return func(v ring.View[Election], c ring.Coins) Election {
		if !c.Flip() {
			return v.Self()
		}
		lm, colour := set(v, c)
		return Election{LM: lm, T: above(v.Left().T, v.SmallestNonDivisor()), C: colour}
	}
}

// IsPrivileged reports whether a process of [LE] is privileged.
func IsPrivileged(v ring.View[Election]) bool {
	return v.Self().T != above(v.Left().T, v.SmallestNonDivisor())
}

// IsLeader reports whether a process of [LE] is a leader.
func IsLeader(v ring.View[Election]) bool {
	return v.Self().LM != above(v.Left().LM, v.SmallestNonDivisor())
}

// Coherent says which processes are coherent: walking right from one, every
// process before the first leader or privileged one has its colour.
func Coherent(c ring.Config[Election]) []bool {
	marked := func(p int) bool { return IsLeader(c.View(p)) || IsPrivileged(c.View(p)) }
	stop := 0
	for stop < c.N() && !marked(stop) {
		stop++
	}
	coherent := make([]bool, c.N())
	for q := stop + c.N(); q > stop; q-- {
		coherent[(q-1)%c.N()] = marked(q) || c.State(q).C == c.State(q-1).C && coherent[q%c.N()]
	}
	return coherent
}

// LEOnePrivilege is L_ME for [LE].
func LEOnePrivilege() properties.Predicate[Election] {
	return properties.Exactly(1, "privilege", IsPrivileged)
}

// LELegitimate is L_LE: one privilege, one leader, and every process coherent.
func LELegitimate() properties.Predicate[Election] {
	// Everybody is coherent exactly when colours change only at marked processes.
	allCoherent := properties.All("coherent", func(v ring.View[Election]) bool {
		return IsPrivileged(v) || IsLeader(v) || v.Self().C == v.Left().C
	})
	return properties.And(LEOnePrivilege(), properties.Exactly(1, "leader", IsLeader), allCoherent).Named("legitimate")
}

// LEClaims returns Corollary 6, Theorems 13 and 14, and Lemma 14 with the
// hypothesis that it needs, one privilege; all under the 2-bounded daemon.
func LEClaims() []properties.Claim[Election] {
	return claims(LE(), ring.Bounded(2),
		properties.Closed(LEOnePrivilege()),
		properties.Closed(LELegitimate()),
		properties.PreservesEach("leader", LELegitimate(), leaderStays),
		properties.Preserves("coherence", LEOnePrivilege(), coherenceStays),
		properties.Converges(LEOnePrivilege()),
		properties.Attracts(LEOnePrivilege(), LELegitimate()),
		properties.EventuallyUnique("leader", IsLeader),
	)
}

func leaderStays(before, after ring.View[Election]) bool { return IsLeader(before) == IsLeader(after) }

func coherenceStays(before, after ring.Config[Election]) bool {
	still := Coherent(after)
	for p, was := range Coherent(before) {
		if was && !still[p] {
			return false
		}
	}
	return true
}

// SSLEState is the state of [SSLE].
type SSLEState = ring.Pair[Election, Token]

// SSLE is [LE] scheduled by [DTC], which makes it work under any daemon
// (Protocol 5.5).
func SSLE() ring.Protocol[SSLEState] {
	p := ring.Crossover(LE(), DTC())
	p.Name = "ssle"
	return p
}

// SSLEOnePrivilege is L_ME for [SSLE].
func SSLEOnePrivilege() properties.Predicate[SSLEState] {
	return properties.OnWeak[Token](LEOnePrivilege())
}

// SSLELegitimate is L_LE for [SSLE].
func SSLELegitimate() properties.Predicate[SSLEState] {
	return properties.OnWeak[Token](LELegitimate())
}

// SSLEClaims returns Corollary 6, Lemma 4 and Theorem 15.
func SSLEClaims() []properties.Claim[SSLEState] {
	return claims(SSLE(), ring.Distributed,
		properties.Closed(SSLEOnePrivilege()),
		properties.Closed(SSLELegitimate()),
		fairAsDTC[SSLEState](),
		properties.Converges(SSLELegitimate()),
		properties.EventuallyUnique("leader", ring.OnWeak[Token](IsLeader)),
	)
}
