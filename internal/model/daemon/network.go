package daemon

import "github.com/ringcheck/ringcheck/internal/base/core"

// Network is the daemon of a protocol from package network, and of no other. Its picks
// are events, which core.Links spells out, so it can neither list nor weigh sets of processes.
var Network = Daemon{name: "network", Events: true}

// For returns the daemon that a suite names, given its protocol's network, which may be nil.
func For(name string, network *core.Network) (Daemon, error) {
	if network == nil {
		return Parse(name)
	}
	if name != "" {
		return Daemon{}, core.Malformed("a network takes no daemon, but %q is set: its Links and Lockstep say what may happen", name)
	}
	return Network, nil
}
