package command

import (
	"fmt"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/names"
	"github.com/ringcheck/ringcheck/internal/output/github"
)

// publish makes public a report, or a part of one, as soon as it is known: it saves
// the counterexamples, prints the text, tells GitHub and sets the exit code.
func (j *job) publish(report fuzz.Report) {
	var saveErr error
	if j.output.out != "" {
		saveErr = report.SaveCounterexamples(j.output.out)
		j.fail(report.SaveProofs(j.output.out))
	}
	// What could not be saved has no copy but the one printed.
	j.drawText(report.WriteText, j.output.whole || saveErr != nil)
	for _, result := range report.Results {
		if cx := result.Counterexample; cx != nil && cx.File == "" {
			j.unsaved = append(j.unsaved, cx)
		}
	}
	if saveErr != nil && !j.output.wantsText() {
		j.rescue()
	}
	j.fail(saveErr)
	if github.Active() {
		for _, warning := range report.Warnings {
			fmt.Fprintln(j.stderr, github.Warning(warning))
		}
	}
	for _, result := range report.Results {
		switch result.Verdict {
		case fuzz.Violated:
			j.raise(Violated)
		case fuzz.Inconclusive:
			j.raise(Inconclusive)
		default:
			continue
		}
		j.tellGitHub(result)
	}
}

// conclude writes the forms that need the whole of a published report.
func (j *job) conclude(report fuzz.Report) {
	j.advise(report)
	for _, result := range report.Results {
		if cx := result.Counterexample; cx != nil {
			cx.Whole = j.output.whole
		}
	}
	j.writeFile(&j.output.html, report.WriteHTML)
	printJSON(j, report)
}

// rescue draws the unsaved counterexamples on standard error.
func (a *app) rescue() {
	for _, cx := range a.unsaved {
		a.fail(cx.WriteText(a.stderr, a.stderr.textOptions(true)))
	}
	a.unsaved = nil
}

// advise says how to see the counterexamples again.
func (j *job) advise(report fuzz.Report) {
	var files []string
	for _, result := range report.Results {
		if cx := result.Counterexample; cx != nil && cx.File != "" {
			files = append(files, names.ShellWord(cx.File))
		}
	}
	switch {
	case len(files) > 0 && j.output.out != "":
		remark(j.prose(), "draw", names.ShellWord(j.program.Name)+" show "+files[len(files)-1]+" --html counterexample.html")
	case len(files) == 0 && j.output.out == "" && report.Verdict() == fuzz.Violated:
		fmt.Fprintln(j.prose())
		remark(j.prose(), "not saved", "add --out DIR to keep counterexamples")
	}
}

// tellGitHub annotates on standard error, which Actions reads too, so that JSON
// can be redirected.
func (j *job) tellGitHub(r fuzz.Result) {
	if !github.Active() {
		return
	}
	file := ""
	if r.Counterexample != nil {
		file = r.Counterexample.File
	}
	title := fmt.Sprintf("%s %s", r.Verdict, r.Claim())
	fmt.Fprintln(j.stderr, github.Annotation(file, title, r.Reason))
	j.fail(github.Summarize(title, r.String()))
}

func join(whole *fuzz.Report, part fuzz.Report) {
	whole.Results = append(whole.Results, part.Results...)
	whole.Warnings = append(whole.Warnings, part.Warnings...)
}

func reportOf(r fuzz.Result) fuzz.Report { return fuzz.Report{Results: []fuzz.Result{r}} }
