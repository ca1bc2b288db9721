package ring

import (
	"fmt"

	"github.com/ringcheck/ringcheck/internal/base/core"
)

// ErrMalformed matches, under errors.Is, the errors that blame a protocol or a
// property itself: a panic, two guards true at once, a result outside Max.
var ErrMalformed = core.ErrMalformed

// Protocol is the program that every process runs, on local states of type S.
type Protocol[S comparable] struct {
	// Name names the protocol in reports and files.
	Name string
	// Max gives the domains on a ring of n: an integer field ranges from 0, or
	// from Min, to its value here. Bools take both values.
	Max func(n int) S
	// Actions are the guarded actions. Unless Overlap is set, at most one guard
	// may hold in a view.
	Actions []Action[S]
	// Supports, if set, says which ring sizes the protocol is meant for.
	Supports func(n int) bool
	// Role, if set, gives each process a constant that it reads with
	// [View.Role]. Without it the ring is anonymous. With any function but
	// [Rooted] or [Ends], proofs go size by size.
	Role func(index, n int) int
	// Overlap lets guards hold together. The daemon then picks the action too.
	Overlap bool
	// Min, if set, gives the least value of each integer field. It may be negative.
	Min func(n int) S
	// Description, if set, is a few sentences on what the protocol does. Pages show it.
	Description string
}

// Action is a guard and a statement.
type Action[S comparable] struct {
	// Name names the action in diagrams and files.
	Name string
	// Guard says whether the process may take the action.
	Guard func(View[S]) bool
	// Do returns the process's next state.
	Do func(View[S], Coins) S
	// Fair binds the fair daemons: if the action stays enabled at a process, it
	// is taken in the end. It matters only with [Protocol.Overlap].
	Fair bool

	compound
}

// compound is an unexported name to embed core.Compound under.
type compound = core.Compound

// Config returns the configuration with these states, from process 0 on.
func (p Protocol[S]) Config(states ...S) Config[S] {
	return Config[S](core.NewConfig(append([]S(nil), states...), p.Role))
}

// Enabled reports whether some guard holds in the view.
func (p Protocol[S]) Enabled(v View[S]) bool {
	for i := range p.Actions {
		if p.Actions[i].Guard(v) {
			return true
		}
	}
	return false
}

// Validate checks what can be checked at size n without running an action:
// the names, the functions, the state type and its domains.
func (p Protocol[S]) Validate(n int) error {
	if p.Name == "" {
		return core.Malformed("the protocol has no Name")
	}
	if len(p.Actions) == 0 {
		return p.malformed("it has no actions")
	}
	if len(p.Actions) > core.MaxActions {
		return p.malformed("it has more actions than the limit of %d", core.MaxActions)
	}
	named := map[string]bool{}
	for i, a := range p.Actions {
		inFile := string([]rune(a.Name)) // which has U+FFFD for each byte that is not UTF-8
		switch {
		case a.Name == "":
			return p.malformed("action %d has no Name", i)
		case a.Guard == nil:
			return p.malformed("action %q has a nil Guard", a.Name)
		case a.Do == nil:
			return p.malformed("action %q has a nil Do", a.Name)
		case named[inFile]:
			return p.malformed("two actions are named %q", a.Name)
		}
		named[inFile] = true
	}
	_, err := p.domain(n)
	return err
}

func (p *Protocol[S]) domain(n int) (d core.Domain[S], err error) {
	if n < 2 || n > core.MaxSize {
		return d, core.Errorf("ring size %d is outside 2..%d", n, core.MaxSize)
	}
	if p.Max == nil {
		return d, p.malformed("Max is nil: it must return the greatest value of each integer variable, and is needed even if there is none")
	}
	defer func() {
		switch r := recover(); {
		case r != nil && p.Min != nil:
			err = p.malformed("Min or Max panics at N=%d: %v", n, r)
		case r != nil:
			err = p.malformed("Max panics at N=%d: %v", n, r)
		}
	}()
	if d, err = core.NewDomain(p.Min, p.Max, n); err != nil {
		return d, p.malformed("at N=%d, %v", n, err)
	}
	return d, nil
}

//go:noinline
func (p *Protocol[S]) malformed(format string, args ...any) error {
	return core.Malformed("protocol %s: %s", p.Name, fmt.Sprintf(format, args...))
}

// SmallestNonDivisor returns the least integer from 2 up that does not divide
// n, or 0 for n = 0. Counters modulo it cannot rise by one all round a ring of n.
//
// It is for Max and Min. In a guard, statement or predicate, call
// [View.SmallestNonDivisor], so that one proof covers all sizes that share it.
func SmallestNonDivisor(n int) int { return core.SmallestNonDivisor(n) }

// Rooted is a [Protocol.Role] that gives 1 to process 0, and 0 to the others.
func Rooted(index, n int) int {
	if index == 0 {
		return 1
	}
	return 0
}

// Ends is a [Protocol.Role] that gives 1 to process 0, 2 to process N-1, and 0 to
// the others.
func Ends(index, n int) int {
	switch index {
	case 0:
		return 1
	case n - 1:
		return 2
	}
	return 0
}
