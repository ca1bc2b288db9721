package protocols

import (
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

func claims[S comparable](p ring.Protocol[S], d ring.Daemon, holds ...properties.Property[S]) []properties.Claim[S] {
	all := make([]properties.Claim[S], len(holds))
	for i, property := range holds {
		all[i] = properties.Claim[S]{Protocol: p, Daemon: d, Property: property}
	}
	return all
}

// assuming gives every claim an assumption.
func assuming[S comparable](assume properties.Predicate[S], all []properties.Claim[S]) []properties.Claim[S] {
	for i := range all {
		all[i].Assume = assume
	}
	return all
}
