package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ringcheck/ringcheck/cmd/ringcheck/internal/catalog"
	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/names"
	"github.com/ringcheck/ringcheck/internal/sizes"
	"github.com/ringcheck/ringcheck/ring"
)

// job is what the flags of one command ask for, and where its results go.
type job struct {
	*app
	cmd      *cobra.Command
	settings catalog.Settings
	output   output
	meter    meter
}

func (a *app) newJob(cmd *cobra.Command) *job {
	j := &job{app: a, cmd: cmd, meter: meter{screen: a.stderr}}
	j.settings.Progress = j.meter.hear
	cmd.PreRunE = func(*cobra.Command, []string) error { return j.output.validate() }
	return j
}

// suite returns the suite of a protocol that is named on the command line.
func (j *job) suite(name string) (catalog.Suite, error) {
	p, err := catalog.Find(name)
	if err != nil {
		return nil, err
	}
	return p.Suite(j.settings)
}

func (j *job) claimFlags() {
	j.cmd.Flags().StringSliceVar(&j.settings.Properties, "property", nil,
		"a `PROPERTY` to check in place of the claims, such as converges:legitimate; may be repeated")
	j.complete("property", completeFrom(catalog.Description.Properties))
	j.daemonFlag("the protocol's own")
}

func (j *job) daemonFlag(byDefault string) {
	j.cmd.Flags().Var(value[ring.Daemon]{&j.settings.Daemon, parseDaemon}, "daemon",
		"the `DAEMON`: distributed, central, synchronous, locally-central, weakly-fair or bounded:K (default "+byDefault+")")
	j.complete("daemon", cobra.FixedCompletions(daemons, cobra.ShellCompDirectiveNoFileComp))
}

func (j *job) sizesFlag(remark string) {
	setting(j, &j.settings.Sizes, sizes.Parse, "sizes", "ring `SIZES`, such as 3..9 or 3,5,7 ("+remark+")")
}

func (j *job) sizeFlag(size *int) {
	j.cmd.Flags().Var(value[int]{size, parseSize}, "size", "the ring size `N` (required)")
}

func (j *job) seedFlag() {
	setting(j, &j.settings.Seed, parseSeed, "seed", "the `SEED` of all random choices (default 0)")
}

func (j *job) casesFlag() {
	setting(j, &j.settings.Cases, atLeast(1), "cases", "`K` runs for each property and size (default at least 100)")
}

func (j *job) effortFlag() {
	setting(j, &j.settings.Effort, atLeast(1), "effort", "allow `K` times the usual work for a run, a trap or a proof (default 1)")
}

func (j *job) budgetFlags() {
	setting(j, &j.settings.Time, parseTime, "time", "search for this `TIME` in all, such as 90s or 10m")
	setting(j, &j.settings.Shard, fuzz.ParseShard, "shard", "run only share `I/N` of the cases, for merge to join")
}

func (j *job) searchOnlyFlag() {
	j.cmd.Flags().BoolVar(&j.settings.SearchOnly, "search-only", false, "do not exhaust small rings")
}

func (j *job) memoryFlag() {
	j.cmd.Flags().Var(value[int64]{&j.settings.Memory, parseMemory}, "memory", "the most `MEMORY` for exhaustion (default 2GiB)")
}

// environmentKey annotates the flags whose default comes from a variable.
const environmentKey = "environment"

// setting adds a flag that the environment can also set, as it can under go test.
func setting[T any](j *job, target *T, parse func(string) (T, error), name, usage string) {
	flag := j.cmd.Flags().VarPF(value[T]{target, parse}, name, "", usage)
	flag.Annotations = map[string][]string{environmentKey: {"RINGCHECK_" + strings.ToUpper(name)}}
}

func readEnvironment(flags *pflag.FlagSet) (err error) {
	err = names.CheckEnvironment()
	flags.VisitAll(func(f *pflag.Flag) {
		for _, variable := range f.Annotations[environmentKey] {
			if text := strings.TrimSpace(os.Getenv(variable)); text != "" && !f.Changed && err == nil {
				if err = f.Value.Set(text); err != nil {
					err = fmt.Errorf("%s: %w", variable, err)
				}
			}
		}
	})
	return err
}
