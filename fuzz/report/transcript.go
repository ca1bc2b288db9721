package report

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/internal/output/render"
	"github.com/ringcheck/ringcheck/ring"
)

// Kind says what a [Transcript] shows.
type Kind string

// The kinds of transcript.
const (
	// Trace is a start and finitely many steps that break a safety property.
	Trace Kind = "trace"
	// Trap is a set of configurations that the daemon can keep the ring in for
	// ever, whatever the coins do.
	Trap Kind = "trap"
	// Sample is a run that certifies nothing.
	Sample Kind = "run"
)

// Transcript is a counterexample, or a sample run, in the form of its file: it
// can be drawn and saved without the protocol. The fields only describe it.
type Transcript struct {
	Protocol string      `json:"-"`
	Property string      `json:"-"`
	Daemon   ring.Daemon `json:"-"`
	// Size is the number of processes.
	Size int  `json:"size"`
	Kind Kind `json:"kind"`
	// Steps is the length of the trace, which for a trap only leads into it.
	Steps int `json:"steps"`
	// Nodes is the size of the trap.
	Nodes int `json:"nodes,omitempty"`
	// Minimal promises that every smaller size among Sizes is proved clean and,
	// for a trace, that none at this size is shorter. If not, Open says why.
	Minimal bool   `json:"minimal"`
	Sizes   []int  `json:"sizes,omitempty"`
	Open    string `json:"open,omitempty"`
	// File is where it was last loaded from or saved.
	File string `json:"file,omitempty"`
	// Whole asks pictures and pages to leave out no step, node or process.
	Whole bool `json:"-"`

	// figure is the content, with what pictures add to it.
	figure render.Figure
	// replayed is set while File is the one that it was replayed from.
	replayed bool
}

// NewTranscript is how ringcheck's own packages make a transcript. Nil gives nil.
func NewTranscript(d *record.Document) *Transcript {
	if d == nil {
		return nil
	}
	t := &Transcript{
		Protocol: d.Protocol, Property: d.Property, Daemon: ring.Daemon(d.Daemon),
		Size: d.Size, Kind: Kind(d.Kind), Nodes: len(d.Trap), Minimal: d.Minimal, Open: d.Open,
		figure: render.Figure{Document: d},
	}
	t.Sizes, _ = sizes.Parse(d.Sizes) // a run has none
	for _, step := range d.Steps {
		if !step.Fault {
			t.Steps++
		}
	}
	return t
}

// MarkReplayed is how ringcheck's own packages note that a file still holds the
// transcript's counterexample, so that it is not saved again.
func MarkReplayed(t *Transcript, file string) {
	t.File = file
	t.replayed = true
}

var errNoContent = errors.New("the transcript has no content: load the counterexample's own file")

// Content gives ringcheck's own packages what a transcript holds, to read or to add
// captions to. The summary of a counterexample in a stored report has none.
func Content(t *Transcript) (*render.Figure, error) {
	if t == nil || t.figure.Document == nil {
		return nil, errNoContent
	}
	return &t.figure, nil
}

// LoadTranscript reads a saved counterexample or run. For a damaged file, the
// error names the file, the place and the cause.
func LoadTranscript(path string) (*Transcript, error) {
	d, err := record.Load(path)
	if err != nil {
		return nil, err
	}
	t := NewTranscript(d)
	t.File = path
	return t, nil
}

// Save writes the transcript to a file, atomically, replacing any that is there.
func (t *Transcript) Save(path string) error {
	content, err := Content(t)
	if err != nil {
		return err
	}
	if err := record.Save(path, content.Document); err != nil {
		return err
	}
	t.File = path
	t.replayed = false
	return nil
}

// saveIn saves the transcript in a folder, under the name of its property.
func (t *Transcript) saveIn(dir string) error {
	content, err := Content(t)
	if err != nil {
		return err
	}
	path, err := record.SaveNew(dir, content.Document.Property, content.Document)
	t.File = filepath.ToSlash(path)
	t.replayed = false
	return err
}

// WriteText draws the transcript as text.
func (t *Transcript) WriteText(w io.Writer, o TextOptions) error {
	content, err := Content(t)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintln(w, render.Headline(content.Document)); err != nil {
		return err
	}
	return render.Text(w, content.Document, render.TextOptions(o))
}

// WriteSVG draws the transcript as a space-time diagram.
func (t *Transcript) WriteSVG(w io.Writer) error { return t.draw(w, render.Figure.WriteSVG) }

// WriteHTML writes one self-contained page on which the reader steps through the
// transcript and, in a trap, picks the coins.
func (t *Transcript) WriteHTML(w io.Writer) error { return t.draw(w, render.Figure.WriteHTML) }

func (t *Transcript) draw(w io.Writer, write func(render.Figure, io.Writer) error) error {
	content, err := Content(t)
	if err != nil {
		return err
	}
	figure := *content
	figure.Whole = t.Whole
	return write(figure, w)
}

// String returns the transcript drawn as plain text.
func (t *Transcript) String() string { return asText(t.WriteText) }
