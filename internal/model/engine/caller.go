package engine

import (
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/watch"
)

// Caller calls the user's code for one goroutine, under watch. It makes the bare
// calls and, if anything goes wrong, asks the reference semantics to say what.
type Caller struct {
	model *Model
	code  Code
	probe *watch.Probe
	// names holds what the watchdog calls each predicate and property.
	names map[nameKey]*string

	tape        core.Tape
	enabled     []int
	again       []Rule // scratch of ExpectRules
	opaqueCalls int
	twice       bool // see [Problem.EvaluatingTwice]
	err         error
}

type nameKey struct {
	name       string
	isProperty bool
}

func (m *Model) newCaller(probe *watch.Probe) *Caller {
	return &Caller{model: m, code: m.source.Bind(probe, m), probe: probe}
}

// Err returns the first fault in user code.
func (c *Caller) Err() error { return c.err }

func (c *Caller) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

func (c *Caller) impure(what, where string) {
	c.fail(core.Malformed("protocol %s: %s is impure: it gives different answers in %s; draw only from Coins, and keep no state",
		c.model.Name, what, where))
}

// ReadRight reports whether a right neighbour has been read since the last call.
func (c *Caller) ReadRight() bool { return c.code.ReadRight() }

// Reads returns all that has been read of views, less what ReadRight has reported.
func (c *Caller) Reads() core.Reads { return c.code.Reads() }

// StateText describes a state in the user's terms.
func (c *Caller) StateText(s State) string { return c.code.StateText(s) }

// ViewText describes a view in the user's terms.
func (c *Caller) ViewText(v View) string { return c.code.ViewText(v) }

// ConfigText describes a configuration in the user's terms.
func (c *Caller) ConfigText(states []State) string { return c.code.ConfigText(states) }

// Outcomes returns what the reference semantics says of a view.
func (c *Caller) Outcomes(v View) []Outcome {
	if c.err != nil {
		return nil
	}
	c.code.Look(v)
	outcomes, err := c.code.Outcomes()
	c.fail(err)
	return outcomes
}

// explain is deferred round the bare calls of an action. Unless *ok was set, it
// finds out why.
func (c *Caller) explain(v View, action *int, ok *bool) {
	c.probe.Leave()
	if *ok {
		return
	}
	_ = recover() // the reference runs into the same panic, and words it
	c.Outcomes(v)
	c.impure(fmt.Sprintf("action %q", c.model.Actions[*action]), c.code.ViewText(v))
}

// Actions lists the actions that are enabled in a view, until the next call.
func (c *Caller) Actions(v View) []int {
	if c.err != nil {
		return nil
	}
	action, ok := 0, false
	defer c.explain(v, &action, &ok)
	c.code.Look(v)
	c.enabled = c.enabled[:0]
	for action = range c.model.Actions {
		c.probe.Enter(&c.model.guardNames[action])
		if c.code.Guard(action) {
			c.enabled = append(c.enabled, action)
		}
	}
	if len(c.enabled) > 1 && !c.model.Overlap {
		return nil
	}
	ok = true
	return c.enabled
}

// Rules returns a rule for each action that is enabled in a view. It reuses buf, and
// the slices of the rules there.
func (c *Caller) Rules(v View, buf []Rule) []Rule {
	actions := c.Actions(v)
	rules := slices.Grow(buf[:0], len(actions))[:len(actions)]
	for i, action := range actions {
		c.rule(v, action, &rules[i])
	}
	return rules
}

// rule fills in r for an enabled action, reusing r's slices.
func (c *Caller) rule(v View, action int, r *Rule) {
	*r = Rule{Action: action, Branches: r.Branches[:0], paths: r.paths[:0], only: v.Self}
	if c.err == nil {
		c.enumerate(v, action, r)
	}
	if c.err != nil {
		r.Branches = append(r.Branches[:0], Branch{v.Self, 1})
		r.paths = r.paths[:0]
	}
}

func (c *Caller) enumerate(v View, action int, r *Rule) {
	ok := false
	defer c.explain(v, &action, &ok)
	c.code.Look(v)
	for coins, more := c.tape.First(), true; more; coins, more = c.tape.Next() {
		c.enterStatement(v, action)
		next, inDomain := c.code.Do(action, coins)
		if !inDomain || c.tape.Err() != nil || len(r.paths) == core.MaxOutcomes {
			return
		}
		r.Branches = append(r.Branches, Branch{next, c.tape.Probability()})
		if len(c.tape.Results()) == 0 {
			r.only = next
		} else {
			fair, even := c.tape.From()
			r.paths = append(r.paths, path{next, fair, even})
		}
	}
	r.Branches = MergeBranches(r.Branches)
	ok = true
}

