package report

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/output/record"
)

const reportVersion = 1

// reportJSON is a report as it is stored.
type reportJSON struct {
	Version  int          `json:"version"`
	Results  []resultJSON `json:"results"`
	Warnings []string     `json:"warnings,omitempty"`
	// Unrounded gives away a tool that has rounded a wide seed.
	Unrounded int64 `json:"unrounded,omitempty"`
}

type resultJSON struct {
	Result
	// Document travels with a shard's violation, so that a merge can draw and save it.
	Document json.RawMessage `json:"certificate,omitempty"`
}

// MarshalJSON writes the report. That of a shard also carries what a merge needs.
func (r Report) MarshalJSON() (_ []byte, err error) {
	stored := reportJSON{Version: reportVersion, Results: make([]resultJSON, len(r.Results)), Warnings: r.Warnings}
	for i, result := range r.Results {
		stored.Results[i] = resultJSON{Result: result}
		stored.Unrounded = max(stored.Unrounded, record.CanaryFor(result.Seed))
		if cx := result.Counterexample; result.Share != nil && cx != nil && cx.figure.Document != nil {
			if stored.Results[i].Document, err = record.Encode(cx.figure.Document); err != nil {
				return nil, err
			}
		}
	}
	data, err := json.Marshal(stored)
	return words.PlainJSON(data), err
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (r *Report) UnmarshalJSON(data []byte) error {
	// The version comes first, because a later one may give the other keys any shape.
	header, err := record.Unmarshal[struct {
		Version int `json:"version"`
	}](data)
	if err == nil && header.Version > reportVersion {
		return fmt.Errorf("the report has version %d, but this ringcheck reads up to %d: upgrade it", header.Version, reportVersion)
	}
	stored, err := record.Unmarshal[reportJSON](data)
	switch {
	case err != nil:
		return err
	case stored.Version < 1 || len(stored.Results) == 0:
		return errors.New(`this is not a ringcheck report: it needs a "version" and "results"`)
	}
	if err := record.CheckCanary(stored.Unrounded); err != nil {
		return err
	}
	read := Report{Results: make([]Result, len(stored.Results)), Warnings: stored.Warnings}
	for i, result := range stored.Results {
		if read.Results[i], err = result.restore(); err != nil {
			return fmt.Errorf("results[%d]: %w", i, err)
		}
	}
	*r = read
	return nil
}

func (stored resultJSON) restore() (Result, error) {
	r := stored.Result
	if cx := r.Counterexample; cx != nil {
		cx.Protocol = r.Protocol
		cx.Property = r.Property
		cx.Daemon = r.Daemon
	}
	if err := r.validate(); err != nil {
		return r, err
	}
	switch {
	case r.Verdict != Violated && stored.Document != nil:
		return r, fmt.Errorf(`the verdict is %s, yet it has a "certificate"`, r.Verdict)
	case r.Verdict != Violated || r.Share == nil:
		return r, nil
	case stored.Document == nil:
		return r, errors.New(`the violation of a shard needs its "certificate"`)
	}
	d, err := record.Decode(stored.Document)
	if err != nil {
		return r, fmt.Errorf("in its certificate, whose lines count from its own start: %w", err)
	}
	certificate := NewTranscript(d)
	if err := r.agreesWith(certificate); err != nil {
		return r, err
	}
	certificate.File = r.Counterexample.File
	r.Counterexample = certificate
	return r, nil
}

// Load reads a report that was saved as JSON, in UTF-8 or UTF-16.
func Load(path string) (r Report, err error) {
	data, err := record.ReadFile(path)
	if err != nil {
		return r, err
	}
	if err := r.UnmarshalJSON(data); err != nil {
		return r, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// SaveCounterexamples saves each counterexample in a folder, which it makes, under
// the name of its property, and notes the path in its File. It overwrites nothing.
func (r Report) SaveCounterexamples(dir string) error {
	var failures []error
	for _, result := range r.Results {
		if cx := result.Counterexample; cx != nil {
			failures = append(failures, cx.saveIn(dir))
		}
	}
	return errors.Join(failures...)
}
