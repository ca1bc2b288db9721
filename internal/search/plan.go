package search

import (
	"math/bits"

	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// Plan says which cases to run.
type Plan struct {
	Seed uint64
	// Cases is their number at each size, over all batches. Zero leaves it to the
	// default budget, which counts work.
	Cases int
	// Endless says that Cases is only a ceiling, since time ends the search.
	Endless bool
	// Effort multiplies the budgets of a case. Zero means 1.
	Effort int
	// Simplest runs every case and keeps the simplest violation, not the first.
	Simplest bool

	// work is the share of each case under the default budget, or 0.
	work int64
	// share is that of the whole size.
	share int64
}

// DefaultCases returns how many cases run to their end at each size, under the default
// budget: 4 million over the sum of N², from 100 to 2,000.
func DefaultCases(sizes ...int) int {
	weight := 1.0
	for _, n := range sizes {
		weight += float64(n) * float64(n)
	}
	return Batches(int(min(max(4e6/weight, 100), 2000))) * BatchSize
}

const (
	// sharedWork is what the default budget gives one property, over all its sizes, and
	// workAtOneSize the most of it that one size gets.
	sharedWork, workAtOneSize = 1 << 25, 1 << 24
	// mostWorkOnCases is the work after which a batch begins no further case.
	mostWorkOnCases = 1 << 24
	// fullShareUpTo is the size past which shares shrink: a climb on a larger ring gets
	// less far for the same work, and most faults show on a small one too.
	fullShareUpTo = 16
	// workPerConfiguration bounds the share of a ring so small that more would only
	// repeat itself.
	workPerConfiguration = 64
)

// at returns the plan for one of a task's problems. Under the default budget the task's
// sizes share the work, so a proved size leaves its part to the rest.
func (plan Plan) at(p *engine.Problem, task *Task) Plan {
	if plan.Cases > 0 {
		return plan
	}
	plan.Cases = DefaultCases(task.Sizes...)
	var boosts int64
	for batch := range Batches(plan.Cases) {
		boosts += int64(boostOf(batch))
	}
	share := min(shareOf(p.N, task.Sizes), workPerConfiguration*configurations(p))
	plan.share = shareOf(p.N, task.Sizes)
	plan.work = max(1, share/boosts/BatchSize)
	return plan
}

func (plan Plan) byWork() bool { return plan.work > 0 }

func (plan Plan) effort() int64 { return int64(max(1, plan.Effort)) }

func (plan Plan) casesIn(batch int) int { return min(BatchSize, plan.Cases-batch*BatchSize) }

// boostOf multiplies what a batch may spend, so that a few go deep: every fourth gets
// four times as much, every sixteenth sixteen.
func boostOf(batch int) int { return 1 << min(bits.TrailingZeros(uint(batch+1))&^1, 6) }

// guidedWork returns what a batch may spend on the guided search, once its cases have
// taken some work. Under the default budget they come out of the same share, so a
// protocol with short runs gets many more of them: the batch gets its share less twice
// what the cases took, and at least a quarter of it.
func (plan Plan) guidedWork(p *engine.Problem, batch int, taken int64) int64 {
	const leastPart = 4
	scale := int64(plan.casesIn(batch)*boostOf(batch)) * plan.effort()
	if !plan.byWork() {
		return scale * workPerCase(p)
	}
	share := scale * plan.work
	if hasDeadline(&p.Goals[0]) {
		return share // only a climb comes near a bound
	}
	return max(share-2*taken, share/leastPart)
}

// workPerCase is what the guided search gets for each case that a user asked for:
// 2N², about one more run, from 2¹⁰ to 2¹⁴.
func workPerCase(p *engine.Problem) int64 {
	const least, most = 1 << 10, 1 << 14
	return min(max(least, 2*int64(p.N)*int64(p.N)), most, configurations(p))
}

// configurations returns their number, or some number past all the work that there is.
func configurations(p *engine.Problem) int64 {
	total := int64(1)
	for i := 0; i < p.N && total < sharedWork; i++ {
		total *= int64(min(p.States, sharedWork))
	}
	return total
}

// shareOf returns the part of the default budget that one of some sizes gets. Sizes up
// to 16 weigh alike, and larger ones in proportion to 1/N.
func shareOf(n int, sizes []int) int64 {
	var weights int64
	for _, size := range sizes {
		weights += shareWeight(size)
	}
	return min(sharedWork*shareWeight(n)/weights, workAtOneSize)
}

func shareWeight(n int) int64 {
	const fullShare = 1 << 24
	return 1 + fullShare/int64(max(n, fullShareUpTo))
}
