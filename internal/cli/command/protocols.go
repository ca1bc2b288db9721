package command

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/names"
	"github.com/ringcheck/ringcheck/internal/cli/catalog"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
)

// takeProtocols makes a command's arguments from least to most protocols. A program
// with only one never needs it named.
func (j *job) takeProtocols(least, most int) {
	if len(j.program.Protocols) == 1 && least > 0 {
		least = 0
		words := strings.Fields(j.cmd.Use)
		words[1] = "[" + words[1] + "]"
		j.cmd.Use = strings.Join(words, " ")
	}
	j.cmd.Args = Arguments(least, most)
	j.cmd.ValidArgsFunction = j.completeProtocols
}

// find returns the protocols named, each once, or else all.
func (a *app) find(args []string) ([]*catalog.Protocol, error) {
	if len(args) == 0 {
		return a.program.Protocols, nil
	}
	var found []*catalog.Protocol
	for _, name := range args {
		p, err := a.protocol(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(catalog.Names(found), p.Name) {
			found = append(found, p)
		}
	}
	return found, nil
}

// protocol returns the protocol with a name, or says how to get it.
func (a *app) protocol(name string) (*catalog.Protocol, error) {
	at, unknown := names.Find("protocol", name, catalog.Names(a.program.Protocols))
	if unknown == nil {
		return a.program.Protocols[at], nil
	}
	if a.program.Variant != nil {
		p, err := a.program.Variant(name)
		if p != nil || err != nil {
			return p, err
		}
	}
	if strings.EqualFold(filepath.Ext(name), ".json") {
		return nil, fmt.Errorf("%w\nfor a saved file, use replay, shrink or show", unknown)
	}
	return nil, fmt.Errorf("%w\n%s", unknown, a.elsewhere())
}

func (a *app) elsewhere() string {
	return cmp.Or(a.program.Elsewhere, "to add a protocol, pass ringcmd.For(suite) to ringcmd.Main in this command's main package")
}

// suite returns a protocol's suite, as the flags and the environment change it.
func (j *job) suite(p *catalog.Protocol) (check.Suite, error) {
	suite, err := p.Suite(j.properties...)
	if err != nil {
		return suite, err
	}
	j.adjust(&suite)
	return suite, nil
}

// onlySuite is suite for a command that takes one protocol.
func (j *job) onlySuite(args []string) (check.Suite, error) {
	found, err := j.find(args)
	if err != nil {
		return check.Suite{}, err
	}
	return j.suite(found[0])
}

// adjust makes the changes that the flags and the environment ask for, and has the suite
// tell the meter of its progress too.
func (j *job) adjust(suite *check.Suite) {
	for _, change := range j.changes {
		change(&suite.Settings)
	}
	own := suite.Settings
	suite.Progress = func(p fuzz.Progress) {
		j.meter.hear(p)
		own.Tell(p)
	}
}

func (j *job) toFlag() {
	j.cmd.Flags().StringVar(&j.to, "to", "", "the `PREDICATE` to reach (default "+j.defaultTarget()+")")
	j.complete("to", j.completeFrom((*catalog.Protocol).Predicates))
}

// target returns the predicate of --to.
func (j *job) target(p *catalog.Protocol) (catalog.Predicate, error) {
	name := j.to
	if !j.cmd.Flags().Changed("to") {
		name = p.Target()
	}
	to, err := p.Predicate(name)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", p.Name, err)
	}
	return to, nil
}

func (a *app) completeProtocols(cmd *cobra.Command, args []string, next string) ([]string, cobra.ShellCompDirective) {
	if cmd.ValidateArgs(append(slices.Clone(args), next)) != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	unused := slices.DeleteFunc(catalog.Names(a.program.Protocols), func(name string) bool { return slices.Contains(args, name) })
	return unused, cobra.ShellCompDirectiveNoFileComp
}

// completeFrom offers some of the words of the protocols named so far.
func (a *app) completeFrom(words func(*catalog.Protocol) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		var offered []string
		found, _ := a.find(args) // an unknown protocol has no words
		for _, p := range found {
			offered = append(offered, words(p)...)
		}
		slices.Sort(offered)
		return slices.Compact(offered), cobra.ShellCompDirectiveNoFileComp
	}
}
