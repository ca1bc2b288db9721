package search

import "github.com/ringcheck/ringcheck/internal/model/engine"

const (
	// A burst with less work than leastBurst is over before its climb gets anywhere. One
	// with mostBurst takes some tenths of a second.
	leastBurst, mostBurst = 1 << 17, 1 << 22
	// leastEach is what a case gets on average, however small the share of its size.
	leastEach = 1 << 10
	// unguidedPart is what a goal without a lifetime gets of the work for one that has.
	unguidedPart = 4
)

// BurstShare spreads the guided search's default budget over the cases that a library
// draws evenly from some sizes. One case in every gets a burst of so much work.
func BurstShare(p *engine.Problem, sizes []int, cases int) (work, every int) {
	share := shareOf(p.N, sizes)
	if !hasLifetime(&p.Goals[0]) {
		share /= unguidedPart
	}
	share = max(1, min(share, workPerConfiguration*configurations(p)))
	each := max(share*int64(len(sizes))/int64(cases), min(share, leastEach))
	burst := max(each, min(share, leastBurst))
	return int(min(burst, mostBurst)), int((burst + each/2) / each)
}

// Fired counts the moves of each action since the runner's last batch or burst began.
func (r *Runner) Fired() []int { return r.ring.Fired }
