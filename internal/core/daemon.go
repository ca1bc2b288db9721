package core

import (
	"fmt"
	"strconv"
	"strings"
)

// DaemonKind is a daemon without its parameter.
type DaemonKind uint8

// The kinds of daemon.
const (
	Distributed DaemonKind = iota
	Central
	Synchronous
	LocallyCentral
	WeaklyFair
	Bounded
)

var daemonNames = [...]string{"distributed", "central", "synchronous", "locally-central", "weakly-fair"}

// Daemon is a parsed daemon name.
type Daemon struct {
	Kind DaemonKind
	// Bound is K, for a bounded daemon.
	Bound int
}

// ParseDaemon reads a daemon's name; "" is the distributed daemon.
func ParseDaemon(name string) (Daemon, error) {
	if name == "" {
		return Daemon{}, nil
	}
	for kind, known := range daemonNames {
		if name == known {
			return Daemon{Kind: DaemonKind(kind)}, nil
		}
	}
	bound, ok := strings.CutPrefix(name, "bounded:")
	if !ok {
		return Daemon{}, Malformed("unknown daemon %q: use %s or bounded:K", name, strings.Join(daemonNames[:], ", "))
	}
	k, err := strconv.Atoi(bound)
	if err != nil || k < 1 || k > MaxBound {
		return Daemon{}, Malformed("unknown daemon %q: K must be a whole number in 1..%d", name, MaxBound)
	}
	return Daemon{Bounded, k}, nil
}

// String returns the name that ParseDaemon reads.
func (d Daemon) String() string {
	if d.Kind == Bounded {
		return fmt.Sprint("bounded:", d.Bound)
	}
	return daemonNames[d.Kind]
}
