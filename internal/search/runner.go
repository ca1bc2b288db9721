package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
)

// Runner runs cases against a problem's one goal, on one goroutine.
type Runner struct {
	ring    *engine.Ring
	monitor *engine.Monitor
	goal    *engine.Goal
	player  player
	budget  budget

	premise, target, terminal source

	current Case
	picks   [][]int // the explicit picks still to take
	err     error
	lapping bool
	// lastChance is the configuration from which the run last became legitimate.
	lastChance []engine.State
	// reign is the most moves for which a lone leader has lasted, and then fallen.
	reign int
	// allowance is what is left for trap searches that no stall has called for.
	allowance int
	without   Technique
}

// NewRunner returns a runner for the goroutine that was given ctx.
func NewRunner(ctx context.Context, p *engine.Problem) *Runner {
	r := &Runner{ring: p.NewRing(ctx), goal: &p.Goals[0], budget: newBudget(p, 1)}
	r.monitor = r.ring.NewMonitor(0)
	r.premise, r.target, r.terminal = sources(r.goal, p.N)
	return r
}

// Problem returns the problem that the runner was made for.
func (r *Runner) Problem() *engine.Problem { return r.ring.Problem }

// Err returns the first fault in user code.
func (r *Runner) Err() error { return cmp.Or(r.ring.Err(), r.err) }

func (r *Runner) forget() {
	r.premise.reset()
	r.target.reset()
	r.terminal.reset()
}

// Outcome is what one case showed.
type Outcome struct {
	// Witness is a violation, or nil.
	Witness *engine.Witness
	// Tested is set if the run met the goal's premise.
	Tested bool
	// Slow is set if the run went on under the uniform strategy, and Stalled if
	// that did not show the goal's promise either.
	Slow, Stalled bool
}

// Try runs one case with a fixed, small amount of work, as a fuzzer needs. A run
// that stalls and yields no trap is left at that.
func (r *Runner) Try(ctx context.Context, c Case) (Outcome, error) {
	r.budget = newBudget(r.ring.Problem, 1).brief(r.ring.Problem)
	r.allowance = r.budget.traps
	return r.run(ctx, c)
}

func (r *Runner) run(ctx context.Context, c Case) (o Outcome, err error) {
	var shown bool
	if o.Witness = r.begin(c, r.luck(c)); o.Witness == nil {
		o.Witness, shown = r.drive(ctx, r.budget.choices, r.budget.moves)
	}
	o.Tested = !r.goal.Kind.HasPremise() || r.monitor.Premise > 0 || r.monitor.Inside()
	promised := r.goal.Kind != core.Closed && r.goal.Kind != core.Preserves && r.goal.Kind != core.NoDeadlock && o.Tested
	if o.Witness == nil && promised {
		o.Witness, err = r.seekTrap(ctx, !shown)
	}
	if o.Witness == nil && err == nil && promised && !shown && r.budget.patience > 0 {
		o.Slow = true
		r.current.Choose, r.picks, r.player.Strategy, r.ring.Luck = nil, nil, Strategy{}, engine.FairLuck
		if o.Witness, shown = r.drive(ctx, r.budget.patience, r.budget.patience); o.Witness == nil && !shown {
			o.Witness, err = r.lastResort(ctx)
			o.Stalled = o.Witness == nil
		}
	}
	if o.Witness == nil && err == nil && promised && !shown && r.budget.patience == 0 && r.ring.Moves >= r.budget.moves {
		o.Witness, err = r.lastResort(ctx)
	}
	o.Stalled = o.Stalled || o.Witness == nil && r.monitor.TooLong
	if err = cmp.Or(r.Err(), err, ctx.Err()); err != nil {
		return Outcome{}, err
	}
	return o, nil
}

// luck lets the search choose the coins where the certificate is a trace.
func (r *Runner) luck(c Case) engine.Luck {
	switch dice := engine.NewDice(c.Seed); {
	case r.goal.Kind.RefutedByTrap() && r.goal.Kind != core.Fair:
		return engine.FairLuck
	case r.goal.Kind == core.Fair || r.goal.Kind == core.ConvergesWithin:
		return [...]engine.Luck{engine.FairLuck, engine.EvenLuck, engine.LowLuck, engine.HighLuck}[dice.IntN(4)]
	}
	return engine.EvenLuck
}

func (r *Runner) begin(c Case, luck engine.Luck) *engine.Witness {
	r.ring.Reset(c.Start)
	r.ring.Coins, r.ring.Schedule, r.ring.Luck = engine.NewDice(c.Seed, 1), engine.NewDice(c.Seed, 2), luck
	r.player = player{Ring: r.ring, Strategy: c.Strategy, legitimate: r.target.formula, salt: c.Seed << 24, wish: r.player.wish, last: c.Strategy.Victim}
	r.current, r.picks, r.lapping, r.lastChance, r.reign = c, c.Picks, false, r.lastChance[:0], 0
	return r.monitor.Start()
}

// pollEvery is how much work passes between looks at the context.
const pollEvery = 1 << 13

