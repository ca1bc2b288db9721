package cases

import (
	"context"
	"fmt"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/search"
)

// Library describes a source of cases, such as rapid.
type Library struct {
	Name string
	// Usual is how many cases it draws by default. They share the default budget.
	Usual int
	// Unseeded is set if it chooses a seed of its own, which nobody can learn.
	Unseeded bool
}

// Campaign follows the cases that a library draws, and then shrinks, and makes a
// report of them. It is for one goroutine at a time.
type Campaign struct {
	session *check.Session
	run     *check.Run
	library Library

	// drawn counts the cases up to the first failure, those of other shards included.
	drawn int
	// drawnAt holds the sizes of those cases.
	drawnAt map[int]bool
	// failed is the property that the library is shrinking a case for. Its witness is the
	// last that the library came to, and so the simplest.
	failed *check.Evidence
	// burstsLeft is for shrinking, and found holds what was costly to find, by case: a
	// library runs a failing case again, and must get the same answer.
	burstsLeft int
	found      map[string]*engine.Witness
}

// shrinkBursts is how many simpler cases get a burst, if one found the failure. Any
// change to a case changes its burst, so a library gains little from more, and
// ringcheck's own shrinking follows.
const shrinkBursts = 32

// NewCampaign begins a campaign after the replay.
func NewCampaign(ctx context.Context, s *check.Session, replay check.Replay, library Library, warnings []string) (*Campaign, error) {
	run, err := watch.Run(ctx, func(ctx context.Context) (*check.Run, error) { return s.NewRun(ctx, replay) })
	if err != nil {
		return nil, err
	}
	run.Warnings = append(run.Warnings, warnings...)
	for i := range run.Plans {
		run.Plans[i].Driver = library.Name
		run.Plans[i].Unseeded = library.Unseeded
	}
	return &Campaign{session: s, run: run, library: library, drawnAt: map[int]bool{}, found: map[string]*engine.Witness{}}, nil
}

// Drawn returns the number of cases up to the first failure.
func (c *Campaign) Drawn() int { return c.drawn }

// Failed reports whether a case has violated a property.
func (c *Campaign) Failed() bool { return c.failed != nil }

// Violated returns the property that a case violates, or "". Once one has failed
// only that one counts, so that shrinking cannot slip to another failure.
func (c *Campaign) Violated(ctx context.Context, drawn Case) (string, error) {
	return watch.Run(ctx, func(ctx context.Context) (string, error) {
		if c.Failed() {
			return c.stillViolated(ctx, drawn)
		}
		if shard := c.session.Shard; shard.Count <= 1 || c.drawn%shard.Count == shard.Index-1 {
			if err := c.tryAll(ctx, drawn); err != nil {
				return "", err
			}
		}
		c.drawn++
		c.drawnAt[len(drawn.Start)] = true
		if !c.Failed() {
			return "", nil
		}
		return c.failed.Claim.Spec.Name, nil
	})
}

// tryAll tries a case against each property that can still pass, up to the first that fails.
func (c *Campaign) tryAll(ctx context.Context, drawn Case) error {
	for _, e := range c.run.Evidence {
		if hasGap(e) {
			continue
		}
		if err := tryCase(ctx, ctx, c.session, e, drawn); err != nil {
			return err
		}
		if e.Witness == nil && !hasGap(e) {
			if err := burst(ctx, c.session, e, drawn, c.library.Usual, false); err != nil {
				return err
			}
			if e.Witness != nil {
				c.burstsLeft = shrinkBursts
			}
		}
		if e.Witness != nil {
			c.failed = e
			c.found[keyOf(drawn)] = e.Witness
			return nil
		}
	}
	return nil
}

func keyOf(c Case) string { return fmt.Sprint(c.Start, c.Picks, c.Strategy, c.Seed) }

// stillViolated tries a case that the library has simplified.
func (c *Campaign) stillViolated(ctx context.Context, drawn Case) (string, error) {
	witness, err := c.witnessFor(ctx, drawn)
	if err != nil || witness == nil {
		return "", err
	}
	c.failed.Witness = witness
	return c.failed.Claim.Spec.Name, nil
}

func (c *Campaign) witnessFor(ctx context.Context, drawn Case) (*engine.Witness, error) {
	if known := c.found[keyOf(drawn)]; known != nil {
		return known, nil
	}
	p, err := drawn.problem(ctx, c.failed.Claim)
	if err != nil {
		return nil, err
	}
	outcome, err := search.NewRunner(ctx, p).Try(ctx, drawn.Case)
	p.KeepWitness(outcome.Witness)
	if err != nil || outcome.Witness != nil || c.burstsLeft == 0 {
		return outcome.Witness, err
	}
	c.burstsLeft--
	e := newEvidence(c.failed.Claim)
	err = burst(ctx, c.session, e, drawn, c.library.Usual, true)
	c.found[keyOf(drawn)] = e.Witness
	return e.Witness, err
}

// tryMissedSizes tries a case at each size that the library never drew, since a fault may
// show at one alone. Every shard has seen the same cases, so the first does it for all.
func (c *Campaign) tryMissedSizes(ctx context.Context) error {
	s := c.session
	for i, n := range s.Supported {
		if c.drawnAt[n] || c.Failed() || s.Shard.Index > 1 {
			continue
		}
		dice := engine.NewDice(s.Seed, uint64(n))
		drawn, err := Draw(ctx, s, func(label string, choices int) int {
			switch label {
			case "size":
				return i
			case "edit":
				return 0
			}
			return dice.IntN(choices)
		})
		if err != nil {
			return err
		}
		if err := c.tryAll(ctx, drawn); err != nil {
			return err
		}
	}
	return nil
}

// Report minimizes and confirms the failure, if there is one. A campaign that was
// not completed, or that failed, gives no ground to pass any other property.
func (c *Campaign) Report(ctx context.Context, completed bool) (report.Report, error) {
	return watch.Run(ctx, func(ctx context.Context) (report.Report, error) {
		if completed {
			err := c.tryMissedSizes(ctx)
			if err != nil && !check.Interrupted(ctx, err) {
				return report.Report{}, err
			}
			completed = err == nil
		}
		for _, e := range c.run.Evidence {
			e.Gaps.CutShort = !completed && !c.Failed()
			switch {
			case e == c.failed:
				e.Gaps.Batch = c.drawn
			case c.Failed():
				e.Gaps.Other = "the cases ended when " + c.failed.Claim.Spec.Name + " failed: mend that first"
			case completed:
				err := seekGrounds(ctx, c.session, e)
				e.Gaps.CutShort = err != nil
				if err != nil && !check.Interrupted(ctx, err) {
					return report.Report{}, err
				}
			}
		}
		return c.run.Report(ctx)
	})
}
