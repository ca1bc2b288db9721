package curve

import (
	_ "embed" // for the template
	"html/template"
	"io"
	"sync"
)

//go:embed page.html
var pageText string

var pageTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("page").Parse(pageText)) })

// WriteHTML writes one self-contained page with the plot and the table, and below
// them the text of a trap, unless that is empty.
func (t Table) WriteHTML(w io.Writer, trap string) error {
	var rows [][]string
	for _, r := range t.Rows {
		rows = append(rows, r.cells())
	}
	return pageTemplate().Execute(w, struct {
		Title, Trap     string
		Plot            template.HTML
		Headings, Notes []string
		Rows            [][]string
	}{
		Title:    t.title(),
		Trap:     trap,
		Plot:     template.HTML(t.svg()), // which has escaped its own text
		Headings: headings,
		Notes:    t.notes(),
		Rows:     rows,
	})
}
