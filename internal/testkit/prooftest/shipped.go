package prooftest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// The cases in this file are already erased. A test that names a state type compiles
// the generic code for it again, which takes about a second for each type and package.

// Claims returns the claims of a shipped protocol, such as "ssle". They have no size yet.
func Claims(t testing.TB, protocol string) []Case {
	t.Helper()
	all := map[string]func() []Case{
		"dtc":        erased(protocols.DTCClaims),
		"ctc":        erased(protocols.CTCClaims),
		"ssctc":      erased(protocols.SSCTCClaims),
		"le":         erased(protocols.LEClaims),
		"ssle":       erased(protocols.SSLEClaims),
		"kstate":     erased(protocols.KStateClaims),
		"threestate": erased(protocols.ThreeStateClaims),
		"herman":     erased(protocols.HermanClaims),
		"colouring":  erased(protocols.ColouringClaims),
		"huang":      erased(protocols.HuangClaims),
	}
	require.Contains(t, all, protocol)
	return all[protocol]()
}

func erased[S comparable](claims func() []properties.Claim[S]) func() []Case {
	return func() (cases []Case) {
		for _, c := range claims() {
			cases = append(cases, Of(c, 0))
		}
		return cases
	}
}

// Shipped returns, on a ring of n, a protocol's first claim whose name has a prefix.
func Shipped(t testing.TB, protocol, prefix string, n int) Case {
	t.Helper()
	for _, c := range Claims(t, protocol) {
		if strings.HasPrefix(c.Program.Query.Name, prefix) {
			return c.At(n)
		}
	}
	require.FailNow(t, "no such claim", "%s: %s", protocol, prefix)
	return Case{}
}

// At returns the case on a ring of n.
func (c Case) At(n int) Case {
	c.N = n
	return c
}

// SSCTCKeepsThreePrivileges is false, since privileges merge.
func SSCTCKeepsThreePrivileges(n int) Case {
	claim := protocols.SSCTCClaims()[0]
	claim.Property = properties.Closed(properties.Exactly(3, "privilege", ring.OnWeak[protocols.Token](protocols.HasPrivilege)))
	return Of(claim, n)
}

// SSLEWrongInOneView claims closure of one privilege for an SSLE that breaks it in a
// single view, which only variables that the predicate does not read tell from others.
func SSLEWrongInOneView(n int) Case {
	type state = protocols.SSLEState
	left := state{Weak: protocols.Election{LM: 2, T: 0, C: true}, Strong: protocols.Token{DT: 4}}
	self := state{Weak: protocols.Election{LM: 3, T: 4}, Strong: protocols.Token{DT: 2}}
	faulty := Rewrite(protocols.SSLE(), func(v ring.View[state], next state) state {
		if v.Left() == left && v.Self() == self {
			next.Weak.T = 2
		}
		return next
	})
	return Of(properties.Claim[state]{Protocol: faulty, Property: properties.Closed(protocols.SSLEOnePrivilege())}, n)
}

// Rewrite returns the protocol with its statements changed wherever wrong says so.
func Rewrite[S comparable](p ring.Protocol[S], wrong func(v ring.View[S], next S) S) ring.Protocol[S] {
	actions := p.Actions
	p.Actions = nil
	for _, a := range actions {
		do := a.Do
		a.Do = func(v ring.View[S], coins ring.Coins) S { return wrong(v, do(v, coins)) }
		p.Actions = append(p.Actions, a)
	}
	return p
}
