package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/fuzz"
)

func (a *app) mutate() *cobra.Command {
	j := a.newJob(&cobra.Command{
		Use:   "mutate PROTOCOL",
		Short: "See whether the claims would notice a bad change",
		Long: `Mutate checks mutants of a protocol: an action dropped, a write dropped or off by
one, a coin stuck. One that survives is a harmless change, or shows a property
that is missing; it does not change the exit code.`,
		Example:           "  ringcheck mutate ssle --sizes 2..5",
		Args:              arguments(1, 1),
		ValidArgsFunction: completeProtocols,
	})
	j.claimFlags()
	j.sizesFlag("default 2..64")
	j.seedFlag()
	j.casesFlag()
	j.effortFlag()
	j.searchOnlyFlag()
	j.jsonFlag()
	j.cmd.RunE = func(cmd *cobra.Command, args []string) error {
		suite, err := j.suite(args[0])
		if err != nil {
			return err
		}
		mutation, err := during(&j.meter, args[0], func() (fuzz.Mutation, error) { return suite.Mutate(cmd.Context()) })
		if err != nil {
			return err
		}
		if cmd.Context().Err() != nil {
			j.raise(inconclusive)
		}
		fmt.Fprintln(j.prose(), mutation)
		printJSON(j, mutation)
		return nil
	}
	return j.cmd
}
