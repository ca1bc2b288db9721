package exact

import (
	"context"
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/internal/search/mdp"
)

// expectation is an estimate x of the worst expected cost from each node, in a
// graph where no run meets an end component.
//
// The true values are the one fixed point of B, where (Bx)(v) is the most, over v's
// picks, of the pick's cost plus the mean of x after it. Say that -under ≤ Bx - x ≤
// over everywhere. If no pick is free and over < 1, then B raises x/(1+under) and
// lowers x/(1-over), so those enclose the fixed point, however x was found. In any
// case x is off by at most under or over for each step that a run can expect to take.
type expectation struct {
	graph  *mdp.Graph
	labels labels
	starts mdp.Set
	budget *budget
	// rounding bounds the operations that have rounded each chance.
	rounding int

	// x has one more entry than there are nodes, for mdp.Outside.
	x           []float64
	under, over float64
	// horizon, if some picks are free, is at least the expected steps from any start.
	horizon float64

	order []uint32 // the nodes that runs reach, by strong component, sinks first
	ends  []uint32 // where each component ends in order
}

// solve fills in x for some nodes, which runs leave only to end.
func (e *expectation) solve(ctx context.Context, nodes mdp.Set) error {
	part := mdp.Part{Graph: e.graph, NodeSet: nodes, PickSet: mdp.FullSet(e.graph.Picks())}
	err := part.StrongComponents(ctx, func(nodes []uint32) {
		e.order = append(e.order, nodes...)
		slices.Reverse(e.order[len(e.order)-len(nodes):]) // values then flow against the search
		e.ends = append(e.ends, uint32(len(e.order)))
	})
	if err != nil {
		return err
	}
	e.x = make([]float64, e.graph.Nodes()+1)
	if e.deterministic() {
		for _, v := range e.order { // there is no cycle, so one pass is exact
			e.x[v], _ = e.best(v)
		}
		return nil
	}
	if slices.Contains(e.labels.cost, 0) {
		const roughly = 0.1
		steps := *e
		steps.labels.cost = nil
		steps.x = slices.Clone(e.x)
		if err := steps.refine(ctx, func(low float64) float64 { return roughly * low }); err != nil {
			return err
		}
		_, e.horizon = steps.bounds()
	}
	return e.refine(ctx, func(float64) float64 { return Precision })
}

func (e *expectation) deterministic() bool { return e.labels.chance == nil }

// refine iterates until the bounds are within a gap, which may depend on the lower
// one, or can come no closer.
func (e *expectation) refine(ctx context.Context, gap func(low float64) float64) error {
	// The residual must be small against the largest value, which is not yet known.
	for tolerance := gap(1) / 1000; ; {
		changed, stopped := e.iterate(ctx, tolerance)
		if stopped != nil && !isTooLarge(stopped) {
			return stopped
		}
		if err := e.certify(ctx); err != nil {
			return err
		}
		low, high := e.bounds()
		switch {
		case high-low <= gap(low):
			return nil
		case stopped == nil && changed:
			tolerance = min(tolerance/4, gap(low)/4/max(low, e.horizon))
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
					e.x[v] = value
					changed = true
				}
				edges += 2 + len(e.graph.Edges(v))
				if edges < batch {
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
	g, outside := e.graph, uint32(len(e.x)-1)
	pick = g.FirstPick[v]
	for k := g.FirstPick[v]; k < g.FirstPick[v+1]; k++ {
		cost := float64(e.labels.costOf(k))
		if e.deterministic() {
			cost += e.x[min(g.Successors(k)[0], outside)]
		} else {
			chance, leaves := e.labels.chance[g.FirstEdge[k]:], 0.0
			for i, to := range g.Successors(k) {
				if to != v {
					// The conversion forbids a fused multiply-add, which only some machines have.
					cost += float64(chance[i] * e.x[min(to, outside)])
					leaves += chance[i]
				}
			}
			cost /= leaves
		}
		if cost > value {
			value, pick = cost, k
		}
	}
	return value, pick
}

// certify bounds Bx - x, allowing for rounding here and in the chances.
func (e *expectation) certify(ctx context.Context) error {
	const epsilon = 0x1p-52
	g, outside := e.graph, uint32(len(e.x)-1)
	e.under, e.over = 0, 0
	for _, v := range e.order {
		if err := ctx.Err(); err != nil {
			return err
		}
		least := math.Inf(-1)
		for k := g.FirstPick[v]; k < g.FirstPick[v+1]; k++ {
			residual := float64(e.labels.costOf(k))
			magnitude, chance := residual, e.labels.chance[g.FirstEdge[k]:]
			for i, to := range g.Successors(k) {
				term := float64(chance[i] * (e.x[min(to, outside)] - e.x[v]))
				residual += term
				magnitude += math.Abs(term)
			}
			slack := float64(magnitude * epsilon * float64(len(g.Successors(k))+e.rounding))
			least = max(least, residual-slack)
			e.over = max(e.over, residual+slack)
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
	switch {
	case e.deterministic():
		return most, most
	case e.horizon > 0:
		low = most - float64(e.under*e.horizon)
		high = most + float64(e.over*e.horizon)
	default:
		low = most / (1 + e.under)
		high = (most + rounding) / max(0, 1-e.over)
	}
	return low * (1 - rounding), high * (1 + rounding)
}
