package catalog

import (
	"math/bits"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// entry is a protocol with the words that its properties are made of.
type entry[S comparable] struct {
	summary  string
	protocol ring.Protocol[S]
	daemon   ring.Daemon
	// claims are checked by default. others, like some claims, have names that the
	// grammar cannot spell.
	claims, others []properties.Property[S]
	predicates     []properties.Predicate[S]
	marks          []mark[S]
}

// mark is something that a process has or is.
type mark[S comparable] struct {
	name  string
	holds func(ring.View[S]) bool
}

func (m mark[S]) Name() string { return m.name }

// Legitimate names the predicate that a protocol stabilizes to.
const Legitimate = "legitimate"

func newEntry[S comparable](summary string, claims []properties.Claim[S]) *entry[S] {
	e := &entry[S]{summary: summary, protocol: claims[0].Protocol, daemon: claims[0].Daemon}
	for _, c := range claims {
		e.claims = append(e.claims, c.Property)
	}
	return e
}

func (e *entry[S]) legitimate(p properties.Predicate[S]) *entry[S] {
	e.predicates = append(e.predicates, p.Named(Legitimate))
	return e
}

func (e *entry[S]) mark(name string, holds func(ring.View[S]) bool) *entry[S] {
	e.marks = append(e.marks, mark[S]{name, holds})
	e.predicates = append(e.predicates, properties.Exactly(1, name, holds))
	return e
}

func (e *entry[S]) offer(others ...properties.Property[S]) *entry[S] {
	e.others = append(e.others, others...)
	return e
}

func (e *entry[S]) Name() string { return e.protocol.Name }

func (e *entry[S]) Supports(n int) bool { return e.protocol.Supports == nil || e.protocol.Supports(n) }

// Description is what the list command says of a protocol.
type Description struct {
	Name    string      `json:"name"`
	Summary string      `json:"summary"`
	Daemon  ring.Daemon `json:"daemon"`
	Space   []Space     `json:"space"`
	Claims  []string    `json:"claims"`
	// Others are properties with names of their own that are not checked by default.
	Others     []string `json:"other_properties,omitempty"`
	Predicates []string `json:"predicates"`
	Marks      []string `json:"marks,omitempty"`
}

// Space is the memory of one process on a ring of some size.
type Space struct {
	Size   int    `json:"size"`
	States uint64 `json:"states"`
	Bits   int    `json:"bits"`
}

func (e *entry[S]) Describe(sizes []int) (Description, error) {
	d := Description{
		Name: e.Name(), Summary: e.summary, Daemon: e.daemon, Space: []Space{},
		Claims: namesOf(e.claims), Others: namesOf(e.others), Predicates: namesOf(e.predicates), Marks: namesOf(e.marks),
	}
	for _, n := range sizes {
		if !e.Supports(n) {
			continue
		}
		domain, err := core.NewDomain(e.protocol.Max(n))
		if err != nil {
			return d, err
		}
		d.Space = append(d.Space, Space{n, domain.States, bits.Len64(domain.States - 1)})
	}
	return d, nil
}

// Properties lists the names worth offering: the claims, the others, and the usual
// forms for each predicate and mark.
func (d Description) Properties() []string {
	all := slices.Concat(d.Claims, d.Others)
	usual := []string{noDeadlock, "fair:n-1", "fair:n-2"}
	for _, p := range d.Predicates {
		usual = append(usual, "closed:"+p, "converges:"+p)
	}
	for _, m := range d.Marks {
		usual = append(usual, "unique:"+m, "circulates:"+m)
	}
	for _, name := range usual {
		if !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	return all
}

type named interface{ Name() string }

func namesOf[T named](things []T) (all []string) {
	for _, thing := range things {
		all = append(all, thing.Name())
	}
	return all
}

func byName[T named](things []T, name string) (found T, ok bool) {
	if at := slices.Index(namesOf(things), name); at >= 0 {
		return things[at], true
	}
	return found, false
}
