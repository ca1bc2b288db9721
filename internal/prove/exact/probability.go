package exact

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
)

// LeastProbability returns the least probability, over all starts in From and all
// strategies, of reaching To within some steps, and a start that has it: the local
// convergence of Beauquier, Gradinariu and Johnen (Definition 11). The problem's
// one goal is an Attracts, or a Converges, which starts anywhere. If there is no
// start, it returns 1 and nil.
//
// Nothing is subtracted, so the relative error stays small down to about 1e-300.
func LeastProbability(ctx context.Context, p *engine.Problem, steps int, l proof.Limits) (probability float64, start []engine.State, err error) {
	probability, start, err = newJob(p, l).leastProbability(ctx, steps)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return 0, nil, err
	}
	return probability, start, nil
}

func (j job) leastProbability(ctx context.Context, steps int) (float64, []engine.State, error) {
	if steps < 0 {
		return 0, nil, fmt.Errorf("the number of steps is negative: %d", steps)
	}
	g, err := j.measured(ctx, needs{chances: true})
	if err != nil {
		return 0, nil, err
	}
	// The last entry stands for mdp.Outside.
	within := make([]float64, g.Nodes()+1)
	for v := range within {
		if !g.live.Has(uint32(v)) {
			within[v] = 1
		}
	}
	next := slices.Clone(within)
	for range steps {
		if err := g.stepBack(ctx, within, next); err != nil {
			return 0, nil, err
		}
		within, next = next, within
		if slices.Equal(within, next) {
			break
		}
	}
	least, start := 1.0, g.survey.firstStart()
	for v := range g.starts.All() {
		if within[v] < least {
			least = within[v]
			start = g.configAt(v)
		}
	}
	return least, start, nil
}

// stepBack computes the least probabilities for one more step than within's.
func (g *graph) stepBack(ctx context.Context, within, next []float64) error {
	if err := g.budget.spend(waveWork+(g.Nodes()+len(g.To))/2, 0); err != nil {
		return err
	}
	const share = 8 * chunkSize
	outside := uint32(g.Nodes())
	chunk := func(i int) error {
		for v := uint32(i * share); v < uint32(min(g.Nodes(), (i+1)*share)); v++ {
			for k := g.FirstPick[v]; k < g.FirstPick[v+1]; k++ {
				var mean float64
				for edge := g.FirstEdge[k]; edge < g.FirstEdge[k+1]; edge++ {
					if after := within[min(g.To[edge], outside)]; g.chance != nil {
						mean += float64(g.chance[edge] * after)
					} else {
						mean = after
					}
				}
				if k == g.FirstPick[v] || mean < next[v] {
					next[v] = min(mean, 1)
				}
			}
		}
		return nil
	}
	return watch.Each(ctx, (g.Nodes()+share-1)/share, func(context.Context) func(int) error { return chunk })
}
