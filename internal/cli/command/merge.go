package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
)

func (a *app) merge() *cobra.Command {
	j := a.newJob(&cobra.Command{
		Use:   "merge REPORT...",
		Short: "Join the JSON reports of shards",
		Long: `Merge gives the verdicts and counterexamples of the run without shards. A folder
stands for the JSON files in it. A shard that is missing, repeated or from another
run is an error, as is a report that contradicts itself. A counterexample is
confirmed again if this program has its protocol and property.`,
		Example: a.examples("merge",
			"check {protocol} --shard 1/2 --json > 1.json",
			"check {protocol} --shard 2/2 --json > 2.json",
			"merge 1.json 2.json"),
	})
	j.takeFiles(unlimited)
	j.inputs = reportPaths
	j.outFlag()
	j.reportFlags()
	j.cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		shards, err := unlessInterrupted(cmd.Context(), func() ([]fuzz.Report, error) { return loadReports(j.guard.inputs) })
		if err != nil {
			return err
		}
		merged, err := fuzz.Merge(shards...)
		if err != nil {
			return err
		}
		for i, shard := range shards {
			if err := j.confirm(cmd.Context(), j.guard.inputs[i], shard); err != nil {
				return err
			}
		}
		j.publish(merged)
		j.conclude(merged)
		return nil
	}
	return j.cmd
}

// confirm refuses a shard's counterexample that is none. A protocol of the user's may
// have the name of one here, so that needs it to behave as the shard's did.
func (j *job) confirm(ctx context.Context, path string, shard fuzz.Report) error {
	for i, result := range shard.Results {
		if result.Counterexample == nil {
			continue
		}
		cx := *result.Counterexample
		cx.File = fmt.Sprintf(`%s: results[%d]: "certificate"`, path, i)
		suite, unknown := j.suiteOf(&cx)
		if unknown != nil {
			continue
		}
		_, err := during(&j.meter, path, func() (fuzz.Result, error) { return suite.Replay(ctx, &cx) })
		switch {
		case check.Interrupted(ctx, err):
			return err
		case errors.Is(err, fuzz.ErrStale) && suite.RanAs(ctx, result):
			return fmt.Errorf("%w, though the protocol behaves as it did in the shard", err)
		case err != nil:
			remark(j.stderr, "unchecked", fmt.Sprintf("%v; but the shard ran another %s, or another release", err, result.Protocol))
		}
	}
	return nil
}

func loadReports(paths []string) ([]fuzz.Report, error) {
	var reports []fuzz.Report
	for _, path := range paths {
		fitLargeFiles()
		report, err := fuzz.LoadReport(path)
		if err != nil {
			return nil, err
		}
		reports = append(reports, report)
	}
	return reports, nil
}

func reportPaths(args []string) ([]string, error) {
	var all []string
	for _, arg := range args {
		paths, err := reportsIn(arg)
		if err != nil {
			return nil, err
		}
		all = append(all, paths...)
	}
	return all, nil
}

// reportsIn returns the JSON files of a folder, and any other path as it is.
func reportsIn(path string) (paths []string, _ error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, nil
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if !entry.IsDir() && hasJSONName(entry.Name()) {
			paths = append(paths, filepath.Join(path, entry.Name()))
		}
	}
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s: the folder holds no JSON report", path)
	}
	return paths, err
}
