package command

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/cli/catalog"
	"github.com/ringcheck/ringcheck/internal/output/record"
)

// guard keeps a command's outputs from replacing its inputs, each other, or anything
// that was saved before. An earlier picture may be replaced.
type guard struct {
	inputs  []string
	outputs []*file
	// out is the folder for counterexamples, or "". Saving there overwrites nothing.
	out string
	// stdout and stderr are what the streams lead to, or nil.
	stdout, stderr fs.FileInfo
}

func (g guard) checkAll() error {
	for _, input := range g.inputs {
		if locate(input).isFile(g.stdout) {
			return fmt.Errorf("standard output goes to %s, which is an input: redirect it to another file", input)
		}
	}
	for _, f := range g.outputs {
		if err := g.check(f); err != nil {
			return err
		}
	}
	return g.checkWritable()
}

// checkWritable finds now what would otherwise fail only after the work.
func (g guard) checkWritable() error {
	for _, f := range g.outputs {
		if err := record.CheckWritable(f.path); err != nil {
			return fmt.Errorf("--%s: %w", f.flag, err)
		}
	}
	if g.out == "" {
		return nil
	}
	if err := record.CheckWritable(g.out + separator + "NAME.json"); err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	return nil
}

func (g guard) check(f *file) error {
	target := locate(f.path)
	if target.isDevice() {
		return nil // writing to /dev/null or a pipe replaces nothing
	}
	victim := g.inUse(f, target)
	if victim == "" && target.info != nil {
		var err error
		victim, err = saved(f, target)
		if err != nil {
			return fmt.Errorf("%v: cannot tell what it would replace: %w", f, err)
		}
	}
	if victim != "" {
		return fmt.Errorf("%v would replace %s: name another file", f, victim)
	}
	return nil
}

// inUse says what else the command needs a place for, if anything.
func (g guard) inUse(f *file, target place) string {
	for _, input := range g.inputs {
		if target.is(locate(input)) {
			return "the input " + input
		}
	}
	for _, other := range g.outputs {
		if other == f {
			continue
		}
		otherPlace := locate(other.path)
		if target.is(otherPlace) {
			return "the output of " + other.String()
		}
		if target.encloses(otherPlace) {
			return "the folder of " + other.String()
		}
	}
	switch {
	case target.isFile(g.stdout):
		return "the file that standard output goes to"
	case target.isFile(g.stderr):
		return "the file that standard error goes to"
	case g.out == "":
		return ""
	}
	out := locate(g.out)
	if target.is(out) || target.encloses(out) {
		return "the folder of --out " + g.out
	}
	folder, name := filepath.Split(target.path)
	if locate(folder).is(out) && hasJSONName(name) && catalog.BeginsLikeProperty(name) {
		return "a counterexample that --out " + g.out + " may save"
	}
	return ""
}

func hasJSONName(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

// saved says what is in an output's way, or "" if that may be replaced. It goes by
// the content, so that a file is safe under any name, and damaged too.
func saved(f *file, target place) (string, error) {
	if target.info.IsDir() {
		return "a folder", nil
	}
	isJSON, err := beginsLikeJSON(target.path)
	if err != nil || !isJSON {
		return "", err
	}
	if t, err := fuzz.LoadTranscript(target.path); err == nil {
		switch {
		case t.Kind != fuzz.Sample:
			return "a saved counterexample", nil
		case f.isRun:
			return "", nil
		}
		return "a saved run", nil
	}
	if _, err := fuzz.LoadReport(target.path); err == nil {
		return "a saved report", nil
	}
	return "JSON that may be a saved counterexample or report", nil
}

func beginsLikeJSON(path string) (bool, error) {
	const enough = 4096
	f, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer func() { _ = f.Close() }()
	head, err := io.ReadAll(io.LimitReader(f, enough))
	// U+FFFD matches the bytes of a UTF-16 byte-order mark, which are not UTF-8.
	text := bytes.TrimLeft(head, " \t\r\n\x00\uFEFF\uFFFD")
	return bytes.HasPrefix(text, []byte("{")), err
}
