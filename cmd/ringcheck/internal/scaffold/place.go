package scaffold

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/ringcheck/ringcheck/internal/base/names"
)

// place is where a project stands. Its paths are absolute.
type place struct {
	dir, module, repository string
	// goMod is that of the existing module, or nil if the project makes its own.
	goMod *modfile.File
	// goWork is the file of the workspace that the go command would use, or "".
	goWork string
	// newestPackage is the last that such a project came to import, so an older copy lacks it.
	newestPackage string
}

func locate(dir string, o Options) (place, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return place{}, err
	}
	at := place{dir: dir, module: enclosing(dir, "go.mod"), repository: enclosing(dir, ".git"), goWork: findGoWork(dir)}
	at.newestPackage = "fuzz/ringcmd"
	if o.Network {
		at.newestPackage = "ring/network"
	}
	if isClone(at.module) {
		// A first try from within the clone is a project of its own, not part of ringcheck.
		at.module, at.repository = "", ""
	}
	if at.module == "" || o.Module != "" {
		at.module = dir
	} else if at.goMod, err = readGoMod(at.module); err != nil {
		return place{}, err
	}
	if at.repository == "" || len(at.repository) > len(at.module) {
		at.repository = at.module
	}
	return at, nil
}

func findGoWork(dir string) string {
	switch setting := os.Getenv("GOWORK"); setting {
	case "off":
		return ""
	case "", "auto":
		if root := enclosing(dir, "go.work"); root != "" {
			return filepath.Join(root, "go.work")
		}
		return ""
	default:
		return setting
	}
}

func readGoMod(dir string) (*modfile.File, error) {
	name := filepath.Join(dir, "go.mod")
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	goMod, err := modfile.Parse(name, text, nil)
	if err == nil && goMod.Module == nil {
		return nil, fmt.Errorf("%s has no module line", name)
	}
	return goMod, err
}

// requiredVersion returns the version of the library that a module requires, or "".
func requiredVersion(goMod *modfile.File) string {
	for _, r := range goMod.Require {
		if r.Mod.Path == libraryModule {
			return r.Mod.Version
		}
	}
	return ""
}

// replacement returns the line that replaces the library, or nil.
func replacement(goMod *modfile.File) *modfile.Replace {
	required := requiredVersion(goMod)
	for _, r := range goMod.Replace {
		if r.Old.Path == libraryModule && (r.Old.Version == "" || required == "" || r.Old.Version == required) {
			return r
		}
	}
	return nil
}

// needsCopy reports whether the module lacks a library that the project builds with.
func (at place) needsCopy() bool {
	if at.goMod == nil {
		return true
	}
	r := replacement(at.goMod)
	if r == nil {
		return requiredVersion(at.goMod) == ""
	}
	return modfile.IsDirectoryPath(r.New.Path) && !exists(filepath.Join(resolve(at.module, r.New.Path), at.newestPackage))
}

// setup returns the commands that fit the project into its module and workspace.
// They are printed rather than run, since they change files outside the project.
func (at place) setup(newModule string) ([]string, error) {
	var commands []string
	if at.goMod != nil {
		commands = append(at.requireLibrary(), "go get -t ./...")
	}
	if at.goWork != "" {
		joining, err := at.joinWorkspace(newModule)
		return append(commands, joining...), err
	}
	if isVendored(at.module) {
		commands = append(commands, "go mod vendor")
	}
	return commands, nil
}

func (at place) requireLibrary() []string {
	var commands []string
	version := copyVersion
	if at.needsCopy() {
		commands = append(commands, "go mod edit -replace "+replaceWith(libraryModule, at.module, filepath.Join(at.dir, libraryCopy)))
	} else if r := replacement(at.goMod); r != nil {
		version = cmp.Or(r.Old.Version, version)
	}
	if requiredVersion(at.goMod) == "" {
		commands = append(commands, "go mod edit -require "+libraryModule+"@"+version)
	}
	return commands
}

func (at place) joinWorkspace(newModule string) ([]string, error) {
	text, err := os.ReadFile(at.goWork)
	if err != nil {
		return nil, err
	}
	goWork, err := modfile.ParseWork(at.goWork, text, nil)
	if err != nil {
		return nil, err
	}
	root := filepath.Dir(at.goWork)
	// This also raises the workspace's Go version to the module's.
	commands := []string{"go work use " + relative(at.dir, at.module)}
	// Two modules may replace the library differently only if the workspace settles it.
	settled := slices.ContainsFunc(goWork.Replace, func(r *modfile.Replace) bool { return r.Old.Path == libraryModule })
	contested := false
	replaced := libraryModule
	for _, use := range goWork.Use {
		other := resolve(root, use.Path)
		goMod, err := readGoMod(other)
		if err != nil || other == at.module {
			continue // the go command reports a broken module better
		}
		if goMod.Module.Mod.Path == newModule {
			return nil, fmt.Errorf("%s already has a module %s, in %s: give another path with --module", at.goWork, newModule, other)
		}
		if isClone(other) {
			replaced += "@" + copyVersion // a workspace may not replace every version of a module that it uses
		}
		contested = contested || replacement(goMod) != nil
	}
	if at.needsCopy() && contested && !settled {
		commands = append(commands, "go work edit -replace "+replaceWith(replaced, root, filepath.Join(at.dir, libraryCopy)))
	}
	if isVendored(root) {
		commands = append(commands, "go work vendor")
	}
	return commands, nil
}

// replaceWith returns the argument of -replace for a go.mod or go.work in root.
func replaceWith(replaced, root, library string) string {
	target := relative(root, library)
	if !modfile.IsDirectoryPath(target) {
		target = "./" + path.Clean(target)
	}
	return names.ShellWord(replaced + "=" + target)
}

func isVendored(root string) bool { return exists(filepath.Join(root, "vendor", "modules.txt")) }

// resolve returns the folder that a go.mod or go.work in root means by a path.
func resolve(root, folder string) string {
	if filepath.IsAbs(folder) {
		return filepath.Clean(folder)
	}
	return filepath.Join(root, folder)
}
