// Package daemon says what each daemon may do: which picks are legal, how to mend
// one, and what it remembers. A daemon is a value with a few traits, so the hot
// loops test fields and call no interface. Each has a file, and a place in named.
package daemon

import (
	"strconv"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/ring"
)

// Daemon is a rule on which sets of enabled processes may act. Every daemon may
// take any enabled action of a process that it picks.
type Daemon struct {
	// Single allows only one process in a pick, and Apart no two neighbours.
	// Everyone demands all the enabled processes.
	Single, Apart, Everyone bool
	// Fair promises to serve, in the end, whatever stays enabled.
	Fair bool
	// Bound, unless 0, limits the daemon's Counts.
	Bound int
	// Events is set for [Network] alone.
	Events bool

	name ring.Daemon
	// list appends the legal picks, as if there were no Bound.
	list func(picks []Set, enabled Set, n int) []Set
	// weigh sums, over those picks, the product of their members' weights.
	weigh func(weights []float64) float64
}

var named = []Daemon{distributed, central, synchronous, locallyCentral, weaklyFair, fairCentral}

// Names returns the names of the daemons that take no parameter.
func Names() (names []string) {
	for _, d := range named {
		names = append(names, d.String())
	}
	return names
}

// Parse reads a daemon's name; "" is the distributed daemon.
func Parse(name string) (Daemon, error) {
	if name == "" {
		return distributed, nil
	}
	for _, d := range named {
		if name == d.String() {
			return d, nil
		}
	}
	digits, isBounded := strings.CutPrefix(name, "bounded:")
	if !isBounded {
		return Daemon{}, core.Malformed("unknown daemon %q: use %s or bounded:K", name, strings.Join(Names(), ", "))
	}
	k, err := strconv.Atoi(digits)
	if err != nil || k < 1 || k > core.MaxBound {
		return Daemon{}, core.Malformed("unknown daemon %q: K must be a whole number in 1..%d", name, core.MaxBound)
	}
	return bounded(k), nil
}

// String returns the name that Parse reads.
func (d Daemon) String() string { return string(d.name) }

// Loosened returns the daemon without its fairness and its bound. That one may do
// all that d may, and its first step is the same.
func (d Daemon) Loosened() Daemon {
	d.Fair = false
	d.Bound = 0
	return d
}

// AppendPicks appends the legal picks on a ring of n, as if the counts were zero.
// Picks with fewer processes tend to come first.
func (d *Daemon) AppendPicks(picks []Set, enabled Set, n int) []Set {
	if enabled == 0 {
		return picks
	}
	return d.list(picks, enabled, n)
}

// Weigh sums, over the picks that AppendPicks lists, the product of their members'
// weights. A disabled process weighs 0, and somebody must be enabled.
func (d *Daemon) Weigh(weights []float64) float64 { return d.weigh(weights) }
