package command

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/jobs/measure"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

func (a *app) worst() *cobra.Command {
	j := a.newJob(&cobra.Command{
		Use:   "worst PROTOCOL --size N",
		Short: "Measure the worst-case expected time to a predicate",
		Long: `Worst gives the expected steps, moves or rounds from the worst start under the
worst strategy, and draws a sample of such a run. On a ring too large to exhaust
it estimates a lower bound. If the daemon has a trap the figure is infinite, and
the exit code 1.`,
		Example: a.examples("worst", "worst {protocol} --size 5"),
	})
	j.takeProtocols(1, 1)
	var size int
	j.sizeFlag(&size)
	j.unitFlag()
	j.toFlag()
	j.offer(settings.Daemon, settings.Memory, settings.Seed, settings.Effort, settings.SearchOnly)
	j.pictureFlags()
	j.saveFlag()
	j.outFlag()
	j.jsonFlag()
	j.cmd.RunE = func(cmd *cobra.Command, args []string) error { return j.findWorst(cmd.Context(), args, size) }
	return j.cmd
}

func (j *job) findWorst(ctx context.Context, args []string, size int) error {
	suite, err := j.timing(args)
	if err != nil {
		return err
	}
	if size == 0 {
		return errNoSize
	}
	w, err := during(&j.meter, suite.Program.Name, func() (fuzz.WorstCase[engine.State], error) {
		w, _, err := measure.Worst(ctx, suite, j.unit, size)
		return w, err
	})
	if err != nil {
		return err
	}
	j.showWorst(w)
	return nil
}

func (j *job) showWorst(w fuzz.WorstCase[engine.State]) {
	if w.Stalled {
		j.raise(Inconclusive)
	}
	fmt.Fprintln(j.prose(), w)
	switch trap := w.Trap; {
	case trap != nil:
		fmt.Fprintln(j.prose())
		j.publish(reportOf(resultOfTrap(trap)))
		j.writePictures(trap)
	case w.Sample != nil:
		fmt.Fprintln(j.prose(), "\nOne run from the worst start, under the worst strategy:")
		j.drawText(w.Sample.WriteText, j.output.whole)
		j.writePictures(w.Sample)
	}
	printJSON(j, w)
}

func resultOfTrap(trap *fuzz.Transcript) fuzz.Result {
	return fuzz.Result{
		Protocol: trap.Protocol, Property: trap.Property, Daemon: trap.Daemon,
		Verdict: fuzz.Violated, Reason: "the worst case is infinite", Counterexample: trap,
	}
}
