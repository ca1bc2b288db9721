package command

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/names"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/cli/catalog"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
)

func (a *app) about() string {
	if a.program.About != "" {
		return a.program.About
	}
	protocols := words.Plain(strings.Join(catalog.Names(a.program.Protocols), ", "))
	return fmt.Sprintf(`This command plays the adversary against %s,
and turns any failure into a confirmed, minimal, drawn counterexample.`, protocols)
}

// examples words the examples of a subcommand. In its lines, {protocol} stands for the
// program's first protocol.
func (a *app) examples(subcommand string, lines ...string) string {
	if own, ok := a.program.Examples[subcommand]; ok {
		lines = own
	}
	worded := make([]string, len(lines))
	for i, line := range lines {
		line = strings.ReplaceAll(line, "{protocol}", names.ShellWord(a.program.Protocols[0].Name))
		worded[i] = words.Plain("  " + names.ShellWord(a.program.Name) + " " + line)
	}
	return strings.Join(worded, "\n")
}

// ownSizes returns the supported sizes of a protocol's suite, if it names any.
func ownSizes(p *catalog.Protocol) []int {
	own, _ := sizes.Clean(p.Defaults.Sizes) // a bad size is reported when the suite runs
	return slices.DeleteFunc(own, func(n int) bool { return !p.Supports(n) })
}

// defaultOf words a setting's default, which the protocols may not agree on.
func (a *app) defaultOf(s *settings.Setting) string {
	first := s.In(a.program.Protocols[0].Defaults)
	for _, p := range a.program.Protocols[1:] {
		if s.In(p.Defaults) != first {
			return "default the protocol's own"
		}
	}
	if first == "" {
		return ""
	}
	return "default " + first
}

// defaultTarget words the default of --to.
func (a *app) defaultTarget() string {
	if len(a.program.Protocols) > 1 {
		return catalog.Legitimate + ", or else the protocol's first"
	}
	return words.Plain(cmp.Or(a.program.Protocols[0].Target(), "none"))
}

// noneHasSizes reports whether every suite leaves its sizes to the default.
func (a *app) noneHasSizes() bool {
	return !slices.ContainsFunc(a.program.Protocols, func(p *catalog.Protocol) bool { return len(p.Defaults.Sizes) > 0 })
}
