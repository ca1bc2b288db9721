// Package sweep proves liveness and fairness on anonymous one-way rings of any size,
// from the compiled tables alone.
//
// Where the coins are lazy, a prover may act as the daemon and fix the coins: package
// [verify] gives the premises and the lemma. This package looks for a proof. It keeps a
// set of rings as a minimal automaton, and sweeps moves along them until the set lies
// within the target. Nothing here is trusted: the answer is Proved only once verify has
// confirmed the certificate against that size's own table.
package sweep

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

const (
	// keptProtocols is how many distinct tables a prover remembers, and keptShare the part
	// of the limit on memory that they may take between attempts.
	keptProtocols = 8
	keptShare     = 0.25
)

// Prover is a [proof.Prover]. It remembers its searches, so that sizes with equal tables
// share one, whether it ends in a proof or not. The zero value is ready for use.
type Prover struct {
	// known lists the latest tables, the most recently used first.
	known []*protocol
}

// protocol is a table, with what is known about it at every size.
type protocol struct {
	table *verify.Table
	// variables leaves out those with only one value.
	variables []variable

	deadlocks *sizes
	searches  []*search
	bytes     int64
}

// job is a problem, free of the engine's types.
type job struct {
	protocol *protocol
	claim    verify.Claim
	// premise is that of Attracts, which is proved from every start.
	premise *verify.Formula
}

// refusal is the error of a problem that the method does not cover.
type refusal string

func (r refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error { return refusal(fmt.Sprintf(format, args...)) }

// Supports lists the features that sweeps handle. A proof holds whatever sets the daemon
// picks, and needs no promise of fairness.
func (*Prover) Supports() []engine.Feature {
	return append(engine.Kinds(core.Converges, core.Attracts, core.Stabilizes, core.EventuallyUnique, core.Circulates, core.Fair),
		engine.SingleDaemon, engine.ApartDaemon, engine.EveryoneDaemon, engine.FairDaemon, engine.BoundedDaemon,
		engine.Overlap, engine.FairActions,
	)
}

// Decide proves the problem's goal, or leaves it open. It never refutes one.
func (p *Prover) Decide(ctx context.Context, problem *engine.Problem, l proof.Limits) (proof.Answer, error) {
	m := &meter{ctx: ctx, limits: l}
	vacuous, err := p.attempt(m, problem)
	answer := proof.Answer{Status: proof.GaveUp, Work: min(m.spent, l.Work)}
	_, refused := errors.AsType[refusal](err)
	switch {
	case err == nil:
		answer.Status = proof.Proved
		answer.Vacuous = vacuous
	case refused:
		answer.Status = proof.Declined
		answer.Why = err.Error()
	case errors.Is(err, errNoProof):
		answer.Why = "found no proof, so the property may be false"
	case errors.Is(err, errWork):
		answer.Why = "found no proof within the limit on work"
	case errors.Is(err, errMemory):
		answer.Why = "found no proof within the limit on memory"
	case errors.Is(err, verify.ErrRejected):
		answer.Why = fmt.Sprintf("met a bug in ringcheck (%v)", err)
	default:
		p.known = nil // a search may have stopped halfway through a step
		return proof.Answer{}, err
	}
	return answer, nil
}

// attempt returns no error if the goal is proved.
func (p *Prover) attempt(m *meter, problem *engine.Problem) (vacuous bool, err error) {
	j, err := readJob(m, problem)
	if err != nil {
		return false, err
	}
	// The checker gets this size's own table, so that it need not trust recall.
	table := j.protocol.table
	j.protocol = p.recall(j.protocol, m.limits)
	m.held = p.bytes()
	others := m.held - j.protocol.bytes
	cert, vacuous, err := j.certify(m)
	j.protocol.bytes = m.held - others
	if err != nil {
		return false, err
	}
	return vacuous, verify.ConfirmSweep(table, j.claim, cert, m)
}

// recall returns the known protocol with the same table, or else keeps this one.
func (p *Prover) recall(fresh *protocol, l proof.Limits) *protocol {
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

func (p *protocol) equal(other *protocol) bool {
	return slices.Equal(p.variables, other.variables) &&
		slices.Equal(p.table.Rule, other.table.Rule) &&
		slices.Equal(p.table.Labels, other.table.Labels) &&
		reflect.DeepEqual(p.table.Rules, other.table.Rules)
}

// certify finds a certificate, as yet unconfirmed.
func (j job) certify(m *meter) (cert *verify.Sweep, vacuous bool, err error) {
	if j.claim.Kind == verify.Fair {
		return &verify.Sweep{Service: verify.ByRule}, false, j.protocol.fairness(m, j.claim)
	}
	s, err := j.search(m)
	if err != nil {
		return nil, false, err
	}
	last, err := s.prove(m, j.claim.N)
	if err != nil {
		return nil, false, err
	}
	vacuous, err = j.premiseIsEmpty(m, last.alphabet)
	return s.certificate(last), vacuous, err
}

var errTooManyCounts = refuse("needs a predicate with fewer or smaller counts")

// search returns the search that serves the job, which an earlier size may have begun.
func (j job) search(m *meter) (*search, error) {
	service, err := j.protocol.service(m, j.claim)
	if err != nil {
		return nil, err
	}
	q := question{service: service, target: targetOf(j.claim), limits: m.limits}
	if !q.target.usable() {
		return nil, errTooManyCounts
	}
	q.closed = j.claim.Kind == verify.Stabilizes || j.claim.Kind == verify.Unique
	if j.claim.Kind == verify.Unique {
		q.kept = 1 << j.claim.Atom
	}
	for _, s := range j.protocol.searches {
		if reflect.DeepEqual(s.question, q) {
			return s, nil
		}
	}
	s, err := newSearch(m, j.protocol, q)
	if err != nil {
		return nil, err
	}
	j.protocol.searches = append(j.protocol.searches, s)
	return s, nil
}

// premiseIsEmpty reports whether the job has a premise that no configuration satisfies.
func (j job) premiseIsEmpty(m *meter, a *alphabet) (bool, error) {
	if j.premise == nil {
		return false, nil
	}
	unmet := newTarget(verify.Formula{Op: verify.Not, Parts: []verify.Formula{*j.premise}}, j.claim.N)
	if !unmet.usable() {
		return false, errTooManyCounts
	}
	met, err := a.misses(m, a.allWords(), unmet)
	if err != nil {
		return false, err
	}
	return !met.has(j.claim.N), nil
}
