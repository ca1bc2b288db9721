package fuzz

import (
	"context"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
)

// Proof is the certificates of one property, for whole classes of sizes.
type Proof = report.Proof

// LoadProof reads a saved proof. For a damaged file, the error names the file and the cause.
func LoadProof(path string) (*Proof, error) { return report.LoadProof(path) }

// ErrOutdated matches, under errors.Is, the errors that say why a proof no longer proves
// what it did: the protocol, the property or the domains have changed.
var ErrOutdated = check.ErrOutdated

// Verify confirms a proof against the suite as it is now, under the suite's daemon, without
// searching for one. The result covers every size that the proof names, or else the error
// matches [ErrOutdated].
func (s Suite[S]) Verify(ctx context.Context, p *Proof) (Result, error) {
	return s.Erased().Verify(ctx, p)
}
