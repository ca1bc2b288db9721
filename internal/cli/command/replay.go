package command

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
	"github.com/ringcheck/ringcheck/internal/output/record"
)

func (a *app) replay() *cobra.Command {
	j := a.newJob(&cobra.Command{
		Use:   "replay FILE...",
		Short: "Check saved counterexamples again",
		Long: `Replay confirms counterexamples against the protocols as they are now. It exits
with 1 if one still violates its property, and with 0, saying why, if none does.`,
		Example: a.examples("replay", "replay found/NAME.json"),
	})
	j.takeFiles(unlimited)
	j.offerWith(settings.Daemon, "default the file's")
	j.reportFlags()
	j.cmd.Run = func(cmd *cobra.Command, args []string) { j.revisit(cmd.Context(), args, check.Suite.Replay) }
	return j.cmd
}

func (a *app) shrink() *cobra.Command {
	j := a.newJob(&cobra.Command{
		Use:   "shrink FILE",
		Short: "Minimize a saved counterexample again",
		Long: `Shrink looks for a smaller counterexample to the same property, among the sizes
given. It leaves FILE as it is.`,
		Example: a.examples("shrink", "shrink found/NAME.json --out smaller"),
	})
	j.takeFiles(1)
	if a.noneHasSizes() {
		j.offerWith(settings.Sizes, "default 2 up to the file's")
	} else {
		j.offer(settings.Sizes)
	}
	j.offer(settings.Seed, settings.SearchOnly)
	j.outFlag()
	j.reportFlags()
	j.cmd.Run = func(cmd *cobra.Command, args []string) { j.revisit(cmd.Context(), args, check.Suite.Shrink) }
	return j.cmd
}

// fileJob is Replay or Shrink.
type fileJob func(check.Suite, context.Context, *fuzz.Transcript) (fuzz.Result, error)

func (j *job) revisit(ctx context.Context, paths []string, method fileJob) {
	var whole fuzz.Report
	var proofs []error
	for _, path := range paths {
		result, err := during(&j.meter, path, func() (fuzz.Result, error) { return j.revisitFile(ctx, path, method) })
		if errors.Is(err, record.ErrProof) {
			proofs = append(proofs, err)
			continue
		}
		stale := errors.Is(err, fuzz.ErrStale)
		if err != nil && !stale {
			j.fail(err)
			if ctx.Err() != nil {
				break
			}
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
	// Proofs share a folder with counterexamples. To be given nothing else is a mistake.
	for _, err := range proofs {
		if len(proofs) == len(paths) {
			j.fail(err)
		} else {
			remark(j.prose(), "skipped", err.Error())
		}
	}
	if len(whole.Results)+len(whole.Warnings) > 0 {
		j.conclude(whole)
	}
}

func (j *job) revisitFile(ctx context.Context, path string, method fileJob) (fuzz.Result, error) {
	t, err := loadTranscript(ctx, path)
	if err != nil {
		return fuzz.Result{}, err
	}
	suite, err := j.suiteOf(t)
	if err != nil {
		return fuzz.Result{}, fmt.Errorf("%s: %w", path, err)
	}
	return method(suite, ctx, t)
}

// suiteOf rebuilds the suite that a file came from.
func (j *job) suiteOf(t *fuzz.Transcript) (check.Suite, error) {
	name := j.program.Name
	if t.Kind == fuzz.Sample {
		return check.Suite{}, fmt.Errorf(`"kind" is "run": it is a sample run, not a counterexample; %s show draws it`, name)
	}
	advice := name + " show draws any file; go test replays your own, and with RINGCHECK_SHRINK=1 shrinks it"
	p, err := j.protocol(t.Protocol)
	if err != nil || !record.SameName(p.Name, t.Protocol) {
		return check.Suite{}, fmt.Errorf("\"protocol\" is %q, which %s does not know\n%s\n%s", t.Protocol, name, advice, j.elsewhere())
	}
	suite, err := p.SuiteFor(t.Property)
	if err != nil {
		return suite, fmt.Errorf("\"property\": %w\n%s", err, advice)
	}
	if suite.Program.Network == nil { // a network takes no daemon
		suite.Daemon, err = settings.ParseDaemon(string(t.Daemon))
	}
	if err != nil {
		return suite, fmt.Errorf(`"daemon": %w`, err)
	}
	j.adjust(&suite)
	return suite, nil
}
