package render

import (
	"fmt"
	"html/template"
	"io"
	"slices"

	"github.com/ringcheck/ringcheck/internal/record"
)

// Row is one verdict in a report.
type Row struct {
	Protocol, Property, Daemon string
	// Verdict is proved, passed, violated, inconclusive or error.
	Verdict string
	Summary string
	Details []string
	// Counterexample is drawn below the table, if there is one.
	Counterexample *record.Document
}

type reportRow struct {
	Row
	Headline, Text string
	Diagram        template.URL
}

type tally struct {
	Verdict string
	Count   int
}

// Report writes one self-contained HTML page, with no script: the warnings, a
// table of the verdicts, and a picture of each counterexample.
func Report(w io.Writer, rows []Row, warnings []string) error {
	body := struct {
		Rows     []reportRow
		Tallies  []tally
		Warnings []string
	}{Warnings: allPlain(warnings)}
	for _, row := range rows {
		shown := reportRow{Row: Row{
			Protocol: printable(row.Protocol), Property: printable(row.Property), Daemon: printable(row.Daemon),
			Verdict: printable(row.Verdict), Summary: printable(row.Summary), Details: allPlain(row.Details),
		}}
		if row.Counterexample != nil {
			p, err := newPicture(row.Counterexample)
			if err != nil {
				return fmt.Errorf("%s: %s: %w", shown.Protocol, shown.Property, err)
			}
			shown.Headline, shown.Text, shown.Diagram = Headline(p.Document), p.text(TextOptions{}), p.svgURL()
		}
		body.Rows = append(body.Rows, shown)
		i := slices.IndexFunc(body.Tallies, func(t tally) bool { return t.Verdict == shown.Verdict })
		if i < 0 {
			i, body.Tallies = len(body.Tallies), append(body.Tallies, tally{Verdict: shown.Verdict})
		}
		body.Tallies[i].Count++
	}
	return writePage(w, "report", "ringcheck report", "", body)
}

func allPlain(lines []string) (plain []string) {
	for _, line := range lines {
		plain = append(plain, printable(line))
	}
	return plain
}
