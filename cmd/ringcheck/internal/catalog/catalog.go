// Package catalog finds the shipped protocols, and their predicates and
// properties, by name. It hides their state types from the command.
package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/names"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// Protocol is a shipped protocol.
type Protocol interface {
	Name() string
	Supports(n int) bool
	// Describe gives the protocol's vocabulary, and its states at some sizes.
	Describe(sizes []int) (Description, error)
	// Suite is an error if the settings name a property that the protocol lacks.
	Suite(Settings) (Suite, error)
}

// All returns the paper's protocols, and then the classics.
func All() []Protocol {
	return []Protocol{dtc(), ctc(), ssctc(), le(), ssle(), kState(), threeState(), herman(), huang(), colouring()}
}

// Names returns the names of some protocols.
func Names(some []Protocol) []string { return namesOf(some) }

// Find returns the protocol with a name, in any letter case. K-state with another
// K is named like kstate:n-1.
func Find(name string) (Protocol, error) {
	lower := strings.ToLower(strings.TrimSpace(name))
	if k, ok := strings.CutPrefix(lower, "kstate:"); ok {
		bound, err := parseBound(k)
		if err != nil {
			return nil, fmt.Errorf("protocol %q: %w", name, err)
		}
		return kStateWith(bound), nil
	}
	if p, ok := byName(All(), lower); ok {
		return p, nil
	}
	return nil, names.Unknown("protocol", name, Names(All()))
}

func dtc() *entry[protocols.Token] {
	return newEntry("Deterministic token circulation (Protocol 5.1)", protocols.DTCClaims()).
		mark("token", protocols.HasToken)
}

func ctc() *entry[protocols.Privilege] {
	return newEntry("Randomized token circulation, for a bounded daemon (Protocol 5.2)", protocols.CTCClaims()).
		legitimate(protocols.CTCOnePrivilege()).
		mark("privilege", protocols.HasPrivilege)
}

func ssctc() *entry[protocols.SSCTCState] {
	return newEntry("Randomized token circulation, for any daemon (Protocol 5.3)", protocols.SSCTCClaims()).
		legitimate(protocols.SSCTCOnePrivilege()).
		mark("privilege", ring.OnWeak[protocols.Token](protocols.HasPrivilege)).
		mark("token", ring.OnStrong[protocols.Privilege](protocols.HasToken))
}

func le() *entry[protocols.Election] {
	type state = protocols.Election
	return newEntry("Randomized leader election, for a bounded daemon (Protocol 5.4)", protocols.LEClaims()).
		legitimate(protocols.LELegitimate()).
		mark("privilege", protocols.IsPrivileged).
		mark("leader", protocols.IsLeader).
		offer(asStated(func(c ring.Config[state]) ring.Config[state] { return c })...)
}

func ssle() *entry[protocols.SSLEState] {
	return newEntry("Randomized leader election, for any daemon (Protocol 5.5)", protocols.SSLEClaims()).
		legitimate(protocols.SSLELegitimate()).
		mark("privilege", ring.OnWeak[protocols.Token](protocols.IsPrivileged)).
		mark("leader", ring.OnWeak[protocols.Token](protocols.IsLeader)).
		mark("token", ring.OnStrong[protocols.Election](protocols.HasToken)).
		offer(ssleInvariants()...).
		offer(asStated(electionOf)...)
}

func kState() *entry[int] {
	return newEntry("Dijkstra's K-state token ring, with K=N; kstate:n-1 or kstate:5 names another K", protocols.KStateClaims()).
		legitimate(protocols.KStateOnePrivilege()).
		mark("privilege", protocols.KState().Enabled)
}

func kStateWith(k polynomial) *entry[int] {
	e := kState()
	if k == (polynomial{1: 1}) {
		return e
	}
	e.protocol = protocols.KStateWith(k.at)
	e.protocol.Name += ":" + k.String()
	e.summary = "Dijkstra's K-state token ring, with K=" + strings.ToUpper(k.String())
	// The published worst case is claimed for K=N only.
	e.claims = slices.DeleteFunc(e.claims, func(p properties.Property[int]) bool {
		isBound := strings.HasPrefix(p.Name(), "within:")
		if isBound {
			e.offer(p)
		}
		return isBound
	})
	return e
}

func threeState() *entry[int] {
	return newEntry("Dijkstra's 3-state token ring", protocols.ThreeStateClaims()).
		legitimate(protocols.ThreeStateOnePrivilege()).
		mark("privilege", protocols.ThreeState().Enabled)
}

func herman() *entry[bool] {
	return newEntry("Herman's randomized token ring, for odd N", protocols.HermanClaims()).
		legitimate(protocols.HermanOnePrivilege()).
		mark("privilege", func(v ring.View[bool]) bool { return v.Self() == v.Left() })
}

func huang() *entry[int] {
	return newEntry("Huang's leader election, for prime N", protocols.HuangClaims()).
		legitimate(protocols.HuangLegitimate()).
		mark("leader", func(v ring.View[int]) bool { return v.Self() == 0 })
}

func colouring() *entry[int] {
	return newEntry("Greedy 3-colouring", protocols.ColouringClaims()).legitimate(protocols.ColouringLegitimate())
}
