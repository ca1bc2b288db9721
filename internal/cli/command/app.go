package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
)

var byGravity = []Status{Success, Inconclusive, Violated, Failed}

// app is one run of a program.
type app struct {
	program Program
	// words are those that follow the program's name.
	words          []string
	stdout, stderr *screen
	status         Status
	// unsaved are the counterexamples that no file holds.
	unsaved []*fuzz.Transcript
	// brokenPipes takes SIGPIPE, once outliveReader has asked for it.
	brokenPipes chan os.Signal
}

// raise sets the exit code, unless it is graver already.
func (a *app) raise(s Status) {
	if slices.Index(byGravity, s) > slices.Index(byGravity, a.status) {
		a.status = s
	}
}

// fail reports an error, if there is one, and lets the command go on.
func (a *app) fail(err error) {
	switch {
	case err == nil:
	case errors.Is(err, context.Canceled):
		a.raise(Inconclusive)
		a.complain("interrupted before there was an answer")
	default:
		a.raise(Failed)
		a.complain(err.Error())
	}
}

func (a *app) complain(text string) {
	prefix := a.program.Name + ": "
	for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		// A line may begin with a protocol's name, and a program is often named after its protocol.
		fmt.Fprintln(a.stderr, words.Plain(prefix+strings.TrimPrefix(line, prefix)))
	}
}

// configureCobra is not an init, so that importing ringcmd changes no other command.
var configureCobra = sync.OnceFunc(func() {
	cobra.EnableCaseInsensitive = true
	cobra.EnableCommandSorting = false
})

func (a *app) root() *cobra.Command {
	configureCobra()
	root := &cobra.Command{
		Use:               a.program.Name,
		Short:             "Check self-stabilizing ring protocols",
		Long:              a.about() + "\n\nExit codes: 0 proved or passed, 1 violated, 2 error, 3 inconclusive.",
		Example:           a.examples("", "list", "check", "simulate {protocol} --size 5 --steps 20 --draw"),
		Version:           cmp.Or(a.program.Version, moduleVersion()),
		SilenceUsage:      true,
		SilenceErrors:     true,
		PersistentPreRunE: a.checkBeforeAny,
		Args:              noSuchCommand,
		RunE:              func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("{{.Name}} {{.Version}}\n")
	root.SetFlagErrorFunc(explainFlag)
	root.SetHelpFunc(a.unlessMistyped(root.HelpFunc()))
	root.AddCommand(a.list(), a.check(), a.prove(), a.verify(), a.worst(), a.measure(), a.simulate(), a.mutate(),
		a.replay(), a.shrink(), a.show(), a.merge())
	root.AddCommand(a.program.Extra...)
	root.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ToLower(name))
	})
	for _, cmd := range root.Commands() {
		cmd.Flags().SortFlags = false
	}
	return root
}

func (a *app) checkBeforeAny(cmd *cobra.Command, args []string) error {
	if cmd.Name() == "help" {
		_, err := findTopic(cmd.Root(), args)
		return err
	}
	return errors.Join(checkFlags(cmd.Flags(), a.words), settings.CheckEnvironment())
}

func moduleVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "devel"
}
