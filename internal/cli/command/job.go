package command

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/internal/base/names"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/cli/catalog"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
	"github.com/ringcheck/ringcheck/internal/output/github"
	"github.com/ringcheck/ringcheck/ring"
)

// job is what the flags of one subcommand ask for, and where its results go.
type job struct {
	*app
	cmd *cobra.Command
	// offered are the settings that have a flag, and changes those that got a value.
	offered []*settings.Setting
	changes map[*settings.Setting]settings.Change
	// properties, to and unit are the values of --property, --to and --unit.
	properties []string
	to         string
	unit       ring.Unit
	// inputs, if set, returns the files that the arguments name.
	inputs func(args []string) ([]string, error)
	output output
	guard  guard
	meter  meter
}

func (a *app) newJob(cmd *cobra.Command) *job {
	j := &job{app: a, cmd: cmd, changes: map[*settings.Setting]settings.Change{}, meter: meter{screen: a.stderr}}
	cmd.PreRunE = func(_ *cobra.Command, args []string) error {
		if err := j.readEnvironment(); err != nil {
			return err
		}
		if j.output.wantsFiles() || github.Active() {
			j.outliveReader()
		}
		return j.guardOutputs(args)
	}
	return j
}

// takeFiles makes a command's arguments from one to most files, which it reads.
func (j *job) takeFiles(most int) {
	j.cmd.Args = Arguments(1, most)
	j.cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"json"}, cobra.ShellCompDirectiveFilterFileExt)
	j.inputs = func(args []string) ([]string, error) { return args, nil }
}

// offer adds the flags of some settings.
func (j *job) offer(some ...*settings.Setting) {
	for _, s := range some {
		j.offerWith(s, j.defaultOf(s))
	}
}

// offerWith adds a setting's flag, with a remark on its default for the help.
func (j *job) offerWith(s *settings.Setting, remark string) {
	j.offered = append(j.offered, s)
	help := s.Help
	if remark != "" {
		help += " (" + remark + ")"
	}
	set := func(text string) error {
		change, err := s.Parse(text)
		j.changes[s] = change
		return err
	}
	if s.Switch {
		j.cmd.Flags().BoolFunc(s.Name, help, set)
		return
	}
	j.cmd.Flags().Func(s.Name, help, set)
	j.complete(s.Name, cobra.FixedCompletions(s.Choices, cobra.ShellCompDirectiveNoFileComp))
}

// readEnvironment fills in the settings that got no flag.
func (j *job) readEnvironment() error {
	for _, s := range j.offered {
		if j.changes[s] != nil {
			continue
		}
		change, err := s.FromEnvironment()
		if err != nil {
			return err
		}
		if change != nil {
			j.changes[s] = change
		}
	}
	return nil
}

func (j *job) claimFlags() {
	example := "no-deadlock"
	for _, p := range j.program.Protocols {
		if target := p.Target(); target == catalog.Legitimate || target != "" && len(j.program.Protocols) == 1 {
			example = words.Plain(names.ShellWord("converges:" + target))
		}
	}
	j.cmd.Flags().StringArrayVar(&j.properties, "property", nil,
		"a `PROPERTY` to check in place of the claims, such as "+example+mayBeRepeated)
	j.complete("property", j.completeFrom((*catalog.Protocol).Properties))
	j.offer(settings.Daemon)
}

var errNoSize = errors.New("the ring size is missing: add, say, --size 5")

func (j *job) sizeFlag(size *int) {
	valueFlag(j, size, parseSize, "size", "the ring size `N` (required)")
}

// neededSizesFlag is for a command that has no sizes but the suite's own.
func (j *job) neededSizesFlag(sizes *settings.Setting) {
	if j.noneHasSizes() {
		j.offerWith(sizes, "required")
	} else {
		j.offer(sizes)
	}
}

func (j *job) unitFlag() {
	valueFlag(j, &j.unit, catalog.ParseUnit, "unit", "the `UNIT` of time: steps, moves or rounds (default steps)")
	j.complete("unit", cobra.FixedCompletions(catalog.Units(), cobra.ShellCompDirectiveNoFileComp))
}

// valueFlag adds a flag that belongs to the command, not to the suite.
func valueFlag[T any](j *job, target *T, parse func(string) (T, error), name, help string) {
	j.cmd.Flags().Func(name, help, func(text string) (err error) {
		*target, err = parse(strings.TrimSpace(text))
		return err
	})
}

func (j *job) complete(flag string, f cobra.CompletionFunc) {
	j.fail(j.cmd.RegisterFlagCompletionFunc(flag, f))
}
