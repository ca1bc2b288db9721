package daemon

import "github.com/ringcheck/ringcheck/ring"

// The fair daemons forbid no finite run, only some traps.
var (
	weaklyFair  = fair(ring.WeaklyFair, distributed)
	fairCentral = fair(ring.FairCentral, central)
)

func fair(name ring.Daemon, d Daemon) Daemon {
	d.name = name
	d.Fair = true
	return d
}

// Ledger says whether a fair daemon may stay in a set of nodes for ever. A duty is
// a process, or a fair action of one, by number. Each must be served by a pick in
// the set, or not be due at some node.
type Ledger struct {
	nodes int
	// due counts, by duty, the nodes at which it is due.
	due    []int
	served []bool
}

// NewLedger returns a ledger for the duties 0..duties-1.
func NewLedger(duties int) *Ledger {
	return &Ledger{due: make([]int, duties), served: make([]bool, duties)}
}

// AddNode notes a node, with the duties that are due there, each once.
func (l *Ledger) AddNode(due []int32) {
	l.nodes++
	for _, duty := range due {
		l.due[duty]++
	}
}

// Serve notes the duties that a pick serves.
func (l *Ledger) Serve(duties []int32) {
	for _, duty := range duties {
		l.served[duty] = true
	}
}

// Fair reports whether no duty is shunned. If one is, it is shunned in every part
// of the set too.
func (l *Ledger) Fair() bool {
	for duty, nodes := range l.due {
		if nodes == l.nodes && !l.served[duty] {
			return false
		}
	}
	return true
}
