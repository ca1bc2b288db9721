package main

import (
	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/cmd/ringcheck/internal/scaffold"
	"github.com/ringcheck/ringcheck/internal/cli/command"
)

func initialize() *cobra.Command {
	var options scaffold.Options
	cmd := &cobra.Command{
		Use:   "init DIR",
		Short: "Start a protocol of your own, with its test and CI workflow",
		Long: `Init writes a small working protocol, its test, its fuzz target, a command like
this one for it and a GitHub workflow, and copies in the library, which is not
published. Inside a module it makes a package of that module. It writes only in
DIR, and overwrites nothing.

With --network it writes an ordinary Go node that sends messages, and the test
that checks it, in place of the protocol and its command.`,
		Example:           "  ringcheck init myprotocol\n  ringcheck init --network mynode",
		Args:              command.Arguments(1, 1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			project, err := scaffold.Create(args[0], options)
			if err != nil {
				return err
			}
			return project.Explain(cmd.OutOrStdout())
		},
	}
	cmd.Flags().StringVar(&options.From, "from", "", "the `CLONE` of ringcheck to copy (default the one that you are in, or that this command came from)")
	cmd.Flags().StringVar(&options.Module, "module", "", "make a module with this `PATH`, even inside another (default DIR's name)")
	cmd.Flags().BoolVar(&options.Network, "network", false, "start from a node that sends messages, and not from guarded actions")
	return cmd
}
