package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/record"
	"github.com/ringcheck/ringcheck/internal/render"
)

// output is the forms in which results are wanted.
type output struct {
	json, whole bool
	// out is a folder. The others are files.
	out, html, svg, save string
}

// standardOutput is the file name that stands for it.
const standardOutput = "-"

func (j *job) jsonFlag() {
	j.cmd.Flags().BoolVar(&j.output.json, "json", false, "print JSON")
}

func (j *job) outFlag() {
	j.cmd.Flags().StringVar(&j.output.out, "out", "", "save counterexamples in this `DIR`, overwriting nothing")
}

func (j *job) wholeFlag() {
	j.cmd.Flags().BoolVar(&j.output.whole, "whole", false, "draw every step and process, not what fits on a screen")
}

func (j *job) reportFlags() {
	j.jsonFlag()
	j.cmd.Flags().StringVar(&j.output.html, "html", "", "write the report, with pictures, to this `FILE`")
	j.wholeFlag()
}

func (j *job) pictureFlags() {
	j.cmd.Flags().StringVar(&j.output.svg, "svg", "", "draw a space-time diagram in this `FILE`; - is standard output")
	j.cmd.Flags().StringVar(&j.output.html, "html", "", "write a page to step through to this `FILE`; - is standard output")
	j.wholeFlag()
}

func (j *job) saveFlag() {
	j.cmd.Flags().StringVar(&j.output.save, "save", "", "save the run in this `FILE`, for show to draw")
}

// rivals counts the forms that take the place of text on standard output.
func (o output) rivals() (count int) {
	for _, wanted := range [...]bool{o.json, o.html == standardOutput, o.svg == standardOutput} {
		if wanted {
			count++
		}
	}
	return count
}

func (o output) validate() error {
	if o.rivals() > 1 {
		return errors.New("only one of --json, --html and --svg can go to standard output: name a file")
	}
	return nil
}

// prose is where text goes.
func (j *job) prose() io.Writer {
	if j.output.rivals() > 0 {
		return io.Discard
	}
	return j.stdout
}

// remark prints a line under a label, in the layout of reports.
func remark(w io.Writer, label, text string) { fmt.Fprintf(w, "%-9s %s\n", label, render.Plain(text)) }

func printJSON[T any](j *job, result T) {
	if j.output.json {
		data, err := json.MarshalIndent(result, "", "  ")
		if j.fail(err); err == nil {
			fmt.Fprintf(j.stdout, "%s\n", data)
		}
	}
}

// drawText reports only failures to draw: run reports those to write.
func (j *job) drawText(write func(io.Writer, fuzz.TextOptions) error, whole bool) {
	if j.output.rivals() == 0 {
		if err := write(j.stdout, j.stdout.textOptions(whole)); j.stdout.err == nil {
			j.fail(err)
		}
	}
}

// writeFile writes a file, if one was named, atomically.
func (j *job) writeFile(path string, write func(io.Writer) error) {
	if path == "" {
		return
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		j.fail(err)
	} else if path == standardOutput {
		fmt.Fprint(j.stdout, content.String())
	} else {
		j.wrote(path, record.WriteFile(path, content.Bytes()))
	}
}

func (j *job) wrote(path string, err error) {
	if j.fail(err); err == nil {
		remark(j.prose(), "wrote", path)
	}
}

// writePictures writes the files that were asked for.
func (j *job) writePictures(t *fuzz.Transcript) {
	j.writeFile(j.output.svg, t.WriteSVG)
	j.writeFile(j.output.html, t.WriteHTML)
	if path := j.output.save; path != "" {
		j.wrote(path, t.Save(path))
	}
}
