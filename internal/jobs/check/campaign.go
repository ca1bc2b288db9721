package check

import (
	"context"
	"fmt"
)

// Campaign follows the cases that a library draws, and then shrinks, and makes a
// report of them. It is for one goroutine at a time.
type Campaign struct {
	session   *Session
	inquiries []*inquiry
	plans     []string
	// usual is the library's default number of cases.
	usual int

	// drawn counts the cases up to the first failure, those of other shards included.
	drawn int
	// failure is the last that the library came to, and so its simplest.
	failure Finding
	// burstsLeft is for shrinking, and failures holds what those found, by case: a
	// library runs a failing case again, and must get the same answer.
	burstsLeft int
	failures   map[string]Finding
}

// shrinkBursts is how many simpler cases get a burst, if one found the failure. Any
// change to a case changes its burst, so a library gains little from more, and
// ringcheck's own shrinking follows.
const shrinkBursts = 32

// NewCampaign begins a campaign by a library, whose name keeps its shards from
// merging with others. Its usual number of cases share the default budget.
func (s *Session) NewCampaign(ctx context.Context, library string, usual int) (*Campaign, error) {
	plans, err := s.shardPlans(ctx)
	for i := range plans {
		plans[i] += ", by " + library
	}
	return &Campaign{session: s, inquiries: newInquiries(s.claims), plans: plans, usual: usual, failures: map[string]Finding{}}, err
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
		if err := c.attack(ctx, q, drawn); err != nil {
			return "", err
		}
		if c.Failed() {
			break
		}
	}
	c.drawn++
	return c.failure.Property(), nil
}

func (c *Campaign) attack(ctx context.Context, q *inquiry, drawn Case) error {
	a := attack{session: c.session, claim: q.claim}
	found, err := a.try(ctx, drawn)
	if err == nil && !found.Found() {
		found, err = a.burst(ctx, drawn, c.usual, false)
		if found.Found() {
			c.burstsLeft = shrinkBursts
			c.failures[keyOf(drawn)] = found
		}
	}
	if err != nil {
		return err
	}
	a.tally.Cases = 1
	q.hunt.Count(len(drawn.Start), a.tally)
	if found.Found() {
		c.failure = found
	}
	return nil
}

func keyOf(c Case) string { return fmt.Sprint(c.Start, c.Picks, c.Strategy, c.Seed) }

func (c *Campaign) stillViolated(ctx context.Context, drawn Case) (_ string, err error) {
	a := attack{session: c.session, claim: c.failure.claim}
	found := c.failures[keyOf(drawn)]
	if !found.Found() {
		found, err = a.try(ctx, drawn)
	}
	if err == nil && !found.Found() && c.burstsLeft > 0 {
		c.burstsLeft--
		found, err = a.burst(ctx, drawn, c.usual, true)
		c.failures[keyOf(drawn)] = found
	}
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
