// Package modeltest draws random claims about small protocols, and settles them
// straight from the definitions, as a twin for the exact solver and the search.
// It shares no code with them, and only tests import it.
package modeltest

import (
	"fmt"

	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// State is the local state of every random protocol.
type State struct{ A, B int }

// Kind is the form of a property.
type Kind string

// The kinds, one for each function of package properties.
const (
	Closed           Kind = "closed"
	Preserves        Kind = "preserves"
	NoDeadlock       Kind = "no-deadlock"
	Fair             Kind = "fair"
	Converges        Kind = "converges"
	Attracts         Kind = "attracts"
	ConvergesWithin  Kind = "within"
	EventuallyUnique Kind = "unique"
	Circulates       Kind = "circulates"
	PreservesEach    Kind = "preserves-each"
	Always           Kind = "always"
	Stabilizes       Kind = "stabilizes"
	ConvergesIn      Kind = "in"
)

// Kinds lists every kind.
func Kinds() []Kind {
	return []Kind{
		Closed, Preserves, NoDeadlock, Fair, Converges, Attracts, ConvergesWithin, EventuallyUnique, Circulates,
		PreservesEach, Always, Stabilizes, ConvergesIn,
	}
}

// Daemons lists every kind of daemon, and two bounds.
func Daemons() []ring.Daemon {
	return []ring.Daemon{
		ring.Distributed, ring.Central, ring.Synchronous, ring.LocallyCentral, ring.WeaklyFair, ring.Bounded(1), ring.Bounded(2),
		ring.FairCentral,
	}
}

// Case is a claim with its parts in the open, and a ring size at which it is small.
// It has the parts for every kind of property, so any field may be changed.
type Case struct {
	Protocol ring.Protocol[State]
	Daemon   ring.Daemon
	Kind     Kind
	// N may be anything from 2 to MaxSize.
	N int

	From, To properties.Predicate[State]
	Holds    func(ring.View[State]) bool                 // EventuallyUnique, Circulates
	Keeps    func(before, after ring.Config[State]) bool // Preserves
	Bound    int                                         // Fair, ConvergesWithin, ConvergesIn
	// KeepsEach is the test of PreservesEach.
	KeepsEach func(before, after ring.View[State]) bool
	// Unit is that of ConvergesIn, and of the expected cost.
	Unit ring.Unit
	// Assume is the zero value, or something satisfies it at the size that was drawn.
	// It need not be closed.
	Assume properties.Predicate[State]
}

// Assumes reports whether the case has an assumption.
func (c Case) Assumes() bool { return c.Assume.Name() != "" }

// Unassuming returns the case without its assumption, so that N may be changed.
func (c Case) Unassuming() Case {
	c.Assume = properties.Predicate[State]{}
	return c
}

func (c Case) exists(config ring.Config[State]) bool { return !c.Assumes() || c.Assume.Holds(config) }

func (c Case) fair() bool { return c.Daemon == ring.WeaklyFair || c.Daemon == ring.FairCentral }

// MaxSize is the largest ring that the naive solver takes.
const MaxSize = 6

// Claim returns the claim in the form that the product takes.
func (c Case) Claim() properties.Claim[State] {
	return properties.Claim[State]{Protocol: c.Protocol, Daemon: c.Daemon, Property: c.property(), Assume: c.Assume}
}

func (c Case) property() properties.Property[State] {
	bound := func(int) int { return c.Bound }
	switch c.Kind {
	case Closed:
		return properties.Closed(c.From)
	case Preserves:
		return properties.Preserves("step", c.From, c.Keeps)
	case NoDeadlock:
		return properties.NoDeadlock[State]()
	case Fair:
		return properties.Fair[State](fmt.Sprint(c.Bound), bound)
	case Converges:
		return properties.Converges(c.To)
	case Attracts:
		return properties.Attracts(c.From, c.To)
	case ConvergesWithin:
		return properties.ConvergesWithin(fmt.Sprint(c.Bound), c.To, bound)
	case EventuallyUnique:
		return properties.EventuallyUnique("holder", c.Holds)
	case Circulates:
		return properties.Circulates("holder", c.Holds)
	case PreservesEach:
		return properties.PreservesEach("views", c.From, c.KeepsEach)
	case Always:
		return properties.Always(c.From, c.To)
	case Stabilizes:
		return properties.Stabilizes(c.To)
	case ConvergesIn:
		return properties.ConvergesIn(fmt.Sprint(c.Bound), c.To, c.Unit, bound)
	}
	return properties.Property[State]{}
}

// String describes the case for a failure message.
func (c Case) String() string {
	return fmt.Sprintf("%s, N=%d, %s, %s, assuming %q", c.Protocol.Name, c.N, c.Daemon, c.property().Name(), c.Assume.Name())
}
