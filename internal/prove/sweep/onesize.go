package sweep

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/class"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/table"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

const (
	// keptProtocols is how many distinct tables a prover remembers, and keptShare the part
	// of the limit on memory that they may take between attempts.
	keptProtocols = 8
	keptShare     = 0.25

	// What a table holds in memory.
	viewBytes   = 8
	actionBytes = 128
)

// Prover is sweeps for one size at a time, where no class is proved: a callback reads N,
// say. It remembers its searches, so that sizes with equal tables share one, whether it
// ends in a proof or not. The zero value is ready for use.
type Prover struct {
	// known lists the latest tables, the most recently used first.
	known []*remembered
}

// remembered is a protocol with the memory that it holds.
type remembered struct {
	*protocol
	bytes int64
}

// Supports lists the features that sweeps handle.
func (*Prover) Supports() []engine.Feature { return supported }

// Decide proves the problem's goal, or leaves it open. It never refutes one.
func (p *Prover) Decide(ctx context.Context, problem *engine.Problem, l proof.Limits) (proof.Answer, error) {
	g := &problem.Goals[0]
	switch {
	case problem.N < verify.LeastSize:
		return proof.Decline("covers rings of %d or more", verify.LeastSize), nil
	case g.Kind == core.Fair && g.Bound < problem.N-1:
		return proof.Decline("proves fairness only for k of N-1 or more"), nil
	}
	m := proof.NewMeter(ctx, l)
	found, err := p.attempt(m, problem.NewEvaluator(ctx))
	if ctx.Err() != nil {
		p.known = nil // a search may have stopped halfway through a step
	}
	switch {
	case err == nil:
		return m.Finish(proof.Answer{Status: proof.Proved, Vacuous: found.Vacuous.Has(problem.N), Certificate: &found.Certificate})
	case errors.Is(err, verify.ErrRejected):
		return m.Finish(proof.Answer{Status: proof.GaveUp, Why: fmt.Sprintf("met a bug in ringcheck (%v)", err)})
	case errors.Is(err, errNoProof):
		return m.Finish(proof.Answer{Status: proof.GaveUp, Why: err.Error()})
	}
	return m.Finish(proof.Decline("%v", err)) // a premise fails, unless the meter has stopped
}

// attempt returns no error if the checker has confirmed the finding.
func (p *Prover) attempt(m *proof.Meter, e *engine.Evaluator) (class.Finding, error) {
	fresh, err := readProtocol(m, e)
	if err != nil {
		return class.Finding{}, err
	}
	current := p.recall(fresh, m.Limits())
	m.Hold(p.bytes())
	before := m.Held()
	claim := claimOf(e.Problem)
	found, err := current.find(m, claim, only(e.N))
	current.bytes += m.Held() - before
	if err != nil {
		return found, err
	}
	// The checker gets this size's own table, so that it need not trust recall.
	_, err = verify.Confirm(fresh.table, claim, &found.Certificate, m.Budget())
	return found, err
}

// only returns the set of one size.
func only(n int) verify.Sizes {
	listed := make([]bool, n+2)
	listed[n] = true
	return verify.Sizes{Step: n, Only: verify.Lengths{Listed: listed, Loop: n + 1}}
}

// recall returns the known protocol with the same table, or else keeps this one.
func (p *Prover) recall(fresh *remembered, l proof.Limits) *remembered {
	current := fresh
	if i := slices.IndexFunc(p.known, fresh.equal); i >= 0 {
		current = p.known[i]
		p.known = slices.Delete(p.known, i, i+1)
	}
	for len(p.known) >= keptProtocols || len(p.known) > 0 && float64(p.bytes()) > keptShare*float64(l.Memory) {
		p.known = p.known[:len(p.known)-1]
	}
	p.known = slices.Insert(p.known, 0, current)
	return current
}

func (p *Prover) bytes() (total int64) {
	for _, known := range p.known {
		total += known.bytes
	}
	return total
}

func (r *remembered) equal(other *remembered) bool {
	return slices.Equal(r.variables, other.variables) &&
		slices.Equal(r.table.Rule, other.table.Rule) &&
		slices.Equal(r.table.Labels, other.table.Labels) &&
		reflect.DeepEqual(r.table.Rules, other.table.Rules)
}

// claimOf states a problem's goal for the checker. It leaves out which sets the daemon may
// pick, and so lets it pick any.
func claimOf(p *engine.Problem) verify.Claim {
	g := &p.Goals[0]
	return verify.Claim{
		Kind:    class.KindOf(g.Kind),
		Prompt:  p.Daemon.Everyone || p.Daemon.Bound > 0,
		Premise: table.Widened(g.From, p.N),
		Target:  table.Widened(g.To, p.N),
		Atom:    g.Atom,
	}
}

// readProtocol copies the engine's table, which is one-way. The checker trusts the copy.
func readProtocol(m *proof.Meter, e *engine.Evaluator) (*remembered, error) {
	states := int(e.States)
	bytes := viewBytes * int64(states*states)
	if err := m.Charge(states*states, bytes); err != nil {
		return nil, err
	}
	read := &verify.Table{States: states, Labels: make([]uint32, states*states), Rule: make([]int32, states*states)}
	ruleOf := map[uint32]int32{} // by the half of a cell that names its rules
	for i := range read.Rule {
		view := e.NthView(uint64(i), false)
		cell := e.Cell(view)
		rule, known := ruleOf[uint32(cell)]
		if !known {
			rule = int32(len(read.Rules))
			ruleOf[uint32(cell)] = rule
			actions := readActions(e, view, cell)
			read.Rules = append(read.Rules, actions)
			bytes += actionBytes * int64(len(actions))
		}
		read.Rule[i] = rule
		read.Labels[i] = cell.Labels()
	}
	return &remembered{protocol: newProtocol(read, e.Variables), bytes: bytes}, nil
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
