package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/cmd/ringcheck/internal/catalog"
	"github.com/ringcheck/ringcheck/fuzz"
)

func (a *app) simulate() *cobra.Command {
	j := a.newJob(&cobra.Command{
		Use:   "simulate PROTOCOL --size N",
		Short: "Run one ring from a random start",
		Long: `Simulate takes exactly the steps asked for, unless the ring becomes terminal. The
coins are fair, and the daemon picks at random. It keeps the run only to draw it.`,
		Example: `  ringcheck simulate ssle --size 63 --steps 1000000 --daemon central --check
  ringcheck simulate ssctc --size 9 --steps 60 --fault 30:3 --draw`,
		Args:              arguments(1, 1),
		ValidArgsFunction: completeProtocols,
	})
	scenario, draw, flags := catalog.Scenario{Steps: 1000}, false, j.cmd.Flags()
	j.sizeFlag(&scenario.Size)
	flags.Var(value[int]{&scenario.Steps, atLeast(0)}, "steps", fmt.Sprintf("take `K` steps (default %d)", scenario.Steps))
	flags.BoolVar(&scenario.Check, "check", false, "follow the claims along the run, as --property and --fault also do")
	flags.Func("fault", "after a step, corrupt some processes: `STEP:COUNT`; may be repeated", func(text string) error {
		fault, err := parseFault(text)
		scenario.Faults = append(scenario.Faults, fault)
		return err
	})
	j.claimFlags()
	j.seedFlag()
	flags.BoolVar(&draw, "draw", false, "draw the run as text")
	j.pictureFlags()
	j.saveFlag()
	j.outFlag()
	j.jsonFlag()
	j.cmd.RunE = func(cmd *cobra.Command, args []string) error {
		draw = draw || j.output.whole
		scenario.Check = scenario.Check || len(scenario.Faults) > 0 || len(j.settings.Properties) > 0
		scenario.Record = draw || j.output.svg != "" || j.output.html != "" || j.output.save != ""
		return j.runScenario(cmd.Context(), args[0], scenario, draw)
	}
	return j.cmd
}

var errNoSize = errors.New("the ring size is missing: add, say, --size 5")

func (j *job) runScenario(ctx context.Context, protocol string, scenario catalog.Scenario, draw bool) error {
	suite, err := j.suite(protocol)
	if err != nil {
		return err
	}
	if scenario.Size == 0 {
		return errNoSize
	}
	sim, err := during(&j.meter, "simulating "+protocol, func() (fuzz.Simulation, error) { return suite.Simulate(ctx, scenario) })
	if err != nil {
		return err
	}
	if sim.CutShort {
		j.raise(inconclusive)
	}
	if draw && sim.Transcript != nil {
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
