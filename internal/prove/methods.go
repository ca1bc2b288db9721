package prove

import (
	"cmp"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/exact"
	"github.com/ringcheck/ringcheck/internal/prove/netexact"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/sweep"
	"github.com/ringcheck/ringcheck/internal/prove/symbolic"
	"github.com/ringcheck/ringcheck/internal/prove/walk"
)

// method is a way to settle one size, with its caps on work.
type method struct {
	// name is what reports call it.
	name      string
	newProver func() proof.Prover
	// quick is its cap in a check or in shrinking, to which each view of the table adds
	// quickPerView, up to mostQuickWork.
	quick, quickPerView float64
	// share is its part of the work that a proof is allowed. With none it sits that out.
	share float64
	// estimates is set if it sees a hopeless size in advance. Any other method is
	// dropped from a check once it has wasted too much on smaller rings.
	estimates bool
	// tiny is set for the one method that is tried before any class of sizes.
	tiny bool
	// networks is set if it is for networks alone. Any other method is for shared memory.
	networks bool
}

// Exhaustion is what reports call the method that tries every configuration.
const Exhaustion = "exhaustion"

const (
	// tinyWork exhausts a few thousand configurations, in a few milliseconds.
	tinyWork = 3e5
	// mostQuickWork is about a second.
	mostQuickWork = 6e7
)

func newExhaustion() proof.Prover        { return exact.Prover{} }
func newNetworkExhaustion() proof.Prover { return netexact.Prover{} }
func newWalk() proof.Prover              { return walk.Prover{} }
func newSweep() proof.Prover             { return new(sweep.Prover) }
func newSymbolic() proof.Prover          { return symbolic.Prover{} }

// methods are tried in this order, by checking, proving and shrinking alike. Tiny rings
// are exhausted first, since that gives the shortest counterexample. Then come the
// methods whose cost hardly grows with the ring, and last those whose cost does. For a proof,
// the symbolic method has a short first try, which often spares a long exhaustion.
var methods = []method{
	{name: Exhaustion, newProver: newExhaustion, quick: tinyWork, estimates: true, tiny: true},
	{name: "walk", newProver: newWalk, quick: proof.Quick.Work, quickPerView: 100, share: 0.1},
	{name: "sweep", newProver: newSweep, quick: proof.Quick.Work, quickPerView: 4000, share: 0.025},
	{name: "symbolic", newProver: newSymbolic, share: 0.005},
	{name: Exhaustion, newProver: newExhaustion, quick: proof.Quick.Work, share: 1, estimates: true},
	{name: "symbolic", newProver: newSymbolic, quick: proof.Quick.Work, share: 0.1},
	{name: Exhaustion, newProver: newNetworkExhaustion, quick: mostQuickWork, share: 1, estimates: true, networks: true},
}

// Allowance is the room that the provers get for one size.
type Allowance struct {
	// thorough is set if the user asked for a proof. Otherwise the work is each method's
	// quick cap, and only the limit on memory counts.
	thorough bool
	// tiny allows only the exhaustion of tiny rings.
	tiny   bool
	limits proof.Limits
}

// Quickly is the allowance of a check, and of shrinking.
var Quickly = Allowance{limits: proof.Quick}

// QuicklyWithin is [Quickly] under a limit on memory.
func QuicklyWithin(memory int64) Allowance {
	a := Quickly
	a.limits.Memory = min(a.limits.Memory, memory)
	return a
}

// IfTiny returns the same allowance, for no more than exhausting a tiny ring.
func (a Allowance) IfTiny() Allowance {
	a.tiny = true
	return a
}

// Thoroughly is the allowance of a job for which the user asked for a proof.
func Thoroughly(limits proof.Limits) Allowance { return Allowance{thorough: true, limits: limits} }

func (a Allowance) covers(other Allowance) bool {
	return (a.thorough || !other.thorough) && (!a.tiny || other.tiny) &&
		a.limits.Work >= other.limits.Work && a.limits.Memory >= other.limits.Memory
}

func (a Allowance) limitsOf(m method, p *engine.Problem) proof.Limits {
	if a.tiny && !m.tiny {
		return proof.Limits{}
	}
	work := m.share * a.limits.Work
	if !a.thorough {
		work = min(m.quick+m.quickPerView*p.Views(p.ReadsRight()), mostQuickWork)
	}
	return proof.Limits{Work: work, Memory: a.limits.Memory}
}

const (
	// ThoroughWork is what a job may spend if the user asked for a proof: some minutes.
	ThoroughWork  = 2e10
	defaultMemory = 2 << 30
)

// Limits are those of a job for which the user asked for a proof. Zero stands for the
// default effort, or memory.
func Limits(effort int, memory int64) proof.Limits {
	return proof.Limits{Work: ThoroughWork * float64(max(1, effort)), Memory: cmp.Or(memory, defaultMemory)}
}
