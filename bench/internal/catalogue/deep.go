//go:build bench

package catalogue

import (
	"math"

	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// deep returns faults that lie far along a run, in a rare view, or behind one start.
func deep() []Entry {
	one := protocols.KStateOnePrivilege()
	return []Entry{
		{Name: "deep-lap-2500", Large: at(3, 20), Claim: resetsAtLap(2500)},
		{Name: "deep-lap-60000", Large: at(4), Claim: resetsAtLap(60000)},
		{Name: "deep-one-pattern", Large: at(3, 12), Claim: raisedByOnePattern(40)},
		{Name: "deep-one-pattern-long", Large: at(5), Claim: raisedByOnePattern(3000)},
		{Name: "deep-coins-in-a-row", Large: at(8), Claim: retriesInARow(60)},
		{Name: "deep-queues-fill", Large: at(6), Claim: queuesFill()},
		{Name: "deep-drift", Large: at(6), Claim: drifts(500)},
		{Name: "deep-slip-stabilizes", Large: at(3, 24), Claim: claimOf(slipsAt(2000, 1234), ring.Distributed, properties.Stabilizes(one))},
		{Name: "deep-slip-16-bits", Large: at(3), Claim: claimOf(slipsAt(1<<16, 47111), ring.Distributed, properties.Stabilizes(one))},
		{Name: "deep-slip-closed", Large: at(3, 24), Claim: claimOf(slipsAt(50000, 31337), ring.Distributed, properties.Closed(one))},
		{Name: "deep-ignores-one-value", Large: at(12), Claim: ignores(1<<16, 40503)},
		{Name: "deep-half-apart", Large: at(2, 17), Claim: adoptsNewer(1 << 16)},
		{Name: "deep-half-apart-1000", Large: at(9), Claim: adoptsNewer(1000)},
		{Name: "deep-gap-in-window", Large: at(8), Claim: gapAtDistance(30000)},
		{Name: "deep-phases-13", Large: at(13, 39), Claim: phasesFollow(13, 0)},
		{Name: "deep-phases-37-advancing", Large: at(37), Claim: phasesFollow(37, 5)},
		{Name: "deep-fibonacci-at-rest", Large: at(28), Claim: fibonacciAtRest(13)},
		{Name: "deep-read-write", Large: at(9, 16), Claim: readsAndWritesApart()},
		{Name: "deep-bound-one-short", Large: at(12), NeedsProvers: true, Claim: threeStateWithin(211)},
	}
}

// counted is a value, and a count of something that has happened to it.
type counted struct{ X, Count int }

type countedView = ring.View[counted]

func alwaysEnabled(countedView) bool { return true }

// acting is a protocol of one action.
func acting(most counted, guard func(countedView) bool, do func(countedView, ring.Coins) counted) ring.Protocol[counted] {
	return ring.Protocol[counted]{
		Name: "deep", Max: func(int) counted { return most },
		Actions: []ring.Action[counted]{{Name: "act", Guard: guard, Do: do}},
	}
}

// fromZero claims that a predicate always holds in runs from all zeros.
func fromZero(p ring.Protocol[counted], d ring.Daemon, safe properties.Predicate[counted]) Claim {
	zero := properties.All("zero", func(v countedView) bool { return v.Self() == counted{} })
	return claimOf(p, d, properties.Always(zero, safe))
}

func countBelow(limit int) properties.Predicate[counted] {
	return properties.All("below", func(v countedView) bool { return v.Self().Count < limit })
}

// resetsAtLap is K-state in which a follower counts its laps, and after so many drops its value.
func resetsAtLap(laps int) Claim {
	const values = 29
	privileged := func(v countedView) bool { return (v.Role() == root) == (v.Self().X == v.Left().X) }
	p := acting(counted{values - 1, laps}, privileged, func(v countedView, _ ring.Coins) counted {
		switch self := v.Self(); {
		case v.Role() == root:
			return counted{X: (self.X + 1) % values}
		case self.Count+1 >= laps:
			return counted{}
		default:
			return counted{v.Left().X, self.Count + 1}
		}
	})
	p.Role = protocols.KState().Role
	return fromZero(p, ring.Distributed, properties.Exactly(1, "privilege", privileged))
}

// raisedByOnePattern has a count that rises only if, between two moves of a process, its
// left neighbour moves once and its right one once, modulo 5, and both are well ahead.
func raisedByOnePattern(limit int) Claim {
	const phases = 5
	p := acting(counted{phases - 1, limit}, alwaysEnabled, func(v countedView, _ ring.Coins) counted {
		self := v.Self()
		next := counted{X: (self.X + 1) % phases}
		if v.Left().X == (self.X+2)%phases && v.Right().X == (self.X+4)%phases {
			next.Count = min(self.Count+1, limit)
		}
		return next
	})
	return fromZero(p, ring.Central, countBelow(limit))
}

// retriesInARow counts the failures of a send that fails one time in seven.
func retriesInARow(limit int) Claim {
	p := acting(counted{999, limit}, alwaysEnabled, func(v countedView, c ring.Coins) counted {
		if self := v.Self(); c.IntN(7) == 3 {
			return counted{self.X, min(self.Count+1, limit)}
		}
		return counted{X: (v.Self().X + 1) % 1000}
	})
	return fromZero(p, ring.Distributed, countBelow(limit))
}

// queuesFill has queues that grow by one if a process moves while it differs from both
// neighbours, and are halved otherwise. Their total is claimed to stay below 60 a process.
func queuesFill() Claim {
	const capacity = 100
	p := acting(counted{2, capacity}, alwaysEnabled, func(v countedView, _ ring.Coins) counted {
		self := v.Self()
		next := counted{(self.X + 1) % 3, self.Count / 2}
		if self.X != v.Left().X && self.X != v.Right().X {
			next.Count = min(self.Count+1, capacity)
		}
		return next
	})
	return fromZero(p, ring.Distributed, properties.Where("total", func(c ring.Config[counted]) bool {
		total := 0
		for p := range c.N() {
			total += c.State(p).Count
		}
		return total < 60*c.N()
	}))
}

// drifts has clocks that fall back to their left neighbour's, unless their phases differ by one.
func drifts(limit int) Claim {
	const ticks = 1 << 20
	p := acting(counted{3, ticks - 1}, alwaysEnabled, func(v countedView, _ ring.Coins) counted {
		self, left := v.Self(), v.Left()
		next := counted{(self.X + 1) % 4, (left.Count + 1) % ticks}
		if (self.X+1)%4 == left.X {
			next.Count = (self.Count + 2) % ticks
		}
		return next
	})
	return fromZero(p, ring.Central, properties.All("near", func(v countedView) bool {
		ahead := (v.Self().Count - v.Left().Count + ticks) % ticks
		return ahead <= limit || ahead >= ticks/2
	}))
}

func kStateOf(values int) ring.Protocol[int] {
	return tokenRing(func(int) int { return values - 1 }, func(x, _ int) int { return (x + 1) % values })
}

// slipsAt is K-state in which a follower, on its way to one value, first writes a wrong one.
func slipsAt(values, value int) ring.Protocol[int] {
	p := kStateOf(values)
	p.Actions[1].Do = func(v ring.View[int], _ ring.Coins) int {
		if v.Left() == value && v.Self() == value-1 {
			return 77
		}
		return v.Left()
	}
	return p
}

// ignores is K-state in which a follower that has one value never leaves it.
func ignores(values, value int) Claim {
	p := kStateOf(values)
	differs := p.Actions[1].Guard
	p.Actions[1].Guard = func(v ring.View[int]) bool { return differs(v) && v.Self() != value }
	return claimOf(p, ring.Distributed, properties.NoDeadlock[int]())
}

// adoptsNewer claims that neighbours never come to rest on different serial numbers.
func adoptsNewer(values int) Claim {
	type view = ring.View[int]
	newer := func(a, b int) bool { return a != b && (a-b+values)%values < values/2 }
	behind := func(v view) bool { return newer(v.Left(), v.Self()) || newer(v.Right(), v.Self()) }
	p := ring.Protocol[int]{Name: "serial", Max: func(int) int { return values - 1 }, Actions: []ring.Action[int]{{
		Name: "adopt", Guard: behind,
		Do: func(v view, _ ring.Coins) int {
			if newer(v.Left(), v.Self()) {
				return v.Left()
			}
			return v.Right()
		},
	}}}
	agree := properties.All("agrees", func(v view) bool { return v.Self() == v.Left() })
	return converges(p, ring.Central, properties.Or(agree, properties.AtLeast(1, "behind", behind)))
}

// gapAtDistance is a token ring on all of uint32, whose followers catch up below some
// distance and start afresh above it.
func gapAtDistance(distance uint32) Claim {
	type view = ring.View[uint32]
	p := tokenRing(func(int) uint32 { return math.MaxUint32 }, func(x uint32, _ int) uint32 { return x + 1 })
	afresh := p.Actions[1]
	differs := afresh.Guard
	p.Actions[1].Guard = func(v view) bool { return differs(v) && v.Left()-v.Self() < distance }
	afresh.Name = "afresh"
	afresh.Guard = func(v view) bool { return differs(v) && v.Left()-v.Self() > distance }
	p.Actions = append(p.Actions, afresh)
	return claimOf(p, ring.Distributed, properties.NoDeadlock[uint32]())
}

// phasesFollow has processes that are done once their phase does not follow their left
// neighbour's. If m divides N the phases can follow each other all round, for ever.
func phasesFollow(m, advance int) Claim {
	p := acting(counted{m, 2}, alwaysEnabled, func(v countedView, _ ring.Coins) counted {
		self, left := v.Self(), v.Left()
		if left.X == m || self.X != (left.X+1)%m {
			return counted{X: m}
		}
		return counted{(self.X + advance) % m, (self.Count + 1) % 3}
	})
	someDone := properties.Where("done", func(c ring.Config[counted]) bool { return c.State(0).X == m })
	return converges(p, ring.Synchronous, someDone)
}

// fibonacciAtRest resets a process unless its right neighbour is the sum of it and its left
// one. A ring is at rest if it is all zeros, or if the sequence's period divides N.
func fibonacciAtRest(m int) Claim {
	wrong := func(v countedView) bool { return v.Self().X != 0 && v.Right().X != (v.Self().X+v.Left().X)%m }
	p := acting(counted{m - 1, 20}, wrong, func(v countedView, _ ring.Coins) counted { return counted{Count: v.Self().Count} })
	return converges(p, ring.Central, properties.AtLeast(7, "zero", func(v countedView) bool { return v.Self().X == 0 }))
}

// readsAndWritesApart is K-state on 2N registers, with K=2N-2: a process reads its left
// neighbour into Count in one move, and writes in another.
func readsAndWritesApart() Claim {
	reads := func(v countedView) bool { return v.Self().Count != v.Left().X }
	writes := func(v countedView) bool { return (v.Role() == root) == (v.Self().X == v.Self().Count) }
	p := ring.Protocol[counted]{
		Name: "read-write", Overlap: true, Role: protocols.KState().Role,
		Max: func(n int) counted { return counted{2*n - 3, 2*n - 3} },
		Actions: []ring.Action[counted]{{
			Name: "read", Guard: reads,
			Do: func(v countedView, _ ring.Coins) counted { return counted{v.Self().X, v.Left().X} },
		}, {
			Name: "write", Guard: writes,
			Do: func(v countedView, _ ring.Coins) counted {
				self := v.Self()
				if v.Role() == root {
					return counted{(self.X + 1) % (2*v.N() - 2), self.Count}
				}
				return counted{self.Count, self.Count}
			},
		}},
	}
	oneMove := properties.Or(
		properties.And(properties.Exactly(1, "reader", reads), properties.Exactly(0, "writer", writes)),
		properties.And(properties.Exactly(0, "reader", reads), properties.Exactly(1, "writer", writes)),
	)
	return converges(p, ring.Central, oneMove)
}

// threeStateWithin claims a bound under the central daemon. At N=12 the true one is 212.
func threeStateWithin(steps int) Claim {
	within := properties.ConvergesWithin("bound", protocols.ThreeStateOnePrivilege(), func(int) int { return steps })
	return claimOf(protocols.ThreeState(), ring.Central, within)
}
