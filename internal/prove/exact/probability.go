package exact

import (
	"context"
	"fmt"
	"slices"
	"sort"

	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search/mdp"
)

// Probabilities holds the least probability, over all starts and all strategies, of reaching
// the target within each number of steps: the local convergence of Beauquier, Gradinariu and
// Johnen (Definition 11).
type Probabilities struct {
	// Start has the least probability for the most steps. It is nil if there is no start.
	Start []engine.State
	// changes holds the probability for 0 steps, and for each number at which it rises.
	changes []probability
}

type probability struct {
	steps int
	least float64
}

// Within returns the least probability for some steps, no more than were asked for.
func (p Probabilities) Within(steps int) float64 {
	after := sort.Search(len(p.changes), func(i int) bool { return p.changes[i].steps > steps })
	if after == 0 {
		return 0
	}
	return p.changes[after-1].least
}

// LeastProbabilities works them out for up to some steps. Nothing is subtracted, so the
// relative error stays small down to about 1e-300.
func (t Times) LeastProbabilities(ctx context.Context, steps int) (Probabilities, error) {
	if steps < 0 {
		return Probabilities{}, fmt.Errorf("the number of steps is negative: %d", steps)
	}
	return solve(ctx, t, func(j job) (Probabilities, error) { return j.leastProbabilities(ctx, steps) })
}

func (j job) leastProbabilities(ctx context.Context, most int) (p Probabilities, _ error) {
	g, err := j.measured(ctx, needs{chances: true})
	if err != nil {
		return p, err
	}
	// The last entry stands for mdp.Outside.
	within := make([]float64, g.Nodes()+1)
	for v := range within {
		if !g.live.Has(uint32(v)) {
			within[v] = 1
		}
	}
	next := slices.Clone(within)
	for steps := 0; ; steps++ {
		least, start := g.leastLikely(within)
		if steps == 0 || least != p.Within(steps) {
			p.changes = append(p.changes, probability{steps, least})
		}
		if steps == most || steps > 0 && slices.Equal(within, next) {
			p.Start = g.survey.firstStart()
			if start != mdp.Outside {
				p.Start = g.configAt(start)
			}
			return p, nil
		}
		if err := g.stepBack(ctx, within, next); err != nil {
			return Probabilities{}, err
		}
		within, next = next, within
	}
}

// leastLikely returns the start with the least probability, or mdp.Outside if all have 1.
func (g *graph) leastLikely(within []float64) (least float64, start uint32) {
	least, start = 1, mdp.Outside
	for v := range g.starts.All() {
		if within[v] < least {
			least, start = within[v], v
		}
	}
	return least, start
}

// stepBack computes the least probabilities for one more step than within's.
func (g *graph) stepBack(ctx context.Context, within, next []float64) error {
	if err := g.budget.spend(waveWork+(g.Nodes()+len(g.To))/2, 0); err != nil {
		return err
	}
	const share = 8 * chunkSize
	chunk := func(i int) error {
		for v := uint32(i * share); v < uint32(min(g.Nodes(), (i+1)*share)); v++ {
			for k := g.FirstPick[v]; k < g.FirstPick[v+1]; k++ {
				if mean := g.meanAfter(k, within); k == g.FirstPick[v] || mean < next[v] {
					next[v] = mean
				}
			}
		}
		return nil
	}
	return watch.Each(ctx, (g.Nodes()+share-1)/share, func(context.Context) func(int) error { return chunk })
}

// meanAfter returns the mean of some probabilities over a pick's successors. However the sum
// is rounded, it is 1 if they all are, and only then.
func (g *graph) meanAfter(k uint32, within []float64) float64 {
	const belowOne = 1 - 0x1p-53
	outside := uint32(len(within) - 1)
	if g.chance == nil {
		return within[min(g.To[g.FirstEdge[k]], outside)]
	}
	mean, certain := 0.0, true
	for edge := g.FirstEdge[k]; edge < g.FirstEdge[k+1]; edge++ {
		after := within[min(g.To[edge], outside)]
		mean += float64(g.chance[edge] * after)
		certain = certain && after == 1
	}
	if certain {
		return 1
	}
	return min(mean, belowOne)
}
