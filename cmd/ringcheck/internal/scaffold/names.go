package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/module"
)

// defaultDomain begins a new module's path, so that it can't clash with the standard library.
const defaultDomain = "example.com/"

var (
	notInName = regexp.MustCompile(`[^a-z0-9]+`)
	// specialNames mean something to the go command, as a package or as its folder.
	specialNames = strings.Fields("documentation init main testdata vendor")
	// goPaths begin the standard library's paths, or are the go command's own words.
	goPaths = strings.Fields(`C all archive bufio builtin bytes cmd cmp compress container context crypto database debug
		embed encoding errors expvar flag fmt go hash html image index internal io iter log main maps math mime net os path
		plugin reflect regexp runtime simd slices sort std strconv strings structs sync syscall testing text time tool
		toolchain unicode unique unsafe weak work`)
)

func protocolName(folder string) string {
	return cmp.Or(notInName.ReplaceAllString(strings.ToLower(folder), ""), "protocol")
}

// packageName returns a name that serves for a package, a folder and a module.
func packageName(protocol string) string {
	if !token.IsIdentifier(protocol) || slices.Contains(specialNames, protocol) || checkModulePath(defaultDomain+protocol) != nil {
		return "protocol"
	}
	return protocol
}

func (p *Project) chooseImportPath(at place, modulePath string) error {
	if at.goMod == nil {
		p.Module = cmp.Or(modulePath, defaultDomain+p.Package)
		p.ImportPath = p.Module
		if err := checkModulePath(p.Module); err != nil {
			return badModulePath(p, err)
		}
		return nil
	}
	inModule := relative(at.module, at.dir)
	p.ImportPath = path.Join(at.goMod.Module.Mod.Path, inModule)
	if err := cmp.Or(checkImportPath(p.ImportPath), checkNotIgnored(inModule)); err != nil {
		return fmt.Errorf("%s cannot be a package of the module in %s: %w\nname another folder, or add --module", p.Dir, at.module, err)
	}
	return nil
}

func badModulePath(p *Project, cause error) error {
	return fmt.Errorf("%q cannot be the module's path: %w\nwrite one such as example.com/you/%s", p.Module, cause, p.Package)
}

// checkNotIgnored refuses a folder that ./... would never test.
func checkNotIgnored(inModule string) error {
	for name := range strings.SplitSeq(inModule, "/") {
		if name == "testdata" || strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") && name != "." {
			return fmt.Errorf("the go command ignores a folder called %s", name)
		}
	}
	return nil
}

func checkImportPath(importPath string) error {
	if slices.Contains(strings.Split(importPath, "/"), "vendor") {
		return errors.New("the go command keeps the name vendor for itself")
	}
	return module.CheckImportPath(importPath)
}

func checkModulePath(modulePath string) error {
	first, _, _ := strings.Cut(modulePath, "/")
	if slices.ContainsFunc(goPaths, func(word string) bool { return strings.EqualFold(word, first) }) {
		return fmt.Errorf("the name %s is one of Go's own", first)
	}
	if _, _, ok := module.SplitPathVersion(modulePath); !ok {
		return errors.New("a version at its end must be v2 or later")
	}
	return cmp.Or(checkApart(modulePath, libraryModule), checkImportPath(modulePath))
}

// checkApart refuses a module whose packages could be taken for those of another.
func checkApart(modulePath, other string) error {
	if strings.HasPrefix(strings.ToLower(modulePath)+"/", strings.ToLower(other)+"/") {
		return fmt.Errorf("the project needs the module %s", other)
	}
	return nil
}
