package engine

import (
	"cmp"
	"context"
	"sync/atomic"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/watch"
)

// TableViews is the usual limit on the views in a table. Past it, filling the
// table would cost more than the direct calls that it saves.
const TableViews = 1 << 20

// Compiler compiles one program, once a size. It is safe for concurrent use.
type Compiler struct {
	Program    *Program
	tableViews int
	models     cache[*Model]
	// extraRechecks counts the views that [Compiler.Recheck] has evaluated more than once.
	extraRechecks atomic.Int64
}

// NewCompiler returns a compiler that builds tables of up to tableViews views.
func NewCompiler(p *Program, tableViews int) *Compiler {
	return &Compiler{Program: p, tableViews: tableViews}
}

// Supported returns the sizes that the protocol is meant for.
func (c *Compiler) Supported(ctx context.Context, sizes []int) (supported []int, err error) {
	p := c.Program
	if p.Supports == nil {
		return sizes, nil
	}
	var n int
	defer func() {
		if r := recover(); r != nil {
			err = core.Malformed("protocol %s: Supports panics at N=%d: %v", p.Name, n, r)
		}
	}()
	supports := watch.Func1(watch.ProbeOf(ctx), "protocol "+p.Name+": Supports", p.Supports)
	for _, n = range sizes {
		ok := supports(n)
		if supports(n) != ok {
			return nil, core.Malformed("protocol %s: Supports is impure: it gives different answers for N=%d", p.Name, n)
		}
		if ok {
			supported = append(supported, n)
		}
	}
	return supported, nil
}

// Numbering validates the protocol at size n and returns its local states there.
// It builds no table.
func (c *Compiler) Numbering(ctx context.Context, n int) (core.Numbering, error) {
	return c.Program.Source.Numbering(watch.ProbeOf(ctx), n)
}

// Caller returns the model at size n, without a table, and a caller of its code
// for the goroutine that was given ctx.
func (c *Compiler) Caller(ctx context.Context, n int) (*Model, *Caller, error) {
	numbering, err := c.Numbering(ctx, n)
	if err != nil {
		return nil, nil, err
	}
	p, probe := c.Program, watch.ProbeOf(ctx)
	m := &Model{
		Numbering: numbering, Name: p.Name, N: n,
		Actions: p.Actions, Overlap: p.Overlap, FairActions: p.FairActions, source: p.Source,
	}
	names := m.Callbacks()
	for _, action := range p.Actions {
		m.guardNames = append(m.guardNames, names.Guard(action))
		m.statementNames = append(m.statementNames, names.Statement(action))
	}
	if err := m.assignRoles(watch.Func2(probe, names.Function("Role"), p.Role)); err != nil {
		return nil, nil, err
	}
	return m, m.newCaller(probe), nil
}

func (c *Compiler) model(ctx context.Context, n int) (*Model, error) {
	return c.models.get(ctx, n, func() (_ *Model, weight int, _ error) {
		m, user, err := c.Caller(ctx, n)
		if err != nil {
			return nil, 0, err
		}
		_, user = user.Scratch()
		if m.Layout != nil {
			m.HeedsIgnored = user.checkHandlers()
			return m, m.N, user.err
		}
		user.tabulateRules(ctx, c.tableViews)
		user.CheckPurity()
		return m, m.weight(m.table), cmp.Or(user.err, ctx.Err())
	})
}

// weight is the memory that a model and one of its tables hold, in cells.
func (m *Model) weight(t *table) int {
	const ruleCells = 24
	weight := m.N + ruleCells*len(m.rules)
	if t != nil {
		weight += len(t.cells)
	}
	return weight
}

func (m *Model) assignRoles(role func(index, n int) int) (err error) {
	m.Class = make([]int32, m.N)
	if role == nil {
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
			classes[r] = class
			m.Roles = append(m.Roles, r)
		}
		m.Class[p] = class
	}
	return nil
}
