// Package queues is K-state by message passing, over bounded queues that lose and
// duplicate. It shows how to put a channel in the shared-memory model: the queue is
// part of its receiver's state, and whatever happens to it is an action there.
package queues

import (
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// State is a process's value, and the messages on their way to it from the left.
type State struct {
	X int
	// Queue holds the oldest message first. A free place holds empty.
	Queue [2]int
}

const (
	empty = -1
	root  = 0
)

type view = ring.View[State]

func hasMessage(v view) bool { return v.Self().Queue[0] != empty }

func isFull(v view) bool { return v.Self().Queue[1] != empty }

// push adds a message. In a full queue it pushes out the oldest.
func (s State) push(message int) State {
	if s.Queue[1] != empty {
		s = s.pop()
	}
	if s.Queue[0] == empty {
		s.Queue[0] = message
	} else {
		s.Queue[1] = message
	}
	return s
}

func (s State) pop() State {
	s.Queue = [2]int{s.Queue[1], empty}
	return s
}

// Protocol returns the ring with k values. Every process sends its value again and
// again. Sending and delivering are fair. Losing and duplicating are not, and only
// a full queue loses, so that messages do get through.
func Protocol(k int) ring.Protocol[State] {
	return ring.Protocol[State]{
		Name:    "queues",
		Min:     func(int) State { return State{Queue: [2]int{empty, empty}} },
		Max:     func(int) State { return State{X: k - 1, Queue: [2]int{k - 1, k - 1}} },
		Role:    func(index, _ int) int { return min(index, 1) },
		Overlap: true,
		Actions: []ring.Action[State]{{
			Name:  "send",
			Fair:  true,
			Guard: func(view) bool { return true },
			Do:    func(v view, _ ring.Coins) State { return v.Self().push(v.Left().X) },
		}, {
			Name:  "deliver",
			Fair:  true,
			Guard: hasMessage,
			Do: func(v view, _ ring.Coins) State {
				message, next := v.Self().Queue[0], v.Self().pop()
				if v.Role() != root {
					next.X = message
				} else if message == next.X {
					next.X = (next.X + 1) % k
				}
				return next
			},
		}, {
			Name:  "lose",
			Guard: isFull,
			Do:    func(v view, _ ring.Coins) State { return v.Self().pop() },
		}, {
			Name:  "duplicate",
			Guard: func(v view) bool { return hasMessage(v) && !isFull(v) },
			Do:    func(v view, _ ring.Coins) State { return v.Self().push(v.Self().Queue[0]) },
		}},
	}
}

// Packed holds when no queue has a gap before a message. No other state means anything.
func Packed() properties.Predicate[State] {
	return properties.All("packed", func(v view) bool { return hasMessage(v) || !isFull(v) })
}

// HasToken is K-state's privilege, on the processes' own values.
func HasToken(v view) bool { return (v.Self().X == v.Left().X) == (v.Role() == root) }

// OneToken is not closed, since an old message can still make a second token. So it
// is a case for [properties.Stabilizes].
func OneToken() properties.Predicate[State] { return properties.Exactly(1, "token", HasToken) }
