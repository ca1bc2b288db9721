// Package command is the command line that fuzz/ringcmd and cmd/ringcheck share.
//
// Each subcommand has a file, and an entry in app.root. It makes a job, gives it
// flags for settings (job.go) and for outputs (output.go), and opens a suite by
// name (protocols.go). The outputs are guarded before it runs (guard.go).
package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/internal/cli/catalog"
)

// Status is an exit code.
type Status int

// The exit codes.
const (
	Success      Status = 0
	Violated     Status = 1
	Failed       Status = 2
	Inconclusive Status = 3
)

// Program is a command. Only Name and Protocols are required.
type Program struct {
	Name      string
	Protocols []*catalog.Protocol

	// Version is by default that of the main module.
	Version string
	// Variant makes a protocol from a name with a parameter. For any other name it
	// returns nil.
	Variant func(name string) (*catalog.Protocol, error)
	// Extra are more subcommands.
	Extra []*cobra.Command
	// About opens the help.
	About string
	// Elsewhere tells what to do about a protocol that the program lacks.
	Elsewhere string
	// Examples replace the general ones. The key is the
	// subcommand, or "" for the program, and each line follows the program's name.
	Examples map[string][]string
}

// Main runs the command line of the process, and exits.
func (p Program) Main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first Ctrl-C asks for what is known so far, and a later one kills. Not at
	// once, because wrappers such as timeout deliver one signal twice.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
	os.Exit(int(p.Run(ctx, os.Args[1:], os.Stdout, os.Stderr)))
}

// Run runs the words that follow the program's name.
func (p Program) Run(ctx context.Context, args []string, stdout, stderr io.Writer) Status {
	a := &app{program: p, words: args, stdout: screenOf(stdout), stderr: screenOf(stderr), brokenPipes: make(chan os.Signal, 1)}
	defer signal.Stop(a.brokenPipes)
	if err := catalog.Validate(p.Protocols); err != nil {
		a.fail(err)
		return a.status
	}
	root := a.root()
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	a.fail(root.ExecuteContext(ctx))
	// A reader such as head has had all that it wants, unless a file failed too.
	readerLeft := errors.Is(a.stdout.err, syscall.EPIPE) && a.status != Failed
	if a.stdout.err != nil && !readerLeft {
		a.rescue()
		a.fail(fmt.Errorf("writing the output: %w", a.stdout.err))
	}
	return a.status
}

// outliveReader keeps the process from ending, with files unwritten, when the reader
// of its output does.
func (a *app) outliveReader() { signal.Notify(a.brokenPipes, syscall.SIGPIPE) }
