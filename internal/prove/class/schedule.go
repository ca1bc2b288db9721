package class

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// Prove tries the classes that are wanted, and then the others, each in order of their
// smallest sizes. A fault in user code is only an obstacle here, since it may lie at a size
// that nobody asked for. The error is that of ctx.
func (p *Prover) Prove(ctx context.Context, claim *engine.Claim, allowed Allowance) (Result, error) {
	s := &schedule{prover: p, claim: claim}
	if allowed.Spare > 0 {
		nextWanted := func(_ int, tried triedSizes) int { return p.nextWanted(allowed.Wanted, tried) }
		if err := s.run(ctx, allowed, nextWanted); err != nil {
			return Result{}, err
		}
		allowed.Work, allowed.Total, allowed.AtOnce = allowed.SpareEach, s.result.Work+allowed.Spare, false
	}
	err := s.run(ctx, allowed, func(last int, tried triedSizes) int { return p.next(ctx, last, tried) })
	slices.SortFunc(s.result.Proofs, func(a, b Proof) int { return cmp.Compare(a.N, b.N) })
	return s.result, err
}

// schedule is the progress on one claim.
type schedule struct {
	prover *Prover
	claim  *engine.Claim
	result Result
	tried  triedSizes
	// memory is the most that a class has needed.
	memory int64
	// over is set once no further class is worth trying.
	over bool
}

// chooser returns the size whose class is to be tried after that of last, or 0.
type chooser func(last int, tried triedSizes) int

// run tries classes until none is left, or the work has run out.
func (s *schedule) run(ctx context.Context, allowed Allowance, next chooser) error {
	for last := 0; !s.over; {
		wave := s.wave(last, next, allowed)
		if len(wave) == 0 || s.runsOutBefore(wave[0], allowed) {
			break
		}
		attempts, err := s.prover.attemptAll(ctx, s.claim, wave, allowed.Limits)
		if err != nil {
			return err
		}
		// Each is taken as if it had been tried alone, after those before it.
		for i, a := range attempts {
			if i > 0 && (next(last, s.tried) != wave[i] || s.runsOutBefore(wave[i], allowed)) {
				break
			}
			last = wave[i]
			s.take(a)
		}
	}
	return ctx.Err()
}

func (s *schedule) runsOutBefore(n int, allowed Allowance) bool {
	if s.result.Work >= allowed.Total || len(s.tried) == mostClasses {
		s.result.Obstacle = cmp.Or(s.result.Obstacle, fmt.Sprintf("the work ran out before the sizes like N=%d", n))
		s.over = true
	}
	return s.over
}

func (s *schedule) take(a attempt) {
	s.tried, s.over = append(s.tried, a.sizes), a.final
	s.result.Work += a.work
	s.memory = max(s.memory, a.memory)
	s.result.Obstacle = cmp.Or(s.result.Obstacle, a.obstacle)
	if len(a.proof.Sizes) > 0 {
		s.result.Proofs = append(s.result.Proofs, a.proof)
	}
}

// wave returns the next size to try. For work at once, it adds those that would follow
// if their callbacks read what the latest class's did.
func (s *schedule) wave(last int, next chooser, allowed Allowance) (wave []int) {
	// Later classes need more memory, and one that outgrows its share must be done again.
	const roomToGrow = 16
	width := 1
	if allowed.AtOnce && len(s.tried) > 0 {
		width = max(1, int(min(int64(runtime.GOMAXPROCS(0)), allowed.Memory/(roomToGrow*s.memory+1))))
	}
	for expected := slices.Clone(s.tried); len(wave) < width; {
		if last = next(last, expected); last == 0 {
			break
		}
		reads := expected.latestReads()
		wave, expected = append(wave, last), append(expected, tried{run: alike(last, reads), reads: reads})
	}
	return wave
}

// tried is the sizes that one attempt has dealt with.
type tried struct {
	run   sizes.Run
	reads core.Reads
	// members, if set, narrows the run.
	members *survey
}

type triedSizes []tried

func (all triedSizes) has(n int) bool {
	for i := range all {
		if t := &all[i]; t.run.Has(n) && (t.members == nil || n == t.run.From || n >= t.members.next() || t.members.has(n)) {
			return true
		}
	}
	return false
}

func (all triedSizes) latestReads() core.Reads {
	if len(all) == 0 {
		return core.Reads{}
	}
	return all[len(all)-1].reads
}

// next returns the first supported size after last that has not been tried, or 0.
func (p *Prover) next(ctx context.Context, last int, tried triedSizes) int {
	const small = 64 // worth no survey
	var supported *survey
	for _, t := range tried {
		if t.members == nil && t.run == (sizes.Run{From: t.run.From, Step: 1}) && t.run.From <= last {
			return 0
		}
	}
	for n := max(last+1, verify.LeastSize); n <= p.UpTo; n++ {
		switch {
		case tried.has(n):
		case n <= small || p.compiler.Program.Supports == nil:
			if safely(p.supports, n) {
				return n
			}
		default:
			if supported == nil {
				supported = p.Supported(ctx).survey
			}
			if n >= supported.next() {
				return 0
			}
			if supported.has(n) {
				return n
			}
		}
	}
	return 0
}

// nextWanted returns the smallest size that is likely to share its class with a wanted
// one, and has not been tried. It returns 0 if all that are wanted have been.
func (p *Prover) nextWanted(wanted []int, tried triedSizes) int {
	i := slices.IndexFunc(wanted, func(n int) bool { return n >= verify.LeastSize && !tried.has(n) })
	if i < 0 {
		return 0
	}
	for n := verify.LeastSize; n < wanted[i]; n++ {
		if !tried.has(n) && alike(n, tried.latestReads()).Has(wanted[i]) && safely(p.supports, n) {
			return n
		}
	}
	return wanted[i]
}

// attemptAll tries some classes at once, in part of the memory. One that does not fit in
// its share is tried again alone.
func (p *Prover) attemptAll(ctx context.Context, claim *engine.Claim, wave []int, limits proof.Limits) ([]attempt, error) {
	attempts := make([]attempt, len(wave))
	if len(wave) > 1 {
		share := limits
		share.Memory /= int64(2 * len(wave))
		err := watch.Each(ctx, len(wave), func(ctx context.Context) func(int) error {
			return func(i int) error {
				attempts[i] = p.attempt(ctx, claim, wave[i], share)
				return nil
			}
		})
		if err != nil {
			return nil, err
		}
	}
	for i, n := range wave {
		if len(wave) == 1 || attempts[i].stopped {
			attempts[i] = p.attempt(ctx, claim, n, limits)
		}
		if attempts[i].final {
			return attempts[:i+1], ctx.Err()
		}
	}
	return attempts, ctx.Err()
}
