package shrink

import (
	"context"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search"
)

// searchSmaller tries the best witness with processes deleted, then new cases.
func (s *shrinker) searchSmaller(ctx context.Context, n int) error {
	p, err := s.task.Claim.At(ctx, n)
	if err != nil {
		return err
	}
	larger, err := s.task.Claim.At(ctx, len(s.best.Start))
	if err != nil {
		return err
	}
	p = p.Scratch()
	result, err := search.NewRunner(ctx, p).Retry(ctx, search.Plan{Seed: s.task.Seed}, deletions(s.best, larger.Model, p.Model))
	p.KeepWitness(result.Witness)
	s.budget -= result.Moves
	if result.Witness != nil {
		s.best = result.Witness
	}
	if err != nil || result.Witness != nil {
		return err
	}
	return s.search(ctx, n, false)
}

// mostNetworkCases is fewer than for shared memory, since each runs the user's handlers.
const mostNetworkCases = 200

func (s *shrinker) search(ctx context.Context, n int, simplest bool) error {
	numbering, err := s.task.Claim.Compiler.Numbering(ctx, n)
	if err != nil {
		return err
	}
	task := &search.Task{Problem: s.task.Claim.At, Sizes: []int{n}}
	// Small rings are cheap, and are where a miss would cost most.
	cases := min(max(200_000/n/n, 100), 3000, 1+s.budget/n/n/8)
	if s.task.Claim.Daemon.Events {
		cases = min(cases, mostNetworkCases)
	}
	err = search.Scheduler{Plan: search.Plan{Seed: ^s.task.Seed, Cases: cases, Simplest: simplest}}.Run(ctx, task)
	s.budget -= task.Moves + task.Cases*n*trapCost
	if task.Witness != nil && task.Witness.Compare(s.best, numbering) < 0 {
		s.best = task.Witness
	}
	return err
}

// deletions returns the cases left by cutting runs of processes out of a witness.
func deletions(w *engine.Witness, from, to *engine.Model) (cases []search.Case) {
	whole := search.CaseOf(w)
	offsets := []int{0, from.N - to.N}
	if len(whole.Picks) > 0 {
		mover := whole.Picks[len(whole.Picks)-1][0].Process
		offsets = append(offsets, (mover-to.N/2+from.N)%from.N, (mover+1-to.N+from.N)%from.N)
	}
	for _, offset := range offsets {
		c := search.Case{Start: make([]engine.State, to.N)}
		for p := range c.Start {
			c.Start[p] = from.Convert(w.Start[(offset+p)%from.N], to.Numbering)
		}
		for _, pick := range whole.Picks {
			var kept daemon.Pick
			for _, m := range pick {
				m.Process = (m.Process - offset + from.N) % from.N
				if m.Process < to.N {
					kept = append(kept, m)
				}
			}
			if len(kept) > 0 {
				c.Picks = append(c.Picks, kept)
			}
		}
		cases = append(cases, c)
	}
	return cases
}
