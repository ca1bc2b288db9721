package shrink

import (
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

const (
	// closeOffsets is the largest gap within a cluster of offsets.
	closeOffsets = 64
	// clusterBudget is the most states that the checker may be asked to look at.
	clusterBudget = 1 << 18
)

// cluster is a stretch of a variable's offsets, with both its ends in use.
type cluster struct{ low, high uint64 }

// clusterMover makes the values in a wide witness small. Those are mostly arbitrary, but for
// being equal or close to each other. So it moves each cluster of them as a whole, all through
// the witness, for as long as the checker confirms the result.
type clusterMover struct {
	claim  *engine.Claim
	model  *engine.Model
	best   *engine.Witness
	budget int
}

// lowerClusters returns the witness with its large variables lowered: first all that have one
// range, since they may be compared with each other, and then each alone.
func lowerClusters(ctx context.Context, claim *engine.Claim, model *engine.Model, w *engine.Witness) *engine.Witness {
	m := clusterMover{claim: claim, model: model, best: w, budget: clusterBudget}
	for i := range model.Variables {
		v := &model.Variables[i]
		if v.Last <= closeOffsets {
			continue
		}
		var alike []*core.Variable
		for j := range model.Variables {
			if other := &model.Variables[j]; other.Min == v.Min && other.Last == v.Last {
				alike = append(alike, other)
			}
		}
		if len(alike) > 1 && alike[0] == v {
			m.lower(ctx, alike)
		}
		m.lower(ctx, []*core.Variable{v})
	}
	return m.best
}

// lower packs the clusters of some variables towards their least value.
func (m *clusterMover) lower(ctx context.Context, variables []*core.Variable) {
	last := variables[0].Last
	clusters := m.clusters(variables)
	// A cluster may go round the end of the range by chance.
	if top := clusters[len(clusters)-1]; last-top.high < closeOffsets && m.try(ctx, variables, cluster{0, last}, top.low) {
		clusters = m.clusters(variables)
	}
	var free uint64
	for _, c := range clusters {
		end := c.high
		for _, to := range [...]uint64{free, free + 1, free + closeOffsets} {
			if to < c.low && m.try(ctx, variables, c, c.low-to) {
				end -= c.low - to
				break
			}
		}
		if end != c.high || c.low <= free+closeOffsets {
			free = end + 1
		}
	}
}

// clusters lists them in ascending order.
func (m *clusterMover) clusters(variables []*core.Variable) (clusters []cluster) {
	var offsets []uint64
	m.best.Mapped(func(s engine.State) engine.State {
		for _, v := range variables {
			offsets = append(offsets, v.Get(s))
		}
		return s
	})
	slices.Sort(offsets)
	for i, offset := range offsets {
		if i == 0 || offset-offsets[i-1] > closeOffsets {
			clusters = append(clusters, cluster{low: offset})
		}
		clusters[len(clusters)-1].high = offset
	}
	return clusters
}

// try lowers the offsets in a cluster by some amount, if the witness still is one.
func (m *clusterMover) try(ctx context.Context, variables []*core.Variable, c cluster, by uint64) bool {
	if m.budget <= 0 || ctx.Err() != nil {
		return false
	}
	lowered := m.best.Mapped(func(s engine.State) engine.State {
		m.budget--
		for _, v := range variables {
			if offset := v.Get(s); c.low <= offset && offset <= c.high {
				s = v.Set(s, v.Sub(offset, by))
			}
		}
		return s
	})
	if _, err := m.claim.Certify(ctx, lowered); err != nil {
		return false
	}
	m.best = lowered
	return true
}
