package command

import (
	"context"
	"io"

	"github.com/spf13/cobra"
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
	if o.wantsText() && (o.whole || !o.svg.wanted() && !o.html.wanted()) {
		options := j.stdout.textOptions(o.whole)
		writeText := func(w io.Writer) error { return t.WriteText(w, options) }
		if err := j.showAs(ctx, &file{path: "-"}, writeText); err != nil {
			return err
		}
	}
	if err := j.showAs(ctx, &o.svg, t.WriteSVG); err != nil {
		return err
	}
	return j.showAs(ctx, &o.html, t.WriteHTML)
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
