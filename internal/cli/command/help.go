package command

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/names"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/cli/catalog"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
	"github.com/ringcheck/ringcheck/internal/output/record"
)

func (a *app) about() string {
	if a.program.About != "" {
		return a.program.About
	}
	protocols := words.Plain(strings.Join(catalog.Names(a.program.Protocols), ", "))
	return fmt.Sprintf(`This command plays the adversary against %s,
and turns any failure into a confirmed, minimal, drawn counterexample.`, protocols)
}

// examples words the examples of a subcommand. In its lines, {protocol}, {size},
// {sizes}, {property} and {file} stand for words that suit the program's first protocol.
func (a *app) examples(subcommand string, lines ...string) string {
	if own, ok := a.program.Examples[subcommand]; ok {
		lines = own
	}
	p := a.program.Protocols[0]
	property := p.Properties()[0]
	small := exampleSizes(p)
	fill := strings.NewReplacer(
		"{protocol}", names.ShellWord(p.Name),
		"{size}", strconv.Itoa(small[len(small)-1]),
		"{sizes}", strings.ReplaceAll(sizes.Format(small), " ", ""),
		"{property}", names.ShellWord(property),
		"{file}", "found/"+record.SafeName(property)+".json",
	)
	worded := make([]string, len(lines))
	for i, line := range lines {
		worded[i] = words.Plain("  " + names.ShellWord(a.program.Name) + " " + fill.Replace(line))
	}
	return strings.Join(worded, "\n")
}

// ownSizes returns the supported sizes of a protocol's suite, if it names any.
func ownSizes(p *catalog.Protocol) []int {
	own, _ := sizes.Clean(p.Defaults.Sizes) // a bad size is reported when the suite runs
	return slices.DeleteFunc(own, func(n int) bool { return !p.Supports(n) })
}

// exampleSizes returns the smallest supported sizes, up to one that is not trivial.
func exampleSizes(p *catalog.Protocol) []int {
	const enough, largest = 4, 64
	candidates := ownSizes(p)
	if len(candidates) == 0 {
		candidates = sizes.Range(2, largest)
	}
	var small []int
	for _, n := range candidates {
		if !p.Supports(n) {
			continue
		}
		small = append(small, n)
		if n >= enough {
			break
		}
	}
	if len(small) == 0 {
		return []int{enough}
	}
	return small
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
