package class

import (
	"context"
	"errors"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// errReadsN ends the filling of a table that would serve one size alone.
var errReadsN = errors.New("a callback reads N: use SmallestNonDivisor or NMod, if either will do")

// code is the user's callbacks at one size, as the checker calls them. It goes through
// no table of the engine's.
type code struct {
	model *engine.Model
	user  *engine.Caller
	// spec is the property, and atoms its atoms by label bit.
	spec  *engine.Spec
	atoms []*engine.Atom

	// repeats is how many more times each view is evaluated, whenever it is asked for.
	repeats int

	rules   []engine.Rule
	actions []verify.Action
}

func newCode(ctx context.Context, compiler *engine.Compiler, n int, spec *engine.Spec) (*code, error) {
	model, user, err := compiler.Caller(ctx, n)
	return &code{model: model, user: user, spec: spec}, err
}

// repeatOften has a protocol's first class evaluated up to 16 times, if its table is not
// large. A callback that answers at random may well agree with itself once.
func (c *code) repeatOften(p *Prover) {
	const mostRepeats, affordableCalls, fewViews = 7, 1 << 17, 1 << 10
	for n := verify.LeastSize; n < c.model.N; n++ {
		if safely(p.supports, n) {
			return
		}
	}
	if views := c.model.Views(false); views > fewViews { // the checker itself repeats smaller ones
		c.repeats = int(min(mostRepeats, affordableCalls/views))
	}
}

func (c *code) view(v verify.View) engine.View {
	process := [...]int{verify.First: 0, verify.Middle: 1, verify.Last: c.model.N - 1}[v.Place]
	return engine.View{Class: c.model.Class[process], Left: engine.State(v.Left), Self: engine.State(v.Self), Right: engine.State(v.Right)}
}

func (c *code) Actions(v verify.View) []verify.Action {
	c.rules = c.user.Rules(c.view(v), c.rules)
	for range c.repeats {
		c.user.ExpectRules(c.view(v), c.rules)
	}
	c.actions = slices.Grow(c.actions[:0], len(c.rules))[:len(c.rules)]
	for i := range c.rules {
		action := &c.actions[i]
		action.Name, action.Next = c.model.Actions[c.rules[i].Action], action.Next[:0]
		for _, branch := range c.rules[i].Branches {
			action.Next = append(action.Next, verify.State(branch.Next))
		}
	}
	return c.actions
}

func (c *code) Labels(v verify.View) (labels uint32) {
	for bit, atom := range c.atoms {
		if c.user.HoldsSteadily(atom, c.view(v), c.repeats) {
			labels |= 1 << bit
		}
	}
	return labels
}

func (c *code) Allows(before, after verify.View) bool {
	return c.user.AllowsEach(c.spec, c.view(before), c.view(after))
}

func (c *code) Weight(v verify.View) int { return c.user.Weight(c.spec, c.view(v)) }

func (c *code) ReadRight() bool { return c.user.ReadRight() }

func (c *code) Err() error {
	if err := c.user.Err(); err != nil {
		return err
	}
	if c.user.Reads().N {
		return errReadsN
	}
	return nil
}

var kinds = map[core.Kind]verify.Kind{
	core.Closed:           verify.Closed,
	core.PreservesEach:    verify.PreservesEach,
	core.NeverGrows:       verify.NeverGrows,
	core.Always:           verify.Always,
	core.NoDeadlock:       verify.NoDeadlock,
	core.Fair:             verify.Fair,
	core.Converges:        verify.Converges,
	core.Attracts:         verify.Attracts,
	core.ConvergesWithin:  verify.Within,
	core.ConvergesIn:      verify.Within,
	core.Stabilizes:       verify.Stabilizes,
	core.EventuallyUnique: verify.Unique,
	core.Circulates:       verify.Circulates,
}

// KindOf returns the checker's name for a kind of property, or 0 if it has none.
func KindOf(kind core.Kind) verify.Kind { return kinds[kind] }

// mostAtoms is how many atoms fit in the checker's labels.
const mostAtoms = 32

var errNotCounted = errors.New("the property has a Where, a Distinct, a Preserves, or too many counts")

// claimOf states a claim without mention of N, and gives its atoms their label bits.
func (c *code) claimOf(claim *engine.Claim) (verify.Claim, error) {
	d, spec := claim.Daemon, claim.Spec
	stated := verify.Claim{
		Kind: kinds[spec.Kind], Single: d.Single, Apart: d.Apart, Everyone: d.Everyone, Prompt: d.Everyone || d.Bound > 0,
	}
	if spec.Kind == core.PreservesEach || spec.Kind == core.NeverGrows {
		stated.Test = c
	}
	if spec.Atom != nil {
		stated.Atom = c.bit(spec.Atom)
	}
	var errs [3]error
	stated.Target, errs[0] = c.formulaOf(spec.To)
	stated.Premise, errs[1] = c.formulaOf(spec.From)
	stated.Assume, errs[2] = c.formulaOf(claim.Compiler.Program.Assume)
	if stated.Kind == 0 || errs != [3]error{} || len(c.atoms) > mostAtoms {
		return stated, errNotCounted
	}
	return stated, nil
}

var operators = map[core.Op]verify.Op{
	core.OpCount: verify.Count, core.OpAll: verify.All, core.OpAnd: verify.And, core.OpOr: verify.Or, core.OpNot: verify.Not,
}

func (c *code) formulaOf(p *engine.Predicate) (f verify.Formula, _ error) {
	if p == nil {
		return f, nil
	}
	op, counted := operators[p.Op]
	if !counted {
		return f, errNotCounted
	}
	f = verify.Formula{Op: op, Least: p.Least, Most: p.Most}
	if p.Atom != nil {
		f.Atom = c.bit(p.Atom)
	}
	for _, part := range p.Parts {
		stated, err := c.formulaOf(part)
		if err != nil {
			return f, err
		}
		f.Parts = append(f.Parts, stated)
	}
	return f, nil
}

func (c *code) bit(atom *engine.Atom) int {
	if !slices.Contains(c.atoms, atom) {
		c.atoms = append(c.atoms, atom)
	}
	return slices.Index(c.atoms, atom)
}
