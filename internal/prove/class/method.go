// Package class proves a property on many ring sizes at once.
//
// The sizes that agree on all that the callbacks read of N, and on the domains, are a
// class. They share one table, which the checker in package verify fills. A [Method]
// looks for a certificate in that table, and nothing is claimed until the checker has
// confirmed it.
package class

import (
	"fmt"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// Method is a way to find a certificate for a class. Classes may be tried at the same
// time, so it keeps nothing between calls.
type Method struct {
	// Name is what reports call it.
	Name string
	// Supports lists the features that it handles, or may soundly ignore. A task that it
	// is given may still have a two-way table, unless it returns a [NoProof] for that.
	Supports []engine.Feature
	// Share, unless 0, is its part of a large allowance, since it seldom succeeds late.
	Share float64
	// NeedsProgress is set if it can prove nothing where a process may act to no effect, as
	// it may in the table of the weak part of a cross-over.
	NeedsProgress bool
	// Find returns a certificate, as yet unconfirmed. The error is a NoProof, or a fault in
	// user code. If the meter has stopped, what it returns is ignored.
	Find func(meter *proof.Meter, task Task) (Finding, error)
	// Vacuous, if set, gives a finding's Vacuous for a task of any kind, since no stored
	// certificate holds that. If the meter has stopped, what it returns is ignored.
	Vacuous func(meter *proof.Meter, task Task) verify.Lengths
}

// Task is a claim on the table of one class. Nothing in it may be changed.
type Task struct {
	Table *verify.Table
	Claim verify.Claim
	// Sizes are those on which a proof is wanted. A certificate may narrow their Only.
	Sizes verify.Sizes
	// Variables are the digits of a state.
	Variables []core.Variable
	// Field selects, from the user's state, the part that the table is of: ".Strong", say.
	Field string
	// Atoms names the label bits.
	Atoms []string
}

// Restricts reports whether a formula is more than the zero value, which always holds.
func Restricts(f verify.Formula) bool { return f.Op != verify.And || len(f.Parts) > 0 }

// Finding is what a method has found.
type Finding struct {
	Certificate verify.Certificate
	// Reason says why the claim holds, if that can be said in a line.
	Reason string
	// Vacuous holds the sizes at which no configuration satisfies the premise.
	Vacuous verify.Lengths
}

// NoProof says why a method has no certificate, in words that follow its name: "found no
// level".
type NoProof string

func (n NoProof) Error() string { return string(n) }

// NoProoff formats a NoProof.
func NoProoff(format string, args ...any) error { return NoProof(fmt.Sprintf(format, args...)) }
