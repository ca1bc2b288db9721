package command

import (
	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/fuzz"
)

func (a *app) show() *cobra.Command {
	j := a.newJob(&cobra.Command{
		Use:   "show FILE",
		Short: "Draw a saved counterexample or run, of any protocol",
		Long: `Show draws a file as text, or else as the SVG and HTML files asked for. It needs
only the file, and confirms nothing: replay does that.`,
		Example: a.examples("show", "show {file} --html counterexample.html"),
	})
	j.takeFiles(1)
	j.pictureFlags()
	j.cmd.RunE = func(_ *cobra.Command, args []string) error {
		t, err := fuzz.LoadTranscript(args[0])
		if err != nil {
			return err
		}
		if j.output.whole || !j.output.svg.wanted() && !j.output.html.wanted() {
			j.drawText(t.WriteText, j.output.whole)
		}
		j.writePictures(t)
		return nil
	}
	return j.cmd
}
