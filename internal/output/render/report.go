package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/output/record"
)

// Row is one verdict in a report.
type Row struct {
	Protocol, Property, Daemon string
	// Verdict is proved, passed, violated, inconclusive or error.
	Verdict string
	Summary string
	Details []string
	// Counterexample can be stepped through below the table, if there is one.
	Counterexample *record.Document
	// Whole asks that its picture leave nothing out.
	Whole bool
}

// verdict is one kind of result, with the number of rows that have it.
type verdict struct {
	Name, Meaning string
	Count         int
}

// verdicts has the most urgent first.
var verdicts = []verdict{
	{Name: "violated", Meaning: "A counterexample was found, and confirmed on the protocol's own code."},
	{Name: "error", Meaning: "The property could not be checked."},
	{Name: "inconclusive", Meaning: "No counterexample was found, but there are no grounds to pass. The row says why."},
	{Name: "passed", Meaning: "A search found no counterexample. That is evidence, not proof: at the sizes only searched, one may exist."},
	{Name: "proved", Meaning: "No counterexample exists at the sizes listed, from any start and under any choices of the daemon."},
}

// urgency is a verdict's place in verdicts. An unknown one comes after them all.
func urgency(name string) int {
	if i := slices.IndexFunc(verdicts, func(v verdict) bool { return v.Name == name }); i >= 0 {
		return i
	}
	return len(verdicts)
}

type reportRow struct {
	Row
	Viewer *viewer
}

// Report writes one self-contained HTML page: what the verdicts mean, a table
// of them with the violations first, the warnings, and a viewer for each
// counterexample.
func Report(w io.Writer, rows []Row, warnings []string) error {
	body := struct {
		Verdicts []verdict
		Rows     []reportRow
		Warnings []string
	}{Verdicts: slices.Clone(verdicts), Warnings: allPrintable(warnings)}
	byUrgency := func(a, b Row) int { return cmp.Compare(urgency(a.Verdict), urgency(b.Verdict)) }
	viewers := 0
	for _, row := range slices.SortedStableFunc(slices.Values(rows), byUrgency) {
		shown := reportRow{Row: Row{
			Protocol: words.Printable(row.Protocol), Property: words.Printable(row.Property), Daemon: words.Printable(row.Daemon),
			Verdict: words.Printable(row.Verdict), Summary: words.Printable(row.Summary), Details: allPrintable(row.Details),
		}}
		if row.Counterexample != nil {
			viewers++
			var err error
			shown.Viewer, err = newViewer(Figure{Document: row.Counterexample}, fmt.Sprint("counterexample-", viewers), row.Whole)
			if err != nil {
				return fmt.Errorf("%s: %s: %w", shown.Protocol, shown.Property, err)
			}
		}
		body.Rows = append(body.Rows, shown)
		if i := urgency(row.Verdict); i < len(verdicts) {
			body.Verdicts[i].Count++
		}
	}
	// Each of proved and passed is best understood beside the other.
	body.Verdicts = slices.DeleteFunc(body.Verdicts, func(v verdict) bool {
		return v.Count == 0 && v.Name != "proved" && v.Name != "passed"
	})
	return writePage(w, "report", "ringcheck report", body)
}
