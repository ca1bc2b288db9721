package exact

import (
	"context"
	"errors"
	"math"
	"slices"
)

// expectation is an estimate x of the worst expected steps from each node, in a
// graph where no run meets a trap.
//
// The true values are the one fixed point of (Bx)(v) = 1 + max over v's picks of
// the mean of x after the pick. If -under ≤ Bx - x ≤ over < 1 everywhere, then B
// raises x/(1+under) and lowers x/(1-over), so those enclose the fixed point,
// however x was found.
type expectation struct {
	*graph
	// x has one more entry than there are nodes, for mdp.Outside.
	x           []float64
	under, over float64

	order []uint32 // the nodes that runs reach, by strong component, sinks first
	ends  []uint32 // where each component ends in order
}

func (g *graph) expectation(ctx context.Context) (*expectation, error) {
	e := &expectation{graph: g, x: make([]float64, g.Nodes()+1)}
	if g.deterministic {
		depth, err := g.depths(ctx)
		for v := range g.live.All() {
			e.x[v] = float64(depth[v]) + 1
		}
		return e, err
	}
	r, err := g.reach(ctx)
	if err != nil {
		return nil, err
	}
	err = g.part(r.nodes).StrongComponents(ctx, func(nodes []uint32) {
		e.order = append(e.order, nodes...)
		slices.Reverse(e.order[len(e.order)-len(nodes):]) // values then flow against the search
		e.ends = append(e.ends, uint32(len(e.order)))
	})
	if err != nil {
		return nil, err
	}
	return e, e.refine(ctx)
}

// refine iterates until the bounds are close, or can come no closer.
func (e *expectation) refine(ctx context.Context) error {
	// The residual must be small against the largest value, which is not yet known.
	for tolerance := Precision / 1000; ; {
		changed, stopped := e.iterate(ctx, tolerance)
		if _, tooLarge := errors.AsType[*TooLargeError](stopped); stopped != nil && !tooLarge {
			return stopped
		}
		if err := e.certify(ctx); err != nil {
			return err
		}
		low, high := e.bounds()
		switch {
		case high-low <= Precision:
			return nil
		case stopped == nil && changed:
			tolerance = min(tolerance/4, Precision/4/low)
		case e.over < 1:
			return nil
		case stopped != nil:
			return stopped
		default:
			return tooLarge("takes more than %.3g expected steps, too many to bound in floating point", low)
		}
	}
}

// iterate raises the values of each component in turn, until none rises by more
// than the tolerance.
func (e *expectation) iterate(ctx context.Context, tolerance float64) (changed bool, _ error) {
	const batch = 1 << 14 // edges between two looks at the budget
	begin, edges := uint32(0), 0
	for _, end := range e.ends {
		for again := true; again; {
			again = false
			for _, v := range e.order[begin:end] {
				if value, _ := e.best(v); value > e.x[v] {
					again = again || value-e.x[v] > tolerance && end-begin > 1
					e.x[v], changed = value, true
				}
				if edges += 2 + len(e.Edges(v)); edges < batch {
					continue
				}
				if err := ctx.Err(); err != nil {
					return changed, err
				}
				if err := e.budget.spend(edges/2, 0); err != nil {
					return changed, err
				}
				edges = 0
			}
		}
		begin = end
	}
	return changed, nil
}

// best returns a node's worst pick, and its value if it is taken until it leads
// elsewhere.
func (e *expectation) best(v uint32) (value float64, pick uint32) {
	outside := uint32(len(e.x) - 1)
	for k := e.FirstPick[v]; k < e.FirstPick[v+1]; k++ {
		steps, leaves := 1.0, 0.0
		if e.deterministic {
			steps, leaves = 1+e.x[min(e.Successors(k)[0], outside)], 1
		} else {
			chance := e.chance[e.FirstEdge[k]:]
			for i, to := range e.Successors(k) {
				if to != v {
					// The conversion forbids a fused multiply-add, which only some machines have.
					steps, leaves = steps+float64(chance[i]*e.x[min(to, outside)]), leaves+chance[i]
				}
			}
		}
		if steps /= leaves; steps > value {
			value, pick = steps, k
		}
	}
	return value, pick
}

// certify bounds Bx - x, allowing for rounding here and in the chances.
func (e *expectation) certify(ctx context.Context) error {
	const epsilon = 0x1p-52
	outside := uint32(len(e.x) - 1)
	e.under, e.over = 0, 0
	for _, v := range e.order {
		if err := ctx.Err(); err != nil {
			return err
		}
		least := math.Inf(-1)
		for k := e.FirstPick[v]; k < e.FirstPick[v+1]; k++ {
			residual, magnitude, chance := 1.0, 1.0, e.chance[e.FirstEdge[k]:]
			for i, to := range e.Successors(k) {
				term := float64(chance[i] * (e.x[min(to, outside)] - e.x[v]))
				residual, magnitude = residual+term, magnitude+math.Abs(term)
			}
			slack := float64(magnitude * epsilon * float64(len(e.Successors(k))+16*e.N))
			least, e.over = max(least, residual-slack), max(e.over, residual+slack)
		}
		e.under = max(e.under, -least)
	}
	if math.IsNaN(e.under + e.over) {
		return tooLarge("takes too many expected steps to bound in floating point")
	}
	return nil
}

func (e *expectation) worstStart() (worst uint32) {
	most := -1.0
	for v := range e.starts.All() {
		if e.x[v] > most {
			worst, most = v, e.x[v]
		}
	}
	return worst
}

// bounds encloses the value of the worst start.
func (e *expectation) bounds() (low, high float64) {
	const rounding = 0x1p-50
	most := e.x[e.worstStart()]
	if e.deterministic {
		return most, most
	}
	return most / (1 + e.under) * (1 - rounding), (most + rounding) / max(0, 1-e.over) * (1 + rounding)
}
