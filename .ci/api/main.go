// Api compares the module's exported API with a recorded copy, and fails if
// anything recorded is gone or has changed. With -record it writes the copy.
//
// The copy is text, one fact a line, so that it reads well in a diff and outlives
// the compiler's own formats.
package main

import (
	"errors"
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

func main() {
	record := flag.Bool("record", false, "write FILE instead of comparing with it")
	flag.Parse()
	if err := run(flag.Arg(0), *record); err != nil {
		fmt.Fprintln(os.Stderr, "api:", err)
		os.Exit(1)
	}
}

func run(path string, record bool) error {
	if path == "" {
		return errors.New("usage: api [-record] FILE")
	}
	current, err := moduleFacts()
	if err != nil {
		return err
	}
	if record {
		return os.WriteFile(path, []byte(strings.Join(current, "\n")+"\n"), 0o644)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	recorded := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, fact := range without(current, recorded) {
		fmt.Println("new: ", fact)
	}
	if gone := without(recorded, current); len(gone) > 0 {
		return fmt.Errorf("incompatible change; if it is meant, run make api\ngone: %s", strings.Join(gone, "\ngone: "))
	}
	return nil
}

func without(facts, others []string) []string {
	return slices.DeleteFunc(slices.Clone(facts), func(fact string) bool { return slices.Contains(others, fact) })
}

// moduleFacts describes the packages that users import.
func moduleFacts() (all []string, _ error) {
	list := exec.Command("go", "list", "-deps", "-export", "-f", "{{.ImportPath}}\t{{.DepOnly}}\t{{.Export}}",
		"./ring/...", "./properties/...", "./protocols/...", "./shrink/...", "./fuzz/...")
	list.Stderr = os.Stderr
	listing, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	var public []string
	compiled := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		path, depOnly := fields[0], fields[1] == "true"
		if compiled[path] = fields[2]; !depOnly && !strings.Contains(path+"/", "/internal/") {
			public = append(public, path)
		}
	}
	loader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	for _, path := range public {
		pkg, err := loader.Import(path)
		if err != nil {
			return nil, err
		}
		all = append(all, facts(pkg)...)
	}
	slices.Sort(all)
	return all, nil
}
