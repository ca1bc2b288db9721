package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/output/render"
)

// TextOptions says how to draw as text.
type TextOptions struct {
	// Color adds terminal colours. No meaning depends on them.
	Color bool
	// Width is the number of columns; 0 means 100.
	Width int
	// Whole draws every step, node and process, not what fits on a screen.
	Whole bool
}

// String returns the report as plain text.
func (r Report) String() string { return asText(r.WriteText) }

// String returns the result as plain text, with its counterexample drawn.
func (r Result) String() string { return asText(r.WriteText) }

func asText(write func(io.Writer, TextOptions) error) string {
	var text strings.Builder
	if err := write(&text, TextOptions{}); err != nil {
		fmt.Fprintln(&text, err)
	}
	return text.String()
}

// WriteText writes each verdict with what was tried, draws the counterexamples,
// and ends with how often each action fired and the warnings.
func (r Report) WriteText(w io.Writer, o TextOptions) error {
	var text strings.Builder
	for i, result := range r.Results {
		if i > 0 && (result.Verdict == Violated || r.Results[i-1].Verdict == Violated) {
			text.WriteString("\n")
		}
		if err := result.WriteText(&text, o); err != nil {
			return err
		}
	}
	text.WriteString(r.Footer())
	_, err := io.WriteString(w, text.String())
	return err
}

// Footer returns the last lines of the text: how often each action fired, and the warnings.
func (r Report) Footer() string {
	var text strings.Builder
	for rest := r.Results; len(rest) > 0 && r.Verdict() != Violated; {
		protocol := rest[0].Protocol
		fired := map[string]int{}
		tried := false
		for ; len(rest) > 0 && rest[0].Protocol == protocol; rest = rest[1:] {
			for action, count := range rest[0].Fired {
				fired[action] += count
			}
			tried = tried || rest[0].Configurations+rest[0].Cases > 0
		}
		if tried {
			fmt.Fprintln(&text, words.Plain("fired     "+protocol+": "+firings(fired)))
		}
	}
	for _, warning := range r.Warnings {
		fmt.Fprintln(&text, words.Plain("warning   "+warning))
	}
	return text.String()
}

func firings(fired map[string]int) string {
	var items []string
	for _, action := range slices.Sorted(maps.Keys(fired)) {
		items = append(items, action+" "+words.Grouped(fired[action]))
	}
	return strings.Join(items, "; ")
}

var verdictColors = map[Verdict]string{Proved: "32", Passed: "32", Violated: "1;31", Inconclusive: "1;33"}

// WriteText writes the verdict with what was tried, or draws its counterexample.
func (r Result) WriteText(w io.Writer, o TextOptions) error {
	label := string(r.Verdict)
	if !r.Verdict.Passes() {
		label = strings.ToUpper(label)
	}
	label = fmt.Sprintf("%-9s", label)
	if o.Color {
		label = "\x1b[" + verdictColors[r.Verdict] + "m" + label + "\x1b[0m"
	}
	claim := r.Claim()
	if cx := r.Counterexample; cx != nil && cx.figure.Document != nil {
		claim = strings.TrimSuffix(claim, " ("+r.Links+")") // the drawing gives a network's settings
	}
	fmt.Fprintln(w, label, words.Plain(claim))
	if cx := r.Counterexample; cx != nil && cx.figure.Document != nil {
		if err := render.Text(w, cx.figure.Document, render.TextOptions(o)); err != nil || cx.File == "" {
			return err
		}
		verb := "saved"
		if cx.replayed {
			verb = "replayed"
		}
		_, err := fmt.Fprintf(w, "\n%-9s %s\n", verb, words.Plain(cx.File))
		return err
	}
	reason, events := r.reasonAndEvents()
	item := func(line string) {
		if line != "" {
			fmt.Fprintf(w, "%10s%s\n", "", words.Plain("- "+line))
		}
	}
	item(reason)
	for _, event := range events {
		fmt.Fprintf(w, "%14s%s\n", "", words.Plain(event))
	}
	for _, detail := range r.details() {
		item(detail)
	}
	return nil
}

// reasonAndEvents splits off the lines in which a network's reason lists a round of events.
func (r Result) reasonAndEvents() (reason string, events []string) {
	if r.Links == "" || r.Verdict != Inconclusive {
		return r.Reason, nil
	}
	lines := strings.Split(r.Reason, "\n")
	return lines[0], lines[1:]
}

// details says what was exercised.
func (r Result) details() (lines []string) {
	lines = r.Coverage.proved()
	if len(r.ProvedSizes) > 0 {
		lines = append(lines, "proved at N="+sizes.Format(r.ProvedSizes)+r.methods())
	}
	if len(r.VacuousSizes) > 0 {
		lines = append(lines, "vacuous at N="+sizes.Format(r.VacuousSizes)+": no configuration satisfies the premise")
	}
	if len(r.MaybeVacuousSizes) > 0 {
		lines = append(lines, "perhaps vacuous at N="+sizes.Format(r.MaybeVacuousSizes)+": no configuration is known to satisfy the premise")
	}
	if r.Cases > 0 {
		line := fmt.Sprintf("searched N=%s: %s, %s", sizes.Format(r.SearchedSizes), words.Count(r.Cases, "case"), words.Count(r.Moves, "move"))
		if r.PremiseHeld > 0 {
			line += ", premise held " + words.Count(r.PremiseHeld, "time")
		}
		if r.SlowRuns > 0 {
			line += ", " + words.Grouped(r.SlowRuns) + " finished by a random strategy"
		}
		lines = append(lines, line)
	}
	if r.WhyNotProved != "" {
		lines = append(lines, "not proved: "+r.WhyNotProved)
	}
	lines = append(lines, r.Coverage.inTheWay()...)
	if r.Proof != nil && r.Proof.File != "" {
		lines = append(lines, "certificate: "+r.Proof.File)
	}
	if r.Share != nil {
		lines = append(lines, fmt.Sprintf("shard %v only: merge the reports for the whole verdict", r.Share.Shard))
	}
	return lines
}

// methods says how the sizes were proved. A report of an earlier release does not.
func (r Result) methods() string {
	bySmallest := func(a, b string) int { return slices.Compare(r.ProvedBy[a], r.ProvedBy[b]) }
	var clauses []string
	for _, method := range slices.SortedFunc(maps.Keys(r.ProvedBy), bySmallest) {
		if len(r.ProvedBy) == 1 {
			return " by " + method
		}
		clauses = append(clauses, sizes.Format(r.ProvedBy[method])+" by "+method)
	}
	if clauses == nil {
		return ""
	}
	return " (" + strings.Join(clauses, "; ") + ")"
}

// WriteHTML writes the report, with pictures, as one self-contained page.
func (r Report) WriteHTML(w io.Writer) error {
	rows := make([]render.Row, len(r.Results))
	for i, result := range r.Results {
		reason, events := result.reasonAndEvents()
		rows[i] = render.Row{
			Protocol: result.Protocol, Property: result.Property, Daemon: string(result.Daemon), Verdict: string(result.Verdict),
			Summary: reason, Details: slices.Concat(events, result.details(), []string{"fired: " + firings(result.Fired)}),
		}
		if result.Links != "" {
			rows[i].Details = append(rows[i].Details, "links: "+result.Links)
		}
		if cx := result.Counterexample; cx != nil {
			rows[i].Counterexample = cx.figure.Document
			rows[i].Whole = cx.Whole
			if cx.File != "" {
				rows[i].Details = append(rows[i].Details, "file: "+cx.File)
			}
		}
	}
	return render.Report(w, rows, r.Warnings)
}
