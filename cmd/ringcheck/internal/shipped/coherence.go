package shipped

import (
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

type election = ring.Config[protocols.Election]

// asStated returns Lemma 14 and Corollary 5 without the hypothesis that they need,
// one privilege. Both are false.
func asStated[S comparable](part func(ring.Config[S]) election) []properties.Property[S] {
	anywhere := properties.And[S]().Named("any configuration")
	return []properties.Property[S]{
		properties.Preserves("lemma-14-as-stated", anywhere, staysCoherent(part)),
		properties.Preserves("corollary-5-as-stated", anywhere, func(before, after ring.Config[S]) bool {
			return countCoherent(part(after)) >= countCoherent(part(before))
		}),
	}
}

// ssleInvariants returns the two step properties that LE claims, for SSLE.
func ssleInvariants() []properties.Property[protocols.SSLEState] {
	isLeader := ring.OnWeak[protocols.Token](protocols.IsLeader)
	return []properties.Property[protocols.SSLEState]{
		properties.PreservesEach("leader", protocols.SSLELegitimate(), func(before, after ring.View[protocols.SSLEState]) bool {
			return isLeader(before) == isLeader(after)
		}),
		properties.Preserves("coherence", protocols.SSLEOnePrivilege(), staysCoherent(electionOf)),
	}
}

func staysCoherent[S comparable](part func(ring.Config[S]) election) func(before, after ring.Config[S]) bool {
	return func(before, after ring.Config[S]) bool {
		is := protocols.Coherent(part(after))
		for p, was := range protocols.Coherent(part(before)) {
			if was && !is[p] {
				return false
			}
		}
		return true
	}
}

func countCoherent(c election) (count int) {
	for _, coherent := range protocols.Coherent(c) {
		if coherent {
			count++
		}
	}
	return count
}

var weakPart = protocols.LE()

func electionOf(c ring.Config[protocols.SSLEState]) election {
	states := make([]protocols.Election, c.N())
	for p := range states {
		states[p] = c.State(p).Weak
	}
	return weakPart.Config(states...)
}
