package levels

import (
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/internal/prove/class"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
	"github.com/ringcheck/ringcheck/internal/prove/walk"
)

// neverGrows finds the sizes at which no step raises the user's own level.
func (f *finder) neverGrows() (class.Finding, error) {
	q := walk.Question{Before: f.Claim.Premise, Sizes: verify.EveryLength()}
	g, sum := f.weighed(q)
	if f.Claim.Test.ReadRight() && !f.Table.TwoWay {
		q.TwoWay = true
		g, sum = f.weighed(q)
	}
	if g == nil {
		return class.Finding{}, nil
	}
	if slices.ContainsFunc(sum.plain, func(w float64) bool { return math.Abs(w) > verify.MostWeight }) {
		return class.Finding{}, class.NoProoff("needs weights of at most %d", verify.MostWeight)
	}
	var growing verify.Lengths
	if sum.keptEqual(f.meter, g, 0) == nil {
		growing = f.growingSizes(g, sum)
	}
	finding, err := f.walk.Finding(growing)
	finding.Certificate.Safety = new(verify.Safety)
	if err != nil || growing.Listed == nil {
		return finding, err
	}
	q.Sizes = finding.Certificate.Sizes.Only
	if len(q.Sizes.Listed) <= 2*longestSizes {
		if g, sum = f.weighed(q); g != nil && sum.keptEqual(f.meter, g, 0) != nil {
			return finding, nil
		}
	}
	return finding, class.NoProof("finds that the sum grows on some large ring")
}

// weighed returns a graph, which is nil if the meter stops, and the user's weight of each window.
func (f *finder) weighed(q walk.Question) (g *walk.Graph, sum weights) {
	if g = f.walk.Graph(q); g == nil {
		return nil, sum
	}
	for _, w := range g.Windows {
		sum.plain = append(sum.plain, float64(f.Claim.Test.Weight(verify.View{Place: w.Place, Left: w.Left, Self: w.Self, Right: w.Right})))
	}
	return g, sum
}

// growingSizes finds the small rings on which a step raises a sum, and carries their pattern
// on. With no pattern, it takes all larger rings to be such.
func (f *finder) growingSizes(g *walk.Graph, sum weights) verify.Lengths {
	const followed = longestSizes
	rises := changes(g, sum.plain)
	grows := make([]bool, followed)
	best := slices.Repeat([]float64{math.Inf(-1)}, g.Nodes)
	best[walk.Source] = 0
	for n := 1; n < followed && f.meter.Spend(len(g.Edges)/2); n++ {
		next := slices.Repeat([]float64{math.Inf(-1)}, g.Nodes)
		for i, e := range g.Edges {
			next[e.To] = max(next[e.To], best[e.From]+rises[i])
		}
		best, grows[n] = next, next[walk.Sink] > 0
	}
	if pattern, found := class.Guess(func(n int) bool { return grows[n] }, verify.LeastSize, followed); found {
		return pattern
	}
	return class.Periodic(func(n int) bool { return n >= followed || grows[n] }, followed, 1)
}
