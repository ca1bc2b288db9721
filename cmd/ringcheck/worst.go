package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/cmd/ringcheck/internal/catalog"
	"github.com/ringcheck/ringcheck/fuzz"
)

func (a *app) worst() *cobra.Command {
	j := a.newJob(&cobra.Command{
		Use:   "worst PROTOCOL --size N",
		Short: "Measure the worst-case expected steps to a predicate",
		Long: `Worst gives the expected steps from the worst start under the worst strategy, and
draws a sample of such a run. On a ring too large to exhaust it estimates a lower
bound. If the daemon has a trap the figure is infinite, and the exit code 1.`,
		Example:           "  ringcheck worst ssctc --size 5 --to one-privilege",
		Args:              arguments(1, 1),
		ValidArgsFunction: completeProtocols,
	})
	var size int
	j.sizeFlag(&size)
	to := j.cmd.Flags().String("to", catalog.Legitimate, "the `PREDICATE` to reach")
	j.complete("to", completeFrom(func(d catalog.Description) []string { return d.Predicates }))
	j.daemonFlag("the protocol's own")
	j.memoryFlag()
	j.seedFlag()
	j.effortFlag()
	j.searchOnlyFlag()
	j.pictureFlags()
	j.saveFlag()
	j.outFlag()
	j.jsonFlag()
	j.cmd.RunE = func(cmd *cobra.Command, args []string) error { return j.measure(cmd.Context(), args[0], size, *to) }
	return j.cmd
}

func (j *job) measure(ctx context.Context, protocol string, size int, to string) error {
	suite, err := j.suite(protocol)
	if err != nil {
		return err
	}
	if size == 0 {
		return errNoSize
	}
	w, err := during(&j.meter, protocol, func() (catalog.WorstCase, error) { return suite.Worst(ctx, size, to) })
	if err != nil {
		return err
	}
	j.showWorst(w)
	return nil
}

func (j *job) showWorst(w catalog.WorstCase) {
	if w.Stalled {
		j.raise(inconclusive)
	}
	fmt.Fprintln(j.prose(), w.Figure)
	switch trap := w.Trap; {
	case trap != nil:
		fmt.Fprintln(j.prose())
		j.publish(reportOf(fuzz.Result{
			Protocol: trap.Protocol, Property: trap.Property, Daemon: trap.Daemon,
			Verdict: fuzz.Violated, Reason: "the worst case is infinite", Counterexample: trap,
		}))
		j.writePictures(trap)
	case w.Sample != nil:
		fmt.Fprintln(j.prose(), "\nOne run from the worst start, under the worst strategy:")
		j.drawText(w.Sample.WriteText, j.output.whole)
		j.writePictures(w.Sample)
	}
	printJSON(j, w.Figure)
}
