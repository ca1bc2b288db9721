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

func (a *app) replay() *cobra.Command {
	j := a.newJob(&cobra.Command{
		Use:   "replay FILE...",
		Short: "Check saved counterexamples again",
		Long: `Replay confirms counterexamples against the protocols as they are now. It exits
with 1 if one still violates its property, and with 0, saying why, if none does.`,
		Example:           "  ringcheck replay found/converges-one-privilege.json",
		Args:              arguments(1, -1),
		ValidArgsFunction: completeFiles,
	})
	j.daemonFlag("the file's")
	j.reportFlags()
	j.cmd.Run = func(cmd *cobra.Command, args []string) { j.revisit(cmd.Context(), args, catalog.Suite.Replay) }
	return j.cmd
}

func (a *app) shrink() *cobra.Command {
	j := a.newJob(&cobra.Command{
		Use:   "shrink FILE",
		Short: "Minimize a saved counterexample again",
		Long: `Shrink looks for a smaller counterexample to the same property, among the sizes
given. It leaves FILE as it is.`,
		Example:           "  ringcheck shrink found/converges-one-privilege.json --sizes 2..63 --out smaller",
		Args:              arguments(1, 1),
		ValidArgsFunction: completeFiles,
	})
	j.sizesFlag("default 2 up to the file's")
	j.seedFlag()
	j.searchOnlyFlag()
	j.outFlag()
	j.reportFlags()
	j.cmd.Run = func(cmd *cobra.Command, args []string) { j.revisit(cmd.Context(), args, catalog.Suite.Shrink) }
	return j.cmd
}

type revision func(catalog.Suite, context.Context, *fuzz.Transcript) (fuzz.Result, error)

func (j *job) revisit(ctx context.Context, paths []string, method revision) {
	var whole fuzz.Report
	for _, path := range paths {
		result, err := during(&j.meter, path, func() (fuzz.Result, error) { return j.revisitFile(ctx, path, method) })
		stale := errors.Is(err, fuzz.ErrStale)
		if err != nil && !stale {
			j.fail(err)
			continue
		}
		if len(whole.Results)+len(whole.Warnings) > 0 {
			fmt.Fprintln(j.prose())
		}
		if stale {
			remark(j.prose(), "stale", err.Error())
			join(&whole, fuzz.Report{Warnings: []string{err.Error()}})
		} else {
			j.publish(reportOf(result))
			join(&whole, reportOf(result))
		}
	}
	if len(whole.Results)+len(whole.Warnings) > 0 {
		j.conclude(whole)
	}
}

func (j *job) revisitFile(ctx context.Context, path string, method revision) (fuzz.Result, error) {
	t, err := fuzz.LoadTranscript(path)
	if err != nil {
		return fuzz.Result{}, err
	}
	suite, err := j.suiteOf(t)
	if err != nil {
		return fuzz.Result{}, fmt.Errorf("%s: %w", path, err)
	}
	return method(suite, ctx, t)
}

// suiteOf rebuilds the suite that a file came from. The claims come too, for what
// they mark in pictures.
func (j *job) suiteOf(t *fuzz.Transcript) (catalog.Suite, error) {
	const advice = "ringcheck show draws any file; go test replays your own, and with RINGCHECK_SHRINK=1 shrinks it"
	if t.Kind == fuzz.Sample {
		return nil, errors.New(`"kind" is "run": it is a sample run, not a counterexample; ringcheck show draws it`)
	}
	p, err := catalog.Find(t.Protocol)
	if err != nil {
		return nil, fmt.Errorf("\"protocol\" is %q, which is not one that ringcheck ships\n%s", t.Protocol, advice)
	}
	settings := j.settings
	settings.Properties, settings.WithClaims = []string{t.Property}, true
	if settings.Daemon, err = parseDaemon(string(cmp.Or(settings.Daemon, t.Daemon))); err != nil {
		return nil, fmt.Errorf(`"daemon": %w`, err)
	}
	suite, err := p.Suite(settings)
	if err != nil {
		return nil, fmt.Errorf("\"property\": %w\n%s", err, advice)
	}
	return suite, nil
}
