package prooftest

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/ring"
)

// Graph is every step of a tiny ring, listed plainly. It is a twin for the parts of a
// prover, in which a fault shows far sooner than it would in a verdict.
type Graph struct {
	Case      Case
	Evaluator *engine.Evaluator
	// Configurations are in lexicographic order.
	Configurations [][]engine.State
	// Picks lists, by configuration, each legal choice of processes and their actions.
	Picks [][]Pick
}

// Pick is one choice of the daemon.
type Pick struct {
	// Movers is ascending.
	Movers []int
	// Outcomes are the configurations to which the coins may lead.
	Outcomes []int
}

// TinyGraph returns the graph of the case of [Wide] that a seed names. The problem's
// atoms are those of an Attracts.
func TinyGraph(t testing.TB, seed int) *Graph {
	t.Helper()
	const mostConfigurations, mostProcesses = 256, 5
	dice := rand.New(rand.NewPCG(uint64(seed), 1))
	unfair := []ring.Daemon{ring.Distributed, ring.Central, ring.Synchronous, ring.LocallyCentral}
	c := Wide(dice, core.Attracts, unfair[seed%len(unfair)])
	c.N = min(c.N, mostProcesses)
	_, problem := c.Compile(t)
	if math.Pow(float64(problem.States), float64(c.N)) > mostConfigurations {
		c.N--
		_, problem = c.Compile(t)
	}
	g := &Graph{Case: c, Evaluator: problem.NewEvaluator(t.Context()), Configurations: [][]engine.State{nil}}
	for range c.N {
		var longer [][]engine.State
		for _, prefix := range g.Configurations {
			for s := range problem.States {
				longer = append(longer, append(slices.Clone(prefix), s))
			}
		}
		g.Configurations = longer
	}
	for _, states := range g.Configurations {
		g.Picks = append(g.Picks, g.picks(states))
	}
	return g
}

// Cell returns what holds at a process of a configuration.
func (g *Graph) Cell(configuration, p int) engine.Cell {
	return g.Evaluator.Cell(g.Evaluator.ViewOf(g.Configurations[configuration], p))
}

// Count returns how many processes of a configuration have an atom.
func (g *Graph) Count(configuration, atom int) (count int) {
	for p := range g.Case.N {
		if g.Cell(configuration, p).Has(atom) {
			count++
		}
	}
	return count
}

// Number returns the place of a configuration.
func (g *Graph) Number(states []engine.State) (number int) {
	for _, s := range states {
		number = number*int(g.Evaluator.States) + int(s)
	}
	return number
}

func (g *Graph) picks(states []engine.State) (picks []Pick) {
	e := g.Evaluator
	var enabled daemon.Set
	for p := range states {
		if e.Cell(e.ViewOf(states, p)).Enabled() {
			enabled |= 1 << p
		}
	}
	if enabled == 0 {
		return nil
	}
	for _, set := range e.Daemon.AppendPicks(nil, enabled, e.N) {
		partial := []Pick{{Outcomes: []int{0}}}
		for p, self := range states {
			view := e.ViewOf(states, p)
			if set>>p&1 == 0 {
				partial = g.extend(partial, nil, []engine.Rule{{Branches: []engine.Branch{{Next: self}}}})
			} else {
				partial = g.extend(partial, []int{p}, e.Rules(view, e.Cell(view)))
			}
		}
		picks = append(picks, partial...)
	}
	return picks
}

// extend adds one more process, with each of its rules in turn, to some picks.
func (g *Graph) extend(picks []Pick, mover []int, rules []engine.Rule) (extended []Pick) {
	for _, pick := range picks {
		for _, rule := range rules {
			longer := Pick{Movers: slices.Concat(pick.Movers, mover)}
			for _, prefix := range pick.Outcomes {
				for _, b := range rule.Branches {
					longer.Outcomes = append(longer.Outcomes, prefix*int(g.Evaluator.States)+int(b.Next))
				}
			}
			extended = append(extended, longer)
		}
	}
	return extended
}
