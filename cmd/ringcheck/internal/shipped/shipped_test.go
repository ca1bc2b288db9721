package shipped

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/cli/catalog"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

func TestEveryOfferedNameReadsBack(t *testing.T) {
	for _, p := range append(All(), kStateWith(catalog.Polynomial{-1, 1}).erase()) {
		for _, name := range p.Properties() {
			_, err := p.Suite(strings.ToUpper(name))
			assert.NoError(t, err)
		}
	}
}

// checkVocabulary wants the grammar's predicates and marks to be those that the
// claims of the same names use, on random configurations.
func checkVocabulary[S comparable](t *testing.T, e *entry[S]) {
	const n = 3
	protocol := e.suite.Protocol
	withoutClaims := catalog.New(fuzz.Suite[S]{Protocol: protocol}, e.predicates)
	domain, err := core.NewDomain(protocol.Min, protocol.Max, n)
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(1, 2))
	meaning := func(p properties.Property[S], c ring.Config[S]) (facts []bool) {
		spec := *core.SpecOf(core.Property[S](p))
		for _, f := range []*core.Formula[S]{spec.From, spec.To} {
			if f != nil {
				holds, err := f.Holds(core.Config[S](c))
				require.NoError(t, err)
				facts = append(facts, holds)
			}
		}
		return append(facts, spec.Atom != nil && spec.Atom.Test(core.View[S](c.View(1))))
	}
	compared := 0
	for _, claim := range e.suite.Properties {
		suite, err := withoutClaims.Suite(claim.Name())
		if err != nil {
			continue
		}
		spelt := erase.Property[S](suite.Program, suite.Program.Specs[0])
		compared++
		for range 100 {
			states := make([]S, n)
			for p := range states {
				states[p] = domain.Decode(random.Uint64N(domain.States))
			}
			c := protocol.Config(states...)
			require.Equal(t, meaning(claim, c), meaning(spelt, c), "%s: %s in %v", protocol.Name, claim.Name(), c)
		}
	}
	assert.GreaterOrEqual(t, compared, 2, protocol.Name)
}

func TestTheGrammarAgreesWithTheClaims(t *testing.T) {
	checkVocabulary(t, dtc())
	checkVocabulary(t, ctc())
	checkVocabulary(t, ssctc())
	checkVocabulary(t, le())
	checkVocabulary(t, ssle())
	checkVocabulary(t, kState())
	checkVocabulary(t, threeState())
	checkVocabulary(t, herman())
	checkVocabulary(t, huang())
	checkVocabulary(t, colouring())
}

func TestAnotherKIsPartOfTheName(t *testing.T) {
	for name, want := range map[string]string{"kstate:N": "kstate 5", "kstate:-1+n": "kstate:n-1 4", "kstate:03": "kstate:3 3"} {
		p, err := Variant(name)
		require.NoError(t, err)
		d, err := p.Describe([]int{5})
		require.NoError(t, err)
		assert.Equal(t, want, fmt.Sprint(d.Name, " ", d.Space[0].States))
		assert.Equal(t, d.Name == "kstate", slices.Contains(d.Claims, "within:worst-case"))
	}
}
