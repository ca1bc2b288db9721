package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/jobs/measure"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
)

func (a *app) measure() *cobra.Command {
	j := a.newTiming(&cobra.Command{
		Use:   "measure PROTOCOL --sizes SIZES",
		Short: "Tabulate and plot the time to a predicate against the ring size",
		Long: `Measure gives a row for each size: the worst case, exact or a lower bound, and the
mean and percentiles from random starts under a random daemon. Exhaustion gets
about a second a size, times --effort. If a size does not converge its row says
so, and the exit code is 1. Ctrl-C keeps the rows that are finished.`,
		Example: a.examples("measure", "measure {protocol} --sizes 3..5 --unit rounds --csv times.csv --svg times.svg",
			"measure {protocol} --sizes 3..5 --faults 1"),
	})
	j.neededSizesFlag(settings.Sizes)
	j.offer(settings.Daemon)
	j.offerWith(settings.Cases, fmt.Sprintf("default the suite's, or else %d", measure.DefaultRuns))
	j.offer(settings.Seed, settings.Effort, settings.Memory, settings.SearchOnly)
	j.fileFlag(&j.output.csv, "csv", "write the table to this `FILE`; - is standard output")
	j.fileFlag(&j.output.svg, "svg", "draw the plot in this `FILE`; - is standard output")
	j.fileFlag(&j.output.html, "html", "write a page with the plot and the table to this `FILE`; - is standard output")
	j.outFlag()
	j.jsonFlag()
	j.cmd.RunE = func(cmd *cobra.Command, args []string) error { return j.measureSizes(cmd.Context(), args) }
	return j.cmd
}

func (j *timing) measureSizes(ctx context.Context, args []string) error {
	q, err := j.question(args)
	if err != nil {
		return err
	}
	if len(q.Sizes) == 0 {
		return errors.New("measure needs the ring sizes: add, say, --sizes 3..12")
	}
	m, err := during(&j.meter, q.Program.Name, func() (fuzz.Measurement, error) { return measure.Sizes(ctx, q) })
	if len(m.Rows) == 0 { // an empty table must not replace an earlier one
		return cmp.Or(err, ctx.Err())
	}
	j.showMeasurement(m)
	return err
}

func (j *timing) showMeasurement(m fuzz.Measurement) {
	fmt.Fprintln(j.prose(), m)
	if len(m.Unfinished) > 0 {
		j.raise(Inconclusive)
		if !j.output.wantsText() {
			j.complain("N=" + sizes.Format(m.Unfinished) + " was not measured")
		}
	}
	var traps []fuzz.Result
	for _, row := range m.Rows {
		if row.Stalled {
			j.raise(Inconclusive)
		}
		if row.Trap != nil {
			traps = append(traps, resultOfTrap(row.Trap))
		}
	}
	j.publishTraps(traps)
	j.writeTable(m)
}

// publishTraps draws only the smallest, lest the table scroll away, but saves all.
func (j *job) publishTraps(traps []fuzz.Result) {
	if len(traps) == 0 {
		return
	}
	fmt.Fprintln(j.prose())
	j.publish(reportOf(traps[0]))
	if j.output.out == "" {
		return
	}
	for _, trap := range traps[1:] {
		if err := reportOf(trap).SaveCounterexamples(j.output.out); err != nil {
			j.publish(reportOf(trap)) // which tries again, and else prints it whole
			continue
		}
		remark(j.prose(), "saved", fmt.Sprintf("%s, for N=%d", trap.Counterexample.File, trap.Counterexample.Size))
	}
}
