// Package verify confirms the certificate of a proof. It takes nothing on trust from
// the search that wrote the certificate, and shares only these types with it.
package verify

import (
	"errors"
	"fmt"
)

// ErrRejected marks a certificate that does not prove its claim.
var ErrRejected = errors.New("the certificate is rejected")

func reject(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrRejected, fmt.Sprintf(format, args...))
}

// State is the number of a local state.
type State = int32

// Table is a protocol at one ring size. A view is numbered left*States + self.
type Table struct {
	States int
	// Labels gives, by view, the atoms that hold, as a bit set.
	Labels []uint32
	// Rule gives, by view, the place in Rules of the actions that are enabled.
	Rule  []int32
	Rules [][]Action
}

// Action is an enabled action, with every next state that its coins can give.
type Action struct {
	Name string
	Next []State
}

// Kind is the form of a claim.
type Kind uint8

// The kinds of claim.
const (
	// Converges says that every trap has a configuration in Target.
	Converges Kind = iota + 1
	// Stabilizes says that every trap lies within Target.
	Stabilizes
	// Unique says that in every trap one process has Atom, and always the same one.
	Unique
	// Circulates says that in every trap each process has Atom at some point.
	Circulates
	// Fair says that everybody acts for ever, and at most Bound times between two
	// actions of another.
	Fair
)

// Claim is what is to be proved of a table.
type Claim struct {
	Kind Kind
	N    int
	// Prompt is set if the daemon is bounded or synchronous.
	Prompt bool
	Target Formula
	Atom   int
	Bound  int
}

// Op is the operator at the root of a [Formula].
type Op uint8

// The operators.
const (
	Count Op = iota + 1
	And
	Or
	Not
)

// Formula is a predicate on configurations.
type Formula struct {
	Op Op
	// A Count says that between Least and Most processes have the label bit Atom.
	Atom, Least, Most int
	Parts             []Formula
}

// Budget is told of the checker's work, and ends it by returning an error.
type Budget interface {
	// Spend counts work, in units of about 10 ns.
	Spend(work int) error
	// Fit asks whether the checker may hold this many bytes at once.
	Fit(bytes int64) error
}
