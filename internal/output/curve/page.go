package curve

import (
	_ "embed" // for the template
	"html/template"
	"io"
	"strings"
	"sync"
	"text/tabwriter"
)

//go:embed page.html
var pageText string

var pageTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("page").Parse(pageText)) })

// Sheet is a table worded for people.
type Sheet struct {
	Title           string
	Headings, Notes []string
	Rows            [][]string
}

// String lays the sheet out for a terminal, without a final line break.
func (s Sheet) String() string {
	const gap = 2
	var table strings.Builder
	columns := tabwriter.NewWriter(&table, 0, 0, gap, ' ', 0)
	for _, cells := range append([][]string{s.Headings}, s.Rows...) {
		_, _ = io.WriteString(columns, strings.Join(cells, "\t")+"\n") // a Builder never fails
	}
	_ = columns.Flush()
	return s.Title + "\n\n" + table.String() + "\n" + strings.Join(s.Notes, "\n")
}

// WriteHTML writes one self-contained page with a plot and the sheet, and below them the
// text of a trap, unless that is empty.
func (s Sheet) WriteHTML(w io.Writer, plot *Plot, trap string) error {
	return pageTemplate().Execute(w, struct {
		Sheet
		Trap string
		Plot template.HTML
		Dark map[string]string
	}{s, trap, template.HTML(plot.svg(s.Title, s.Notes, true)), darkColours}) // the plot has escaped its own text
}

// WriteSVG writes a plot, with the sheet's title and notes.
func (s Sheet) WriteSVG(w io.Writer, plot *Plot) error {
	_, err := io.WriteString(w, plot.svg(s.Title, s.Notes, false))
	return err
}
