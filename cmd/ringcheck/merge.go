package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/fuzz"
)

func (a *app) merge() *cobra.Command {
	j := a.newJob(&cobra.Command{
		Use:   "merge REPORT...",
		Short: "Join the JSON reports of shards",
		Long: `Merge gives the verdicts and counterexamples of the run without shards. A folder
stands for the JSON files in it. A shard that is missing, repeated or from another
run is an error.`,
		Example: `  ringcheck check ssle --shard 1/2 --json > 1.json
  ringcheck check ssle --shard 2/2 --json > 2.json
  ringcheck merge 1.json 2.json`,
		Args:              arguments(1, -1),
		ValidArgsFunction: completeFiles,
	})
	j.outFlag()
	j.reportFlags()
	j.cmd.RunE = func(_ *cobra.Command, args []string) error {
		shards, err := loadReports(args)
		if err != nil {
			return err
		}
		merged, err := fuzz.Merge(shards...)
		if err != nil {
			return err
		}
		j.publish(merged)
		j.conclude(merged)
		return nil
	}
	return j.cmd
}

func loadReports(args []string) (reports []fuzz.Report, _ error) {
	for _, arg := range args {
		paths, err := reportsIn(arg)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			report, err := fuzz.LoadReport(path)
			if err != nil {
				return nil, err
			}
			reports = append(reports, report)
		}
	}
	return reports, nil
}

// reportsIn returns the JSON files of a folder, and any other path as it is.
func reportsIn(path string) (paths []string, _ error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, nil
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if !entry.IsDir() && strings.EqualFold(filepath.Ext(entry.Name()), ".json") {
			paths = append(paths, filepath.Join(path, entry.Name()))
		}
	}
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s: the folder holds no JSON report", path)
	}
	return paths, err
}
