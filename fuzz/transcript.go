package fuzz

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

	document *record.Document
	// replayed is set while File is the one that it was replayed from.
	replayed bool
	// plan is that of the shard in whose report it came, if any.
	plan string
	// notes is what pictures add to the document. Its own Document is not set.
	notes render.Figure
}

// newTranscript gives nil for nil.
func newTranscript(d *record.Document) *Transcript {
	if d == nil {
		return nil
	}
	t := &Transcript{
		Protocol: d.Protocol, Property: d.Property, Daemon: ring.Daemon(d.Daemon),
		Size: d.Size, Kind: Kind(d.Kind), Nodes: len(d.Trap), Minimal: d.Minimal, Open: d.Open, document: d,
	}
	t.Sizes, _ = sizes.Parse(d.Sizes) // a run has none
	for _, step := range d.Steps {
		if !step.Fault {
			t.Steps++
		}
	}
	return t
}

// LoadTranscript reads a saved counterexample or run. For a damaged file, the
// error names the file, the place and the cause.
func LoadTranscript(path string) (*Transcript, error) {
	d, err := record.Load(path)
	if err != nil {
		return nil, err
	}
	t := newTranscript(d)
	t.File = path
	return t, nil
}

var errNoDocument = errors.New("the transcript has no content: load the counterexample's own file")

func (t *Transcript) with(use func(*record.Document) error) error {
	if t == nil || t.document == nil {
		return errNoDocument
	}
	return use(t.document)
}

// Save writes the transcript to a file, atomically, replacing any that is there.
func (t *Transcript) Save(path string) error {
	return t.with(func(d *record.Document) error {
		if err := record.Save(path, d); err != nil {
			return err
		}
		t.File, t.replayed = path, false
		return nil
	})
}

func (t *Transcript) saveIn(dir string) error {
	return t.with(func(d *record.Document) error {
		path, err := record.SaveNew(dir, d.Property, d)
		t.File = filepath.ToSlash(path)
		t.replayed = false
		return err
	})
}

// WriteText draws the transcript as text.
func (t *Transcript) WriteText(w io.Writer, o TextOptions) error {
	return t.with(func(d *record.Document) error {
		if _, err := fmt.Fprintln(w, render.Headline(d)); err != nil {
			return err
		}
		return render.Text(w, d, render.TextOptions(o))
	})
}

func (t *Transcript) figure(d *record.Document) render.Figure {
	f := t.notes
	f.Document = d
	return f
}

// WriteSVG draws the transcript as a space-time diagram.
func (t *Transcript) WriteSVG(w io.Writer) error {
	return t.with(func(d *record.Document) error { return t.figure(d).WriteSVG(w) })
}

// WriteHTML writes one self-contained page on which the reader steps through the
// transcript and, in a trap, picks the coins.
func (t *Transcript) WriteHTML(w io.Writer) error {
	return t.with(func(d *record.Document) error { return t.figure(d).WriteHTML(w) })
}

// String returns the transcript drawn as plain text.
func (t *Transcript) String() string { return asText(t.WriteText) }
