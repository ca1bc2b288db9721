// Package verify confirms the certificate of a proof for many ring sizes at once. It
// fills its own table from the user's callbacks, and takes nothing on trust from the
// search that wrote the certificate. It uses integers only.
//
// Read it in this order: table.go and claim.go say what is to be proved. steps.go builds
// the graph whose paths of N arcs are the steps of a ring of N. safety.go and levels.go
// ask their questions of that graph. The files named sweep hold a third method, and
// crossover.go lets any of them work on one part of a cross-over.
package verify

import (
	"errors"
	"fmt"
)

// Certificate is a proof of a claim on rings of some sizes, by exactly one method.
type Certificate struct {
	Sizes Sizes `json:"sizes"`
	// Part is set for a proof on the table of one part of a cross-over.
	Part   Part    `json:"part,omitempty"`
	Safety *Safety `json:"safety,omitempty"`
	Levels *Levels `json:"levels,omitempty"`
	Sweep  *Sweep  `json:"sweep,omitempty"`
}

// Bound is the number (PerProcess*N + Offset) / Divisor, rounded down. The zero value
// is no bound.
type Bound struct{ PerProcess, Offset, Divisor int64 }

// At returns the bound on a ring of n, which must be below 2^31.
func (b Bound) At(n int) int64 { return max(0, b.PerProcess*int64(n)+b.Offset) / b.Divisor }

// Confirm returns no error if the certificate proves the claim, on every ring that has
// one of the certificate's sizes and this table. Otherwise the error matches
// [ErrRejected], or is that of the budget or of the user's code.
//
// The bound is on the moves before Target is reached, or for [Fair] on the actions of one
// process between two of another. It is always given for Fair and [Within].
func Confirm(table *Table, claim Claim, cert *Certificate, budget Budget) (Bound, error) {
	if err := cert.Sizes.check(); err != nil {
		return Bound{}, err
	}
	if cert.Part != table.part {
		return Bound{}, reject("it is for another part of the protocol")
	}
	claim, err := table.Restate(claim, cert.Sizes, budget)
	if err != nil {
		return Bound{}, err
	}
	c := &checker{table: table, claim: claim, sizes: cert.Sizes, budget: budget}
	switch safety, levels, sweep := cert.Safety != nil, cert.Levels != nil, cert.Sweep != nil; {
	case safety && !levels && !sweep:
		return Bound{}, c.checkSafety(cert.Safety)
	case levels && !safety && !sweep:
		return c.checkLevels(cert.Levels)
	case sweep && !safety && !levels:
		return c.checkSweep(cert.Sweep)
	}
	return Bound{}, reject("it does not name exactly one method")
}

// checker is one call of [Confirm].
type checker struct {
	table  *Table
	claim  Claim
	sizes  Sizes
	budget Budget
	// letters is the table as the graph of steps reads it.
	letters *letterTable
}

// ErrRejected marks a certificate that does not prove its claim.
var ErrRejected = errors.New("the certificate is rejected")

func reject(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrRejected, fmt.Sprintf(format, args...))
}

// rejectAt returns a rejection if one of some lengths is among the certificate's sizes.
func (c *checker) rejectAt(lengths Lengths, reason string) error {
	if c.sizes.Meets(lengths) {
		return reject("%s", reason)
	}
	return nil
}

// Budget is told of the checker's work, and ends it by returning an error.
type Budget interface {
	// Spend counts work, in units of about 10 ns.
	Spend(work int) error
	// Fit asks whether the checker may hold this many bytes at once.
	Fit(bytes int64) error
}
