//go:build bench

// Command bench prints ringcheck's benchmarks as Markdown. Run it from the module:
//
//	go run -tags bench ./bench/cmd/bench [flags] [section...]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"

	"github.com/ringcheck/ringcheck/bench"
)

func main() {
	bench.ServeJob()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := bench.Run(ctx, os.Stdout, os.Args[1:]...)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}