// sample runs an enabled action once, at the point that source gives, and says
// whether it drew no coin.
func (c *Caller) sample(v View, action int, source func() uint64, evenly bool) (_ State, certain bool) {
	if c.err != nil {
		return 0, false
	}
	ok := false
	defer c.explain(v, &action, &ok)
	c.code.Look(v)
	c.enterStatement(v, action)
	next, inDomain := c.code.Do(action, c.tape.Sample(source, evenly))
	ok = inDomain && c.tape.Err() == nil
	return next, ok && len(c.tape.Results()) == 0
}

// watchedAtom is an atom with what the watchdog calls it.
type watchedAtom struct {
	*Atom
	callback *string
}

// Holds evaluates an atom in a view.
func (c *Caller) Holds(a *Atom, v View) bool {
	return c.labels([]watchedAtom{{a, c.nameOf(nameKey{name: a.Name})}}, v) == 1
}

// PartRead returns the one part of a cross-over that an atom is known to read, or core.Whole.
func (c *Caller) PartRead(a *Atom) core.Component {
	c.Holds(a, View{})
	return c.code.PartRead(a.ID)
}

// labels returns a bit for each atom that holds in a view.
func (c *Caller) labels(atoms []watchedAtom, v View) (labels uint32) {
	if len(atoms) == 0 || c.err != nil {
		return 0
	}
	i := 0
	defer func() {
		c.probe.Leave()
		if r := recover(); r != nil {
			c.fail(core.Malformed("predicate %q panics in %s: %v", atoms[i].Name, c.code.ViewText(v), r))
		}
	}()
	c.code.Look(v)
	for i = range atoms {
		c.probe.Enter(atoms[i].callback)
		if c.code.Atom(atoms[i].ID) {
			labels |= 1 << i
		}
	}
	return labels
}

func (c *Caller) nameOf(key nameKey) *string {
	if name, known := c.names[key]; known {
		return name
	}
	name := c.model.Callbacks().Predicate(key.name)
	if key.isProperty {
		name = c.model.Callbacks().Property(key.name)
	}
	if c.names == nil {
		c.names = map[nameKey]*string{}
	}
	c.names[key] = &name
	return &name
}

func (c *Caller) where(p *Predicate, states []State) bool {
	return callOpaque(c, nameKey{name: p.Name},
		func() bool { return c.code.Where(p.ID, states) },
		func() string { return c.code.ConfigText(states) })
}

func (c *Caller) key(p *Predicate, s State) int {
	return callOpaque(c, nameKey{name: p.Name},
		func() int { return c.code.Key(p.ID, s) },
		func() string { return "state " + c.code.StateText(s) })
}

func (c *Caller) step(s *Spec, before, after []State) bool {
	return callOpaque(c, nameKey{s.Name, true},
		func() bool { return c.code.Step(s.ID, before, after) },
		func() string { return c.code.ConfigText(before) }) || c.err != nil
}

// AllowsEach applies the test of a PreservesEach to one process.
func (c *Caller) AllowsEach(s *Spec, before, after View) bool {
	return callOpaque(c, nameKey{s.Name, true},
		func() bool { return c.code.StepEach(s.ID, before, after) },
		func() string { return c.code.ViewText(before) }) || c.err != nil
}

// No table covers opaque code, so its purity is checked as it is called: on the
// first calls and now and then after, or for a proof on every call.
const (
	firstOpaqueCalls = 64
	opaqueRecheck    = 16
)

// callOpaque calls a predicate or a property's test. input describes its argument.
func callOpaque[T comparable](c *Caller, of nameKey, call func() T, input func() string) (result T) {
	if c.err != nil {
		return result
	}
	kind, place := "predicate", "in"
	if of.isProperty {
		kind, place = "property", "on a step from"
	}
	defer func() {
		c.probe.Leave()
		if r := recover(); r != nil {
			c.fail(core.Malformed("%s %q panics %s %s: %v", kind, of.name, place, input(), r))
		}
	}()
	name := c.nameOf(of)
	c.probe.Enter(name)
	result = call()
	c.opaqueCalls++
	if c.twice || c.opaqueCalls <= firstOpaqueCalls || c.opaqueCalls%opaqueRecheck == 0 {
		c.probe.Enter(name)
		if call() != result {
			c.impure(fmt.Sprintf("%s %q", kind, of.name), input())
		}
	}
	return result
}
