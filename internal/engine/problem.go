package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/watch"
)

// maxAtoms is how many atoms fit in a Cell. Formulas over further ones are
// evaluated whole, like a Where.
const maxAtoms = 32

// Problem is a model with a daemon and some properties. It is immutable.
type Problem struct {
	*Model
	Daemon core.Daemon
	// Goals are the properties. The search and the exact solver take one.
	Goals []Goal
	// Atoms is the number of label bits in use.
	Atoms int

	views     *table // the model's table, with labels; nil for direct calls
	newCaller func(*watch.Probe) caller
}

// Tabled reports whether every view has been evaluated and stored.
func (p *Problem) Tabled() bool { return p.views != nil }

// ReadsRight reports whether a rule or an atom may depend on the right
// neighbour, as distinct from the left one.
func (p *Problem) ReadsRight() bool { return p.N > 2 && (p.views == nil || p.views.rightStride != 0) }

// Under returns the same problem under another daemon.
func (p *Problem) Under(d core.Daemon) *Problem {
	other := *p
	other.Daemon = d
	return &other
}

// Goal is a property at one ring size.
type Goal struct {
	Kind core.Kind
	Name string
	// From is set if Kind.HasPremise, and To if Kind.HasTarget.
	From, To *Formula
	// Atom is the label bit of EventuallyUnique and Circulates.
	Atom int
	// Bound is the k of Fair, or the steps of ConvergesWithin.
	Bound int
	// Index is the goal's place in its problem.
	Index int
}

// Opaque reports whether the goal runs user code on whole configurations, of
// which nothing may be assumed: neither symmetry nor locality.
func (g *Goal) Opaque() bool {
	return g.Kind == core.Preserves || g.From != nil && g.From.Opaque || g.To != nil && g.To.Opaque
}

// Formula is a compiled predicate on configurations.
type Formula struct {
	Op   core.Op
	Name string
	// For OpExactly and OpAll: exactly Count processes have the label bit Atom.
	Atom, Count int
	Parts       []*Formula
	// Opaque is set if the formula is or contains a Where.
	Opaque bool

	where int
}

// Problem compiles the protocol and some properties at size n.
func (c *Compiler[S]) Problem(ctx context.Context, n int, d core.Daemon, specs ...core.Spec[S]) (*Problem, error) {
	m, err := c.model(ctx, n)
	if err != nil {
		return nil, err
	}
	p := &Problem{Model: m.Model, Daemon: d}
	user := callbacks[S]{protocol: c.Protocol, specs: specs}
	if p.Goals, err = user.compileGoals(watch.ProbeOf(ctx), n); err != nil {
		return nil, err
	}
	p.Atoms = len(user.atoms)
	p.newCaller = func(probe *watch.Probe) caller { return newCaller(probe, m.Model, m.decoded, user) }
	if p.views = m.table; p.Atoms == 0 {
		return p, nil
	}
	typed := newCaller(watch.ProbeOf(ctx), m.Model, m.decoded, user)
	if m.table != nil {
		typed.readRight = m.table.rightStride != 0
		p.views = m.tabulate(c.tableViews, &typed.readRight, func(v View) (Cell, bool) {
			return m.table.at(v) | Cell(typed.labels(v))<<32, typed.err == nil && (v.Self != 0 || ctx.Err() == nil)
		})
	}
	typed.checkAtoms(p.views)
	return p, cmp.Or(typed.err, ctx.Err())
}

func (u *callbacks[S]) compileGoals(probe *watch.Probe, n int) (goals []Goal, err error) {
	goals = make([]Goal, len(u.specs))
	// These atoms go first, since they have no fallback.
	for i, s := range u.specs {
		if s.Atom == nil {
			continue
		}
		if goals[i].Atom = u.label(s.Atom); goals[i].Atom < 0 {
			return nil, core.Malformed("more than %d EventuallyUnique and Circulates properties cannot be followed at once", maxAtoms)
		}
	}
	for i, s := range u.specs {
		if err := s.Validate(); err != nil {
			return nil, err
		}
		g := &goals[i]
		g.Kind, g.Name, g.Index = s.Kind, s.Name, i
		if g.Bound, err = watchSpec(probe, s, n).BoundAt(n); err != nil {
			return nil, err
		}
		if s.Kind.HasPremise() {
			g.From = u.compile(s.From, n)
		}
		if s.Kind.HasTarget() {
			g.To = u.compile(s.To, n)
		}
	}
	return goals, nil
}

// label returns the bit of an atom, or -1 if none is left.
func (u *callbacks[S]) label(a *core.Atom[S]) int {
	if !slices.Contains(u.atoms, a) && len(u.atoms) < maxAtoms {
		u.atoms = append(u.atoms, a)
	}
	return slices.Index(u.atoms, a)
}

func (u *callbacks[S]) compile(f core.Formula[S], n int) *Formula {
	compiled := &Formula{Op: f.Op, Name: f.Name, Count: f.Count}
	if f.Op == core.OpAll {
		compiled.Count = n
	}
	if f.Atom != nil {
		compiled.Atom = u.label(f.Atom)
	}
	if f.Op == core.OpWhere || compiled.Atom < 0 {
		u.wheres = append(u.wheres, f)
		return &Formula{Op: core.OpWhere, Name: f.Name, Opaque: true, where: len(u.wheres) - 1}
	}
	for _, part := range f.Parts {
		sub := u.compile(part, n)
		compiled.Parts, compiled.Opaque = append(compiled.Parts, sub), compiled.Opaque || sub.Opaque
	}
	return compiled
}
