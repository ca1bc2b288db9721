// Package imperative tests code that was written without ringcheck in mind. This
// file is that code, and does not import it. The wrapping is all in the test.
package imperative

// Beacon is what a node broadcasts.
type Beacon struct{ Slot uint8 }

// Node takes a time slot on a shared bus: the gateway has slot 0, and every other
// node the one after its upstream neighbour's.
type Node struct {
	Name    string
	Gateway bool
	// Slots is the length of the frame.
	Slots uint8
	// OnChange, if set, hears of a new slot.
	OnChange func(slot uint8)

	slot uint8
}

// Restore sets the slot to one that was stored, or was left by a fault.
func (n *Node) Restore(b Beacon) { n.slot = b.Slot }

// Beacon returns what the node broadcasts now.
func (n *Node) Beacon() Beacon { return Beacon{Slot: n.slot} }

// Tick is called by a timer, with the upstream neighbour's last beacon.
func (n *Node) Tick(upstream Beacon) {
	want := (upstream.Slot + 1) % n.Slots
	if n.Gateway {
		want = 0
	}
	if n.slot == want {
		return
	}
	n.slot = want
	if n.OnChange != nil {
		n.OnChange(want)
	}
}
