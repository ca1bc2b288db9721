package exact

import (
	"cmp"
	"context"
	"math"

	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// reserve pays for the survey, unless a sample shows that the job cannot fit.
func (s *survey) reserve(ctx context.Context) error {
	classes := float64(s.space.codes)
	if s.space.rotates {
		classes /= float64(s.job.problem.N)
	}
	work := classes * s.loadWork()
	bytes := float64(s.space.codes)*s.space.rotationBytes() + classes*s.classBytes()
	if err := s.refuseEarly(ctx, classes, work, bytes); err != nil {
		return err
	}
	return s.job.budget.reserve(work, bytes)
}

// loadWork is the work of looking at one configuration.
func (s *survey) loadWork() float64 {
	p, g := s.job.problem, s.job.goal
	work := tabledViewWork
	if !p.Tabled() {
		work = directViewWork
	}
	if g.From.IsOpaque() || g.To.IsOpaque() || p.Assume.IsOpaque() {
		work += opaqueWork
	}
	return float64(work * p.N)
}

func (s *survey) classBytes() float64 {
	const markBytes, setBytes = 1.25, 4
	bytes := markBytes
	if s.remembers() {
		bytes += setBytes
	}
	if s.job.goal.HasHolders() {
		bytes += setBytes
	}
	return bytes
}

// cost returns the work and memory of visiting the steps of the classes.
func (s *survey) cost(classes float64, steps size) (work, bytes float64) {
	work = pickWork*steps.picks + steps.edges*(1+s.space.lookupWork())
	switch g := s.job.goal; {
	case g.Step.CallsUser():
		return work + steps.edges*opaqueWork*float64(s.job.problem.N), 0
	case g.OneStep():
		return work, 0
	case s.remembers():
		return work * rememberedWork, 0 // the memory is paid for as the graph grows
	}
	return work + classes*s.loadWork(), classes*nodeBytes + s.graphBytes(steps)
}

func (s *survey) graphBytes(steps size) float64 {
	pickBytes, edgeBytes := 4.25, 4.0
	if s.needs.identities {
		pickBytes += 4
	}
	if s.needs.costs() {
		pickBytes++
	}
	if s.needs.chances {
		edgeBytes += 8
	}
	return pickBytes*steps.picks + edgeBytes*steps.edges
}

const (
	// firstSamples is the size of the first sample. A close call gets one that is
	// sampleGrowth times as large, while that is far cheaper than the survey.
	firstSamples, sampleGrowth, mostSamples = 512, 16, 1 << 17
	// standardErrors is how far past a limit an estimate must be.
	standardErrors = 4
	// mostDoubt is the largest share by which an estimate is taken to be too high. It
	// always applies if nodes have a past, whose number is only guessed.
	mostDoubt = 1.0 / 3
)

// refuseEarly refuses a job that a sample shows to be past its limits, given the
// cost of the survey. What is too close to call is left to the exact count.
func (s *survey) refuseEarly(ctx context.Context, classes, work, bytes float64) error {
	if s.space.codes <= firstSamples/4 {
		return nil // counting them all is as quick
	}
	c := s.space.newCursor(ctx)
	for samples := firstSamples; ; samples *= sampleGrowth {
		steps, doubt := s.sample(ctx, c, samples, classes)
		if err := cmp.Or(c.eval.Err(), ctx.Err()); err != nil {
			return err
		}
		moreWork, moreBytes := s.cost(classes, steps)
		check := func(share float64) error { return s.job.budget.check(work+moreWork*share, bytes+moreBytes*share) }
		if check(1-doubt) != nil {
			return check(1)
		}
		if check(1+doubt) == nil || samples >= mostSamples || float64(samples*sampleGrowth) > classes/sampleGrowth {
			return nil
		}
	}
}

// sample estimates the steps of all the classes, and the share of that which may be
// an error.
func (s *survey) sample(ctx context.Context, c *cursor, samples int, classes float64) (steps size, doubt float64) {
	dice := engine.NewDice(uint64(s.space.codes), uint64(samples))
	var squares float64
	for i := 0; i < samples && ctx.Err() == nil; i++ {
		c.load(uint32(dice.Below(uint64(s.space.codes))))
		m := s.markOf(c)
		if !s.expands(m) || s.remembers() && !m.isStart() {
			continue
		}
		here, weight := c.size(), classes/float64(samples)
		if s.remembers() {
			weight *= max(1, here.picks/4) // one step already leaves another past for most picks
		}
		edges := float64(here.edges * weight)
		steps.add(size{float64(here.picks * weight), edges})
		squares += float64(edges * edges)
	}
	if steps.edges > 0 {
		doubt = standardErrors * math.Sqrt(max(0, squares/(steps.edges*steps.edges)-1/float64(samples)))
	}
	if s.remembers() {
		return steps, mostDoubt
	}
	// A few heavy classes make a sample uneven, but seldom make it too high.
	return steps, min(doubt, mostDoubt)
}
