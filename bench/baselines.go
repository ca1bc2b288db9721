//go:build bench

package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/ringcheck/ringcheck/bench/internal/catalogue"
	"github.com/ringcheck/ringcheck/bench/internal/plain"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
)

var smallSizes = sizes.Range(2, 12)

// rivals gives ringcheck and the plain harness the same time.
func rivals(toFind, toShrink time.Duration, disguise string) (columns []column) {
	for _, kind := range []string{search, plainRapid, plainGopter, plainFuzzer} {
		j := job{Kind: kind, Cap: toFind, Shrink: toShrink, Patience: plain.UsualPatience}
		columns = append(columns, column{head: kind, job: j, disguise: disguise})
	}
	return columns
}

func (b *bench) baselines(ctx context.Context) error {
	b.say("## Finding, beside a plain harness, in %v", b.cap)
	if _, err := b.grid(ctx, b.atLargeSizes(), rivals(b.cap, 0, "")); err != nil {
		return err
	}
	b.say("In disguise:")
	_, err := b.grid(ctx, b.atLargeSizes(), rivals(b.cap, 0, "random"))
	return err
}

func (b *bench) shrinking(ctx context.Context) error {
	b.say("## Shrinking, beside a plain harness, in %v to find and as long to shrink", b.cap/2)
	var rows []row
	for _, r := range b.among(smallSizes) {
		e := r.entries[0]
		if len(e.Violated) == 0 {
			continue
		}
		report, err := e.Claim.Prove(ctx, catalogue.Settings{Sizes: sizes.Range(2, e.Violated[0])})
		if err != nil {
			return err
		}
		r.minimum = report.Results[0].Counterexample
		if r.minimum != nil && r.minimum.Minimal { // a wide domain has no known minimum
			rows = append(rows, r)
		}
	}
	withExhaustion := column{head: test, job: job{Kind: test, Cap: b.cap / 2, Shrink: b.cap / 2}}
	_, err := b.grid(ctx, rows, slices.Insert(rivals(b.cap/2, b.cap/2, ""), 0, withExhaustion))
	return err
}

func (b *bench) alarms(ctx context.Context) error {
	b.say("## Trials that blame a correct protocol, in %v", b.cap/2)
	var rows []row
	for _, e := range catalogue.Correct() {
		if b.wants(e.Name) {
			rows = append(rows, row{name: e.Name, entries: []catalogue.Entry{e}, sizes: smallSizes})
		}
	}
	for _, patience := range []int{plain.UsualPatience / 4, plain.UsualPatience} {
		columns := rivals(b.cap/2, 0, "")
		for i := range columns[1:] {
			c := &columns[1+i]
			c.head += fmt.Sprintf(", %dN²", patience)
			c.job.Patience = patience
		}
		if _, err := b.grid(ctx, rows, columns); err != nil {
			return err
		}
	}
	return nil
}
