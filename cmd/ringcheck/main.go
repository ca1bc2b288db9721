// Ringcheck checks, proves, measures and draws self-stabilizing ring protocols.
//
// It runs the protocols of package protocols by name, draws the saved
// counterexamples of any protocol, and starts new projects:
//
//	ringcheck list
//	ringcheck check ssle
//	ringcheck check ctc --daemon distributed --out found
//	ringcheck show found/converges-one-privilege.json --html trap.html
//	ringcheck init myprotocol
//
// It exits with 0 if everything holds, 1 on a violation, 2 on an error, and 3 if
// it could not tell. docs/command.md is its manual.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first Ctrl-C asks for what is known so far, and a later one kills. Not at
	// once, because wrappers such as timeout deliver one signal twice.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
	os.Exit(int(run(ctx, os.Args[1:], screenOf(os.Stdout), screenOf(os.Stderr))))
}
