package catalog

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

type state = protocols.SSLEState

func specOf[S comparable](p properties.Property[S]) core.Spec[S] { return core.Property[S](p).Spec() }

func TestEveryOfferedNameReadsBack(t *testing.T) {
	for _, p := range append(All(), kStateWith(polynomial{-1, 1})) {
		found, err := Find(strings.ToUpper(p.Name()))
		require.NoError(t, err)
		require.Equal(t, p.Name(), found.Name())
		d, err := found.Describe(nil)
		require.NoError(t, err)
		_, err = found.Suite(Settings{Properties: d.Properties()})
		assert.NoError(t, err)
	}
}

// checkVocabulary wants the grammar's predicates and marks to be those that the
// claims of the same names use, on random configurations.
func checkVocabulary[S comparable](t *testing.T, e *entry[S]) {
	const n = 3
	domain, err := core.NewDomain(e.protocol.Max(n))
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(1, 2))
	meaning := func(p properties.Property[S], c ring.Config[S]) (facts []bool) {
		spec := specOf(p)
		for _, f := range []core.Formula[S]{spec.From, spec.To} {
			if f.Name != "" {
				holds, err := f.Holds(core.Config[S](c))
				require.NoError(t, err)
				facts = append(facts, holds)
			}
		}
		return append(facts, spec.Atom != nil && spec.Atom.Test(core.View[S](c.View(1))))
	}
	compared := 0
	for _, claim := range e.claims {
		spelt, err := e.spell(claim.Name())
		if err != nil {
			continue
		}
		compared++
		for range 100 {
			states := make([]S, n)
			for p := range states {
				states[p] = domain.Decode(random.Uint64N(domain.States))
			}
			c := e.protocol.Config(states...)
			require.Equal(t, meaning(claim, c), meaning(spelt, c), "%s: %s in %v", e.Name(), claim.Name(), c)
		}
	}
	assert.GreaterOrEqual(t, compared, 2, e.Name())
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

func TestBounds(t *testing.T) {
	for text, want := range map[string]string{
		"3": "3 = 3", "0": "0 = 0", "n": "n = 10", "n-1": "n-1 = 9", "-1+n": "n-1 = 9", "007": "7 = 7",
		"n+n-n^2+200": "-n^2+2n+200 = 120", "n-n": "0 = 0", "+1n^2": "n^2 = 100",
	} {
		p, err := parseBound(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, fmt.Sprint(p, " = ", p.at(10)))
	}
	for _, text := range []string{"", "-", "n-", "nn", "n2", "n^3", "n/2", "1.5", "n--1", "1000001", "600000+600000", "99999999999999999999"} {
		_, err := parseBound(text)
		assert.Error(t, err, text)
	}
}

func TestAnotherKIsPartOfTheName(t *testing.T) {
	for name, want := range map[string]string{"kstate:N": "kstate 5", "kstate:-1+n": "kstate:n-1 4", "kstate:03": "kstate:3 3"} {
		p, err := Find(name)
		require.NoError(t, err)
		d, err := p.Describe([]int{5})
		require.NoError(t, err)
		assert.Equal(t, want, fmt.Sprint(d.Name, " ", d.Space[0].States))
		assert.Equal(t, d.Name == "kstate", slices.Contains(d.Claims, "within:worst-case"))
	}
}

func TestRandomPropertiesReadBackFromTheirNames(t *testing.T) {
	e, random := ssle(), rand.New(rand.NewPCG(3, 4))
	for range 300 {
		from, to := e.predicates[random.IntN(len(e.predicates))], e.predicates[random.IntN(len(e.predicates))]
		m := e.marks[random.IntN(len(e.marks))]
		bound := polynomial{random.IntN(41) - 20, random.IntN(5) - 2, random.IntN(3)}
		within := strings.TrimSuffix(bound.String()+"-to-"+to.Name(), "-to-legitimate")
		for _, want := range append(e.others,
			properties.Closed(from), properties.Converges(to), properties.Attracts(from, to),
			properties.ConvergesWithin(within, to, bound.at), properties.Fair[state](bound.String(), bound.at),
			properties.EventuallyUnique(m.name, m.holds), properties.Circulates(m.name, m.holds), properties.NoDeadlock[state](),
		) {
			got, err := e.property(strings.ToUpper(want.Name()))
			require.NoError(t, err)
			require.Equal(t, outline(want), outline(got))
		}
	}
}

// outline says what a property states, as far as text can.
func outline(p properties.Property[state]) string {
	spec := specOf(p)
	text := fmt.Sprintln(spec.Name, spec.Kind, spec.From.Name, spec.To.Name)
	if spec.Bound != nil {
		text += fmt.Sprint(spec.Bound(2), spec.Bound(3), spec.Bound(core.MaxSize))
	}
	return text
}

func FuzzProperty(f *testing.F) {
	e := ssle()
	d, err := e.Describe(nil)
	require.NoError(f, err)
	for _, name := range append(d.Properties(), "", "Within:2N^2-n+07-to-one-leader", "attracts:legitimate-to-one-token", "fair:") {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		p, err := e.property(name)
		if err != nil {
			require.ErrorContains(t, err, fmt.Sprintf("ssle has no property %q", name))
			return
		}
		require.NoError(t, specOf(p).Validate())
		again, err := e.property(p.Name())
		require.NoError(t, err)
		require.Equal(t, outline(p), outline(again))
	})
}
