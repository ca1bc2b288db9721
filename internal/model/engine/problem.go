package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/ring"
)

// maxAtoms is how many atoms fit in a Cell. Counts of further ones are evaluated
// whole, like a Where.
const maxAtoms = 32

// Problem is a model with a daemon and some properties. It is immutable.
type Problem struct {
	*Model
	Daemon daemon.Daemon
	// Assume is nil without an assumption. Otherwise no step begins outside it, and
	// no rest or trap lies there.
	Assume *Formula
	// Goals are the properties. The search and the provers take one.
	Goals []Goal
	// Atoms is the number of label bits in use.
	Atoms int

	views *table // the model's table, with labels; nil for direct calls
	atoms []watchedAtom
	twice bool // every direct call is made twice
}

// Tabled reports whether every view has been evaluated and stored.
func (p *Problem) Tabled() bool { return p.views != nil }

// ReadsRight reports whether a rule or an atom may depend on the right
// neighbour, as distinct from the left one.
func (p *Problem) ReadsRight() bool { return p.N > 2 && (p.views == nil || p.views.rightStride != 0) }

// Under returns the same problem under another daemon.
func (p *Problem) Under(d daemon.Daemon) *Problem {
	other := *p
	other.Daemon = d
	return &other
}

// Goal is a property at one ring size.
type Goal struct {
	goal.Demands
	Kind core.Kind
	Name string
	// From is set if the goal has a premise, and To if it has a target.
	From, To *Formula
	// Atom is the label bit of a goal with holders.
	Atom int
	// Bound is what the goal's Limit allows. A Cost is in Unit.
	Bound int
	Unit  ring.Unit
	// Index is the goal's place in its problem.
	Index int

	spec *Spec
}

// Opaque reports whether the goal needs more of a configuration than its labels.
func (g *Goal) Opaque() bool {
	return g.Step.CallsUser() || g.From.IsOpaque() || g.To.IsOpaque()
}

// Positional reports whether the goal may tell a configuration from its rotations.
func (g *Goal) Positional() bool {
	return g.Step == goal.PassesTest || g.From.IsPositional() || g.To.IsPositional()
}

// Legitimate returns the formula that a daemon who fights the goal keeps the ring
// from, or nil.
func (g *Goal) Legitimate() *Formula {
	if g.HasHolders() {
		return Exactly(1, g.Atom)
	}
	return g.To
}

// Formula is a compiled predicate on configurations. It has no OpAll.
type Formula struct {
	Op   core.Op
	Name string
	// For OpCount: from Least to Most processes have the label bit Atom. Most may be
	// above N.
	Atom, Least, Most int
	Parts             []*Formula
	// Opaque is set if the formula needs more than the count of each label.
	Opaque bool

	source *Predicate // of OpWhere and OpDistinct
}

// Exactly returns the formula that k processes have a label bit.
func Exactly(k, atom int) *Formula { return &Formula{Op: core.OpCount, Atom: atom, Least: k, Most: k} }

// Both returns the conjunction of two formulas, of which nil always holds.
func Both(a, b *Formula) *Formula {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return &Formula{Op: core.OpAnd, Parts: []*Formula{a, b}, Opaque: a.Opaque || b.Opaque}
}

// Conjuncts lists formulas, none an And, that all hold exactly when f does. Nil has none.
func (f *Formula) Conjuncts() (conjuncts []*Formula) {
	if f == nil {
		return nil
	}
	if f.Op != core.OpAnd {
		return []*Formula{f}
	}
	for _, part := range f.Parts {
		conjuncts = append(conjuncts, part.Conjuncts()...)
	}
	return conjuncts
}

// IsOpaque is Opaque, and false for nil.
func (f *Formula) IsOpaque() bool { return f != nil && f.Opaque }

// IsPositional reports whether the formula contains a Where. It is false for nil.
func (f *Formula) IsPositional() bool {
	return f != nil && (f.Op == core.OpWhere || slices.ContainsFunc(f.Parts, (*Formula).IsPositional))
}

// Problem compiles the protocol and some properties at size n.
func (c *Compiler) Problem(ctx context.Context, n int, d daemon.Daemon, specs ...*Spec) (*Problem, error) {
	if err := c.Program.admits(d, specs...); err != nil {
		return nil, err
	}
	m, err := c.model(ctx, n)
	if err != nil {
		return nil, err
	}
	probe := watch.ProbeOf(ctx)
	p := &Problem{Model: m, Daemon: d, views: m.table}
	if err := p.compileGoals(probe, specs); err != nil {
		return nil, err
	}
	p.Assume = p.compile(c.Program.Assume)
	p.Atoms = len(p.atoms)
	if p.Atoms == 0 {
		return p, nil
	}
	_, user := m.newCaller(probe).Scratch()
	p.views = user.tabulateLabels(ctx, c.tableViews, p.atoms)
	user.checkAtoms(p.atoms, p.views)
	return p, cmp.Or(user.err, ctx.Err())
}

// Validate rejects a property that cannot be checked.
func (s *Spec) Validate() error {
	if err := s.Statement.Validate(); err != nil {
		return err
	}
	if _, known := goal.Of(s.Kind); !known {
		return core.Malformed("property %q is of an unknown kind", s.Name)
	}
	return nil
}

func (p *Problem) compileGoals(probe *watch.Probe, specs []*Spec) (err error) {
	for i, s := range specs {
		if err := s.Validate(); err != nil {
			return err
		}
		g := Goal{Kind: s.Kind, Name: s.Name, Unit: cmp.Or(ring.Unit(s.Unit), ring.Steps), Index: i, spec: s}
		g.Demands, _ = goal.Of(s.Kind)
		g.Bound, err = p.Callbacks().Watched(probe, s.Statement).BoundAt(p.N)
		if err != nil {
			return err
		}
		if s.Atom != nil {
			g.Atom = p.label(s.Atom)
		}
		if g.Atom < 0 {
			return core.Malformed("more than %d EventuallyUnique and Circulates properties cannot be followed at once", maxAtoms)
		}
		p.Goals = append(p.Goals, g)
	}
	// The atoms of predicates come last, since they can do without a label.
	for i, s := range specs {
		p.Goals[i].From = p.compile(s.From)
		p.Goals[i].To = p.compile(s.To)
	}
	return nil
}

// label returns the bit of an atom, or -1 if none is left.
func (p *Problem) label(a *Atom) int {
	bit := slices.IndexFunc(p.atoms, func(known watchedAtom) bool { return known.Atom == a })
	if bit >= 0 || len(p.atoms) == maxAtoms {
		return bit
	}
	callback := p.Callbacks().Predicate(a.Name)
	p.atoms = append(p.atoms, watchedAtom{a, &callback})
	return len(p.atoms) - 1
}

func (p *Problem) compile(source *Predicate) *Formula {
	if source == nil {
		return nil
	}
	f := &Formula{Op: source.Op, Name: source.Name, Least: source.Least, Most: min(source.Most, max(source.Least, p.N)), source: source}
	if source.Op == core.OpAll {
		f.Op = core.OpCount
		f.Least = p.N
		f.Most = p.N
	}
	if source.Atom != nil {
		f.Atom = p.label(source.Atom)
	}
	if f.Atom < 0 {
		f.Op = core.OpWhere
	}
	f.Opaque = f.Op == core.OpWhere || f.Op == core.OpDistinct
	for _, part := range source.Parts {
		compiled := p.compile(part)
		f.Parts = append(f.Parts, compiled)
		f.Opaque = f.Opaque || compiled.Opaque
	}
	return f
}
