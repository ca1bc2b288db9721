package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/cmd/ringcheck/internal/catalog"
)

func (j *job) complete(flag string, f cobra.CompletionFunc) {
	j.fail(j.cmd.RegisterFlagCompletionFunc(flag, f))
}

func completeProtocols(cmd *cobra.Command, args []string, next string) ([]string, cobra.ShellCompDirective) {
	if cmd.ValidateArgs(append(slices.Clone(args), next)) != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	unused := slices.DeleteFunc(catalog.Names(catalog.All()), func(name string) bool { return slices.Contains(args, name) })
	return unused, cobra.ShellCompDirectiveNoFileComp
}

// completeFrom offers some of the vocabulary of the protocols named so far.
func completeFrom(words func(catalog.Description) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) (offered []string, _ cobra.ShellCompDirective) {
		descriptions, _ := describe(args, nil) // an unknown protocol has no words
		for _, d := range descriptions {
			offered = append(offered, words(d)...)
		}
		slices.Sort(offered)
		return slices.Compact(offered), cobra.ShellCompDirectiveNoFileComp
	}
}

var completeFiles = cobra.FixedCompletions([]string{"json"}, cobra.ShellCompDirectiveFilterFileExt)
