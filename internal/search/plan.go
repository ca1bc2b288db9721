package search

import (
	"math/bits"
	"slices"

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
	// caseWork is the work after which a batch begins no further case under the default
	// budget, and firstCaseWork that of the first batch.
	caseWork, firstCaseWork int64
	// deep is the size's share of the deep search.
	deep deepWork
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
	// sharedCaseWork is what the cases that run to their end get, over all sizes and
	// batches alike. One size gets at most half of it, and one batch mostWorkOnCases.
	sharedCaseWork  = 1 << 27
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
	plan.deep = plan.deepShare(p, task.Sizes)
	if plan.Cases > 0 {
		return plan
	}
	plan.Cases = DefaultCases(task.Sizes...)
	plan.caseWork = min(sharedCaseWork/int64(max(2, len(task.Sizes))*Batches(plan.Cases)), mostWorkOnCases)
	if !p.Tabled() {
		plan.caseWork /= 2 // a long run meets views that no cache has, which cost more than is counted
	}
	plan.firstCaseWork = max(plan.caseWork, shareByRank(mostWorkOnCases, p.N, task.Sizes))
	var boosts int64
	for batch := range Batches(plan.Cases) {
		boosts += int64(boostOf(batch))
	}
	share := min(shareOf(p.N, task.Sizes), workPerConfiguration*configurations(p))
	plan.share = shareOf(p.N, task.Sizes)
	plan.work = max(1, share/boosts/BatchSize)
	return plan
}

// What the stages of the deep search get for one property, over all its sizes.
const (
	// explorationWork is doubled where a certificate must start in the premise, and doubled
	// again if there is no table: only then can a run go very far without repeating itself.
	explorationWork = 1 << 24
	// sharedSurveyWork is for the survey that all sizes share, and localSurveyWork for their own.
	sharedSurveyWork, localSurveyWork = 1 << 25, 1 << 24
	solvingWork                       = 1 << 23
	rareViewWork                      = 1 << 22
	// mostEvenShare bounds one size's part of the work that is shared evenly.
	mostEvenShare = 1 << 19
)

// deepShare returns what one of some sizes may spend on the deep search. A ring may close up
// at any size, so solving is shared evenly. A long run is cheapest on a small ring, so
// exploring goes by rank. Half of the work on rare views goes each way.
func (plan Plan) deepShare(p *engine.Problem, sizes []int) deepWork {
	evenly := func(work int64) int64 { return min(work/int64(len(sizes)), mostEvenShare) }
	exploration := int64(explorationWork)
	if followsPremise(&p.Goals[0]) {
		exploration <<= 1 + count(!p.Tabled())
	}
	return deepWork{
		exploration: plan.scaledDeepWork(shareByRank(exploration, p.N, sizes), p, sizes),
		survey:      plan.scaledDeepWork(evenly(localSurveyWork), p, sizes),
		solvedRings: plan.scaledDeepWork(evenly(solvingWork), p, sizes),
		rareViews:   plan.scaledDeepWork(evenly(rareViewWork)/2+shareByRank(rareViewWork, p.N, sizes)/2, p, sizes),
	}
}

// scaledDeepWork gives less to a tiny ring, to a plan with fewer cases than the default, and
// to states so wide that each one met must be stored.
func (plan Plan) scaledDeepWork(work int64, p *engine.Problem, sizes []int) int64 {
	if usual := int64(DefaultCases(sizes...)); plan.Cases > 0 {
		work = work * min(int64(plan.Cases), usual) / usual
	}
	if p.Wide() {
		work /= 4
	}
	return min(work, workPerConfiguration*configurations(p)) * plan.effort()
}

// shareByRank shares work among ascending sizes in the ratio 1/2² : 1/3² : 1/4² and so on.
// The largest gets at least as much as the third, for faults that only large rings have.
func shareByRank(work int64, n int, sizes []int) int64 {
	weight := func(rank int) int64 {
		if rank == len(sizes)-1 {
			rank = min(rank, 2)
		}
		return 1 << 30 / int64((rank+2)*(rank+2))
	}
	var weights int64
	for rank := range sizes {
		weights += weight(rank)
	}
	rank, _ := slices.BinarySearch(sizes, n)
	return work * weight(rank) / weights
}

// workOnCases returns what a batch may spend on the cases that run to their end.
func (plan Plan) workOnCases(batch int) int64 {
	switch {
	case !plan.byWork():
		return mostWorkOnCases * plan.effort()
	case batch == 0:
		return plan.firstCaseWork * plan.effort()
	}
	return plan.caseWork * plan.effort()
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
// what the cases took, and at least half of it.
func (plan Plan) guidedWork(p *engine.Problem, batch int, taken int64) int64 {
	const leastPart = 2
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
