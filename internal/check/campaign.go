package check

import (
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/search"
)

// Campaign follows the cases that a library draws, and then shrinks, and makes a
// report of them. It is for one goroutine at a time.
type Campaign struct {
	session   *Session
	inquiries []*inquiry
	plans     []string

	// drawn counts the cases up to the first failure, those of other shards included.
	drawn int
	// failure is the last that the library came to, and so its simplest.
	failure Finding
}

// NewCampaign begins a campaign by a library, whose name keeps its shards from
// merging with others.
func (s *Session) NewCampaign(ctx context.Context, library string) (*Campaign, error) {
	plans, err := s.shardPlans(ctx)
	for i := range plans {
		plans[i] += ", by " + library
	}
	return &Campaign{session: s, inquiries: newInquiries(s.claims), plans: plans}, err
}

// Drawn returns the number of cases up to the first failure.
func (c *Campaign) Drawn() int { return c.drawn }

// Failed reports whether a case has violated a property.
func (c *Campaign) Failed() bool { return c.failure.Found() }

// Violated returns the property that a case violates, or "". Once one has failed
// only that one counts, so that shrinking cannot slip to another failure.
func (c *Campaign) Violated(ctx context.Context, drawn Case) (string, error) {
	if c.Failed() {
		return c.stillViolated(ctx, drawn)
	}
	if shard := c.session.Settings.Shard; shard.Count > 1 && c.drawn%shard.Count != shard.Index-1 {
		c.drawn++
		return "", nil
	}
	for _, q := range c.inquiries {
		found, tally, err := q.claim.attack(ctx, drawn)
		if err != nil {
			return "", err
		}
		q.hunt.Count(len(drawn.Start), tally)
		if found.Found() {
			c.failure = found
			break
		}
	}
	c.drawn++
	return c.failure.Property(), nil
}

func (c *Campaign) stillViolated(ctx context.Context, drawn Case) (string, error) {
	found, _, err := c.failure.claim.attack(ctx, drawn)
	if found.Found() {
		c.failure = found
	}
	return found.Property(), err
}

// Report minimizes and confirms the failure, if there is one. A campaign that was
// not completed, or that failed, gives no ground to pass any other property.
func (c *Campaign) Report(ctx context.Context, completed bool) (Report, error) {
	var report Report
	for i, q := range c.inquiries {
		var gaps Gaps
		switch {
		case q.claim == c.failure.claim:
			q.hunt.Witness = c.failure.witness
			gaps.Batch = c.drawn
		case c.Failed():
			gaps.Unproved = "the cases ended when " + c.failure.Property() + " failed: mend that first"
		case !completed:
			gaps.CutShort = true
		}
		result, err := c.session.concludeOrCutShort(ctx, q, &gaps)
		if err != nil {
			return Report{}, err
		}
		if c.plans != nil {
			result.Share = &Share{Shard: c.session.Settings.Shard, Plan: c.plans[i], Gaps: gaps}
		}
		report.Results = append(report.Results, result)
	}
	return report, nil
}

// attack tries a case against the claim, and counts what it did.
func (c *claim) attack(ctx context.Context, drawn Case) (none Finding, tally search.Result, _ error) {
	p, err := c.At(ctx, len(drawn.Start))
	if err != nil {
		return none, tally, err
	}
	runner := search.NewRunner(ctx, p)
	outcome, err := runner.Try(ctx, drawn.Case)
	if err != nil {
		return none, tally, err
	}
	tally = search.Result{Cases: 1, Fired: slices.Clone(runner.Fired())}
	for _, moves := range tally.Fired {
		tally.Moves += moves
	}
	if outcome.Witness == nil {
		return none, tally, nil
	}
	return Finding{c, outcome.Witness}, tally, nil
}
