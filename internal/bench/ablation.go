package bench

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/ringcheck/ringcheck/internal/bench/subjects"
	"github.com/ringcheck/ringcheck/internal/search"
	"github.com/ringcheck/ringcheck/internal/sizes"
)

var techniques = []struct {
	head    string
	without search.Technique
}{
	{"Everything", 0},
	{"No shaped starts", search.Shapes},
	{"No sampling", search.Sampling},
	{"No strategies", search.Strategies},
	{"No near misses", search.NearMisses},
	{"No echoes", search.Echoes},
	{"No climbing", search.Climbing},
	{"No probes", search.Probes},
}

func (b *bench) ablation(ctx context.Context) error {
	b.say("## What each technique is worth")
	b.say("The search alone, with one technique off at a time. Each trial has one core. A cell gives how many of\n"+
		"%d trials found the fault within the cap and, of those, the median cases and time.", b.Seeds)
	heads := []string{"Fault", "N", "Cap"}
	for _, t := range techniques {
		heads = append(heads, t.head)
	}
	b.table(heads...)
	variants, contests := b.contests()
	for _, c := range variants {
		if len(c.Large) == 0 {
			contests = append(contests, contest{c.Subject, []int{slices.Max(c.Violated)}, c.cap})
		}
	}
	for _, c := range contests {
		cells := []string{c.Name, sizes.Format(c.sizes), duration(c.cap)}
		for _, t := range techniques {
			outcomes, err := b.trials(func(seed uint64) (outcome, error) {
				return job{Kind: "ablation", Subject: c.Name, Sizes: c.sizes, Seed: seed, Cap: c.cap, Without: t.without}.run(ctx, 1)
			})
			if err != nil {
				return err
			}
			found := where(outcomes, outcome.found)
			cell := fmt.Sprintf("%d/%d", len(found), len(outcomes))
			if len(found) > 0 {
				cell += fmt.Sprintf(", %s, %s",
					figure(float64(median(found, func(o outcome) int { return o.Cases }))),
					duration(median(found, func(o outcome) time.Duration { return o.After })))
			}
			cells = append(cells, cell)
		}
		b.row(cells...)
	}
	return nil
}

func findWithout(ctx context.Context, j job) (outcome, error) {
	subject, err := subjects.Named(j.Subject)
	if err != nil {
		return outcome{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, j.Cap)
	defer cancel()
	began := time.Now()
	cases, err := subject.Search(ctx, search.Plan{Seed: j.Seed, Cases: endless, Without: j.Without}, j.Sizes)
	return outcome{Found: cases > 0, After: time.Since(began), Cases: cases}, err
}
