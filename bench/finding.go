//go:build bench

package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ringcheck/ringcheck/bench/internal/catalogue"
	"github.com/ringcheck/ringcheck/bench/internal/tasks"
	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
)

// faults returns those that the flags ask for.
func (b *bench) faults() (kept []catalogue.Entry) {
	all := catalogue.Faults()
	if b.heldOut {
		all = catalogue.HeldOut()
	}
	all = slices.DeleteFunc(all, func(e catalogue.Entry) bool { return !b.wants(e.Name) })
	for group := range slices.Chunk(all, b.every) {
		kept = append(kept, group[0])
	}
	return kept
}

// atLargeSizes gives each fault a row for each large size or, if it has none, for
// the largest at which it is known to show.
func (b *bench) atLargeSizes() (rows []row) {
	for _, e := range b.faults() {
		large := e.Large
		if len(large) == 0 {
			large = []int{slices.Max(e.Violated)}
		}
		for _, n := range large {
			rows = append(rows, row{name: e.Name, entries: []catalogue.Entry{e}, sizes: []int{n}})
		}
	}
	return rows
}

// among gives a row to each fault that is known to show at one of some sizes.
func (b *bench) among(sizes []int) (rows []row) {
	for _, e := range b.faults() {
		if slices.ContainsFunc(slices.Concat(e.Violated, e.Large), func(n int) bool { return slices.Contains(sizes, n) }) {
			rows = append(rows, row{name: e.Name, entries: []catalogue.Entry{e}, sizes: sizes})
		}
	}
	return rows
}

// generated returns the row of the generated tables, if it is wanted.
func (b *bench) generated(sizes []int) []row {
	if !b.wants("tables") || b.tables < 1 {
		return nil
	}
	var first uint64
	if b.heldOut {
		first = catalogue.FirstHeldOutSeed
	}
	return []row{{name: "tables", entries: catalogue.Tables(first, b.tables), sizes: sizes}}
}

// find is for tuning: the flags choose its rows and columns.
func (b *bench) find(ctx context.Context) error {
	var columns []column
	for driver := range strings.SplitSeq(b.drivers, ",") {
		for name := range strings.SplitSeq(b.disguises, ",") {
			c := column{head: driver + ", " + name, job: job{Kind: driver}}
			if name != "none" {
				c.disguise = name
			}
			if b.shrink {
				c.job.Shrink = b.timeout
			}
			if !slices.Contains([]string{search, test, byRapid, byGopter, byFuzzer}, driver) || disguises[c.disguise] == nil {
				return fmt.Errorf("there is no driver %q with a disguise %q: see -help", driver, name)
			}
			columns = append(columns, c)
		}
	}
	rows := b.atLargeSizes()
	if b.sizes != nil {
		rows = b.among(b.sizes)
	}
	_, err := b.grid(ctx, append(rows, b.generated(b.sizes)...), columns)
	return err
}

var searchColumns = []column{
	{head: "As written", job: job{Kind: search}},
	{head: "In disguise", job: job{Kind: search}, disguise: "random"},
}

func (b *bench) recall(ctx context.Context) error {
	b.say("## The search alone, with its default budget")
	_, err := b.grid(ctx, append(b.atLargeSizes(), b.generated(nil)...), searchColumns)
	return err
}

func (b *bench) provable(ctx context.Context) error {
	b.say("## Mutants, at sizes that only `prove` can settle")
	var (
		mutants []catalogue.Entry
		proofs  []job
	)
	for seed := range uint64(max(0, b.mutants)) {
		e, err := catalogue.Mutant(seed)
		if err != nil {
			return err
		}
		mutants = append(mutants, e)
		proofs = append(proofs, job{Kind: prove, Subject: e.Name, Settings: catalogue.Settings{Sizes: e.Large}})
	}
	truths, err := b.trials(ctx, proofs)
	if err != nil {
		return err
	}
	byVerdict := map[fuzz.Verdict][]catalogue.Entry{}
	for i, truth := range truths {
		verdict := fuzz.Verdict(truth.Answer)
		byVerdict[verdict] = append(byVerdict[verdict], mutants[i])
	}
	violated := byVerdict[fuzz.Violated]
	proved := byVerdict[fuzz.Proved]
	b.say("Of %d, `prove` refutes %d and proves %d. The search should find all of the first, and none of the second.", len(mutants), len(violated), len(proved))
	if _, err := b.grid(ctx, []row{{name: "violated", entries: violated}}, searchColumns); err != nil {
		return err
	}
	_, err = b.grid(ctx, []row{{name: "proved", entries: proved}}, searchColumns[:1])
	return err
}

func (b *bench) driversBesideTest(ctx context.Context) error {
	b.say("## The drivers at their defaults, beside Suite.Test")
	columns := []column{
		{head: "Suite.Test", job: job{Kind: test}},
		{head: "rapid", job: job{Kind: byRapid}},
		{head: "gopter", job: job{Kind: byGopter}},
		{head: fmt.Sprintf("go test -fuzz, %d inputs", b.inputs), job: job{Kind: byFuzzer}},
	}
	rows, err := b.grid(ctx, b.among(sizes.Range(2, 24)), columns)
	if err != nil {
		return err
	}
	cells := []string{"**Where Suite.Test found it**", ""}
	for c := range columns {
		var paired []outcome
		for _, r := range rows {
			for seed, o := range r[c] {
				if r[0][seed].Found {
					paired = append(paired, o)
				}
			}
		}
		cells = append(cells, tally(paired))
	}
	b.row(cells...)
	return nil
}

func (b *bench) worst(ctx context.Context) error {
	b.say("## Worst cases past exhaustion")
	b.table("Protocol", "N", "True figure", "Spelling", "Least", "Median", "Within 5%", "CPU time of the median trial")
	for _, known := range tasks.WorstCases {
		if !b.wants(known.Name) {
			continue
		}
		r := row{entries: []catalogue.Entry{{Name: known.Name}}, sizes: []int{known.Size}}
		for _, c := range searchColumns {
			c.job.Kind = estimate
			outcomes, err := b.trials(ctx, b.jobs(r, c))
			if err != nil {
				return err
			}
			least := slices.MinFunc(outcomes, func(a, b outcome) int { return cmp.Compare(a.Figure, b.Figure) })
			near := where(outcomes, func(o outcome) bool { return o.Figure >= 0.95*known.Steps })
			b.row(known.Name, strconv.Itoa(known.Size), figure(known.Steps), c.head, figure(least.Figure),
				figure(median(outcomes, func(o outcome) float64 { return o.Figure })), fmt.Sprintf("%d/%d", len(near), len(outcomes)),
				duration(median(outcomes, func(o outcome) time.Duration { return o.CPU })))
		}
	}
	return nil
}
