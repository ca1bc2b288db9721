package check

import (
	"slices"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/internal/prove/class"
	"github.com/ringcheck/ringcheck/internal/search"
)

// Evidence is what is known about one property.
type Evidence struct {
	Claim *prove.Claim
	// Witness is a violation, whoever found it, or nil. It counts only once confirmed.
	Witness *engine.Witness
	// Search holds the tallies of the cases.
	Search search.Task
	// Gaps is what was left open. It begins CutShort, until a stage has finished.
	Gaps report.Gaps

	// Unshrunk, if set, says why the witness is to be shown as it is.
	Unshrunk string
	// ShrinkBudget is the work that shrinking may take, or 0 for the default.
	ShrinkBudget int

	// proofs holds the attempt at each size that was proved.
	proofs map[int]prove.Attempt
	// whyNot says, for each size at which they failed, what stopped the provers.
	whyNot map[int]string
	// classes is what is proved for whole classes of sizes. incomplete is set if all sizes
	// were asked for, and too many may be in none of those.
	classes    class.Result
	incomplete bool
	// configurations, premise and fired add up the provers' tallies.
	configurations, premise int
	fired                   []int

	// among lists the sizes among which the witness was shrunk.
	among []int
	// certificate is the witness as the checker confirmed it, if confirmed is set.
	certificate engine.Certificate
	confirmed   bool
}

// NewEvidence returns the evidence on a claim that nobody has looked into.
func NewEvidence(claim *prove.Claim) *Evidence {
	return &Evidence{
		Claim:  claim,
		Search: search.Task{Problem: claim.At},
		Gaps:   report.Gaps{CutShort: true},
		proofs: map[int]prove.Attempt{},
		whyNot: map[int]string{},
		fired:  make([]int, len(claim.Compiler.Program.Actions)),
	}
}

// forgetProofs drops the proofs, which cover only runs that stay inside the assumption.
func (e *Evidence) forgetProofs() {
	fresh := NewEvidence(e.Claim)
	e.proofs = fresh.proofs
	e.classes = fresh.classes
}

// unproved returns the session's sizes at which a property is not proved.
func (s *Session) unproved(e *Evidence) []int {
	return slices.DeleteFunc(slices.Clone(s.Supported), func(n int) bool {
		_, proved := e.proofs[n]
		return proved
	})
}

// tally returns a property's result, but for its verdict and counterexample.
func (s *Session) tally(e *Evidence) report.Result {
	r := report.Result{
		Protocol: s.Program.Name, Property: e.Claim.Spec.Name, Daemon: s.DaemonName(), Seed: s.Seed,
		ProvedSizes: []int{}, Configurations: e.configurations,
		Cases: e.Search.Cases, Moves: e.Search.Moves, SlowRuns: e.Search.Slow, PremiseHeld: e.Search.Premise,
		Fired: map[string]int{},
	}
	for _, n := range s.Supported {
		if attempt, proved := e.proofs[n]; proved {
			addProof(&r, n, attempt)
		} else if _, searched := e.Search.TestedAt[n]; searched {
			r.SearchedSizes = append(r.SearchedSizes, n)
		}
	}
	r.Coverage = coverage(e, r.ProvedSizes)
	if s.isFirstShard() {
		r.PremiseHeld += e.premise
	}
	for action, name := range s.Program.Actions {
		r.Fired[name] = 0
		if action < len(e.Search.Fired) {
			r.Fired[name] = e.Search.Fired[action]
		}
		if s.isFirstShard() {
			r.Fired[name] += e.fired[action]
		}
	}
	if network := s.Program.Network; network != nil {
		r.Links = network.String()
		r.Fired = handlerCalls(network.Links, r.Fired)
	}
	return r
}

// handlerCalls turns the counts of a network's actions, which its user never wrote, into
// those of its two handlers.
func handlerCalls(links core.Links, fired map[string]int) map[string]int {
	calls := map[string]int{}
	for action := range links.Actions() {
		switch part := links.Part(action); part.Verb {
		case core.Ticks:
			calls["OnTick"] += fired[part.String()]
		case core.Receives:
			calls["OnMessage"] += fired[part.String()]
		case core.Drops:
		}
	}
	return calls
}

// isFirstShard is also true without shards. Of the work that every shard repeats, such
// as the proofs, only the first counts its own.
func (s *Session) isFirstShard() bool { return s.Shard.Index <= 1 }

func addProof(r *report.Result, n int, attempt prove.Attempt) {
	r.ProvedSizes = append(r.ProvedSizes, n)
	if r.ProvedBy == nil {
		r.ProvedBy = map[string][]int{}
	}
	r.ProvedBy[attempt.Method] = append(r.ProvedBy[attempt.Method], n)
	if attempt.Vacuous {
		r.VacuousSizes = append(r.VacuousSizes, n)
	}
	if attempt.MaybeVacuous {
		r.MaybeVacuousSizes = append(r.MaybeVacuousSizes, n)
	}
}
