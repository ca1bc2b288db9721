package scaffold

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

const (
	libraryModule = "github.com/ringcheck/ringcheck"
	// libraryCopy is not vendor, which the go command would take over.
	libraryCopy = "third_party/ringcheck"
	// copyVersion is what a project requires, as the copy has no version.
	copyVersion = "v0.0.0"
)

var (
	libraryParts = []string{"go.mod", "go.sum", "fuzz", "internal", "properties", "protocols", "ring", "shrink"}
	// drivers need modules that a project should fetch only if it imports them.
	drivers = []string{"fuzz/ringgopter", "fuzz/ringrapid"}
	// onlyForDevelopers are the tests' own helpers.
	onlyForDevelopers = []string{"internal/testkit"}
)

// findClone returns the folder that holds the library's source.
func findClone(from string) (string, error) {
	if from != "" {
		if !isClone(from) {
			return "", fmt.Errorf("%s is not a clone of ringcheck: it has no go.mod for %s", from, libraryModule)
		}
		return from, nil
	}
	var candidates []string
	if here, err := os.Getwd(); err == nil {
		candidates = append(candidates, enclosing(here, "go.mod"))
	}
	if command, err := os.Executable(); err == nil {
		if command, err = filepath.EvalSymlinks(command); err == nil {
			candidates = append(candidates, filepath.Join(filepath.Dir(command), "library")) // in a release archive
		}
	}
	if _, source, _, ok := runtime.Caller(0); ok && filepath.IsAbs(source) {
		candidates = append(candidates, enclosing(filepath.Dir(source), "go.mod")) // a clone, or the module cache
	}
	if at := slices.IndexFunc(candidates, isClone); at >= 0 {
		return candidates[at], nil
	}
	return "", errors.New("cannot find the library's source to copy: add --from with the path of a clone of ringcheck")
}

func isClone(dir string) bool {
	goMod, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	return dir != "" && modfile.ModulePath(goMod) == libraryModule
}

// addLibrary adds a clone's library, without tests. A new module gets the library's
// requirements and checksums, so that it builds with no go mod tidy.
func (p *Project) addLibrary(files tree, from string) error {
	clone, err := findClone(from)
	if err != nil {
		return err
	}
	library, err := readLibrary(clone)
	if err != nil {
		return fmt.Errorf("copying the library from %s: %w", clone, err)
	}
	goMod, err := readGoMod(clone)
	if err != nil {
		return err
	}
	for name, content := range library {
		files[path.Join(libraryCopy, name)] = content
	}
	p.Clone = clone
	if p.Module == "" {
		return nil
	}
	files["go.sum"] = library["go.sum"]
	if goMod.Go != nil {
		p.GoVersion = goMod.Go.Version
	}
	for _, r := range goMod.Require {
		if err := checkApart(p.Module, r.Mod.Path); err != nil {
			return badModulePath(p, err)
		}
		if r.Indirect || library.importsOutsideDrivers(r.Mod.Path) {
			p.Requirements = append(p.Requirements, r.Mod)
		}
	}
	module.Sort(p.Requirements)
	return nil
}

func readLibrary(clone string) (tree, error) {
	library, source := tree{}, os.DirFS(clone)
	add := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && (entry.Name() == "testdata" || slices.Contains(onlyForDevelopers, name)):
			err = fs.SkipDir
		case !entry.IsDir() && !strings.HasSuffix(name, "_test.go") && !strings.HasPrefix(entry.Name(), "."):
			library[name], err = fs.ReadFile(source, name)
		}
		return err
	}
	licences, _ := fs.Glob(source, "LICENSE*") // the pattern is well formed
	for _, root := range append(licences, libraryParts...) {
		if err := fs.WalkDir(source, root, add); err != nil {
			return nil, err
		}
	}
	return library, nil
}

// importsOutsideDrivers reports whether every project needs a module.
func (t tree) importsOutsideDrivers(modulePath string) bool {
	for name, content := range t {
		if path.Ext(name) == ".go" && !slices.Contains(drivers, path.Dir(name)) && bytes.Contains(content, []byte(`"`+modulePath)) {
			return true
		}
	}
	return false
}
