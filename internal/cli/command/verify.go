package command

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
	"github.com/ringcheck/ringcheck/internal/output/record"
)

func (a *app) verify() *cobra.Command {
	j := a.newJob(&cobra.Command{
		Use:   "verify FILE...",
		Short: "Confirm saved proofs",
		Long: `Verify confirms the proofs that prove --out saved, against the protocols as they
are now, and without searching. It exits with 2 if one is damaged or outdated.`,
		Example: a.examples("verify", "verify proofs/*.json"),
	})
	j.takeFiles(unlimited)
	j.offerWith(settings.Daemon, "default the file's")
	j.offer(settings.Memory, settings.Effort)
	j.jsonFlag()
	j.cmd.Run = func(cmd *cobra.Command, args []string) {
		var whole fuzz.Report
		for _, path := range args {
			result, err := during(&j.meter, path, func() (fuzz.Result, error) { return j.verifyFile(cmd.Context(), path) })
			if j.fail(err); err == nil {
				j.publish(reportOf(result))
				join(&whole, reportOf(result))
			}
			if cmd.Context().Err() != nil {
				j.raise(Inconclusive)
				break
			}
		}
		if len(whole.Results) > 0 {
			j.conclude(whole)
		}
	}
	return j.cmd
}

func (j *job) verifyFile(ctx context.Context, path string) (fuzz.Result, error) {
	saved, err := unlessInterrupted(ctx, func() (*fuzz.Proof, error) { return fuzz.LoadProof(path) })
	if err != nil {
		return fuzz.Result{}, err
	}
	p, err := j.protocol(saved.Protocol)
	if err != nil || !record.SameName(p.Name, saved.Protocol) {
		return fuzz.Result{}, fmt.Errorf("%s: \"protocol\" is %q, which %s does not know\n%s", path, saved.Protocol, j.program.Name, j.elsewhere())
	}
	suite, err := p.SuiteFor(saved.Property)
	if err != nil {
		return fuzz.Result{}, fmt.Errorf("%s: %w: \"property\": %w", path, fuzz.ErrOutdated, err)
	}
	if suite.Daemon, err = settings.ParseDaemon(string(saved.Daemon)); err != nil {
		return fuzz.Result{}, fmt.Errorf(`%s: "daemon": %w`, path, err)
	}
	j.adjust(&suite)
	return suite.Verify(ctx, saved)
}
