package render

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/ringcheck/ringcheck/internal/output/record"
)

//go:embed assets/pages.html assets/page.css assets/*.js
var assets embed.FS

// scripts are the parts of the viewer, in the order in which they must run.
var scripts = []string{"dom.js", "timeline.js", "links.js", "ring.js", "diagram.js", "trap.js", "viewer.js", "page.js"}

// maxPageCells is the largest trap, in rows times processes, that a page draws
// whole without being asked to.
const maxPageCells = 20_000

// viewer is the part of a page that steps through one document.
type viewer struct {
	// ID starts the names of its links. It is empty for a page's own document.
	ID                      string
	Headline, Summary       string
	Violated, Trap, Network bool
	Explanation, Captions   []string
	Glossary                []record.Term
	// Model is nil if the document is too large to step through.
	Model      *model
	SteppedMiB int
	// Diagram is the SVG. As an image it keeps its styles to itself.
	Diagram template.URL
	Partial bool
	Text    string
}

func newViewer(f Figure, id string, whole bool) (*viewer, error) {
	p, err := newPicture(f)
	if err != nil {
		return nil, err
	}
	limits := usualLimits
	if whole || p.Kind == record.Trap && p.trapRows() <= maxPageCells/p.Size {
		limits = wholeLimits
	}
	diagram, partial, err := p.svg(limits)
	if err != nil {
		return nil, err
	}
	var text cappedText
	if err := p.writeText(&text, TextOptions{Whole: whole}); err != nil {
		return nil, err
	}
	v := &viewer{
		ID:          id,
		Headline:    Headline(p.Document),
		Summary:     p.summary(),
		Violated:    p.Kind != record.Run,
		Trap:        p.Kind == record.Trap,
		Network:     p.isNetwork(),
		Explanation: p.explanation(limits.items),
		Captions:    p.captions,
		Glossary:    p.glossary(),
		SteppedMiB:  maxSteppedFile >> 20,
		Diagram:     template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString([]byte(diagram))),
		Partial:     partial,
		Text:        text.String(),
	}
	if p.FitsIn(maxSteppedFile) {
		v.Model = new(p.model(limits.items))
	}
	return v, nil
}

// WriteHTML writes one self-contained page that steps through the figure. In a
// trap, the reader picks the coins.
func (f Figure) WriteHTML(w io.Writer) error {
	var body struct{ Own, Counterexample *viewer }
	var err error
	body.Own, err = newViewer(f, "", f.Whole)
	if err == nil && f.Counterexample != nil {
		body.Counterexample, err = newViewer(Figure{Document: f.Counterexample}, "counterexample", f.Whole)
	}
	if err != nil {
		return err
	}
	return writePage(w, "figure", body.Own.Headline, body)
}

// writePage fills a template, under a policy that lets the page load nothing
// and run no script but the viewer.
func writePage[T any](w io.Writer, name, title string, body T) error {
	pages, err := template.ParseFS(assets, "assets/pages.html")
	if err != nil {
		return err
	}
	style, err := joinAssets("page.css")
	if err != nil {
		return err
	}
	script, err := joinAssets(scripts...)
	if err != nil {
		return err
	}
	policy := fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src %s; script-src %s",
		hashSource(style), hashSource(script))
	return pages.ExecuteTemplate(w, name, struct {
		Title, Policy string
		Style         template.CSS
		Script        template.JS
		Body          T
	}{title, policy, template.CSS(style), template.JS(script), body})
}

func joinAssets(names ...string) (string, error) {
	var text strings.Builder
	for _, name := range names {
		content, err := assets.ReadFile("assets/" + name)
		if err != nil {
			return "", err
		}
		text.Write(content)
	}
	// Browsers hash a script after normalising its line ends.
	return strings.ReplaceAll(text.String(), "\r", ""), nil
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("'sha256-%s'", base64.StdEncoding.EncodeToString(sum[:]))
}
