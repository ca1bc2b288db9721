package render

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // for the templates, style sheet and script
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/ringcheck/ringcheck/internal/record"
)

var (
	//go:embed assets/pages.html
	pageTemplates string
	//go:embed assets/page.css
	pageStyle string
	//go:embed assets/viewer.js
	viewerScript string
)

// HTML writes one self-contained page that steps through a document. In a
// trap, the reader picks the coins.
func HTML(w io.Writer, d *record.Document) error {
	p, err := newPicture(d)
	if err != nil {
		return err
	}
	return writePage(w, "viewer", Headline(d), viewerScript, struct {
		Summary, Reason, Story string
		Trap                   bool
		Diagram                template.URL
		Model                  model
	}{p.summary(), printable(d.Reason), p.story(), d.Kind == record.Trap, p.svgURL(), p.model()})
}

// svgURL holds the whole diagram. As an image it keeps its styles to itself.
func (p *picture) svgURL() template.URL {
	return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString([]byte(p.svg())))
}

// writePage fills a template, under a policy that lets the page load nothing
// and run no script but the one given.
func writePage[T any](w io.Writer, name, title, script string, body T) error {
	pages, err := template.New("").Parse(pageTemplates)
	if err != nil {
		return err
	}
	// Browsers hash a script after normalising its line ends.
	script, style := strings.ReplaceAll(script, "\r", ""), strings.ReplaceAll(pageStyle, "\r", "")
	policy := "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src " + hashSource(style)
	if script != "" {
		policy += "; script-src " + hashSource(script)
	}
	var page bytes.Buffer
	err = pages.ExecuteTemplate(&page, name, struct {
		Title, Policy string
		Style         template.CSS
		Script        template.JS
		Body          T
	}{title, policy, template.CSS(style), template.JS(script), body})
	if err != nil {
		return err
	}
	_, err = page.WriteTo(w)
	return err
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("'sha256-%s'", base64.StdEncoding.EncodeToString(sum[:]))
}
