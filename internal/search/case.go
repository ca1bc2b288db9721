package search

import (
	"math"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search/start"
)

// Case is one run to try.
type Case struct {
	Start []engine.State
	// Picks are the first picks. A disabled process stands for the nearest
	// enabled one to its right, and the daemon's rules are applied after that.
	Picks    []daemon.Pick
	Strategy Strategy
	// Choose, if set, replaces Strategy. It gets the enabled processes in order,
	// and returns a pick that is mended like those of Picks.
	Choose func(states []engine.State, enabled []int) ([]int, error)
	// Seed decides the coins and the strategy's own random choices.
	Seed uint64
}

// Chooser returns a number in 0..n-1. Zero is always the simplest choice.
type Chooser func(label string, n int) int

// maxEdits bounds the edits and picks of a drawn case, and so the work per input.
const maxEdits = 1024

// Stored fuzz inputs are read modulo these, so they stay as they are even if
// tactics are added.
const drawnShapes, drawnTactics = int(start.Shapes), 12

// Recipe is a case whose start is still to be built.
type Recipe struct {
	Case
	shape   start.Shape
	pattern uint64
	edits   []edit
}

type edit struct {
	process, variable int
	value             uint64
}

// Draw makes a recipe from choices: the shape of the start, the strategy and the
// seeds, and then a list of single changes to the start and of explicit picks.
// The order and the ranges of the choices are part of the meaning of fuzz inputs.
func Draw(choose Chooser, n int, variables []core.Variable) Recipe {
	c := Recipe{shape: start.Shape(choose("shape", drawnShapes)), pattern: uint64(choose("pattern", 1<<16))}
	c.Strategy = Strategy{Tactic: Tactic(choose("tactic", drawnTactics)), Victim: choose("victim", n), Starve: choose("starve", 2) == 1}
	c.Seed = uint64(choose("seed", 1<<24))
	for range maxEdits {
		kind := choose("edit", 16)
		if kind == 0 {
			break
		}
		p := choose("process", n)
		if kind%2 == 1 {
			v := choose("variable", len(variables))
			c.edits = append(c.edits, edit{p, v, chooseOffset(choose, &variables[v])})
			continue
		}
		pick := []int{p}
		for others, q := choose("others", 256), p+1; others > 0 && q < p+n; others, q = others>>1, q+1 {
			if others&1 == 1 {
				pick = append(pick, q%n)
			}
		}
		c.Picks = append(c.Picks, daemon.PickOf(pick...))
	}
	return c
}

// chooseOffset chooses an offset of a variable. If they are too many for one choice, it
// is an end or the middle of the range, and a distance from there.
func chooseOffset(choose Chooser, v *core.Variable) uint64 {
	if v.Values <= core.MaxStates {
		return uint64(choose("value", int(min(v.Values, math.MaxInt))))
	}
	const halfBits = 31
	from := choose("from", 4)
	distance := uint64(choose("distance", 1<<halfBits-1))
	if choose("far", 4) == 1 {
		distance |= uint64(choose("high bits", 1<<halfBits-1)) << halfBits
	}
	landmark := [...]uint64{0, v.Middle()}[from/2]
	if from%2 == 1 {
		return v.Sub(landmark, distance+1)
	}
	return v.Add(landmark, distance)
}

// Build builds a recipe's start. Shapes that lie inside a predicate use the goal's.
func (r *Runner) Build(recipe Recipe) Case {
	if r.network != nil {
		return r.network.build(recipe)
	}
	r.shapes.Forget()
	c := recipe.Case
	c.Start = r.shapes.Build(recipe.shape, recipe.pattern)
	for _, e := range recipe.edits {
		c.Start[e.process] = r.ring.Variables[e.variable].Set(c.Start[e.process], e.value)
	}
	return r.admitted(c)
}

// CaseOf returns the case that retraces a witness as far as it still can.
func CaseOf(w *engine.Witness) Case {
	c := Case{Start: w.Start}
	for _, step := range w.Steps {
		c.Picks = append(c.Picks, engine.PickOf(step))
	}
	return c
}
