package properties

import "github.com/ringcheck/ringcheck/ring"

// Claim says that a protocol has a property under a daemon.
type Claim[S comparable] struct {
	Protocol ring.Protocol[S]
	Daemon   ring.Daemon
	Property Property[S]
	// Assume, if set, is the predicate outside which no configuration exists.
	Assume Predicate[S]
}

// Counterexample is a certificate that a claim is false: a trace, or a trap
// with a trace (often empty) that leads into it.
type Counterexample[S comparable] struct {
	// Start is the first configuration. Its length is the ring size.
	Start []S
	// Steps is the trace. With a trap, it ends at one of the trap's nodes.
	Steps []ring.Step
	// Trap is empty for a plain trace. Otherwise every coin outcome of every
	// listed pick stays among these nodes, and each node can reach every other.
	// A daemon that takes each node's picks in turn then takes every listed
	// step infinitely often, with probability 1.
	Trap []Node[S]
}

// Node is a member of a trap.
type Node[S comparable] struct {
	// States is the configuration.
	States []S
	// Counts lists the non-zero counts of a bounded daemon.
	Counts []Count
	// Picks lists the sets of processes that the daemon moves here. Only a
	// terminal configuration, which is a trap by itself, has none.
	Picks [][]int
	// Actions gives, for each process of each pick, the index of its action. Only
	// a protocol with Overlap needs it.
	Actions [][]int
}

// Count is part of a bounded daemon's state: process Actor has acted Times
// times since process Waiter was last picked or disabled.
type Count struct{ Waiter, Actor, Times int }
