package protocols

import (
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Voter is the state of a process of [LeastID].
type Voter struct {
	// ID is its identifier, which no action writes.
	ID int
	// Leader is the identifier that it votes for, and Distance how far away it takes
	// that to be.
	Leader, Distance int
}

// LeastID elects the process with the least identifier. Each votes for the least
// that it hears of, by the shortest way. A fake identifier, which no process has,
// comes from further and further away, and is dropped once that is more than half
// the ring. Identifiers are from 0..N, so there is always one to fake. It needs the
// assumption [LeastIDDistinct].
func LeastID() ring.Protocol[Voter] {
	return ring.Protocol[Voter]{
		Name:        "leastid",
		Description: aboutLeastID,
		Max:         func(n int) Voter { return Voter{ID: n, Leader: n, Distance: n / 2} },
		Actions: []ring.Action[Voter]{{
			Name:  "vote",
			Guard: func(v ring.View[Voter]) bool { return v.Self() != bestVote(v) },
			Do:    func(v ring.View[Voter], _ ring.Coins) Voter { return bestVote(v) },
		}},
	}
}

func bestVote(v ring.View[Voter]) Voter {
	best := Voter{ID: v.Self().ID, Leader: v.Self().ID}
	for _, neighbour := range [...]Voter{v.Left(), v.Right()} {
		heard := Voter{ID: best.ID, Leader: neighbour.Leader, Distance: neighbour.Distance + 1}
		better := heard.Leader < best.Leader || heard.Leader == best.Leader && heard.Distance < best.Distance
		if better && heard.Distance <= v.N()/2 {
			best = heard
		}
	}
	return best
}

// IsElected reports whether a process of [LeastID] votes for itself.
func IsElected(v ring.View[Voter]) bool { return v.Self().Leader == v.Self().ID }

// LeastIDDistinct holds when no two processes have the same identifier.
func LeastIDDistinct() properties.Predicate[Voter] {
	return properties.Distinct("ids", func(s Voter) int { return s.ID })
}

// LeastIDLegitimate holds when nobody is enabled, and all vote for the one process
// with the least identifier.
func LeastIDLegitimate() properties.Predicate[Voter] {
	agrees := func(v ring.View[Voter]) bool {
		return v.Self().Leader == v.Left().Leader && v.Self().Leader <= v.Self().ID
	}
	return properties.And(terminal(LeastID()), properties.Exactly(1, "leader", IsElected), properties.All("agreed", agrees)).Named("legitimate")
}

// LeastIDClaims returns convergence, and that the leader becomes unique.
func LeastIDClaims() []properties.Claim[Voter] {
	return assuming(LeastIDDistinct(), claims(LeastID(), ring.Distributed,
		properties.Converges(LeastIDLegitimate()),
		properties.EventuallyUnique("leader", IsElected),
	))
}
