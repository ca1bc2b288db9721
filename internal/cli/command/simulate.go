package command

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
	"github.com/ringcheck/ringcheck/internal/jobs/simulate"
)

func (a *app) simulate() *cobra.Command {
	j := a.newJob(&cobra.Command{
		Use:   "simulate PROTOCOL --size N",
		Short: "Run one ring from a random start",
		Long: `Simulate takes exactly the steps asked for, unless the ring becomes terminal. The
coins are fair, and the daemon picks at random. It keeps the run only to draw it.`,
		Example: a.examples("simulate",
			"simulate {protocol} --size 5 --steps 1000000 --check",
			"simulate {protocol} --size 5 --steps 60 --fault 30:2 --draw"),
	})
	j.takeProtocols(1, 1)
	var drawn bool
	scenario := simulate.Scenario{Steps: 1000}
	flags := j.cmd.Flags()
	j.sizeFlag(&scenario.Size)
	valueFlag(j, &scenario.Steps, settings.AtLeast(0), "steps", fmt.Sprintf("take `K` steps (default %d)", scenario.Steps))
	flags.BoolVar(&scenario.Check, "check", false, "follow the claims along the run, as --property and --fault also do")
	flags.Func("fault", "after a step, corrupt some processes: `STEP:COUNT`"+mayBeRepeated, func(text string) error {
		fault, err := parseFault(text)
		scenario.Faults = append(scenario.Faults, fault)
		return err
	})
	j.claimFlags()
	j.offer(settings.Seed)
	flags.BoolVar(&drawn, "draw", false, "draw the run as text")
	j.pictureFlags()
	j.saveFlag()
	j.outFlag()
	j.jsonFlag()
	j.cmd.RunE = func(cmd *cobra.Command, args []string) error {
		drawn = drawn || j.output.whole
		scenario.Check = scenario.Check || len(scenario.Faults) > 0 || len(j.properties) > 0
		scenario.Record = drawn || j.output.svg.wanted() || j.output.html.wanted() || j.output.save.wanted()
		return j.runScenario(cmd.Context(), args, scenario, drawn)
	}
	return j.cmd
}

func (j *job) runScenario(ctx context.Context, args []string, scenario simulate.Scenario, drawn bool) error {
	suite, err := j.onlySuite(args)
	if err != nil {
		return err
	}
	if scenario.Size == 0 {
		return errNoSize
	}
	fitLargeFiles()
	sim, err := during(&j.meter, "simulating "+suite.Program.Name, func() (fuzz.Simulation, error) { return simulate.Simulate(ctx, suite, scenario) })
	if err != nil {
		return err
	}
	if sim.CutShort {
		j.raise(Inconclusive)
	}
	if drawn && sim.Transcript != nil {
		j.drawText(sim.Transcript.WriteText, j.output.whole)
		fmt.Fprintln(j.prose())
	}
	fmt.Fprintln(j.prose(), sim)
	if result := cmp.Or(sim.Violation, sim.Inconclusive); result != nil {
		fmt.Fprintln(j.prose())
		j.publish(reportOf(*result))
	} else if scenario.Check {
		remark(j.prose(), "checked", "this run refutes no property")
	}
	if sim.Transcript != nil {
		j.writePictures(sim.Transcript)
	}
	printJSON(j, sim)
	return nil
}
