package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
)

func (a *app) check() *cobra.Command {
	j := a.newJob(&cobra.Command{
		Use:   "check [PROTOCOL...]",
		Short: "Check claims: prove what is cheap, and search the rest",
		Long: `Check runs each protocol's claims under its own daemon. It proves the sizes
where that is cheap, and plays the adversary on the rest. With no protocol it
checks them all.`,
		Example: a.examples("check",
			"check {protocol}",
			"check {protocol} --property no-deadlock --sizes 5",
			"check {protocol} --daemon central --out found --html report.html"),
	})
	j.takeProtocols(0, unlimited)
	j.claimFlags()
	j.offer(settings.Sizes, settings.Seed, settings.Cases, settings.Effort, settings.Time, settings.Shard, settings.SearchOnly)
	j.outFlag()
	j.reportFlags()
	j.cmd.RunE = func(cmd *cobra.Command, args []string) error {
		chosen, warnings, err := j.choose(args)
		if err != nil {
			return err
		}
		j.decide(cmd.Context(), chosen, warnings, check.Suite.Check)
		return nil
	}
	return j.cmd
}

func (a *app) prove() *cobra.Command {
	j := a.newJob(&cobra.Command{
		Use:   "prove PROTOCOL... --sizes SIZES",
		Short: "Check claims by proofs alone",
		Long: `Prove covers every start, pick and coin at the sizes given. A size that no method
can prove makes the verdict inconclusive, with each method's reason. With --sizes all
it passes only if every size that the protocol supports is proved. With --out it saves
the proofs for whole classes of sizes, which verify confirms.`,
		Example: a.examples("prove", "prove {protocol} --sizes 3..5 --property no-deadlock", "prove {protocol} --sizes all --out proofs"),
	})
	j.takeProtocols(1, unlimited)
	j.claimFlags()
	j.neededSizesFlag(settings.SizesOrAll)
	j.offer(settings.Memory, settings.Effort)
	j.outFlagFor("counterexamples and proofs")
	j.reportFlags()
	j.cmd.RunE = func(cmd *cobra.Command, args []string) error {
		chosen, warnings, err := j.choose(args)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(chosen, func(c choice) bool { return len(c.suite.Sizes) == 0 && !c.suite.AllSizes }) {
			return errors.New("prove needs the sizes to prove: add, say, --sizes 2..5 or --sizes all")
		}
		j.decide(cmd.Context(), chosen, warnings, check.Suite.Prove)
		return nil
	}
	return j.cmd
}

// choice is a protocol to check.
type choice struct {
	name  string
	suite check.Suite
}

// decide settles the protocols one by one. An error in one does not stop the rest.
func (j *job) decide(ctx context.Context, chosen []choice, warnings []string, method func(check.Suite, context.Context) (fuzz.Report, error)) {
	var whole fuzz.Report
	for i, c := range chosen {
		if i > 0 && ctx.Err() != nil {
			warnings = append(warnings, leftOut(namesOf(chosen[i:]), "the run was interrupted")...)
			j.raise(Inconclusive)
			break
		}
		// A time from outside is for all the protocols, but a suite's own is for itself.
		if j.changes[settings.Time] != nil {
			c.suite.Time = max(1, c.suite.Time/time.Duration(len(chosen)))
		}
		report, err := during(&j.meter, c.name, func() (fuzz.Report, error) { return method(c.suite, ctx) })
		if err != nil {
			j.fail(err)
			continue
		}
		if len(whole.Results) > 0 {
			fmt.Fprintln(j.prose())
		}
		j.publish(report)
		join(&whole, report)
	}
	skipped := fuzz.Report{Warnings: warnings}
	j.publish(skipped)
	join(&whole, skipped)
	if len(whole.Results) > 0 {
		j.conclude(whole)
	}
}

// choose finds the protocols, and any mistake in the names before work starts. If
// none is named, it leaves out those that the flags do not fit, with a warning.
func (j *job) choose(args []string) (chosen []choice, warnings []string, _ error) {
	candidates, err := j.find(args)
	if err != nil {
		return nil, nil, err
	}
	var (
		mayLeaveOut          = len(args) == 0 && len(candidates) > 1
		lacking, unsupported []string
		misfits              []error
	)
	for _, p := range candidates {
		suite, err := j.suite(p)
		switch {
		case err != nil:
			lacking = append(lacking, p.Name)
			misfits = append(misfits, err)
		case mayLeaveOut && j.changes[settings.Sizes] != nil && !slices.ContainsFunc(suite.Sizes, p.Supports):
			unsupported = append(unsupported, p.Name)
			misfits = append(misfits, fmt.Errorf("protocol %s supports none of the sizes %s", p.Name, sizes.Format(suite.Sizes)))
		default:
			chosen = append(chosen, choice{name: p.Name, suite: suite})
		}
	}
	if len(chosen) == 0 || !mayLeaveOut && len(misfits) > 0 {
		return nil, nil, errors.Join(misfits...)
	}
	warnings = leftOut(lacking, "a property is unknown to them")
	return chosen, append(warnings, leftOut(unsupported, "they support none of the sizes")...), nil
}

func namesOf(chosen []choice) []string {
	all := make([]string, len(chosen))
	for i, c := range chosen {
		all[i] = c.name
	}
	return all
}

// leftOut is the warning, if any is due, that some protocols were not checked.
func leftOut(protocols []string, why string) []string {
	if len(protocols) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("not checked, as %s: %s", why, strings.Join(protocols, ", "))}
}
