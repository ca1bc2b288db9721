//go:build bench

package catalogue

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// Mutant returns the claim that a shipped protocol converges under the central
// daemon, though one of its views has a wrong result. Its answer is not known: ask
// Prove, which can exhaust its one Large size, which is too large for Run to.
func Mutant(seed uint64) (e Entry, err error) {
	dice := rand.New(rand.NewPCG(seed, 0))
	switch seed % 4 {
	case 0:
		e, err = mutate(dice, protocols.KStateWith(func(n int) int { return n - 1 }), protocols.KStateOnePrivilege(), 8)
	case 1:
		e, err = mutate(dice, protocols.ThreeState(), protocols.ThreeStateOnePrivilege(), 12)
	case 2:
		e, err = mutate(dice, protocols.SSCTC(), protocols.SSCTCOnePrivilege(), 11)
	default:
		e, err = mutate(dice, protocols.Colouring(), protocols.ColouringLegitimate(), 14)
	}
	e.Name = fmt.Sprint("mutant-", seed)
	return e, err
}

func mutate[S comparable](dice *rand.Rand, p ring.Protocol[S], legitimate properties.Predicate[S], n int) (Entry, error) {
	domain, err := core.NewDomain(p.Min, p.Max, n)
	if err != nil {
		return Entry{}, err
	}
	draw := func() S { return domain.Decode(dice.Uint64N(domain.States)) }
	states := make([]S, n)
	for {
		for i := range states {
			states[i] = draw()
		}
		chosen := p.Config(states...).View(dice.IntN(n))
		action := slices.IndexFunc(p.Actions, func(a ring.Action[S]) bool { return a.Guard(chosen) })
		wrong := draw()
		if action < 0 || wrong == chosen.Self() {
			continue
		}
		right := p.Actions[action].Do
		p.Actions[action].Do = func(v ring.View[S], c ring.Coins) S {
			if v.Left() == chosen.Left() && v.Self() == chosen.Self() {
				return wrong
			}
			return right(v, c)
		}
		return Entry{Large: at(n), Claim: converges(p, ring.Central, legitimate)}, nil
	}
}
