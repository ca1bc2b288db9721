package command

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/jobs/mutate"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
)

func (a *app) mutate() *cobra.Command {
	j := a.newJob(&cobra.Command{
		Use:   "mutate PROTOCOL",
		Short: "See whether the claims would notice a bad change",
		Long: `Mutate checks mutants of a protocol: an action dropped, a write dropped or off by
one, a coin stuck. One that survives is a harmless change, or shows a property
that is missing; it does not change the exit code.`,
		Example: a.examples("mutate", "mutate {protocol} --sizes 3..5"),
	})
	j.takeProtocols(1, 1)
	j.claimFlags()
	j.offer(settings.Sizes, settings.Seed, settings.Cases, settings.Effort, settings.SearchOnly)
	j.jsonFlag()
	j.cmd.RunE = func(cmd *cobra.Command, args []string) error {
		suite, err := j.onlySuite(args)
		if err != nil {
			return err
		}
		mutation, err := during(&j.meter, suite.Program.Name, func() (fuzz.Mutation, error) { return mutate.Check(cmd.Context(), suite) })
		if err != nil {
			return err
		}
		if cmd.Context().Err() != nil {
			j.raise(Inconclusive)
		}
		fmt.Fprintln(j.prose(), mutation)
		printJSON(j, mutation)
		return nil
	}
	return j.cmd
}
