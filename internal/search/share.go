package search

import (
	"github.com/ringcheck/ringcheck/internal/engine"
)

// DefaultCases returns the cases a size that run to their end under the default
// budget: the fewer and smaller the sizes, the more.
func DefaultCases(sizes ...int) int {
	weight := 1.0
	for _, n := range sizes {
		weight += float64(n) * float64(n)
	}
	return Batches(int(min(max(4e6/weight, 100), 2000))) * BatchSize
}

const (
	// guidedWork is what the default budget gives the guided search for one property,
	// and guidedWorkAtOneSize the most of it that one size gets.
	guidedWork, guidedWorkAtOneSize = 1 << 25, 1 << 24
	// fullShareUpTo is the size past which shares shrink: a climb on a larger ring gets
	// less far for the same work, and most faults show on a small one too.
	fullShareUpTo = 16
	// workPerConfiguration bounds the share of a ring so small that more would only
	// repeat itself.
	workPerConfiguration = 64
)

// at returns the plan for a problem whose size is one of some that are searched. Under
// the default budget those share the work, so a proved size leaves its part to the rest.
func (plan Plan) at(p *engine.Problem, sizes []int) Plan {
	if plan.Cases > 0 {
		return plan
	}
	plan.Cases = DefaultCases(sizes...)
	var weights, boosts int64
	for _, n := range sizes {
		weights += shareWeight(n)
	}
	for batch := range Batches(plan.Cases) {
		boosts += int64(boostOf(batch))
	}
	share := min(guidedWork*shareWeight(p.N)/weights, guidedWorkAtOneSize)
	share = min(share, workPerConfiguration*configurations(p))
	plan.work = max(1, share/boosts/BatchSize)
	return plan
}

// workPerCase is what the guided search gets for each case that a user asked for:
// about one more run.
func workPerCase(p *engine.Problem) int64 {
	const least, most = 1 << 10, 1 << 14
	return min(max(least, 2*int64(p.N)*int64(p.N)), most, configurations(p))
}

// configurations returns their number, or some number past all the work that there is.
func configurations(p *engine.Problem) int64 {
	total := int64(1)
	for i := 0; i < p.N && total < guidedWork; i++ {
		total *= int64(min(p.States, guidedWork))
	}
	return total
}

func shareWeight(n int) int64 {
	const fullShare = 1 << 24
	return 1 + fullShare/int64(max(n, fullShareUpTo))
}
