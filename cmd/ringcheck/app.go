package main

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/names"
	"github.com/ringcheck/ringcheck/internal/render"
)

// status is an exit code.
type status int

const (
	success      status = 0
	violated     status = 1
	failed       status = 2
	inconclusive status = 3
)

var byGravity = []status{success, inconclusive, violated, failed}

// app is one run of the command.
type app struct {
	stdout, stderr *screen
	status         status
	// unsaved are the counterexamples that no file holds.
	unsaved []*fuzz.Transcript
}

func run(ctx context.Context, args []string, stdout, stderr *screen) status {
	a := &app{stdout: stdout, stderr: stderr}
	root := a.root()
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	a.fail(root.ExecuteContext(ctx))
	if stdout.err != nil {
		a.rescue()
		a.fail(fmt.Errorf("writing the output: %w", stdout.err))
	}
	return a.status
}

// raise sets the exit code, unless it is graver already.
func (a *app) raise(s status) {
	if slices.Index(byGravity, s) > slices.Index(byGravity, a.status) {
		a.status = s
	}
}

// fail reports an error, if there is one, and lets the command go on.
func (a *app) fail(err error) {
	switch {
	case err == nil:
	case errors.Is(err, context.Canceled):
		a.raise(inconclusive)
		fmt.Fprintln(a.stderr, "ringcheck: interrupted before there was an answer")
	default:
		a.raise(failed)
		for line := range strings.SplitSeq(strings.TrimSpace(err.Error()), "\n") {
			fmt.Fprintln(a.stderr, "ringcheck:", render.Plain(line))
		}
	}
}

func init() {
	cobra.EnableCaseInsensitive = true
	cobra.EnableCommandSorting = false
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "ringcheck",
		Short: "Check self-stabilizing ring protocols",
		Long: `Ringcheck plays the adversary against self-stabilizing ring protocols, and turns
any failure into a confirmed, minimal, drawn counterexample.

Exit codes: 0 proved or passed, 1 violated, 2 error, 3 inconclusive.`,
		Example: `  ringcheck check ssle
  ringcheck check ctc --daemon distributed
  ringcheck init myprotocol`,
		Version:           version(),
		SilenceUsage:      true,
		SilenceErrors:     true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return readEnvironment(cmd.Flags()) },
		Args:              noSuchCommand,
		RunE:              func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("ringcheck {{.Version}}\n")
	root.SetFlagErrorFunc(explainFlag)
	root.AddCommand(a.list(), a.check(), a.prove(), a.worst(), a.simulate(), a.mutate(),
		a.replay(), a.shrink(), a.show(), a.merge(), a.initialize())
	root.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ToLower(name))
	})
	for _, cmd := range root.Commands() {
		cmd.Flags().SortFlags = false
	}
	return root
}

func noSuchCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var known []string
	for _, cmd := range root.Commands() {
		if cmd.IsAvailableCommand() {
			known = append(known, cmd.Name())
		}
	}
	return names.Unknown("command", args[0], known)
}

func explainFlag(cmd *cobra.Command, err error) error {
	if before := cmd.Flags().Args(); !cmd.HasParent() && len(before) > 0 {
		return noSuchCommand(cmd, before) // the flag belongs to a mistyped command
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var known []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { known = append(known, "--"+f.Name) })
		if shorthands := unknown.GetSpecifiedShortnames(); shorthands != "" {
			return names.Unknown("flag", "-"+shorthands, known)
		}
		return names.Unknown("flag", "--"+unknown.GetSpecifiedName(), known)
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return fmt.Errorf("--%s: %w", invalid.GetFlag().Name, invalid.Unwrap())
	}
	return err
}

// arguments accepts from least to most arguments; a negative most is no limit.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("an argument is missing: write %s", cmd.UseLine())
		case most >= 0 && len(args) > most:
			return fmt.Errorf("unexpected argument %q: write %s", args[most], cmd.UseLine())
		}
		return nil
	}
}

// release is set by make dist.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "devel"
}
