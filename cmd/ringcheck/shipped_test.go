package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/cmd/ringcheck/internal/shipped"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

func TestEveryOfferedNameReadsBack(t *testing.T) {
	variant, err := shipped.Variant("kstate:n-1")
	require.NoError(t, err)
	for _, p := range append(shipped.All(), variant) {
		for _, name := range p.Properties() {
			_, err := p.Suite(strings.ToUpper(name))
			assert.NoError(t, err)
		}
	}
}

// meanings returns what a property's predicates and mark say of random configurations,
// under their names.
func meanings(t *testing.T, program *engine.Program, spec *engine.Spec) map[string][]bool {
	const n = 3
	p, err := engine.NewCompiler(program, 0).Problem(t.Context(), n, daemon.Daemon{}, spec)
	require.NoError(t, err)
	e, g, dice := p.NewEvaluator(t.Context()), p.Goals[0], engine.NewDice(1)
	facts := map[string][]bool{}
	for range 100 {
		states := []engine.State{dice.Below(p.States), dice.Below(p.States), dice.Below(p.States)}
		var tally engine.Tally
		e.Scan(states, make([]engine.Cell, n), &tally)
		now := map[string]bool{}
		if spec.From != nil && g.From != nil {
			now[spec.From.Name] = e.Satisfies(g.From, states, &tally)
		}
		if spec.To != nil && g.To != nil {
			now[spec.To.Name] = e.Satisfies(g.To, states, &tally)
		}
		if spec.Atom != nil {
			now["mark "+spec.Atom.Name] = e.Caller().Holds(spec.Atom, e.ViewOf(states, 1))
		}
		for name, holds := range now {
			facts[name] = append(facts[name], holds)
		}
	}
	require.NoError(t, e.Err())
	return facts
}

func TestANameMeansTheSameInTheGrammarAndInTheClaims(t *testing.T) {
	compared := 0
	for _, p := range shipped.All() {
		claims, err := p.Suite()
		require.NoError(t, err)
		claimed := map[string][]bool{}
		for _, spec := range claims.Program.Specs {
			maps.Copy(claimed, meanings(t, claims.Program, spec))
		}
		// The grammar builds these, but for the few that the protocol declares.
		var spelt []string
		for _, name := range p.Predicates() {
			spelt = append(spelt, "stabilizes:"+name, "closed:"+name)
		}
		for name := range claimed {
			if mark, isMark := strings.CutPrefix(name, "mark "); isMark {
				spelt = append(spelt, "unique:"+mark, "circulates:"+mark)
			}
		}
		built, err := p.Suite(spelt...)
		require.NoError(t, err)
		for _, spec := range built.Program.Specs {
			for name, facts := range meanings(t, built.Program, spec) {
				if want, used := claimed[name]; used {
					compared++
					require.Equal(t, want, facts, "%s: %s in %s", p.Name, name, spec.Name)
				}
			}
		}
	}
	assert.Greater(t, compared, 2*len(shipped.All()))
}

func TestAnotherKIsPartOfTheName(t *testing.T) {
	for name, want := range map[string]string{"kstate:N": "kstate 5", "kstate:-1+n": "kstate:n-1 4", "kstate:03": "kstate:3 3"} {
		p, err := shipped.Variant(name)
		require.NoError(t, err)
		d, err := p.Describe([]int{5})
		require.NoError(t, err)
		assert.Equal(t, want, fmt.Sprint(d.Name, " ", d.Space[0].States))
		assert.Equal(t, d.Name == "kstate", slices.Contains(d.Claims, "within:worst-case"))
	}
}
