package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const releasedSource = `
type Verdict string
const Proved Verdict = "proved"
type Result struct { Verdict Verdict; Timing timing }
type timing struct{ Mean float64 }
func (Result) String() string { return "" }
type Suite[S comparable] struct{ Start []S }
func (Suite[S]) Run(sizes ...int) (r Result, err error) { return }
type Strategy interface{ Pick() int }
`

type onlyImport struct{ *types.Package }

func (o onlyImport) Import(string) (*types.Package, error) { return o.Package, nil }

func compile(t *testing.T, name, source string, imported *types.Package) *types.Package {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name+".go", "package "+name+"\n"+source, 0)
	require.NoError(t, err)
	p, err := (&types.Config{Importer: onlyImport{imported}}).Check(module+"/"+name, files, []*ast.File{file}, nil)
	require.NoError(t, err)
	return p
}

func brokenNames(t *testing.T, now *types.Package) (names []string) {
	t.Helper()
	for _, b := range compare([]*types.Package{compile(t, "fuzz", releasedSource, nil)}, []*types.Package{now}) {
		names = append(names, b.name)
	}
	return names
}

func TestAPlantedBreakIsFoundEvenBehindAnAlias(t *testing.T) {
	const aliases = `import "report"
		const Proved = report.Proved
		type (Verdict = report.Verdict; Result = report.Result; Strategy = report.Strategy; Suite[S comparable] = report.Suite[S])`
	for _, c := range []struct{ from, to, broken string }{
		{"", "", ""},
		{"timing", "Times", ""},
		{"Start []S", "Start []S; More int", ""},
		{`"proved"`, `"ok"`, "fuzz.Proved"},
		{"Verdict Verdict;", "", "fuzz.Result.Verdict"},
		{"Verdict Verdict;", "Verdict string;", "fuzz.Result.Verdict"},
		{"Verdict Verdict;", "Verdict Verdict; Sizes []int;", "fuzz.Result"},
		{"Mean float64", "Mean int", "fuzz.timing.Mean"},
		{"(Result) String", "(*Result) String", "fuzz.Result.String"},
		{"...int", "[]int", "fuzz.Suite.Run"},
		{"r Result", "r Verdict", "fuzz.Suite.Run"},
		{"[]S", "[]int", "fuzz.Suite.Start"},
		{"Pick() int", "Pick() int; Name() string", "fuzz.Strategy"},
	} {
		source := strings.ReplaceAll(releasedSource, c.from, c.to)
		inPlace := compile(t, "fuzz", source, nil)
		assert.Equal(t, c.broken, strings.Join(brokenNames(t, inPlace), " "), "%+v", c)
		moved := compile(t, "fuzz", aliases, compile(t, "report", source, nil))
		assert.Equal(t, c.broken, strings.Join(brokenNames(t, moved), " "), "moved, %+v", c)
	}
	assert.Equal(t, []string{"fuzz"}, brokenNames(t, compile(t, "other", "", nil)))
}

func TestOnlyListedBreaksAndUnshownRemovalsPass(t *testing.T) {
	const manual = "Call `suite.Run`. Hidden is prose.\n```go\nw.Value + w.Steps + Parse()\n```"
	const changelog = "# Changelog\n## Breaks\n- `Worst.Steps` and\n  `fuzz.Parse` are gone. Use `Worst.Value`.\n## New\n- `Suite.Run` is faster.\n"
	for b, passes := range map[apiBreak]bool{
		{"fuzz.Worst.Steps", removed}: true,
		{"fuzz.Parse", "changed"}:     true,
		{"fuzz.Hidden", removed}:      true,
		{"fuzz.Hidden", "changed"}:    false,
		{"fuzz.Other.Steps", removed}: false,
		{"fuzz.Worst.Value", removed}: false,
		{"fuzz.Suite.Run", removed}:   false,
	} {
		assert.Equal(t, passes, newExcuses(manual, changelog).excuse(b) != "", b)
	}
}
