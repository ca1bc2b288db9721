//go:build bench

package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ringcheck/ringcheck/bench/internal/gofuzz"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
)

// options says what to measure, and how much. The flags explain the fields.
type options struct {
	seeds, every, tables, mutants, inputs, workers int
	cap, timeout                                   time.Duration
	only                                           regexp.Regexp
	heldOut                                        bool

	drivers, disguises string
	sizes              []int
	shrink             bool
}

func (o *options) flags(out io.Writer) *flag.FlagSet {
	// A set of its own, since rapid fills the default one.
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(out)
	flags.IntVar(&o.seeds, "seeds", 10, "trials in each cell")
	flags.TextVar(&o.only, "only", regexp.MustCompile(""), "keep the faults and jobs whose names match a `regexp`; the generated tables are called tables")
	flags.IntVar(&o.every, "every", 1, "keep only each `k`th fault")
	flags.IntVar(&o.tables, "tables", 100, "generated livelock tables, with one trial each")
	flags.IntVar(&o.mutants, "mutants", 60, "mutants in the section provable")
	flags.IntVar(&o.inputs, "inputs", 2000, "inputs for Go's fuzzer, when it drives Suite.Fuzz")
	flags.IntVar(&o.workers, "workers", runtime.NumCPU(), "trials at a time")
	flags.DurationVar(&o.cap, "cap", time.Second, "time for a trial against the plain harness, and for a run of a simulator")
	flags.DurationVar(&o.timeout, "timeout", 2*time.Minute, "time after which any trial is a miss")
	flags.BoolVar(&o.heldOut, "heldout", false, "use the held-out faults and tables instead; never while tuning")
	flags.StringVar(&o.drivers, "driver", search, "find: a `list` of search, test, rapid, gopter and fuzz")
	flags.StringVar(&o.disguises, "disguise", "none,random", "find: a `list` of none, mirror, turn, shuffle and random")
	flags.BoolVar(&o.shrink, "shrink", false, "find: go on to shrink, and print the median size")
	flags.Func("sizes", "find: sizes such as 2..24, instead of each large size alone", func(text string) (err error) {
		o.sizes, err = sizes.Parse(text)
		return err
	})
	flags.Usage = func() {
		fmt.Fprintf(out, "usage: bench [flags] [find|%s]...\n", strings.Join(wholePass, "|"))
		flags.PrintDefaults()
	}
	return flags
}

var sections = map[string]func(*bench, context.Context) error{
	"find": (*bench).find, "recall": (*bench).recall, "provable": (*bench).provable, "drivers": (*bench).driversBesideTest,
	"worst": (*bench).worst, "baselines": (*bench).baselines, "shrinking": (*bench).shrinking, "alarms": (*bench).alarms,
	"throughput": (*bench).throughput, "proofs": (*bench).proofs, "peers": (*bench).peers, "scale": (*bench).scale,
	"networks": (*bench).networks,
}

var wholePass = []string{"recall", "provable", "drivers", "worst", "baselines", "shrinking", "alarms", "throughput", "proofs", "peers", "scale", "networks"}

type bench struct {
	options
	out io.Writer
	// dir holds all that the trials leave behind.
	dir string
	// fuzzer is built on first use.
	fuzzer func() (gofuzz.Fuzzer, error)
}

// runCommand writes the sections that a command line names, or a whole pass. The program
// must call serveJob first.
func runCommand(ctx context.Context, out io.Writer, args ...string) (err error) {
	b := &bench{out: out}
	flags := b.flags(out)
	if err := flags.Parse(args); err != nil {
		return err
	}
	if min(b.seeds, b.every, b.inputs, b.workers) < 1 || min(b.cap, b.timeout) <= 0 {
		return errors.New("-seeds, -every, -inputs, -workers, -cap and -timeout must be positive")
	}
	names := flags.Args()
	if len(names) == 0 {
		names = wholePass
	}
	if at := slices.IndexFunc(names, func(name string) bool { return sections[name] == nil }); at >= 0 {
		return fmt.Errorf("there is no section %q: after the flags, use find, %s", names[at], strings.Join(wholePass, ", "))
	}
	if b.dir, err = os.MkdirTemp("", "ringcheck-bench"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	b.fuzzer = sync.OnceValues(func() (gofuzz.Fuzzer, error) { return gofuzz.Build(ctx, b.dir) })

	b.say("Measured with %s on %s/%s, %d cores: `bench %s`.", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), strings.Join(args, " "))
	for _, name := range names {
		if err := sections[name](b, ctx); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (b *bench) wants(name string) bool { return b.only.MatchString(name) }
