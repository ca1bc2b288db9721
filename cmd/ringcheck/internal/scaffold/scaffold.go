// Package scaffold writes a new project: a protocol, its tests, a workflow, and a
// copy of the library.
package scaffold

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/ringcheck/ringcheck/internal/names"
)

// Options are the flags of ringcheck init.
type Options struct {
	// From is a clone of ringcheck. By default one is looked for.
	From string
	// Module, if set, makes the project a module with this path wherever it is.
	Module string
}

// Project is what was written, and where. Its fields fill the templates.
type Project struct {
	// Dir is as the user gave it.
	Dir, Package string
	// Module is the path of the new module, or empty inside an existing one.
	Module string
	// Clone is where the library came from, or empty if the module already has it.
	Clone     string
	GoVersion string
	// Vendored is set if the existing module has a vendor folder.
	Vendored bool
	// FromModule and FromRepository lead from those roots to the project, and
	// ModuleFromRepository from one root to the other.
	FromModule, FromRepository, ModuleFromRepository string
	// ToRepository leads from the project up to the repository's root.
	ToRepository string
}

const workflowFile = ".github/workflows/ringcheck.yml"

//go:embed templates
var templateFiles embed.FS

// The usual braces belong to GitHub's expressions.
var templates = template.Must(template.New("").Delims("[[", "]]").Funcs(template.FuncMap{
	"library": func() string { return libraryModule },
	"copy":    func() string { return libraryCopy },
	"join":    func(parts ...string) string { return filepath.ToSlash(filepath.Join(parts...)) },
	"word":    names.ShellWord,
}).ParseFS(templateFiles, "templates/*"))

// Create writes a project in dir. It writes nothing if any of its files is there.
func Create(dir string, o Options) (*Project, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	p := &Project{Dir: dir, Package: packageName(filepath.Base(absolute))}
	needsLibrary, err := p.place(absolute, o.Module)
	if err != nil {
		return nil, err
	}
	files := tree{}
	if needsLibrary {
		if p.Clone, err = findClone(o.From); err != nil {
			return nil, err
		}
		if p.GoVersion, err = files.addLibrary(p.Clone); err != nil {
			return nil, err
		}
	}
	sources := map[string]string{"protocol.go": "protocol.go.tmpl", "protocol_test.go": "protocol_test.go.tmpl", workflowFile: "workflow.yml.tmpl"}
	if p.Module != "" {
		sources["go.mod"] = "go.mod.tmpl"
	}
	for path, source := range sources {
		var content bytes.Buffer
		if err := templates.ExecuteTemplate(&content, source, p); err != nil {
			return nil, err
		}
		files[path] = content.Bytes()
	}
	if err := checkRoom(dir, files); err != nil {
		return nil, err
	}
	return p, files.write(dir)
}

// Explain says what was written, and what to do next.
func (p *Project) Explain(w io.Writer) error { return templates.ExecuteTemplate(w, "next.txt.tmpl", p) }

var modulePattern = regexp.MustCompile(`^\w[\w.~-]*(/\w[\w.~-]*)*$`)

// place settles which module and repository the project belongs to.
func (p *Project) place(dir, module string) (needsLibrary bool, err error) {
	if module != "" && (!modulePattern.MatchString(module) || module == libraryModule) {
		return false, fmt.Errorf("%q cannot be the module's path: write one such as example.com/you/%s", module, p.Package)
	}
	moduleRoot, repository := enclosing(dir, "go.mod"), enclosing(dir, ".git")
	if isClone(moduleRoot) {
		// A first try from within the clone is a project of its own, not part of ringcheck.
		moduleRoot, repository = "", ""
	}
	needsLibrary = true
	if moduleRoot == "" || module != "" {
		// A path without a dot could clash with the standard library.
		moduleRoot, p.Module = dir, cmp.Or(module, "example.com/"+p.Package)
	} else {
		goMod, err := os.ReadFile(filepath.Join(moduleRoot, "go.mod"))
		if err != nil {
			return false, err
		}
		needsLibrary = !slices.Contains(strings.Fields(string(goMod)), libraryModule)
		p.Vendored = exists(filepath.Join(moduleRoot, "vendor", "modules.txt"))
	}
	if repository == "" || len(repository) > len(moduleRoot) {
		repository = moduleRoot
	}
	p.FromModule, p.FromRepository = relative(moduleRoot, dir), relative(repository, dir)
	p.ModuleFromRepository, p.ToRepository = relative(repository, moduleRoot), relative(dir, repository)
	return needsLibrary, nil
}

// checkRoom refuses a folder in which the files would replace or break something.
func checkRoom(dir string, files tree) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file, not a folder", dir)
	}
	var taken []error
	paths := files.paths()
	for i, path := range paths {
		if strings.HasPrefix(path, libraryCopy) {
			paths[i] = libraryCopy // which must be new as a whole
		}
	}
	for _, path := range slices.Compact(paths) {
		if full := filepath.Join(dir, path); exists(full) {
			taken = append(taken, fmt.Errorf("%s is already there", full))
		}
	}
	entries, _ := os.ReadDir(dir) // the folder need not exist yet
	if len(taken) == 0 && slices.ContainsFunc(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) == ".go" }) {
		taken = append(taken, fmt.Errorf("%s already holds a Go package", dir))
	}
	if len(taken) > 0 {
		return fmt.Errorf("%w\nnothing was written: name a new folder, such as %s", errors.Join(taken...), filepath.Join(dir, "protocol"))
	}
	return nil
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

func packageName(folder string) string {
	name := notInName.ReplaceAllString(strings.ToLower(folder), "")
	if !token.IsIdentifier(name) || name == "main" || name == "init" {
		return "protocol"
	}
	return name
}
