package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/cmd/ringcheck/internal/catalog"
	"github.com/ringcheck/ringcheck/fuzz"
)

func (a *app) check() *cobra.Command {
	j := a.newJob(&cobra.Command{
		Use:   "check [PROTOCOL...]",
		Short: "Check claims: exhaust small rings, and search the rest",
		Long: `Check runs each protocol's claims under its own daemon. It exhausts the rings
where that is cheap, and plays the adversary on the rest. With no protocol it
checks them all.`,
		Example: `  ringcheck check ssle
  ringcheck check dtc --property fair:n-2 --sizes 5..9
  ringcheck check ctc --daemon distributed --out found --html report.html`,
		Args:              arguments(0, -1),
		ValidArgsFunction: completeProtocols,
	})
	j.claimFlags()
	j.sizesFlag("default 2..64")
	j.seedFlag()
	j.casesFlag()
	j.effortFlag()
	j.budgetFlags()
	j.searchOnlyFlag()
	j.outFlag()
	j.reportFlags()
	j.cmd.RunE = func(cmd *cobra.Command, args []string) error { return j.decide(cmd.Context(), args, catalog.Suite.Run) }
	return j.cmd
}

func (a *app) prove() *cobra.Command {
	j := a.newJob(&cobra.Command{
		Use:   "prove PROTOCOL... --sizes SIZES",
		Short: "Check claims by exhaustion alone",
		Long: `Prove tries every start, pick and coin at the sizes given. A size that does not
fit in memory makes the verdict inconclusive, at once.`,
		Example:           "  ringcheck prove ssctc --sizes 2..9 --property converges:one-privilege",
		Args:              arguments(1, -1),
		ValidArgsFunction: completeProtocols,
	})
	j.claimFlags()
	j.sizesFlag("required")
	j.memoryFlag()
	j.effortFlag()
	j.outFlag()
	j.reportFlags()
	j.cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(j.settings.Sizes) == 0 {
			return errors.New("prove needs the sizes to exhaust: add, say, --sizes 2..5")
		}
		return j.decide(cmd.Context(), args, catalog.Suite.Prove)
	}
	return j.cmd
}

// decide settles the protocols one by one. An error in one does not stop the rest.
func (j *job) decide(ctx context.Context, args []string, method func(catalog.Suite, context.Context) (fuzz.Report, error)) error {
	chosen, skipped, err := j.choose(args)
	if err != nil {
		return err
	}
	if j.settings.Time > 0 {
		j.settings.Time = max(1, j.settings.Time/time.Duration(len(chosen)))
	}
	var whole fuzz.Report
	for i, p := range chosen {
		if i > 0 && ctx.Err() != nil {
			skipped = append(skipped, leftOut(chosen[i:], "the run was interrupted")...)
			j.raise(inconclusive)
			break
		}
		suite, err := p.Suite(j.settings)
		if err != nil {
			return err
		}
		report, err := during(&j.meter, p.Name(), func() (fuzz.Report, error) { return method(suite, ctx) })
		if j.fail(err); err != nil {
			continue
		}
		if len(whole.Results) > 0 {
			fmt.Fprintln(j.prose())
		}
		j.publish(report)
		join(&whole, report)
	}
	j.publish(fuzz.Report{Warnings: skipped})
	if join(&whole, fuzz.Report{Warnings: skipped}); len(whole.Results) > 0 {
		j.conclude(whole)
	}
	return nil
}

// choose finds the protocols, and any mistake in the names before work starts. If
// none is named, it leaves out those that the flags do not fit, with a warning.
func (j *job) choose(args []string) (chosen []catalog.Protocol, warnings []string, err error) {
	candidates, err := find(args)
	if err != nil {
		return nil, nil, err
	}
	var (
		lacking, unsupported []catalog.Protocol
		misfits              []error
		asked                = j.settings.Sizes
	)
	for _, p := range candidates {
		switch _, err := p.Suite(j.settings); {
		case err != nil:
			lacking, misfits = append(lacking, p), append(misfits, err)
		case len(args) == 0 && len(asked) > 0 && !slices.ContainsFunc(asked, p.Supports):
			unsupported = append(unsupported, p)
		default:
			chosen = append(chosen, p)
		}
	}
	if len(args) > 0 && len(misfits) > 0 || len(chosen) == 0 {
		return nil, nil, errors.Join(misfits...) // DTC supports every size, so there is one
	}
	return chosen, append(leftOut(lacking, "a property is unknown to them"), leftOut(unsupported, "they support none of the sizes")...), nil
}

// leftOut is the warning, if any is due, that some protocols were not checked.
func leftOut(protocols []catalog.Protocol, why string) []string {
	if len(protocols) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("not checked, as %s: %s", why, strings.Join(catalog.Names(protocols), ", "))}
}

// find returns the protocols named, each once, or else all.
func find(args []string) (found []catalog.Protocol, _ error) {
	if len(args) == 0 {
		return catalog.All(), nil
	}
	for _, name := range args {
		p, err := catalog.Find(name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(found, func(q catalog.Protocol) bool { return q.Name() == p.Name() }) {
			found = append(found, p)
		}
	}
	return found, nil
}
