package engine

import (
	"fmt"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/watch"
	"github.com/ringcheck/ringcheck/ring"
)

// caller is the user's code with its state type erased.
type caller interface {
	// action returns the enabled action, or -1.
	action(View) int
	// rule fills in r for the enabled action, reusing r's slices.
	rule(v View, action int, r *Rule)
	// sample runs the enabled action once, at the point that source gives, and says
	// whether it drew no coin.
	sample(v View, action int, source func() uint64, evenly bool) (next State, certain bool)
	labels(View) uint32
	where(index int, states []State) bool
	allows(goal int, before, after []State) bool
	failure() error
}

// callbacks is all the user code of a problem.
type callbacks[S comparable] struct {
	protocol ring.Protocol[S]
	specs    []core.Spec[S]
	atoms    []*core.Atom[S]
	wheres   []core.Formula[S]
}

// typedCaller is the caller of one goroutine. It makes the bare calls and, if
// anything goes wrong, asks the reference semantics in ring to say what.
type typedCaller[S comparable] struct {
	callbacks[S]
	model         *Model
	domain        core.Domain[S]
	decoded       []S // every state, if they are few
	readRight     bool
	tape          core.Tape
	before, after snapshot[S]
	opaqueCalls   int
	err           error
}

func newCaller[S comparable](probe *watch.Probe, m *Model, decoded []S, user callbacks[S]) *typedCaller[S] {
	c := &typedCaller[S]{model: m, decoded: decoded, domain: core.Domain[S]{Variables: m.Variables, States: m.States}}
	c.protocol = WatchProtocol(probe, user.protocol, m.N)
	for _, s := range user.specs {
		c.specs = append(c.specs, watchSpec(probe, s, m.N))
	}
	for _, a := range user.atoms {
		c.atoms = append(c.atoms, WatchAtom(probe, a, m.N))
	}
	for _, f := range user.wheres {
		c.wheres = append(c.wheres, watchFormula(probe, f, m.N))
	}
	return c
}

func (c *typedCaller[S]) failure() error { return c.err }

func (c *typedCaller[S]) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

func (c *typedCaller[S]) decode(s State) S {
	if c.decoded != nil {
		return c.decoded[s]
	}
	return c.domain.Decode(s)
}

func (c *typedCaller[S]) view(v View) ring.View[S] {
	m := c.model
	return ring.View[S](core.NewView(c.decode(v.Left), c.decode(v.Self), c.decode(v.Right), m.N, m.Roles[v.Class], &c.readRight))
}

// explain is deferred round bare calls. Unless *ok was set, it finds out why.
func (c *typedCaller[S]) explain(v View, action *int, ok *bool) {
	if *ok {
		return
	}
	_ = recover() // the reference runs into the same panic, and words it
	if _, err := c.protocol.Outcomes(c.view(v)); err != nil {
		c.fail(err)
	}
	c.impure(fmt.Sprintf("action %q", c.model.Actions[*action]), c.view(v))
}

func (c *typedCaller[S]) impure(what string, where fmt.Stringer) {
	c.fail(core.Malformed("protocol %s: %s is impure: it gives different answers in %v; draw only from Coins, and keep no state",
		c.model.Name, what, where))
}

func (c *typedCaller[S]) action(v View) (found int) {
	if found = -1; c.err != nil {
		return found
	}
	current, ok := 0, false
	defer c.explain(v, &current, &ok)
	view, enabled := c.view(v), -1
	for current = range c.protocol.Actions {
		if c.protocol.Actions[current].Guard(view) {
			if enabled >= 0 {
				return -1
			}
			enabled = current
		}
	}
	ok = true
	return enabled
}

func (c *typedCaller[S]) rule(v View, action int, r *Rule) {
	*r = Rule{Action: action, Branches: r.Branches[:0], paths: r.paths[:0], only: v.Self}
	if c.err == nil {
		c.enumerate(v, action, r)
	}
	if c.err != nil {
		r.Branches, r.paths = append(r.Branches[:0], Branch{v.Self, 1}), r.paths[:0]
	}
}

func (c *typedCaller[S]) enumerate(v View, action int, r *Rule) {
	ok := false
	defer c.explain(v, &action, &ok)
	view, do := c.view(v), c.protocol.Actions[action].Do
	for coins, more := c.tape.First(), true; more; coins, more = c.tape.Next() {
		next, inDomain := c.domain.Encode(do(view, ring.Coins(coins)))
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
	r.Branches, ok = MergeBranches(r.Branches), true
}

func (c *typedCaller[S]) sample(v View, action int, source func() uint64, evenly bool) (_ State, certain bool) {
	if c.err != nil {
		return 0, false
	}
	ok := false
	defer c.explain(v, &action, &ok)
	next, inDomain := c.domain.Encode(c.protocol.Actions[action].Do(c.view(v), ring.Coins(c.tape.Sample(source, evenly))))
	ok = inDomain && c.tape.Err() == nil
	return next, ok && len(c.tape.Results()) == 0
}

func (c *typedCaller[S]) labels(v View) (labels uint32) {
	if len(c.atoms) == 0 || c.err != nil {
		return 0
	}
	view := core.View[S](c.view(v))
	for i, a := range c.atoms {
		holds, err := a.Holds(view)
		if c.fail(err); holds {
			labels |= 1 << i
		}
	}
	return labels
}

func (c *typedCaller[S]) where(index int, states []State) bool {
	f, config := &c.wheres[index], c.config(&c.after, states)
	return c.callOpaque("predicate", f.Name, config, func() (bool, error) { return f.Holds(config) })
}

func (c *typedCaller[S]) allows(goal int, before, after []State) bool {
	s, from, to := &c.specs[goal], c.config(&c.before, before), c.config(&c.after, after)
	return c.callOpaque("property", s.Name, from, func() (bool, error) { return s.Allows(from, to) }) || c.err != nil
}

// callOpaque calls code that no table covers, so it checks purity as it goes:
// on the first calls, and now and then after.
func (c *typedCaller[S]) callOpaque(kind, name string, config core.Config[S], call func() (bool, error)) bool {
	if c.err != nil {
		return false
	}
	holds, err := call()
	c.fail(err)
	if c.opaqueCalls++; c.err == nil && (c.opaqueCalls <= 64 || c.opaqueCalls%16 == 0) {
		if again, err := call(); err != nil || again != holds {
			c.impure(fmt.Sprintf("%s %q", kind, name), config)
		}
	}
	return holds
}

// snapshot is a configuration in both forms, so that only changes are decoded.
type snapshot[S comparable] struct {
	numbers []State
	config  core.Config[S]
}

func (c *typedCaller[S]) config(s *snapshot[S], states []State) core.Config[S] {
	if m := c.model; s.numbers == nil {
		s.numbers = make([]State, m.N)
		s.config = core.NewConfig(make([]S, m.N), func(p, _ int) int { return m.Roles[m.Class[p]] })
	}
	typed := s.config.States()
	for p, state := range states {
		if s.numbers[p] != state {
			s.numbers[p], typed[p] = state, c.decode(state)
		}
	}
	return s.config
}
