package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const (
	libraryModule = "github.com/ringcheck/ringcheck"
	// libraryCopy is not vendor, which the go command would take over.
	libraryCopy = "third_party/ringcheck"
)

var (
	libraryFolders = []string{"fuzz", "internal", "properties", "protocols", "ring", "shrink"}
	// onlyForDevelopers need other modules, which a project should not have to fetch.
	onlyForDevelopers = []string{"internal/bench", "internal/modeltest"}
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

func isClone(dir string) bool { return dir != "" && directive(dir, "module") == libraryModule }

// directive returns the value of a one-word line of a folder's go.mod, or "".
func directive(dir, name string) string {
	goMod, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	for line := range strings.Lines(string(goMod)) {
		if words := strings.Fields(line); len(words) >= 2 && words[0] == name {
			return words[1]
		}
	}
	return ""
}

// addLibrary adds a clone's library, without tests, and returns its Go version.
// The copy requires no module, so nothing is fetched unless the project imports
// the rapid or gopter driver, and then go mod tidy adds that one.
func (t tree) addLibrary(clone string) (goVersion string, _ error) {
	source := os.DirFS(clone)
	add := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && (entry.Name() == "testdata" || slices.Contains(onlyForDevelopers, name)):
			err = fs.SkipDir
		case !entry.IsDir() && !strings.HasSuffix(name, "_test.go") && !strings.HasPrefix(entry.Name(), "."):
			t[path.Join(libraryCopy, name)], err = fs.ReadFile(source, name)
		}
		return err
	}
	licences, _ := fs.Glob(source, "LICENSE*") // the pattern is well formed
	for _, root := range append(licences, libraryFolders...) {
		if err := fs.WalkDir(source, root, add); err != nil {
			return "", fmt.Errorf("copying the library from %s: %w", clone, err)
		}
	}
	goVersion = directive(clone, "go")
	t[path.Join(libraryCopy, "go.mod")] = fmt.Appendf(nil, "module %s\n\ngo %s\n", libraryModule, goVersion)
	return goVersion, nil
}
