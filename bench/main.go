//go:build bench

// Command bench measures ringcheck beside plain harnesses, bare loops and model
// checkers, and prints Markdown. docs/benchmarks.md gives the method. Run it from
// the module:
//
//	go run -tags bench ./bench [flags] [section...]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
)

func main() {
	serveJob()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := runCommand(ctx, os.Stdout, os.Args[1:]...)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}
