// Command bench prints ringcheck's benchmarks as Markdown. Run it from the module:
//
//	go run ./internal/bench/cmd/bench [flags] [section...]
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"time"

	"github.com/ringcheck/ringcheck/internal/bench"
)

func main() {
	bench.ServeJob()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	var o bench.Options
	// A set of its own, since rapid fills the default one.
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	flags.IntVar(&o.Seeds, "seeds", 10, "trials in each cell")
	flags.DurationVar(&o.Cap, "cap", time.Second, "time for a trial to find a fault on one large ring; other times follow from it")
	flags.StringVar(&o.Only, "only", "", "keep the faults and jobs with this `text` in their names")
	flags.Usage = func() {
		fmt.Fprintf(flags.Output(), "usage: bench [flags] [%s]...\n", strings.Join(bench.Sections(), "|"))
		flags.PrintDefaults()
	}
	if err := flags.Parse(os.Args[1:]); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	return bench.Run(ctx, os.Stdout, o, flags.Args()...)
}
