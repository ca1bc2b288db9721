package command

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ringcheck/ringcheck/internal/base/names"
)

// noSuchCommand refuses the words that are left after a command that has subcommands.
func noSuchCommand(parent *cobra.Command, args []string) error {
	if len(args) == 0 || !parent.HasSubCommands() {
		return nil
	}
	var known []string
	for _, cmd := range parent.Commands() {
		if cmd.IsAvailableCommand() {
			known = append(known, cmd.Name())
		}
	}
	if parent.Name() == "completion" {
		return names.Unknown("shell", args[0], known)
	}
	return names.Unknown("command", args[0], known)
}

// findTopic returns the command that some words name, below a parent.
func findTopic(parent *cobra.Command, words []string) (*cobra.Command, error) {
	found, rest, err := parent.Find(words)
	if err != nil {
		return nil, err
	}
	return found, noSuchCommand(found, rest)
}

// helpFunc is how cobra shows help.
type helpFunc = func(*cobra.Command, []string)

// unlessMistyped keeps cobra from answering a mistyped subcommand with the help of
// its parent and exit code 0.
func (a *app) unlessMistyped(help helpFunc) helpFunc {
	return func(cmd *cobra.Command, args []string) {
		topic, err := findTopic(cmd, cmd.Flags().Args())
		if err != nil {
			a.fail(err)
			return
		}
		topic.InitDefaultHelpFlag()
		help(topic, args)
	}
}

func explainFlag(cmd *cobra.Command, err error) error {
	if mistyped := noSuchCommand(cmd, cmd.Flags().Args()); mistyped != nil {
		return mistyped // the flag belongs to the command that was meant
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

// unlimited is a most for Arguments.
const unlimited = -1

// Arguments accepts from least to most arguments; a negative most is no limit.
func Arguments(least, most int) cobra.PositionalArgs {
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
