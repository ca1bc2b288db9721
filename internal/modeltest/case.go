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
)

// Kinds lists every kind.
func Kinds() []Kind {
	return []Kind{Closed, Preserves, NoDeadlock, Fair, Converges, Attracts, ConvergesWithin, EventuallyUnique, Circulates}
}

// Daemons lists every kind of daemon, and two bounds.
func Daemons() []ring.Daemon {
	return []ring.Daemon{
		ring.Distributed, ring.Central, ring.Synchronous, ring.LocallyCentral, ring.WeaklyFair, ring.Bounded(1), ring.Bounded(2),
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
	Bound    int                                         // Fair, ConvergesWithin
}

// MaxSize is the largest ring that the naive solver takes.
const MaxSize = 6

// Claim returns the claim in the form that the product takes.
func (c Case) Claim() properties.Claim[State] {
	return properties.Claim[State]{Protocol: c.Protocol, Daemon: c.Daemon, Property: c.property()}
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
	}
	return properties.Property[State]{}
}

// String describes the case for a failure message.
func (c Case) String() string {
	return fmt.Sprintf("%s, N=%d, %s, %s", c.Protocol.Name, c.N, c.Daemon, c.property().Name())
}
