// Package shipped is the protocols of package protocols, as the command names them.
package shipped

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/cli/catalog"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// All returns the paper's protocols, and then the classics.
func All() []*catalog.Protocol {
	return []*catalog.Protocol{
		dtc().erase(), ctc().erase(), ssctc().erase(), le().erase(), ssle().erase(),
		kState().erase(), threeState().erase(), herman().erase(), huang().erase(), colouring().erase(),
		fourState().erase(), matching().erase(), unison().erase(), leastID().erase(),
	}
}

// Variant returns K-state with another K for a name like kstate:n-1, unison with
// another α for one like unison:n-3, and nil for any other.
func Variant(name string) (*catalog.Protocol, error) {
	family, text, hasParameter := strings.Cut(strings.ToLower(strings.TrimSpace(name)), ":")
	with := map[string]func(catalog.Polynomial) *entry[int]{"kstate": kStateWith, "unison": unisonWith}[family]
	if with == nil || !hasParameter {
		return nil, nil
	}
	parameter, err := catalog.ParseBound(text)
	if err != nil {
		return nil, fmt.Errorf("protocol %q: %w", name, err)
	}
	return with(parameter).erase(), nil
}

// entry is a protocol in the making.
type entry[S comparable] struct {
	summary    string
	suite      fuzz.Suite[S]
	predicates []properties.Predicate[S]
	// others are checked only on request.
	others []properties.Property[S]
}

func newEntry[S comparable](summary string, claims []properties.Claim[S]) *entry[S] {
	e := &entry[S]{summary: summary, suite: fuzz.Suite[S]{Protocol: claims[0].Protocol, Daemon: claims[0].Daemon, Assume: claims[0].Assume}}
	for _, c := range claims {
		e.suite.Properties = append(e.suite.Properties, c.Property)
	}
	return e
}

func (e *entry[S]) legitimate(p properties.Predicate[S]) *entry[S] {
	e.predicates = append(e.predicates, p.Named(catalog.Legitimate))
	return e
}

// mark adds something that a process has or is, and the predicate that just one does.
func (e *entry[S]) mark(name string, holds func(ring.View[S]) bool) *entry[S] {
	e.predicates = append(e.predicates, properties.Exactly(1, name, holds))
	return e
}

func (e *entry[S]) offer(others ...properties.Property[S]) *entry[S] {
	e.others = append(e.others, others...)
	return e
}

func (e *entry[S]) erase() *catalog.Protocol {
	p := catalog.New(e.suite, e.predicates, e.others...)
	p.Summary = e.summary
	return p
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

func kStateWith(k catalog.Polynomial) *entry[int] {
	e := kState()
	if k.String() == "n" {
		return e
	}
	e.suite.Protocol = protocols.KStateWith(k.At)
	e.suite.Protocol.Name += ":" + k.String()
	e.summary = "Dijkstra's K-state token ring, with K=" + strings.ToUpper(k.String())
	// The published worst case is claimed for K=N only.
	e.suite.Properties = slices.DeleteFunc(e.suite.Properties, func(p properties.Property[int]) bool {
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

func fourState() *entry[protocols.FourStateBits] {
	return newEntry("Dijkstra's 4-state token chain", protocols.FourStateClaims()).
		legitimate(protocols.FourStateOnePrivilege()).
		mark("privilege", protocols.FourState().Enabled)
}

func matching() *entry[int] {
	return newEntry("Hsu and Huang's maximal matching", protocols.MatchingClaims()).legitimate(protocols.MatchingLegitimate())
}

func unison() *entry[int] {
	return newEntry("Asynchronous unison, which resets to -(N-2); unison:n-3 names another depth", protocols.UnisonClaims()).
		legitimate(protocols.UnisonLegitimate())
}

func unisonWith(alpha catalog.Polynomial) *entry[int] {
	e := unison()
	if alpha.String() != "n-2" {
		e.suite.Protocol = protocols.UnisonWith(alpha.At)
		e.suite.Protocol.Name += ":" + alpha.String()
		e.summary = "Asynchronous unison, which resets to -(" + strings.ToUpper(alpha.String()) + ")"
	}
	return e
}

func leastID() *entry[protocols.Voter] {
	return newEntry("Election of the least identifier, which flushes fake ones", protocols.LeastIDClaims()).
		legitimate(protocols.LeastIDLegitimate()).
		mark("leader", protocols.IsElected)
}
