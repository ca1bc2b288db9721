package report

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/ring"
)

// Proof is the certificates of one property, for whole classes of sizes. A suite's Verify
// confirms it far faster than it was found.
type Proof struct {
	Protocol string      `json:"protocol"`
	Property string      `json:"property"`
	Daemon   ring.Daemon `json:"daemon"`
	// Sizes are those that it proves. The SingleSizes among them are in no class, and small
	// enough to prove again.
	Sizes       SizeSet      `json:"sizes"`
	SingleSizes []int        `json:"single_sizes,omitempty"`
	Classes     []ClassProof `json:"classes"`

	// File is where it was saved, or loaded from.
	File string `json:"-"`
}

// ClassProof is the certificate for the sizes that share the table of one.
type ClassProof struct {
	Size        int             `json:"size"`
	Method      string          `json:"method"`
	Certificate json.RawMessage `json:"certificate"`
}

const (
	proofVersion = 1
	proofKind    = record.ProofKind
)

// proofHeader says what a file is. It is read first, because a later version may give the
// other keys any shape.
type proofHeader struct {
	Version int    `json:"version"`
	Kind    string `json:"kind"`
}

// proofJSON is a proof as it is stored. The checksum tells a damaged file from an outdated
// one. Nothing rests on it.
type proofJSON struct {
	Version  int    `json:"version"`
	Kind     string `json:"kind"`
	Checksum string `json:"sha256"`
	Proof
}

// checksum is that of the proof's JSON, whatever its layout and the order of its keys.
func (p *Proof) checksum() (string, error) {
	data, err := json.Marshal(p)
	if err != nil {
		return "", err
	}
	var content any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&content); err != nil {
		return "", err
	}
	data, err = json.Marshal(content)
	return fmt.Sprintf("%x", sha256.Sum256(data)), err
}

func (p *Proof) encode() ([]byte, error) {
	checksum, err := p.checksum()
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(proofJSON{Version: proofVersion, Kind: proofKind, Checksum: checksum, Proof: *p})
	return append(data, '\n'), err
}

// Save writes the proof to a file, which it replaces.
func (p *Proof) Save(path string) error {
	data, err := p.encode()
	if err != nil {
		return err
	}
	return record.WriteFile(path, data)
}

// LoadProof reads a saved proof. For a damaged file, the error names the file and the cause.
func LoadProof(path string) (*Proof, error) {
	data, err := record.ReadFile(path)
	if err != nil {
		return nil, err
	}
	p, err := decodeProof(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	p.File = path
	return p, nil
}

func decodeProof(data []byte) (*Proof, error) {
	header, err := record.Unmarshal[proofHeader](data)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the proof is damaged: %w", err)
	case header.Kind != proofKind || header.Version < 1:
		return nil, errors.New(`this is not a proof: it needs a "version", and the "kind" "proof"`)
	case header.Version > proofVersion:
		return nil, fmt.Errorf("the proof has version %d, but this ringcheck reads up to %d: upgrade it", header.Version, proofVersion)
	}
	stored, err := record.Unmarshal[proofJSON](data)
	if err == nil {
		err = stored.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("the proof is damaged: %w", err)
	}
	return &stored.Proof, nil
}

func (stored *proofJSON) validate() error {
	checksum, err := stored.checksum()
	switch {
	case err != nil:
		return err
	case checksum != stored.Checksum:
		return errors.New(`its content does not match its "sha256"; restore it, or prove the property again`)
	case len(stored.Classes) == 0:
		return errors.New(`it has no "classes"`)
	}
	return validateSet("sizes", stored.Sizes)
}

// SaveProofs saves the proof of each property that has one in a folder, which it makes, and
// notes the path in its File. It overwrites nothing.
func (r Report) SaveProofs(dir string) error {
	var failures []error
	for _, result := range r.Results {
		if p := result.Proof; p != nil {
			failures = append(failures, p.saveIn(dir))
		}
	}
	return errors.Join(failures...)
}

func (p *Proof) saveIn(dir string) error {
	data, err := p.encode()
	if err != nil {
		return err
	}
	path, err := record.WriteNew(dir, "proof-"+p.Protocol+"-"+p.Property, data)
	p.File = filepath.ToSlash(path)
	return err
}
