package sweep

import (
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// What a table holds in memory.
const (
	viewBytes   = 8
	actionBytes = 128
)

// readJob copies a problem out of the engine, or refuses it. The checker trusts the copy.
func readJob(m *meter, p *engine.Problem) (job, error) {
	j, err := readGoal(p)
	if err != nil {
		return j, err
	}
	j.protocol, err = readProtocol(m, p)
	return j, err
}

func readGoal(p *engine.Problem) (job, error) {
	goal := &p.Goals[0]
	j := job{claim: verify.Claim{
		N:      p.N,
		Prompt: p.Daemon.Everyone || p.Daemon.Bound > 0,
		Atom:   goal.Atom,
		Bound:  goal.Bound,
	}}
	switch goal.Kind {
	case core.Converges, core.Attracts:
		j.claim.Kind = verify.Converges
	case core.Stabilizes:
		j.claim.Kind = verify.Stabilizes
	case core.EventuallyUnique:
		j.claim.Kind = verify.Unique
	case core.Circulates:
		j.claim.Kind = verify.Circulates
	case core.Fair:
		j.claim.Kind = verify.Fair
	default:
		return j, refuse("does not cover this kind of property")
	}
	if goal.To != nil {
		j.claim.Target = readFormula(goal.To)
	}
	if goal.From != nil {
		premise := readFormula(goal.From)
		j.premise = &premise
	}
	return j, nil
}

var operators = map[core.Op]verify.Op{core.OpCount: verify.Count, core.OpAnd: verify.And, core.OpOr: verify.Or, core.OpNot: verify.Not}

func readFormula(f *engine.Formula) verify.Formula {
	read := verify.Formula{Op: operators[f.Op], Atom: f.Atom, Least: f.Least, Most: f.Most}
	for _, part := range f.Parts {
		read.Parts = append(read.Parts, readFormula(part))
	}
	return read
}

// readProtocol copies the table. On a ring of 2 the right neighbour is the left one, so
// every such ring is one-way.
func readProtocol(m *meter, p *engine.Problem) (*protocol, error) {
	states := int(p.States)
	read := &protocol{bytes: viewBytes * int64(states*states)}
	for _, v := range p.Variables {
		if v.Values > 1 {
			read.variables = append(read.variables, variable{name: v.Name, values: int(v.Values), stride: int(v.Stride)})
		}
	}
	if err := m.charge(states*states, read.bytes); err != nil {
		return nil, err
	}
	table := &verify.Table{States: states, Labels: make([]uint32, states*states), Rule: make([]int32, states*states)}
	e := p.NewEvaluator(m.ctx)
	ruleOf := map[uint32]int32{} // by the half of a cell that names its rules
	for i := range table.Rule {
		view := p.NthView(uint64(i), false)
		cell := e.Cell(view)
		rule, known := ruleOf[uint32(cell)]
		if !known {
			rule = int32(len(table.Rules))
			ruleOf[uint32(cell)] = rule
			actions := readActions(e, view, cell)
			table.Rules = append(table.Rules, actions)
			read.bytes += actionBytes * int64(len(actions))
		}
		table.Rule[i] = rule
		table.Labels[i] = cell.Labels()
	}
	read.table = table
	return read, e.Err()
}

func readActions(e *engine.Evaluator, view engine.View, cell engine.Cell) (actions []verify.Action) {
	if !cell.Enabled() {
		return nil
	}
	for _, rule := range e.Rules(view, cell) {
		action := verify.Action{Name: e.Actions[rule.Action]}
		for _, branch := range rule.Branches {
			action.Next = append(action.Next, verify.State(branch.Next))
		}
		actions = append(actions, action)
	}
	return actions
}
