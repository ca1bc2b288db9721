package properties

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/ring"
)

// Predicate is a named set of configurations.
type Predicate[S comparable] core.Predicate[S]

// Exactly holds when exactly k processes satisfy holds. name is what such a
// process has or is, and marks it in pictures: Exactly(1, "privilege", f) is
// called "one-privilege".
func Exactly[S comparable](k int, name string, holds func(ring.View[S]) bool) Predicate[S] {
	return local(core.Head{Op: core.OpCount, Name: inWords(k) + "-" + name, Least: k, Most: k}, name, holds)
}

// AtMost holds when no more than k processes satisfy holds. AtMost(1, "token", f)
// is called "at-most-one-token".
func AtMost[S comparable](k int, name string, holds func(ring.View[S]) bool) Predicate[S] {
	return local(core.Head{Op: core.OpCount, Name: "at-most-" + inWords(k) + "-" + name, Most: k}, name, holds)
}

// AtLeast holds when k or more processes satisfy holds. AtLeast(1, "token", f) is
// called "at-least-one-token".
func AtLeast[S comparable](k int, name string, holds func(ring.View[S]) bool) Predicate[S] {
	return local(core.Head{Op: core.OpCount, Name: "at-least-" + inWords(k) + "-" + name, Least: k, Most: core.NoMost}, name, holds)
}

// All holds when every process satisfies holds. It is called "all-" + name.
func All[S comparable](name string, holds func(ring.View[S]) bool) Predicate[S] {
	return local(core.Head{Op: core.OpAll, Name: "all-" + name}, name, holds)
}

// Distinct holds when no two processes have the same key. It is called
// "distinct-" + name. As a suite's assumption it gives processes identifiers,
// which the adversary then arranges.
func Distinct[S comparable](name string, key func(S) int) Predicate[S] {
	head := checked(core.Head{Op: core.OpDistinct, Name: "distinct-" + name}, name, key == nil)
	return predicate(&core.Formula[S]{Head: head, Key: key})
}

// Where is any predicate on the whole configuration. Prefer the counting ones,
// such as [Exactly] and [All]: the engine can keep those up to date move by move,
// sample inside them and prove them on large rings, and can do none of that here.
func Where[S comparable](name string, holds func(ring.Config[S]) bool) Predicate[S] {
	return predicate(&core.Formula[S]{
		Head: checked(core.Head{Op: core.OpWhere, Name: name}, name, holds == nil),
		Test: func(c core.Config[S]) bool { return holds(ring.Config[S](c.Open())) },
	})
}

// And holds when all of ps do. With none it always holds, and is called "true".
func And[S comparable](ps ...Predicate[S]) Predicate[S] {
	return join(core.Head{Op: core.OpAnd, Name: "true"}, "-and-", ps)
}

// Or holds when any of ps does. With none it never holds, and is called "false".
func Or[S comparable](ps ...Predicate[S]) Predicate[S] {
	return join(core.Head{Op: core.OpOr, Name: "false"}, "-or-", ps)
}

// Not holds when p does not.
func Not[S comparable](p Predicate[S]) Predicate[S] {
	f := p.formula()
	head := core.Head{Op: core.OpNot, Name: "not-" + f.Name, Flaw: f.Flaw}
	return predicate(&core.Formula[S]{Head: head, Parts: []*core.Formula[S]{f}})
}

// OnWeak lifts a predicate on the weak part of a [ring.Crossover] to the whole,
// keeping its name. Name the other part's state type: OnWeak[Token](p).
func OnWeak[S, W comparable](p Predicate[W]) Predicate[ring.Pair[W, S]] {
	return lift(p, core.Weak, ring.OnWeak[S, W], func(s ring.Pair[W, S]) W { return s.Weak }, func(weak, _ int) int { return weak })
}

// OnStrong is [OnWeak] for the strong part.
func OnStrong[W, S comparable](p Predicate[S]) Predicate[ring.Pair[W, S]] {
	return lift(p, core.Strong, ring.OnStrong[W, S], func(s ring.Pair[W, S]) S { return s.Strong }, func(_, strong int) int { return strong })
}

