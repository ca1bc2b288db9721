package symbolic

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/prove/mdd"
	"github.com/ringcheck/ringcheck/internal/prove/table"
)

// forever is a number of iterations that no fixed point reaches.
const forever = -1

// iterate applies next until the set no longer changes, or so many times. If the meter
// stops, it returns the last set that was computed in full.
func (s *space) iterate(x mdd.Node, times int, next func(mdd.Node) mdd.Node) mdd.Node {
	scope := s.forest.Scope(s.slack)
	for i := 0; i != times && x != mdd.Empty; i++ {
		y := next(x)
		if y == x || s.meter.Stopped() {
			break
		}
		x = y
		scope.Tidy(&x)
	}
	return x
}

// trapped returns Empty if no trap lies within a region, and otherwise a part of the
// region where there is one. If the meter stops, the part is only a place to look.
// alike promises that the region is the same from every process.
func (s *space) trapped(region mdd.Node, alike bool) mdd.Node {
	if resting := s.resting(region); resting != mdd.Empty {
		return resting
	}
	if s.daemon.Everyone || s.drawsCoins() {
		return s.game(region)
	}
	firstMovers := s.n
	if alike {
		firstMovers = s.unlikeProcesses()
	}
	shifts := s.table.Shifts(s.meter)
	scope := s.forest.Scope(s.slack)
	for firstMover := 0; firstMover < firstMovers && !s.meter.Stopped(); firstMover++ {
		left := s.rounds(region, firstMover, shifts)
		if cycle := s.cycle(left); cycle != mdd.Empty {
			return cycle
		}
		left = s.game(left)
		if left != mdd.Empty {
			return left
		}
		scope.Tidy()
	}
	return mdd.Empty
}

// resting returns the terminal configurations of x.
func (s *space) resting(x mdd.Node) mdd.Node {
	return s.forest.And(x, s.satisfying(table.Terminal()))
}

func (s *space) drawsCoins() bool {
	return slices.ContainsFunc(s.table.Rows, func(row table.Row) bool {
		return slices.ContainsFunc(row.Actions, func(outcomes []table.Letter) bool { return len(outcomes) > 1 })
	})
}

// game returns the part of a region in which the daemon can keep the ring moving for
// ever, however the coins fall. It holds every trap of the region that has a pick.
func (s *space) game(region mdd.Node) mdd.Node {
	return s.iterate(region, forever, func(x mdd.Node) mdd.Node {
		return s.canForce(x, x)
	})
}

// recurring returns the part of a region in which the daemon can keep the ring moving for
// ever, and come to each of some sets again and again. It is Empty unless a trap with
// picks lies within the region and meets them all.
func (s *space) recurring(region mdd.Node, sets ...mdd.Node) mdd.Node {
	return s.iterate(region, forever, func(x mdd.Node) mdd.Node {
		x = s.game(x)
		for _, set := range sets {
			safe := x
			x = s.iterate(s.forest.And(safe, set), forever, func(near mdd.Node) mdd.Node {
				return s.forest.Or(near, s.predecessors(aim{source: safe, must: safe, may: near}))
			})
		}
		return x
	})
}

// rounds returns a part of a region that holds each of its traps in which firstMover
// acts, and no process before it. Within such a trap, every configuration can be reached
// by a step in which firstMover acts, followed by steps of later processes alone.
func (s *space) rounds(region mdd.Node, firstMover int, shifts table.Shifts) mdd.Node {
	left := s.iterate(s.bases(region, shifts), forever, func(x mdd.Node) mdd.Node {
		moved := s.toBases(s.successors(x, movers{from: firstMover, fromMoves: true}), shifts)
		return s.following(s.forest.And(moved, x), x, firstMover+1)
	})
	if s.meter.Stopped() {
		return left
	}
	return s.fromBases(left, shifts)
}

// cycle returns the configurations of a cycle within x, if going backwards from one soon
// comes upon it, and otherwise Empty. What rounds leave is mostly what some cycle leads to,
// which would take the game long to peel off.
func (s *space) cycle(x mdd.Node) mdd.Node {
	const stepsPerPair = 4 // the tail of a cycle is seldom longer than N² steps
	var path []mdd.Node
	for candidates := x; candidates != mdd.Empty && len(path) < stepsPerPair*s.n*s.n; {
		one := s.forest.Least(candidates)
		if at := slices.Index(path, one); at >= 0 {
			for _, other := range path[at:] {
				one = s.forest.Or(one, other)
			}
			return one
		}
		s.meter.Spend(len(path) / 16)
		path = append(path, one)
		candidates = s.canEnter(x, one)
	}
	return mdd.Empty
}

// following returns a part of a region that holds all that x leads to within it, by
// steps of the processes from one on. Saturation may pass outside the region, and so
// add more.
func (s *space) following(x, region mdd.Node, from int) mdd.Node {
	byOne := func(x mdd.Node) mdd.Node { return s.forest.And(region, s.saturate(x, from)) }
	// Process 0 is still. So on a one-way ring a step is its moves taken from right to
	// left, and without neighbours it is its moves in any order.
	if !s.table.TwoWay || s.daemon.Single || s.daemon.Apart {
		return byOne(x)
	}
	return s.iterate(byOne(x), forever, func(x mdd.Node) mdd.Node {
		stepped := s.forest.And(region, s.successors(x, movers{from: from}))
		grown := s.forest.Or(x, stepped)
		if grown == x {
			return x
		}
		return byOne(grown)
	})
}

// reachable returns all that x leads to without leaving a region, of which it is a part.
func (s *space) reachable(x, region mdd.Node) mdd.Node {
	return s.iterate(x, forever, func(x mdd.Node) mdd.Node {
		return s.forest.Or(x, s.forest.And(region, s.successors(x, movers{})))
	})
}

// core returns the largest part of x that no step leaves.
func (s *space) core(x mdd.Node) mdd.Node {
	return s.iterate(x, forever, func(x mdd.Node) mdd.Node {
		escapes := s.forest.Without(s.successors(x, movers{}), x)
		return s.forest.Without(x, s.canEnter(x, escapes))
	})
}

// lasting returns the configurations from which some run stays within a region for a
// number of steps, or comes to rest in it.
func (s *space) lasting(region mdd.Node, steps int) mdd.Node {
	if resting := s.resting(region); resting != mdd.Empty {
		return resting
	}
	return s.iterate(region, steps, func(x mdd.Node) mdd.Node {
		return s.canEnter(x, x)
	})
}
