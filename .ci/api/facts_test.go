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

const sample = `package p
const Limit = 3
var Default Box[int]
type Box[S comparable] struct { Size int; Each func(item S); hidden bool }
func (Box[S]) Len() int { return 0 }
type Sink interface { Put(int) }
func Join(first string, rest ...int) (err error) { return nil }
`

func factsOf(t *testing.T, source string) []string {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "p.go", source, 0)
	require.NoError(t, err)
	pkg, err := new(types.Config).Check("p", files, []*ast.File{file}, nil)
	require.NoError(t, err)
	return facts(pkg)
}

func TestOnlyIncompatibleChangesLoseFacts(t *testing.T) {
	for _, change := range []struct{ from, to, lost string }{
		{"first string", "head string", ""},
		{"item S", "S", ""},
		{"hidden bool", "More int", ""},
		{"const Limit", "func New() {}\nconst Limit", ""},
		{"Limit = 3", "Limit = 4", "p.Limit const untyped int = 3"},
		{"Default Box[int]", "Default Box[bool]", "p.Default var p.Box[int]"},
		{"Size int", "size int", "p.Box.Size field int"},
		{"S comparable", "S ~int", "p.Box type[S comparable] struct"},
		{"(Box[S]) Len", "(*Box[S]) Len", "p.Box.Len method func() int"},
		{"Put(int)", "Put(int); Close()", "p.Sink type interface{Put(int)}"},
		{"...int", "[]int", "p.Join func(string, ...int) error"},
	} {
		changed := strings.Replace(sample, change.from, change.to, 1)
		require.NotEqual(t, sample, changed)
		assert.Equal(t, change.lost, strings.Join(without(factsOf(t, sample), factsOf(t, changed)), "\n"), change.to)
	}
}
