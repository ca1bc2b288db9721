// Package turns lets a ring of servers take turns to run maintenance jobs, so that only one
// of them is busy at a time. It recovers from lost messages and from corrupted memory.
//
// The turn travels as a lap number (Varghese's counter flushing). The leader begins a lap,
// every other node takes a turn when it sees a new number, and the leader takes its own when
// the number comes back.
package turns

import "log/slog"

// Message tells the next node which lap it is.
type Message struct{ Lap uint64 }

// Transport carries messages to the next node. It may lose them.
type Transport interface {
	Forward(Message) error
}

// The phases of a node.
const (
	Waiting = "waiting"
	Working = "working"
)

// Node is one server. Its methods must be called from one goroutine.
type Node struct {
	leader    bool
	transport Transport
	run       func(job string)

	phase string
	// lap is that of the node's last turn.
	lap  uint64
	jobs []string
}

// NewNode returns a node that hands its jobs to run. Exactly one node of a ring must lead.
func NewNode(leader bool, transport Transport, run func(job string)) *Node {
	return &Node{leader: leader, transport: transport, run: run, phase: Waiting}
}

// Submit queues a job for a later turn.
func (n *Node) Submit(job string) { n.jobs = append(n.jobs, job) }

// HasTurn reports whether the node may run a job.
func (n *Node) HasTurn() bool { return n.phase == Working }

// OnMessage handles a message from the previous node.
func (n *Node) OnMessage(m Message) {
	isNews := m.Lap != n.lap
	if n.leader {
		isNews = m.Lap == n.lap+1
	}
	if isNews {
		n.lap = m.Lap
		n.phase = Working
	}
}

// OnTick uses the turn, if the node has it, and passes it on. A node that waits sends its
// last message again, in case that was lost.
func (n *Node) OnTick() {
	if n.HasTurn() && len(n.jobs) > 0 {
		n.run(n.jobs[0])
		n.jobs = n.jobs[1:]
	}
	n.phase = Waiting
	if err := n.transport.Forward(n.message()); err != nil {
		slog.Warn("cannot reach the next node", "error", err)
	}
}

func (n *Node) message() Message {
	if n.leader {
		return Message{Lap: n.lap + 1}
	}
	return Message{Lap: n.lap}
}