// Named returns the same predicate under another name.
func (p Predicate[S]) Named(name string) Predicate[S] {
	f := *p.formula()
	f.Head = renamed(f.Head, name)
	return predicate(&f)
}

// Name returns the predicate's name.
func (p Predicate[S]) Name() string { return p.formula().Name }

// Holds reports whether c satisfies the predicate. It panics if a callback does.
func (p Predicate[S]) Holds(c ring.Config[S]) bool {
	holds, err := p.formula().Holds(core.Config[S](c))
	if err != nil {
		panic(err)
	}
	return holds
}

func (p Predicate[S]) formula() *core.Formula[S] { return core.Predicate[S](p).Formula() }

func predicate[S comparable](f *core.Formula[S]) Predicate[S] {
	return Predicate[S](core.NewPredicate(f))
}

func inWords(k int) string {
	words := [...]string{"no", "one", "two", "three"}
	if k >= 0 && k < len(words) {
		return words[k]
	}
	return strconv.Itoa(k)
}

var errNoName = errors.New("a predicate has no name")

// checked notes what is wrong with the arguments of a predicate, for the suite or
// the checker to report.
func checked(h core.Head, name string, nilFunction bool) core.Head {
	switch {
	case nilFunction:
		h.Flaw = fmt.Errorf("predicate %q has a nil function", h.Name)
	case h.Least < 0 || h.Most < 0:
		h.Flaw = fmt.Errorf("predicate %q counts a negative number of processes", h.Name)
	case name == "":
		h.Flaw = errNoName
	}
	return h
}

func renamed(h core.Head, name string) core.Head {
	if errors.Is(h.Flaw, errNoName) && h.Name == "" {
		h.Flaw = nil // the name was all that it lacked
	}
	if name == "" {
		h.Flaw = cmp.Or(h.Flaw, errNoName)
	}
	h.Name = name
	return h
}

func local[S comparable](h core.Head, name string, holds func(ring.View[S]) bool) Predicate[S] {
	return predicate(&core.Formula[S]{Head: checked(h, name, holds == nil), Atom: atom(name, holds)})
}

func atom[S comparable](name string, holds func(ring.View[S]) bool) *core.Atom[S] {
	test := func(v core.View[S]) bool { return holds(ring.View[S](v)) }
	return &core.Atom[S]{Name: name, Test: test, Code: core.CodeOf(holds), Closure: core.ClosureOf(&holds)}
}

func join[S comparable](h core.Head, word string, ps []Predicate[S]) Predicate[S] {
	f := &core.Formula[S]{Head: h}
	for i, p := range ps {
		part := p.formula()
		f.Parts = append(f.Parts, part)
		if i == 0 {
			f.Name = part.Name
		} else {
			f.Name += word + part.Name
		}
		if f.Flaw == nil {
			f.Flaw = part.Flaw
		}
	}
	return predicate(f)
}

func lift[Part, Whole comparable](
	p Predicate[Part],
	part core.Component,
	onView func(func(ring.View[Part]) bool) func(ring.View[Whole]) bool,
	state func(Whole) Part,
	role func(weak, strong int) int,
) Predicate[Whole] {
	return predicate(core.MapFormula(core.Predicate[Part](p).Optional(), core.Mapping[Part, Whole]{
		Part: part,
		Atom: func(name string, test func(core.View[Part]) bool) func(core.View[Whole]) bool {
			return atom(name, onView(func(v ring.View[Part]) bool { return test(core.View[Part](v)) })).Test
		},
		Key: func(_ string, key func(Part) int) func(Whole) int {
			return func(s Whole) int { return key(state(s)) }
		},
		Where: func(_ string, test func(core.Config[Part]) bool) func(core.Config[Whole]) bool {
			return func(c core.Config[Whole]) bool {
				parts := make([]Part, len(c.States()))
				for i, s := range c.States() {
					parts[i] = state(s)
				}
				return test(core.NewConfig(parts, func(index, _ int) int { return role(core.SplitRoles(c.Role(index))) }))
			}
		},
	}))
}
