package properties

import (
	"strconv"
	"strings"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/ring"
)

// Predicate is a named set of configurations.
type Predicate[S comparable] core.Predicate[S]

// Exactly holds when exactly k processes satisfy holds. name is what such a
// process has or is, and marks it in pictures: Exactly(1, "privilege", f) is
// called "one-privilege".
func Exactly[S comparable](k int, name string, holds func(ring.View[S]) bool) Predicate[S] {
	count := strconv.Itoa(k)
	if words := [...]string{"no", "one", "two", "three"}; k >= 0 && k < len(words) {
		count = words[k]
	}
	return predicate(core.Formula[S]{Op: core.OpExactly, Name: count + "-" + name, Count: k, Atom: atom(name, holds)})
}

// All holds when every process satisfies holds. It is called "all-" + name.
func All[S comparable](name string, holds func(ring.View[S]) bool) Predicate[S] {
	return predicate(core.Formula[S]{Op: core.OpAll, Name: "all-" + name, Atom: atom(name, holds)})
}

// Where is any predicate on the whole configuration. Prefer [Exactly] and
// [All]: the engine can keep those up to date move by move, sample inside them
// and use their symmetries, and can do none of that here.
func Where[S comparable](name string, holds func(ring.Config[S]) bool) Predicate[S] {
	f := core.Formula[S]{Op: core.OpWhere, Name: name}
	if holds != nil {
		f.Test = func(c core.Config[S]) bool { return holds(ring.Config[S](c)) }
	}
	return predicate(f)
}

// And holds when all of ps do. With none it always holds, and is called "true".
func And[S comparable](ps ...Predicate[S]) Predicate[S] {
	return join(core.OpAnd, "-and-", "true", ps)
}

// Or holds when any of ps does. With none it never holds, and is called "false".
func Or[S comparable](ps ...Predicate[S]) Predicate[S] {
	return join(core.OpOr, "-or-", "false", ps)
}

// Not holds when p does not.
func Not[S comparable](p Predicate[S]) Predicate[S] {
	return predicate(core.Formula[S]{Op: core.OpNot, Name: "not-" + p.Name(), Parts: []core.Formula[S]{p.formula()}})
}

// OnWeak lifts a predicate on the weak part of a [ring.Crossover] to the whole,
// keeping its name. Name the other part's state type: OnWeak[Token](p).
func OnWeak[S, W comparable](p Predicate[W]) Predicate[ring.Pair[W, S]] {
	return lift(p, ring.OnWeak[S, W], func(s ring.Pair[W, S]) W { return s.Weak }, func(weak, _ int) int { return weak })
}

// OnStrong is [OnWeak] for the strong part.
func OnStrong[W, S comparable](p Predicate[S]) Predicate[ring.Pair[W, S]] {
	return lift(p, ring.OnStrong[W, S], func(s ring.Pair[W, S]) S { return s.Strong }, func(_, strong int) int { return strong })
}

// Named returns the same predicate under another name.
func (p Predicate[S]) Named(name string) Predicate[S] {
	f := p.formula()
	f.Name = name
	return predicate(f)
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

func (p Predicate[S]) formula() core.Formula[S] { return core.Predicate[S](p).Formula() }

func predicate[S comparable](f core.Formula[S]) Predicate[S] {
	return Predicate[S](core.NewPredicate(f))
}

func atom[S comparable](name string, holds func(ring.View[S]) bool) *core.Atom[S] {
	a := &core.Atom[S]{Name: name}
	if holds != nil {
		a.Test = func(v core.View[S]) bool { return holds(ring.View[S](v)) }
	}
	return a
}

func join[S comparable](op core.Op, word, empty string, ps []Predicate[S]) Predicate[S] {
	f := core.Formula[S]{Op: op, Name: empty}
	var names []string
	for _, p := range ps {
		f.Parts, names = append(f.Parts, p.formula()), append(names, p.Name())
	}
	if len(ps) > 0 {
		f.Name = strings.Join(names, word)
	}
	return predicate(f)
}

func lift[Part, Whole comparable](
	p Predicate[Part],
	onView func(func(ring.View[Part]) bool) func(ring.View[Whole]) bool,
	state func(Whole) Part,
	role func(weak, strong int) int,
) Predicate[Whole] {
	local := func(a *core.Atom[Part]) func(core.View[Whole]) bool {
		return atom(a.Name, onView(func(v ring.View[Part]) bool { return a.Test(core.View[Part](v)) })).Test
	}
	global := func(f core.Formula[Part]) func(core.Config[Whole]) bool {
		return func(c core.Config[Whole]) bool {
			parts := make([]Part, len(c.States()))
			for i, s := range c.States() {
				parts[i] = state(s)
			}
			return f.Test(core.NewConfig(parts, func(index, _ int) int { return role(core.SplitRoles(c.Role(index))) }))
		}
	}
	return predicate(core.MapFormula(p.formula(), local, global))
}
