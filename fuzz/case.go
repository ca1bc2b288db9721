package fuzz

import (
	"iter"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/jobs/cases"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/internal/search"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Case is one run to try. Go's fuzzer, rapid, gopter and the search all draw
// these, and you can write one by hand. Only Start is required.
type Case[S comparable] struct {
	// Start is the first configuration. Its length is the ring size.
	Start []S
	// Picks are the daemon's first picks. One that is not legal is mended: a
	// disabled process stands for the nearest enabled one to its right, and then
	// processes are dropped or added as the daemon demands. Where guards
	// overlap, the strategy chooses each mover's action.
	Picks [][]int
	// Strategy carries on after them.
	Strategy Strategy
	// Choose, if set, is a strategy of your own, used in place of Strategy. It
	// gets the enabled processes, ascending, and its pick is mended like Picks.
	// It is called for a separate run of each property.
	Choose func(c ring.Config[S], enabled []int) []int
	// Seed decides the coins and the strategy's own random choices.
	Seed uint64
	// Steps is the length of the [Trial] that Try returns, unless the ring becomes
	// terminal. The default is 8N+32 after the picks, within 65,536 moves.
	// Properties are followed for as long as they need, regardless.
	Steps int
}

// String is short, because gopter formats every case.
func (c Case[S]) String() string {
	strategy := c.Strategy.String()
	if c.Choose != nil {
		strategy = "own strategy"
	}
	return cases.Describe(len(c.Start), len(c.Picks), strategy, c.Seed)
}

//go:noinline
func (c *Case[S]) erased(p *ring.Protocol[S]) cases.Given {
	given := cases.Given{Start: erase.StatesOf(c.Start), Picks: c.Picks, Strategy: c.Strategy.erased(), Seed: c.Seed, Steps: c.Steps}
	if choose := c.Choose; choose != nil {
		given.Choose = func(numbering core.Numbering, states []engine.State, enabled []int) []int {
			return choose(p.Config(erase.Decode[S](numbering, states)...), enabled)
		}
	}
	return given
}

// take gives the case all that a numbered one has.
//
//go:noinline
func (c *Case[S]) take(numbered cases.Case) {
	c.Start = erase.Decode[S](numbered.Numbering, numbered.Start)
	c.Picks, c.Strategy = scheduleOf(numbered)
	c.Seed = numbered.Seed
}

//go:noinline
func scheduleOf(c cases.Case) (picks [][]int, _ Strategy) {
	for _, pick := range c.Picks {
		picks = append(picks, pick.Processes())
	}
	return picks, Strategy{Tactic(c.Strategy.Tactic), c.Strategy.Victim, c.Strategy.Starve}
}

// Strategy is a way to pick among the moves that the daemon allows. The zero
// value picks uniformly.
type Strategy struct {
	Tactic Tactic
	// Victim is the process that Starve, [Upstream] and [Downstream] refer to.
	Victim int
	// Starve lets the victim act in the first step, and then only when it must.
	Starve bool
}

// String describes the strategy in a few words.
func (s Strategy) String() string { return cases.DescribeStrategy(s.erased()) }

func (s Strategy) erased() search.Strategy {
	return search.Strategy{Tactic: search.Tactic(s.Tactic), Victim: s.Victim, Starve: s.Starve}
}

// Tactic is the main rule of a [Strategy].
type Tactic int

// The tactics.
const (
	// Uniform picks each enabled process with probability 1/2, or any one under
	// the central daemon.
	Uniform Tactic = iota
	// AnyOne picks one enabled process at random.
	AnyOne
	// Everyone picks as many as the daemon allows.
	Everyone
	// Upstream picks the enabled process nearest to the victim's left.
	Upstream
	// Downstream picks the one nearest to the victim's right.
	Downstream
	// Priorities picks by a random order of the processes, which rarely changes.
	Priorities
	// ByView picks by a random order of what processes see.
	ByView
	// Oldest picks the process that has waited longest.
	Oldest
	// Greedy looks one move ahead, and keeps the ring far from legitimate.
	Greedy
	// Leftward goes round the ring to the left from the victim, one move at a time.
	Leftward
	// Rightward does so to the right.
	Rightward
	// Lockstep holds back the moves that bring the ring nearer to legitimate, and
	// when only those are left, picks them all at once.
	Lockstep
)

// String returns the tactic's name.
func (t Tactic) String() string { return cases.TacticName(search.Tactic(t)) }

// Trial is what a case did, with fair coins.
type Trial[S comparable] struct {
	// Steps is the start of the run, for assertions of your own.
	Steps []ring.Step
	// Violated names the first property that the case refutes, or is empty.
	Violated string
	// Counterexample is then its certificate: confirmed, but not yet shrunk.
	Counterexample properties.Counterexample[S]

	protocol ring.Protocol[S]
	run      cases.Trial
}

// Configs yields the start as number 0, and the configuration after each step.
//
//go:noinline
func (r Trial[S]) Configs() iter.Seq2[int, ring.Config[S]] {
	return func(yield func(int, ring.Config[S]) bool) {
		domain := core.Domain[S](r.run.Numbering)
		states := erase.Decode[S](r.run.Numbering, r.run.Run.Start)
		steps := r.run.Run.Steps
		for i := 0; yield(i, r.protocol.Config(states...)) && i < len(steps); i++ {
			for _, m := range steps[i] {
				states[m.Process] = domain.Decode(m.Next)
			}
		}
	}
}
