package command

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/output/record"
)

// output is the forms in which results are wanted.
type output struct {
	json, whole bool
	// out is a folder.
	out                  string
	html, svg, csv, save file
	// files are all that have a flag.
	files []*file
}

// file is an output that a flag names. It is made by job.fileFlag and written by
// job.writeFile, so that the guard sees every one.
type file struct {
	flag, path string
	// isRun is set for a saved run, which may replace an earlier one, and for which
	// "-" is a name like any other.
	isRun bool
}

func (f *file) wanted() bool { return f.path != "" }

func (f *file) toStdout() bool {
	return !f.isRun && (f.path == "-" || f.path == "/dev/stdout")
}

func (f *file) String() string { return "--" + f.flag + " " + f.path }

func (j *job) fileFlag(f *file, name, help string) {
	f.flag = name
	j.output.files = append(j.output.files, f)
	j.cmd.Flags().StringVar(&f.path, name, "", help)
}

func (j *job) jsonFlag() {
	j.cmd.Flags().BoolVar(&j.output.json, "json", false, "print JSON")
}

func (j *job) outFlag() { j.outFlagFor("counterexamples") }

func (j *job) outFlagFor(what string) {
	j.cmd.Flags().StringVar(&j.output.out, "out", "", "save "+what+" in this `DIR`, overwriting nothing")
}

func (j *job) wholeFlag() {
	j.cmd.Flags().BoolVar(&j.output.whole, "whole", false, "draw every step and process, not what fits on a screen")
}

func (j *job) reportFlags() {
	j.jsonFlag()
	j.fileFlag(&j.output.html, "html", "write the report, with pictures, to this `FILE`")
	j.wholeFlag()
}

func (j *job) pictureFlags() {
	j.fileFlag(&j.output.svg, "svg", "draw a space-time diagram in this `FILE`; - is standard output")
	j.fileFlag(&j.output.html, "html", "write a page to step through to this `FILE`; - is standard output")
	j.wholeFlag()
}

func (j *job) saveFlag() {
	j.output.save.isRun = true
	j.fileFlag(&j.output.save, "save", "save the run in this `FILE`, for show to draw")
}

// rivals returns the flags whose forms take the place of text on standard output.
func (o *output) rivals() []string {
	var flags []string
	if o.json {
		flags = append(flags, "--json")
	}
	for _, f := range o.files {
		if f.toStdout() {
			flags = append(flags, "--"+f.flag)
		}
	}
	return flags
}

func (o *output) wantsText() bool { return len(o.rivals()) == 0 }

func (o *output) wantsFiles() bool {
	return o.out != "" || slices.ContainsFunc(o.files, func(f *file) bool { return f.wanted() && !f.toStdout() })
}

// guardOutputs refuses, before any work, outputs that would lose something or fail.
func (j *job) guardOutputs(args []string) error {
	if rivals := j.output.rivals(); len(rivals) > 1 {
		return fmt.Errorf("only one of %s can go to standard output: name a file", strings.Join(rivals, " and "))
	}
	j.guard = guard{out: j.output.out, stdout: j.stdout.file, stderr: j.stderr.file}
	for _, f := range j.output.files {
		if f.wanted() && !f.toStdout() {
			j.guard.outputs = append(j.guard.outputs, f)
		}
	}
	if j.inputs != nil {
		inputs, err := j.inputs(args)
		if err != nil {
			return err
		}
		j.guard.inputs = inputs
	}
	return j.guard.checkAll()
}

// prose is where text goes.
func (j *job) prose() io.Writer {
	if j.output.wantsText() {
		return j.stdout
	}
	return io.Discard
}

// remark prints a line under a label, in the layout of reports.
func remark(w io.Writer, label, text string) { fmt.Fprintf(w, "%-9s %s\n", label, words.Plain(text)) }

func printJSON[T any](j *job, result T) {
	if !j.output.json {
		return
	}
	data, err := json.MarshalIndent(result, "", "  ")
	if err != nil {
		j.fail(err)
		return
	}
	fmt.Fprintf(j.stdout, "%s\n", words.PlainJSON(data))
}

// drawText reports only failures to draw: Program.Run reports those to write.
func (j *job) drawText(write func(io.Writer, fuzz.TextOptions) error, whole bool) {
	if !j.output.wantsText() {
		return
	}
	err := write(j.stdout, j.stdout.textOptions(whole))
	if j.stdout.err == nil {
		j.fail(err)
	}
}

// writeFile writes an output, if it is wanted, atomically.
func (j *job) writeFile(f *file, write func(io.Writer) error) {
	if !f.wanted() {
		return
	}
	content, err := draw(write)
	j.deliver(f, content, err)
}

func draw(write func(io.Writer) error) ([]byte, error) {
	var content bytes.Buffer
	err := write(&content)
	return content.Bytes(), err
}

// deliver takes what draw returned to its place.
func (j *job) deliver(f *file, content []byte, err error) {
	switch {
	case err != nil:
		j.fail(err)
	case f.toStdout():
		_, _ = j.stdout.Write(content) // Program.Run reports a failure
	default:
		j.store(f, func(path string) error { return record.WriteFile(path, content) })
	}
}

// store asks the guard again, since a file may have been saved during the work.
func (j *job) store(f *file, save func(path string) error) {
	err := j.guard.check(f)
	if err == nil {
		err = save(f.path)
	}
	if err != nil {
		j.fail(err)
		return
	}
	remark(j.prose(), "wrote", f.path)
}

// writePictures writes the files that were asked for.
func (j *job) writePictures(t *fuzz.Transcript) {
	t.Whole = j.output.whole
	j.writeFile(&j.output.svg, t.WriteSVG)
	j.writeFile(&j.output.html, t.WriteHTML)
	if j.output.save.wanted() {
		j.store(&j.output.save, t.Save)
	}
}
