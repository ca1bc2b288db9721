// Package scaffold writes a new project: a protocol, its tests, its command, a
// workflow, and a copy of the library.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"golang.org/x/mod/module"

	"github.com/ringcheck/ringcheck/internal/base/names"
)

// Options are the flags of ringcheck init.
type Options struct {
	// From is a clone of ringcheck. By default one is looked for.
	From string
	// Module, if set, makes the project a module with this path wherever it is.
	Module string
	// Network writes a node that sends messages, in place of a protocol with its command.
	Network bool
}

// Project is what was written, and where. Its fields fill the templates.
type Project struct {
	// Dir is as the user gave it.
	Dir string
	// Network is as in Options.
	Network bool
	// Name is the protocol's.
	Name                string
	Package, ImportPath string
	// Module is the path of the new module, or empty inside an existing one.
	Module string
	// Clone is where the library came from, or empty if the module already has it.
	Clone string
	// GoVersion and Requirements are the library's, for a new module.
	GoVersion    string
	Requirements []module.Version
	// Setup lists the commands to run in Dir before the project builds.
	Setup []string
	// FromRepository leads from the repository's root to the project, and
	// ToRepository back.
	FromRepository, ToRepository string
}

const workflowFile = ".github/workflows/ringcheck.yml"

//go:embed templates
var templateFiles embed.FS

// The usual braces belong to GitHub's expressions.
var templates = template.Must(template.New("").Delims("[[", "]]").Funcs(template.FuncMap{
	"library": func() string { return libraryModule },
	"copy":    func() string { return libraryCopy },
	"join":    path.Join,
	"word":    names.ShellWord,
	"folder":  folderWord,
}).ParseFS(templateFiles, "templates/*"))

// folderWord returns a folder as it must be typed after cd.
func folderWord(dir string) string {
	if strings.HasPrefix(dir, "-") {
		dir = "./" + dir
	}
	return names.ShellWord(dir)
}

// Create writes a project in dir. It writes nothing if any of its files is there.
func Create(dir string, o Options) (*Project, error) {
	at, err := locate(dir, o)
	if err != nil {
		return nil, err
	}
	p := &Project{Dir: dir, Network: o.Network, FromRepository: relative(at.repository, at.dir), ToRepository: relative(at.dir, at.repository)}
	p.Name = protocolName(filepath.Base(at.dir))
	p.Package = packageName(p.Name)
	if err := p.chooseImportPath(at, o.Module); err != nil {
		return nil, err
	}
	files := tree{}
	if at.needsCopy() {
		if err := p.addLibrary(files, o.From); err != nil {
			return nil, err
		}
	}
	if p.Setup, err = at.setup(p.Module); err != nil {
		return nil, err
	}
	if err := p.addSources(files); err != nil {
		return nil, err
	}
	if err := checkRoom(dir, files); err != nil {
		return nil, err
	}
	return p, files.write(dir)
}

// Explain says what was written, and what to do next.
func (p *Project) Explain(w io.Writer) error { return templates.ExecuteTemplate(w, "next.txt.tmpl", p) }

// Command returns the folder of the project's main package.
func (p *Project) Command() string { return path.Join("cmd", p.Package) }

func (p *Project) addSources(files tree) error {
	sources := map[string]string{
		"protocol.go":                     "protocol.go.tmpl",
		"suite.go":                        "suite.go.tmpl",
		path.Join(p.Command(), "main.go"): "main.go.tmpl",
		"protocol_test.go":                "protocol_test.go.tmpl",
	}
	if p.Network {
		sources = map[string]string{"node.go": "node.go.tmpl", "node_test.go": "node_test.go.tmpl"}
	}
	sources[workflowFile] = "workflow.yml.tmpl"
	if p.Module != "" {
		sources["go.mod"] = "go.mod.tmpl"
	}
	for name, source := range sources {
		var content bytes.Buffer
		if err := templates.ExecuteTemplate(&content, source, p); err != nil {
			return err
		}
		files[name] = content.Bytes()
	}
	return nil
}

// checkRoom refuses a folder in which the files would replace or break something.
func checkRoom(dir string, files tree) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file, not a folder", dir)
	}
	var taken []error
	paths := files.paths()
	for i, name := range paths {
		if strings.HasPrefix(name, libraryCopy) {
			paths[i] = libraryCopy // which must be new as a whole
		}
	}
	for _, name := range slices.Compact(paths) {
		if full := filepath.Join(dir, name); exists(full) {
			taken = append(taken, fmt.Errorf("%s is already there", full))
		}
	}
	for _, name := range paths {
		folder := filepath.Join(dir, path.Dir(name))
		if len(taken) == 0 && path.Ext(name) == ".go" && holdsGoFiles(folder) {
			taken = append(taken, fmt.Errorf("%s already holds a Go package", folder))
		}
	}
	if len(taken) > 0 {
		return fmt.Errorf("%w\nnothing was written: name a new folder, such as %s", errors.Join(taken...), filepath.Join(dir, "protocol"))
	}
	return nil
}

func holdsGoFiles(dir string) bool {
	entries, _ := os.ReadDir(dir) // the folder need not exist yet
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) == ".go" })
}
