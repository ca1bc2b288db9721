package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/bench/gofuzz"
	"github.com/ringcheck/ringcheck/internal/bench/plain"
	"github.com/ringcheck/ringcheck/internal/bench/subjects"
	"github.com/ringcheck/ringcheck/internal/sizes"
)

// The variants are looked for on rings of 2 to this.
const variantsUpTo = 12

// contest is a fault, and where and how long it is looked for.
type contest struct {
	subjects.Subject
	sizes []int
	cap   time.Duration
}

// contests returns the faults that show on small rings, and those on large ones.
func (b *bench) contests() (variants, large []contest) {
	for _, s := range subjects.Faults() {
		if !b.wants(s.Name) {
			continue
		}
		for _, n := range s.Large {
			large = append(large, contest{s, []int{n}, b.Cap})
		}
		if s.Violated[0] <= variantsUpTo {
			variants = append(variants, contest{s, sizes.Range(2, variantsUpTo), b.Cap / 2})
		} else if len(s.Large) == 0 {
			large = append(large, contest{s, sizes.Range(2, 64), 5 * b.Cap})
		}
	}
	return variants, large
}

const native = "go test -fuzz"

var finders = []string{"ringcheck", "rapid", "gopter", native}

func (b *bench) faults(ctx context.Context) (err error) {
	dir, err := os.MkdirTemp("", "ringcheck-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	fuzzer, err := gofuzz.Build(ctx, dir)
	if err != nil {
		return err
	}
	b.say("## Finding and shrinking faults")
	b.say("Each trial has one core, the row's cap to find the fault, and as long again, up to %v, to shrink it. Go's\n"+
		"fuzzer takes no seed, and minimizes in what is left of the cap, for 100 executions. A cell gives how many\n"+
		"of %d trials found the fault and, of those, the median time and the median size after shrinking.", b.Cap, b.Seeds)
	b.say("The last three columns drive a plain harness. The library draws the size, the start and the first picks;\n"+
		"a uniformly random daemon carries on, and the coins are fair. It blames a run that has not stabilized after\n"+
		"%dN² steps, which proves nothing: that counts as a find, unless it ends at a size where the claim is known\n"+
		"to hold.", plain.UsualPatience)

	variants, large := b.contests()
	b.say("### On large rings")
	b.table(append([]string{"Fault", "N", "Cap"}, finders...)...)
	for _, c := range large {
		if err := b.contest(ctx, fuzzer, c, finders, nil); err != nil {
			return err
		}
	}
	b.say("### On rings of 2 to %d", variantsUpTo)
	b.say("The minimum is by exhaustion. \"Minimal\" counts the trials that reached its size and, for a trace, its\n" +
		"steps. \"search-only\" is ringcheck with exhaustion off, in shrinking too.")
	finders := slices.Insert(slices.Clone(finders), 1, "search-only")
	b.table(append([]string{"Fault", "Minimum", "Cap"}, finders...)...)
	for _, c := range variants {
		result, err := c.Run(ctx, subjects.Settings{Sizes: c.sizes})
		if err == nil && (result.Counterexample == nil || !result.Counterexample.Minimal) {
			err = fmt.Errorf("%s has no proved minimum", c.Name)
		}
		if err == nil {
			err = b.contest(ctx, fuzzer, c, finders, result.Counterexample)
		}
		if err != nil {
			return err
		}
	}
	return b.falseAlarms(ctx, fuzzer)
}

// contest writes one row.
func (b *bench) contest(ctx context.Context, fuzzer gofuzz.Fuzzer, c contest, finders []string, minimum *fuzz.Transcript) error {
	cells := []string{c.Name, sizes.Format(c.sizes), duration(c.cap)}
	if minimum != nil {
		if cells[1] = fmt.Sprintf("N=%d, trap", minimum.Size); minimum.Kind == fuzz.Trace {
			cells[1] = fmt.Sprintf("N=%d, trace of %d", minimum.Size, minimum.Steps)
		}
	}
	for _, finder := range finders {
		j := job{Kind: finder, Subject: c.Name, Sizes: c.sizes, Cap: c.cap, Shrink: min(c.cap, b.Cap), Patience: plain.UsualPatience}
		outcomes, err := b.find(ctx, fuzzer, j)
		if err != nil {
			return err
		}
		cells = append(cells, c.summary(outcomes, minimum))
	}
	b.row(cells...)
	return nil
}

func (c contest) summary(outcomes []outcome, minimum *fuzz.Transcript) string {
	blamed := where(outcomes, outcome.found)
	found := where(blamed, func(o outcome) bool { return !slices.Contains(c.Holds, o.Size) })
	text := fmt.Sprintf("%d/%d", len(found), len(outcomes))
	if len(found) > 0 {
		text += ", " + duration(median(found, func(o outcome) time.Duration { return o.After }))
		if len(c.sizes) > 1 {
			text += fmt.Sprint(", N=", median(found, func(o outcome) int { return o.Size }))
		}
		if minimum != nil {
			text += fmt.Sprintf(", %d minimal", len(where(found, func(o outcome) bool {
				return o.Size == minimum.Size && (minimum.Kind == fuzz.Trap || o.Steps == minimum.Steps)
			})))
		} else if steps := median(found, func(o outcome) int { return o.Steps }); steps > 0 {
			text += ", steps: " + figure(float64(steps))
		}
	}
	if len(found) < len(blamed) {
		text += fmt.Sprintf("; %d false", len(blamed)-len(found))
	}
	return text
}

// falseAlarms lets every finder loose on true claims.
func (b *bench) falseAlarms(ctx context.Context, fuzzer gofuzz.Fuzzer) error {
	b.say("### False alarms")
	b.say("How many trials blame a correct protocol, on rings of 2 to %d within %v. A longer step limit is safer,\n"+
		"and slower to find a fault; the tables above use the longer. ringcheck has no such limit.", variantsUpTo, b.Cap/2)
	b.table(append([]string{"Claim", "Step limit"}, finders...)...)
	for _, s := range subjects.Correct() {
		for _, patience := range []int{plain.UsualPatience / 4, plain.UsualPatience} {
			if !b.wants(s.Name) {
				continue
			}
			cells := []string{s.Name, fmt.Sprintf("%dN²", patience)}
			for _, finder := range finders {
				if finder == "ringcheck" && patience != plain.UsualPatience {
					cells = append(cells, "")
					continue
				}
				j := job{Kind: finder, Subject: s.Name, Sizes: sizes.Range(2, variantsUpTo), Cap: b.Cap / 2, Patience: patience}
				outcomes, err := b.find(ctx, fuzzer, j)
				if err != nil {
					return err
				}
				cells = append(cells, fmt.Sprintf("%d/%d", len(where(outcomes, outcome.found)), len(outcomes)))
			}
			b.row(cells...)
		}
	}
	return nil
}

// find runs a finder's job for each seed.
func (b *bench) find(ctx context.Context, fuzzer gofuzz.Fuzzer, j job) ([]outcome, error) {
	return b.trials(func(seed uint64) (outcome, error) {
		j := j
		if j.Seed = seed; j.Kind == native {
			return findByGoFuzz(ctx, fuzzer, j)
		}
		return j.run(ctx, 1)
	})
}
