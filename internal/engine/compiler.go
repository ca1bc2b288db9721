package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/watch"
	"github.com/ringcheck/ringcheck/ring"
)

// TableViews is the usual limit on the views in a table. Past it, filling the
// table would cost more than the direct calls that it saves.
const TableViews = 1 << 20

const (
	tableCalls   = 1 << 22 // runs of statements that filling a table may take
	tablePaths   = 1 << 19 // distinct coin outcomes that it may keep
	decodedLimit = 1 << 12 // local states kept in both forms
)

// Compiler compiles one protocol, once a size. It is safe for concurrent use.
type Compiler[S comparable] struct {
	Protocol   ring.Protocol[S]
	tableViews int
	models     cache[compiled[S]]
}

type compiled[S comparable] struct {
	*Model
	decoded []S
}

// NewCompiler returns a compiler that builds tables of up to tableViews views.
func NewCompiler[S comparable](p ring.Protocol[S], tableViews int) *Compiler[S] {
	return &Compiler[S]{Protocol: p, tableViews: tableViews}
}

// Supported returns the sizes that the protocol is meant for.
func (c *Compiler[S]) Supported(ctx context.Context, sizes []int) (supported []int, err error) {
	if c.Protocol.Supports == nil {
		return sizes, nil
	}
	var n int
	defer func() {
		if r := recover(); r != nil {
			err = core.Malformed("protocol %s: Supports panics at N=%d: %v", c.Protocol.Name, n, r)
		}
	}()
	supports := watch.Func1(watch.ProbeOf(ctx), "protocol "+c.Protocol.Name+": Supports", c.Protocol.Supports)
	for _, n = range sizes {
		ok := supports(n)
		if supports(n) != ok {
			return nil, core.Malformed("protocol %s: Supports is impure: it gives different answers for N=%d", c.Protocol.Name, n)
		}
		if ok {
			supported = append(supported, n)
		}
	}
	return supported, nil
}

// Domain validates the protocol at size n and returns its local states there.
// It builds no table.
func (c *Compiler[S]) Domain(ctx context.Context, n int) (d core.Domain[S], err error) {
	p := WatchProtocol(watch.ProbeOf(ctx), c.Protocol, n)
	if err := p.Validate(n); err != nil {
		return d, err
	}
	impure := core.Malformed("protocol %s: Max is impure: it gives different answers for N=%d", p.Name, n)
	defer func() {
		if recover() != nil {
			err = impure
		}
	}()
	most := p.Max(n)
	if d, err = core.NewDomain(most); err != nil || p.Max(n) != most {
		return d, impure
	}
	return d, nil
}

func (c *Compiler[S]) model(ctx context.Context, n int) (compiled[S], error) {
	return c.models.get(ctx, n, func() (m compiled[S], weight int, err error) {
		domain, err := c.Domain(ctx, n)
		if err != nil {
			return m, 0, err
		}
		m.Model = &Model{Name: c.Protocol.Name, N: n, Variables: domain.Variables, States: domain.States}
		for _, a := range c.Protocol.Actions {
			m.Actions = append(m.Actions, a.Name)
		}
		for s := State(0); s < m.States && m.States <= decodedLimit; s++ {
			m.decoded = append(m.decoded, domain.Decode(s))
		}
		user := newCaller(watch.ProbeOf(ctx), m.Model, m.decoded, callbacks[S]{protocol: c.Protocol})
		if err := m.assignRoles(user.protocol.Role); err != nil {
			return m, 0, err
		}
		user.tabulateRules(ctx, c.tableViews)
		user.checkRules()
		return m, n + m.table.size() + 24*len(m.rules), cmp.Or(user.err, ctx.Err())
	})
}

func (t *table) size() int {
	if t == nil {
		return 0
	}
	return len(t.cells)
}

func (m *Model) assignRoles(role func(index, n int) int) (err error) {
	if m.Class = make([]int32, m.N); role == nil {
		m.Roles = []int{0}
		return nil
	}
	var p int
	defer func() {
		if r := recover(); r != nil {
			err = core.Malformed("protocol %s: Role panics for process %d at N=%d: %v", m.Name, p, m.N, r)
		}
	}()
	classes := map[int]int32{}
	for p = range m.N {
		r := role(p, m.N)
		if role(p, m.N) != r {
			return core.Malformed("protocol %s: Role is impure: it gives different answers for process %d at N=%d", m.Name, p, m.N)
		}
		class, known := classes[r]
		if !known {
			class = int32(len(m.Roles))
			classes[r], m.Roles = class, append(m.Roles, r)
		}
		m.Class[p] = class
	}
	return nil
}

// tabulateRules gives the model its table, unless that would take too much.
// Equal rules are stored once.
func (c *typedCaller[S]) tabulateRules(ctx context.Context, limit int) {
	var (
		m            = c.model
		rules        = []Rule{{Action: -1}}
		known        = map[uint64]Cell{}
		rule         Rule
		calls, paths int
	)
	m.table = m.tabulate(limit, &c.readRight, func(v View) (Cell, bool) {
		action := c.action(v)
		if v.Self == 0 && ctx.Err() != nil {
			return 0, false
		}
		if action < 0 {
			return 0, c.err == nil
		}
		c.rule(v, action, &rule)
		hash := rule.hash()
		cell, ok := known[hash]
		if !ok || rules[cell].Action != action || !rules[cell].equal(&rule) {
			cell = Cell(len(rules))
			known[hash], rules = cell, append(rules, rule.forTable())
			paths += len(rule.paths) + 1
		}
		calls += len(rule.paths)
		return cell, c.err == nil && calls < tableCalls && paths < tablePaths
	})
	if m.table != nil {
		m.rules = rules
	}
}

func (r *Rule) hash() uint64 {
	d := NewDice(uint64(r.Action), r.Branches[0].Next)
	for _, p := range r.paths {
		d = NewDice(d.state, p.next^p.fair)
	}
	return d.state
}

func (r *Rule) forTable() Rule {
	stored := Rule{Action: r.Action, Branches: slices.Clone(r.Branches), only: r.only, paths: append([]path(nil), r.paths...)}
	stored.fillEighths()
	return stored
}
