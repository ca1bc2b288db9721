// Package proof is what the provers have in common: the limits that one is
// given, and the answer that it gives.
package proof

import (
	"context"
	"fmt"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// Limits bounds one attempt. Both are counted, never measured, so that what fits
// is the same on every machine.
type Limits struct {
	// Work is the most that the attempt may do. The unit is one transition read
	// from the tables, which takes about 10 ns; other things weigh more.
	Work float64
	// Memory is the most bytes that it may hold.
	Memory int64
}

// Quick is what a check, or shrinking, allows an attempt: a fraction of a second.
var Quick = Limits{Work: 8e6, Memory: 256 << 20}

// A Prover settles the one goal of a problem, or leaves it open. One value serves
// one property at every size, so it may keep what it learns. Calls do not overlap.
// Call it through [Ask].
type Prover interface {
	// Supports lists the features that the prover handles, or may soundly ignore.
	Supports() []engine.Feature
	// Decide is given only problems that use no other feature. The error is for a
	// fault in user code, or the end of ctx.
	Decide(ctx context.Context, p *engine.Problem, l Limits) (Answer, error)
}

// Ask has a prover decide a problem. It declines for the prover if the problem uses a
// feature that the prover does not list, so that a new feature is never ignored.
func Ask(ctx context.Context, prover Prover, p *engine.Problem, l Limits) (Answer, error) {
	if feature, found := p.Unsupported(prover.Supports()); found {
		return Decline("does not cover %s", feature), nil
	}
	return prover.Decide(ctx, p, l)
}

// Status is how an attempt ended.
type Status uint8

// The ways that an attempt can end.
const (
	// Declined means that the method does not apply.
	Declined Status = iota
	// GaveUp means that it applies, but found no proof within its limits.
	GaveUp
	// Proved means that the goal holds at the problem's size.
	Proved
	// Refuted means that it does not.
	Refuted
)

// Answer is what a prover made of a problem.
type Answer struct {
	Status Status
	// Why explains Declined and GaveUp in words that a user can act on. It follows
	// the method's name: "needs about 31 GiB, past the limit of 2 GiB".
	Why string

	// Vacuous is set, with Proved, if no configuration satisfies the goal's premise.
	// MaybeVacuous is set instead if it is not known whether any does.
	Vacuous, MaybeVacuous bool
	// Certificate comes with Proved from a method that has one, once the checker has confirmed it.
	Certificate *verify.Certificate
	// Witness comes with Refuted, unless it is too large to list; Why then says what
	// was found. Shortest promises that no trace at this size has fewer steps.
	Witness  *engine.Witness
	Shortest bool

	// Work is what the attempt spent.
	Work float64
	// Configurations counts those listed one by one, and Premise those of them that
	// satisfy the goal's premise. Fired counts, by action, their enabled processes.
	Configurations, Premise int
	Fired                   []int
}

// Decline returns the answer of a method that does not apply.
func Decline(format string, args ...any) Answer {
	return Answer{Status: Declined, Why: fmt.Sprintf(format, args...)}
}

// Unlisted returns the answer of a method that has found the goal false, but cannot list a
// counterexample. found says what it knows, as in "the daemon can ...".
func Unlisted(found string) Answer {
	return Answer{Status: Refuted, Why: "found that " + found + ", but the counterexample is too large to list"}
}
