// Command apicheck fails if the public API has a break that users are not told of:
//
//	go run ./.ci/apicheck RELEASED CURRENT
//
// Both arguments are checkouts of the module. A break passes if CURRENT's changelog
// lists it, or if it removes a name that RELEASED's README and manual never showed.
//
// It stands in for apidiff, which takes a type that moved to another package, and left
// an alias behind, for a different type.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const module = "github.com/ringcheck/ringcheck"

// publicTrees hold every package that a user may import.
var publicTrees = []string{"./fuzz/...", "./properties/...", "./protocols/...", "./ring/...", "./shrink/..."}

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: apicheck RELEASED CURRENT")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(released, current string) error {
	before, err := load(released)
	if err != nil {
		return err
	}
	after, err := load(current)
	if err != nil {
		return err
	}
	manual, err := readManual(released)
	if err != nil {
		return err
	}
	changelog, err := os.ReadFile(filepath.Join(current, "CHANGELOG.md"))
	if err != nil {
		return err
	}
	told := newExcuses(manual, string(changelog))
	var untold []error
	for _, b := range compare(before, after) {
		if why := told.excuse(b); why != "" {
			fmt.Printf("ok   %s (%s)\n", b, why)
		} else {
			untold = append(untold, fmt.Errorf("FAIL %s", b))
		}
	}
	if len(untold) > 0 {
		return fmt.Errorf("%w\nundo these breaks, or list them in CHANGELOG.md as docs/contributing.md says", errors.Join(untold...))
	}
	return nil
}

// load returns the public packages of a checkout, as the compiler exports them.
func load(dir string) ([]*types.Package, error) {
	list := exec.Command("go", append([]string{"list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}"}, publicTrees...)...)
	list.Dir = dir
	list.Stderr = os.Stderr
	listed, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("compiling %s: %w", dir, err)
	}
	exports := map[string]string{}
	var public []string
	for line := range bytes.Lines(listed) {
		path, export, _ := strings.Cut(strings.TrimSpace(string(line)), " ")
		exports[path] = export
		if inModule(path) && !slices.Contains(strings.Split(path, "/"), "internal") {
			public = append(public, path)
		}
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[path])
	})
	packages := make([]*types.Package, len(public))
	for i, path := range public {
		if packages[i], err = compiled.Import(path); err != nil {
			return nil, err
		}
	}
	return packages, nil
}

func inModule(path string) bool { return strings.HasPrefix(path, module+"/") }

func readManual(dir string) (string, error) {
	pages, err := filepath.Glob(filepath.Join(dir, "docs", "*.md"))
	if err != nil {
		return "", err
	}
	var manual strings.Builder
	for _, page := range append(pages, filepath.Join(dir, "README.md")) {
		text, err := os.ReadFile(page)
		if err != nil {
			return "", err
		}
		manual.Write(text)
	}
	return manual.String(), nil
}
