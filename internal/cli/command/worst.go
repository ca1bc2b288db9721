package command

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/jobs/measure"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// worstJob is the command worst.
type worstJob struct {
	*timing
	size     int
	strategy file
	within   stepRange
}

func (a *app) worst() *cobra.Command {
	j := &worstJob{timing: a.newTiming(&cobra.Command{
		Use:   "worst PROTOCOL --size N",
		Short: "Measure the worst-case expected time to a predicate",
		Long: `Worst gives the expected steps, moves or rounds from the worst start under the
worst strategy, and draws a sample of such a run. If the predicate is not proved
closed, it also gives the time until it holds for good. With --from or --faults
it explores only what those starts reach. Where that is too much, it estimates a
lower bound. If the daemon has a trap the figure is infinite, and the exit code 1.`,
		Example: a.examples("worst", "worst {protocol} --size 5", "worst {protocol} --size 5 --faults 1 --strategy picks.csv",
			"worst {protocol} --size 5 --within 0..100 --svg chances.svg"),
	})}
	j.sizeFlag(&j.size)
	j.offer(settings.Daemon, settings.Memory, settings.Seed, settings.Effort, settings.SearchOnly)
	j.fileFlag(&j.strategy, "strategy", "write each configuration reached, its worst pick and its value to this CSV `FILE`")
	valueFlag(j.job, &j.within, parseStepRange, "within", "give the least probability of arriving within each of these `STEPS`, such as 0..100")
	j.fileFlag(&j.output.csv, "csv", "write the table of --within to this `FILE`; - is standard output")
	j.fileFlag(&j.output.svg, "svg", "draw the run, or the plot of --within, in this `FILE`; - is standard output")
	j.fileFlag(&j.output.html, "html", "write a page with the run, or with the table of --within, to this `FILE`; - is standard output")
	j.wholeFlag()
	j.saveFlag()
	j.outFlag()
	j.jsonFlag()
	j.cmd.RunE = func(cmd *cobra.Command, args []string) error { return j.run(cmd.Context(), args) }
	return j.cmd
}

// stepRange is the value of --within.
type stepRange struct{ first, last int }

func parseStepRange(text string) (stepRange, error) {
	from, to, isRange := strings.Cut(text, "..")
	if !isRange {
		to = from
	}
	first, badFirst := settings.AtLeast(0)(strings.TrimSpace(from))
	last, badLast := settings.AtLeast(first)(strings.TrimSpace(to))
	if badFirst != nil || badLast != nil {
		return stepRange{}, fmt.Errorf("%q is not a number of steps or an ascending range of them: write 20 or 0..100", text)
	}
	return stepRange{first, last}, nil
}

func (j *worstJob) run(ctx context.Context, args []string) error {
	q, err := j.question(args)
	switch {
	case err != nil:
		return err
	case j.size == 0:
		return errNoSize
	case j.given("within"):
		return j.findProbabilities(ctx, q)
	case j.given("csv"):
		return errors.New("--csv writes the table of --within: add that, or use --strategy for the table of picks")
	}
	w, err := during(&j.meter, q.Program.Name, func() (fuzz.WorstCase[engine.State], error) {
		w, _, err := measure.Worst(ctx, q, j.size, j.strategy.wanted())
		return w, err
	})
	if err != nil {
		return err
	}
	j.showWorst(w)
	return nil
}

func (j *worstJob) findProbabilities(ctx context.Context, q measure.Question) error {
	for _, flag := range []string{"strategy", "save"} {
		if j.given(flag) {
			return fmt.Errorf("--%s does not go with --within, where each number of steps has its own strategy", flag)
		}
	}
	p, err := during(&j.meter, q.Program.Name, func() (fuzz.Probabilities, error) {
		return measure.Within(ctx, q, j.size, j.within.first, j.within.last)
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(j.prose(), p)
	j.writeTable(p)
	return nil
}

func (j *worstJob) showWorst(w fuzz.WorstCase[engine.State]) {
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
		fmt.Fprintf(j.prose(), "\n%s\n", w.SampleText())
		j.drawText(w.Sample.WriteText, j.output.whole)
		j.writePictures(w.Sample)
	}
	switch {
	case w.Strategy != nil:
		j.writeFile(&j.strategy, w.Strategy.WriteCSV)
	case j.strategy.wanted() && w.Trap != nil:
		j.complain(j.strategy.String() + " was not written: the worst strategy is to stay in the trap, which --out saves")
	case j.strategy.wanted():
		j.fail(fmt.Errorf("%v was not written: no strategy is the worst, since the daemon can always wait longer", &j.strategy))
	}
	printJSON(j.job, w)
}

func resultOfTrap(trap *fuzz.Transcript) fuzz.Result {
	return fuzz.Result{
		Protocol: trap.Protocol, Property: trap.Property, Daemon: trap.Daemon,
		Verdict: fuzz.Violated, Reason: "the worst case is infinite", Counterexample: trap,
	}
}
