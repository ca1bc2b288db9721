// Package network checks ordinary Go nodes that send each other messages round a ring.
// The node's own code does not import ringcheck, and is not changed.
//
// A [Ring] says how to build a node, which of its fields a fault can corrupt, and how
// to hand it a message or a tick. [Ring.Protocol] makes a ring.Protocol of that, for a
// fuzz.Suite like any other, and [Ring.Node] makes a predicate of a test on one node.
//
// # What the adversary may do
//
// It starts each listed field at any value, and each link with any messages up to its
// capacity. It then picks one event at a time: a tick, a delivery or a loss. What a
// handler sends joins the link in the same event, and is dropped if the link is full.
// [Links] and Ring.Lockstep narrow or widen its choice.
//
// It must be fair in three ways. A node that may tick infinitely often does. A link's
// oldest message leaves in the end. A message value that is sent infinitely often on a
// link, full or not, is delivered infinitely often. An event that sends more than a link
// holds is an error, since then no run might be fair, and any claim would hold for want of one.
//
// # What a handler may do
//
// Every event is handled by a new node, whose listed fields are set first. So a handler
// must depend on its node and the message alone, and change only fields that are listed
// or ignored. One that panics, hangs, is not deterministic, keeps state outside its node
// or takes a field out of its range is an error that says so.
//
// # Properties
//
// Closed, Preserves, PreservesEach, Always, Converges, Attracts, Stabilizes,
// EventuallyUnique and Circulates can be checked. Deadlock and bounds on time cannot,
// since a node can always tick, and an event may take any time.
package network
