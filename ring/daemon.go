package ring

import "strconv"

// Daemon is a rule on which sets of enabled processes may act in a step. It
// knows the whole past, but not the coins of the step that it is choosing.
// The zero value is [Distributed].
type Daemon string

// The daemons, besides [Bounded].
const (
	// Distributed picks any non-empty set.
	Distributed Daemon = "distributed"
	// Central picks one process.
	Central Daemon = "central"
	// Synchronous picks all enabled processes.
	Synchronous Daemon = "synchronous"
	// LocallyCentral picks any non-empty set without two neighbours.
	LocallyCentral Daemon = "locally-central"
	// WeaklyFair is as Distributed, but in the end picks any process that stays
	// enabled, and any fair action that stays enabled at a process.
	WeaklyFair Daemon = "weakly-fair"
	// FairCentral is as Central, with the promise of WeaklyFair.
	FairCentral Daemon = "fair-central"
)

// Bounded is as [Distributed], but lets no process act more than k times while
// another waits, enabled and not picked. A step that disables the waiting
// process still counts. k must be at least 1.
func Bounded(k int) Daemon {
	return Daemon("bounded:" + strconv.Itoa(k))
}