// drive runs on until the goal is violated, or its promise shown, or the daemon
// has spent its choices or the run its moves.
func (r *Runner) drive(ctx context.Context, choices, moves int) (w *engine.Witness, shown bool) {
	ring := r.ring
	end, nextPoll, nextLook := ring.Moves+moves, 0, 0
	for w == nil {
		if len(ring.Enabled()) == 0 || len(r.picks) == 0 && r.shown() {
			r.remember()
			return nil, true
		}
		if ring.Moves >= end || choices <= 0 || r.monitor.TooLong {
			return nil, false
		}
		if ring.Moves >= nextPoll {
			if nextPoll = ring.Moves + pollEvery/r.budget.moveCost + 1; ctx.Err() != nil || r.Err() != nil {
				return nil, true
			}
		}
		wasUnique, glancing := r.unique(), r.glancing()
		if stretch := r.stretch(glancing); stretch == 0 || ring.Advance(min(stretch, nextPoll-ring.Moves), r.anyOne()) == 0 {
			pick, contested := r.nextPick(), len(ring.Enabled()) > 1
			if len(pick) == 0 {
				return nil, true // Choose failed, and Err says how
			}
			if ring.Step(pick); contested {
				choices -= len(pick) + r.player.scanned/4
				r.player.scanned %= 4
			}
		}
		if glancing && ring.Moves < nextLook && len(ring.Enabled()) > 0 {
			continue
		}
		owed, changed := r.monitor.Owed, r.monitor.Changed
		switch w, nextLook = r.monitor.Observe(), ring.Moves+r.budget.glance; {
		case glancing && r.monitor.Owed:
			r.lastChance = append(r.lastChance[:0], ring.Config()...)
		case !glancing && owed && !r.monitor.Owed, !wasUnique && r.unique():
			r.lastChance = ring.Before(r.lastChance)
		}
		if wasUnique {
			r.reign = max(r.reign, r.monitor.Changed-changed)
		}
	}
	return w, false
}

// glancing reports whether the run is only waiting to enter a Where, and may ask
// now and then rather than pay N for every step. A visit that it misses just makes
// the run longer, and one that has gone on for very long misses none.
func (r *Runner) glancing() bool {
	if moves := r.ring.Moves; r.budget.glance == 0 || len(r.picks) > 0 || moves < 2*r.budget.glance || moves > 2*r.budget.moves {
		return false
	}
	if r.goal.Kind == core.Converges {
		return r.goal.To.Opaque
	}
	return r.goal.Kind.HasPremise() && r.goal.From.Opaque && !r.monitor.Inside() && !r.monitor.Owed
}

func (r *Runner) unique() bool {
	return r.goal.Kind == core.EventuallyUnique && r.ring.Tally()[r.goal.Atom] == 1
}

// anyOne reports whether the strategy is the one that Advance has built in.
func (r *Runner) anyOne() bool {
	return r.ring.Daemon.Kind == core.Central && r.player.Tactic <= AnyOne && !r.player.Starve
}

// stretch returns how many steps may be taken at once, without a look between.
func (r *Runner) stretch(glancing bool) int {
	if len(r.picks) > 0 || r.current.Choose != nil || r.monitor.EveryStep() && !glancing {
		return 0
	}
	return 2 * r.ring.N
}

func (r *Runner) nextPick() []int {
	var wish []int
	switch {
	case len(r.picks) > 0:
		wish, r.picks = r.picks[0], r.picks[1:]
	case r.current.Choose != nil:
		r.player.scanned += r.ring.N
		if wish, r.err = r.current.Choose(r.ring.Config(), slices.Sorted(slices.Values(r.ring.Enabled()))); r.err != nil {
			return nil
		}
	default:
		return r.player.pick()
	}
	if r.err = CheckPick(wish, r.ring.N); r.err != nil {
		return nil
	}
	r.player.wish = r.player.wish[:0]
	for _, p := range wish {
		for !r.ring.CellOf(p).Enabled() {
			p = r.ring.Right(p)
		}
		r.player.wish = append(r.player.wish, p)
	}
	return r.ring.Legalize(r.player.wish)
}

// CheckPick rejects a pick that cannot be mended.
func CheckPick(pick []int, n int) error {
	if len(pick) == 0 || slices.Min(pick) < 0 || slices.Max(pick) >= n {
		return fmt.Errorf("pick %v must name at least one process, and only those in 0..%d", pick, n-1)
	}
	return nil
}

// shown reports whether the run has shown all that one run can of the goal.
func (r *Runner) shown() bool {
	m, moves := r.monitor, r.ring.Moves
	switch r.goal.Kind {
	case core.Closed, core.Preserves:
		return m.Premise >= r.budget.inside || !m.Inside() && moves >= r.reach()
	case core.NoDeadlock:
		return moves >= r.budget.settle
	case core.Converges, core.ConvergesWithin:
		return !m.Owed
	case core.Attracts:
		return !m.Owed && (m.Premise > 0 || moves >= r.reach())
	case core.EventuallyUnique:
		// A leader must far outlast those that fell, or a rare change would pass for none.
		return r.unique() && moves-m.Changed >= max(r.budget.settle, min(4*r.reign, max(r.budget.patience/8, r.budget.moves/2)))
	}
	if !r.lapping && moves >= r.budget.settle {
		r.lapping = true
		m.BeginLap()
	}
	return r.lapping && m.Unserved() < 0
}

// reach is how many moves a run gets to come into the goal's premise: few if
// there is a cheaper way in.
func (r *Runner) reach() int {
	if r.lacksPremise() {
		return r.budget.moves
	}
	return r.budget.settle / 4
}

// lacksPremise reports whether only a run can find the way into the goal's premise.
func (r *Runner) lacksPremise() bool {
	p := &r.premise
	return p.formula != nil && len(p.known) == 0 && (p.formula.Opaque || p.samplerOf(r.ring.Evaluator) == nil)
}

// remember keeps the end of a run as a way into the formulas that it satisfies.
func (r *Runner) remember() {
	for _, s := range [...]*source{&r.premise, &r.target} {
		if s.formula != nil && r.ring.Holds(s.formula) {
			s.known = append(s.known[:0], r.ring.Config()...)
		}
	}
}
