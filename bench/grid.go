//go:build bench

package main

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"sync"
	"time"

	"github.com/ringcheck/ringcheck/bench/internal/catalogue"
	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/testkit/disguise"
)

// row is a fault, or a family of them that get one trial each.
type row struct {
	name    string
	entries []catalogue.Entry
	// sizes are where to look. Without them, each entry has its first large size.
	sizes []int
	// minimum, if set, is the smallest counterexample.
	minimum *fuzz.Transcript
}

// column is a job without its fault, sizes and seed.
type column struct {
	head string
	job  job
	// disguise is a key of disguises.
	disguise string
}

var disguises = map[string]func(seed uint64) disguise.Disguise{
	"":        func(uint64) disguise.Disguise { return disguise.Disguise{} },
	"mirror":  func(uint64) disguise.Disguise { return disguise.Disguise{Mirror: true} },
	"turn":    func(seed uint64) disguise.Disguise { return disguise.Disguise{Turn: true, Seed: seed} },
	"shuffle": func(seed uint64) disguise.Disguise { return disguise.Disguise{Shuffle: true, Seed: seed} },
	"random":  disguise.Random,
}

// grid writes a table with a total, and returns the outcomes by row and column.
func (b *bench) grid(ctx context.Context, rows []row, columns []column) ([][][]outcome, error) {
	heads := []string{"Claim", "N"}
	for _, c := range columns {
		heads = append(heads, c.head)
	}
	b.table(heads...)
	all := make([][][]outcome, len(rows))
	totals := make([][]outcome, len(columns))
	for i, r := range rows {
		cells := []string{r.name, sizes.Format(r.sizes)}
		for k, c := range columns {
			outcomes, err := b.trials(ctx, b.jobs(r, c))
			if err != nil {
				return nil, err
			}
			r.judge(outcomes)
			all[i] = append(all[i], outcomes)
			totals[k] = append(totals[k], outcomes...)
			cells = append(cells, tally(outcomes)+c.details(outcomes))
		}
		b.row(cells...)
	}
	cells := []string{"**All**", ""}
	for _, outcomes := range totals {
		cells = append(cells, tally(outcomes))
	}
	b.row(cells...)
	return all, nil
}

func (b *bench) jobs(r row, c column) (jobs []job) {
	seeds := b.seeds
	if len(r.entries) > 1 {
		seeds = 1
	}
	for _, e := range r.entries {
		for seed := range uint64(seeds) {
			j := c.job
			j.Subject = e.Name
			j.Settings.Seed = seed
			// With few seeds, the faults must not all get the same disguise.
			j.Settings.Disguise = disguises[c.disguise](seed + uint64(crc32.ChecksumIEEE([]byte(e.Name))))
			j.Settings.Sizes = r.sizes
			if r.sizes == nil {
				j.Settings.Sizes = e.Large[:1]
			}
			jobs = append(jobs, j)
		}
	}
	return jobs
}

// judge compares outcomes with the right answer.
func (r row) judge(outcomes []outcome) {
	for i := range outcomes {
		o := &outcomes[i]
		if o.Found && slices.Contains(r.entries[0].Holds, o.Size) {
			o.Found = false
			o.FalseAlarm = true
		}
		if m := r.minimum; o.Found && m != nil {
			o.Minimal = o.Size == m.Size && (m.Kind == fuzz.Trap || o.Steps == m.Steps)
			o.NotMinimal = !o.Minimal
		}
	}
}

// tally counts the trials that found a fault, and adds up the CPU time of all.
func tally(outcomes []outcome) string {
	var cpu time.Duration
	for _, o := range outcomes {
		cpu += o.CPU
	}
	text := fmt.Sprintf("%d/%d, %.1f s", len(where(outcomes, outcome.found)), len(outcomes), cpu.Seconds())
	note := func(what string, counts func(outcome) bool) {
		if count := len(where(outcomes, counts)); count > 0 {
			text += fmt.Sprintf(", %d %s", count, what)
		}
	}
	note("minimal", func(o outcome) bool { return o.Minimal })
	note("not minimal", func(o outcome) bool { return o.NotMinimal })
	note("false", func(o outcome) bool { return o.FalseAlarm })
	note("as inconclusive", func(o outcome) bool { return o.Inconclusive })
	note("timed out", func(o outcome) bool { return o.TimedOut })
	return text
}

// details gives medians over the trials that found the fault.
func (c column) details(outcomes []outcome) string {
	found := where(outcomes, outcome.found)
	switch {
	case len(found) == 0:
		return ""
	case c.job.Shrink > 0:
		return fmt.Sprint(", N=", median(found, func(o outcome) int { return o.Size }))
	case c.job.Cap > 0:
		return ", after " + duration(median(found, func(o outcome) time.Duration { return o.After }))
	}
	return ""
}

// trials runs jobs, each on one core.
func (b *bench) trials(ctx context.Context, jobs []job) ([]outcome, error) {
	outcomes := make([]outcome, len(jobs))
	errs := make([]error, len(jobs))
	busy := make(chan struct{}, b.workers)
	var running sync.WaitGroup
	for i, j := range jobs {
		busy <- struct{}{}
		running.Go(func() {
			outcomes[i], errs[i] = b.trial(ctx, j)
			<-busy
		})
	}
	running.Wait()
	return outcomes, errors.Join(errs...)
}

func (b *bench) trial(ctx context.Context, j job) (outcome, error) {
	run := func(ctx context.Context) (outcome, error) { return j.run(ctx, 1) }
	if j.Kind == byFuzzer || j.Kind == plainFuzzer {
		fuzzer, err := b.fuzzer()
		if err != nil {
			return outcome{}, err
		}
		run = func(ctx context.Context) (outcome, error) { return findByFuzzer(ctx, fuzzer, j, b.inputs) }
	}
	ctx, cancel := context.WithTimeout(ctx, b.timeout)
	defer cancel()
	o, err := run(ctx)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return outcome{TimedOut: true, CPU: o.CPU}, nil
	}
	return o, err
}
