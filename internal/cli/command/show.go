package command

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/jobs/document"
)

func (a *app) show() *cobra.Command {
	j := a.newJob(&cobra.Command{
		Use:   "show FILE",
		Short: "Draw a saved counterexample or run, of any protocol",
		Long: `Show draws a file as text, or else as the SVG and HTML files asked for. It needs
only the file, and confirms nothing: replay does that.`,
		Example: a.examples("show", "show found/NAME.json --html counterexample.html"),
	})
	j.takeFiles(1)
	j.pictureFlags()
	j.cmd.RunE = func(cmd *cobra.Command, args []string) error { return j.showFile(cmd.Context(), args[0]) }
	return j.cmd
}

func (j *job) showFile(ctx context.Context, path string) error {
	t, err := loadTranscript(ctx, path)
	if err != nil {
		return err
	}
	o := &j.output
	t.Whole = o.whole
	if o.html.wanted() {
		j.explain(t)
	}
	if o.wantsText() && (o.whole || !o.svg.wanted() && !o.html.wanted()) {
		// Whole text can be far larger than its file, so it is not collected first.
		err := t.WriteText(untilDone{ctx, j.stdout}, j.stdout.textOptions(o.whole))
		if err != nil && j.stdout.err == nil { // Program.Run reports a failure to write
			return err
		}
	}
	if err := j.showAs(ctx, &o.svg, t.WriteSVG); err != nil {
		return err
	}
	return j.showAs(ctx, &o.html, t.WriteHTML)
}

// explain gives a page the words of a protocol that the command knows, which no file holds.
func (j *job) explain(t *report.Transcript) {
	p, err := j.protocol(t.Protocol)
	if err != nil {
		return
	}
	suite, err := p.SuiteFor(t.Property)
	if t.Kind == report.Sample {
		suite, err = p.Suite()
	}
	if content, noContent := report.Content(t); err == nil && noContent == nil {
		content.Document.Glossary = document.Glossary(suite.Program, t.Property)
	}
}

// untilDone is a writer that fails once a context has ended.
type untilDone struct {
	ctx context.Context
	to  io.Writer
}

func (u untilDone) Write(data []byte) (int, error) {
	if err := u.ctx.Err(); err != nil {
		return 0, err
	}
	return u.to.Write(data)
}

// showAs is writeFile, but gives up on an interrupt: the file can be drawn again.
func (j *job) showAs(ctx context.Context, f *file, write func(io.Writer) error) error {
	if !f.wanted() {
		return nil
	}
	content, err := unlessInterrupted(ctx, func() ([]byte, error) { return draw(write) })
	if ctx.Err() != nil {
		return ctx.Err()
	}
	j.deliver(f, content, err)
	return nil
}
