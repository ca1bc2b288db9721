// Package sweep proves liveness and fairness on anonymous one-way rings, for many sizes
// at once, from a table alone.
//
// Where the coins are lazy, a prover may act as the daemon and fix the coins:
// [verify.Sweep] gives the premises and the lemma. This package looks for a proof. It
// keeps a set of rings as a minimal automaton, and sweeps moves along them until the set
// lies within the target. Nothing here is trusted: package verify confirms the certificate.
package sweep

import (
	"reflect"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/class"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// supported lists the features that sweeps handle. A proof holds whatever sets the daemon
// picks, and needs no promise of fairness.
var supported = append(
	engine.Kinds(core.Converges, core.Attracts, core.Stabilizes, core.EventuallyUnique, core.Circulates, core.Fair),
	engine.SingleDaemon, engine.ApartDaemon, engine.EveryoneDaemon, engine.FairDaemon, engine.BoundedDaemon,
	engine.Overlap, engine.FairActions,
)

// Method is sweeps for a class of sizes.
var Method = class.Method{Name: "sweep", Supports: supported, Find: find}

func find(m *proof.Meter, task class.Task) (class.Finding, error) {
	switch {
	case task.Table.Roles:
		return class.Finding{}, class.NoProoff("does not cover %s", engine.Roles)
	case task.Table.TwoWay:
		return class.Finding{}, class.NoProoff("does not cover %s", engine.RightNeighbour)
	}
	return newProtocol(task.Table, task.Variables).find(m, task.Claim, task.Sizes)
}

// protocol is a table, with what is known about it at every size.
type protocol struct {
	table *verify.Table
	// variables leaves out those with only one value.
	variables []variable

	deadlocks *verify.Lengths
	searches  []*search
}

func newProtocol(table *verify.Table, variables []core.Variable) *protocol {
	p := &protocol{table: table}
	for _, v := range variables {
		if v.Values > 1 {
			p.variables = append(p.variables, variable{name: v.Name, values: int(v.Values), stride: int(v.Stride)})
		}
	}
	return p
}

// find returns a certificate for all of some sizes, as yet unconfirmed.
func (p *protocol) find(m *proof.Meter, claim verify.Claim, sizes verify.Sizes) (class.Finding, error) {
	found := class.Finding{Certificate: verify.Certificate{Sizes: sizes}}
	if claim.Kind == verify.Fair {
		found.Certificate.Sweep = &verify.Sweep{Service: verify.ByRule}
		return found, p.fairness(m, sizes)
	}
	s, err := p.search(m, claim, sizes)
	if err != nil {
		return found, err
	}
	last, err := s.prove(m, sizes)
	if err != nil {
		return found, err
	}
	found.Certificate.Sweep = s.certificate(last)
	if claim.Kind == verify.Attracts { // which is proved from every start
		found.Vacuous, err = last.alphabet.unmet(m, claim.Premise)
	}
	return found, err
}

var errTooManyCounts = class.NoProof("needs a predicate with fewer or smaller counts")

// search returns the search that serves a claim, which an earlier call may have begun.
func (p *protocol) search(m *proof.Meter, claim verify.Claim, sizes verify.Sizes) (*search, error) {
	service, err := p.service(m, claim.Prompt, sizes)
	if err != nil {
		return nil, err
	}
	q := question{service: service, target: targetOf(claim), limits: m.Limits()}
	if !q.target.usable() {
		return nil, errTooManyCounts
	}
	q.closed = claim.Kind == verify.Stabilizes || claim.Kind == verify.Unique
	if claim.Kind == verify.Unique {
		q.kept = 1 << claim.Atom
	}
	for _, s := range p.searches {
		if reflect.DeepEqual(s.question, q) {
			return s, nil
		}
	}
	s, err := newSearch(m, p, q)
	if err != nil {
		return nil, err
	}
	p.searches = append(p.searches, s)
	return s, nil
}

// unmet returns the sizes at which no configuration satisfies a formula.
func (a *alphabet) unmet(m *proof.Meter, f verify.Formula) (verify.Lengths, error) {
	opposite := newTarget(f.Not())
	if !opposite.usable() {
		return verify.Lengths{}, errTooManyCounts
	}
	sizes, err := a.misses(m, a.allWords(), opposite)
	for n, met := range sizes.Listed {
		sizes.Listed[n] = !met
	}
	return sizes, err
}
