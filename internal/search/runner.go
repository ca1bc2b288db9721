package search

import (
	"cmp"
	"context"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/search/start"
)

// Runner runs cases against a problem's one goal, on one goroutine.
type Runner struct {
	ring    *engine.Ring
	monitor *engine.Monitor
	goal    *engine.Goal
	// legitimate is what greedy tactics steer away from, or nil.
	legitimate *engine.Formula
	player     player
	budget     budget

	starts *start.Builder
	layer  layer
	// spent is the work done before the current run. nextPoll is the moves and scans of
	// that run at which the context is next due a look.
	spent    int64
	nextPoll int64
	// cramped is set once a trap was too large to follow.
	cramped bool
	// slowest is the start of the longest run of the last climb.
	slowest []engine.State

	current Case
	picks   []daemon.Pick // the explicit picks still to take
	err     error
	// awaitingService is set once the run looks for a victim.
	awaitingService bool
	// lastChance is the configuration from which the run last became legitimate.
	lastChance []engine.State
	// longestSettled is the most moves for which the ring was settled, and then not.
	longestSettled int
	// allowance is what is left for trap searches that no stall has called for.
	allowance int
}

// NewRunner returns a runner for the goroutine that was given ctx.
func NewRunner(ctx context.Context, p *engine.Problem) *Runner {
	r := &Runner{ring: p.NewRing(ctx), goal: &p.Goals[0], budget: newBudget(p, 1)}
	r.monitor = r.ring.NewMonitor(0)
	r.starts = start.NewBuilder(r.ring.Evaluator)
	r.layer = newLayer(r.ring.Evaluator)
	r.legitimate = r.goal.Legitimate()
	r.ring.Prefer = r.player.prefer
	return r
}

// Problem returns the problem that the runner was made for.
func (r *Runner) Problem() *engine.Problem { return r.ring.Problem }

// Err returns the first fault in user code.
func (r *Runner) Err() error { return cmp.Or(r.ring.Err(), r.err) }

// Outcome is what one case showed.
type Outcome struct {
	// Witness is a violation, or nil.
	Witness *engine.Witness
	// Tested is set if the run met the goal's premise, and had something to show.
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
	o.Witness = r.begin(c, r.coinMode(c))
	if o.Witness == nil {
		o.Witness, shown = r.drive(ctx, r.budget.choices, r.budget.moves)
	}
	o.Tested = !r.goal.HasPremise || r.monitor.Premise > 0 || r.monitor.Inside()
	promised := !r.goal.OneStep() && r.goal.Target != goal.Kept && o.Tested && !r.monitor.Escaped
	if o.Witness == nil && promised {
		o.Witness, err = r.seekTrap(ctx, !shown)
	}
	if o.Witness == nil && err == nil && promised && !shown && r.budget.patience > 0 {
		o.Slow = true
		r.current.Choose = nil
		r.picks = nil
		r.player.Strategy = Strategy{}
		r.ring.CoinMode = engine.FairCoins
		o.Witness, shown = r.drive(ctx, r.budget.patience, r.budget.patience)
		if o.Witness == nil && !shown {
			o.Witness, err = r.lastResort(ctx)
			o.Stalled = o.Witness == nil
		}
	}
	if o.Witness == nil && err == nil && promised && !shown && r.budget.patience == 0 && r.ring.Moves >= r.budget.moves {
		o.Witness, err = r.lastResort(ctx)
	}
	o.Tested = o.Tested && (o.Witness != nil || !r.idle())
	o.Stalled = o.Stalled || o.Witness == nil && r.monitor.TooLong
	if err = cmp.Or(r.Err(), err, ctx.Err()); err != nil {
		return Outcome{}, err
	}
	return o, nil
}

// idle reports whether the run began where it was to end, and so showed nothing. A
// rest does show that no step leaves a predicate.
func (r *Runner) idle() bool {
	return r.ring.Moves == 0 && !r.goal.OneStep() && r.goal.Target != goal.Kept
}

// coinMode lets the search choose the coins where the certificate can be a trace.
func (r *Runner) coinMode(c Case) engine.CoinMode {
	switch {
	case r.goal.Limit != goal.NoLimit:
		dice := engine.NewDice(c.Seed)
		return [...]engine.CoinMode{engine.FairCoins, engine.EvenCoins, engine.LowCoins, engine.HighCoins}[dice.IntN(4)]
	case r.goal.RefutedByTrap():
		return engine.FairCoins
	}
	return engine.EvenCoins
}

// begin starts a run, and returns the violation that its start is, if any.
func (r *Runner) begin(c Case, mode engine.CoinMode) *engine.Witness {
	r.reset(c, mode)
	return r.monitor.Start()
}

// reset starts a run that nothing judges.
func (r *Runner) reset(c Case, mode engine.CoinMode) {
	r.spent += r.runWork() + int64(r.ring.N)*r.budget.lookupCost + workPerRun
	r.nextPoll = 0
	r.ring.Reset(c.Start)
	r.ring.Coins = engine.NewDice(c.Seed, 1)
	r.ring.Schedule = engine.NewDice(c.Seed, 2)
	r.ring.CoinMode = mode
	r.player = player{
		ring: r.ring, Strategy: c.Strategy, legitimate: r.legitimate, salt: c.Seed << 24, last: c.Strategy.Victim,
		wish: r.player.wish, ranks: r.player.ranks,
	}
	if c.Strategy.Tactic == patrol {
		r.player.rankActions()
	}
	r.current = c
	r.picks = c.Picks
	r.awaitingService = false
	r.lastChance = r.lastChance[:0]
	r.longestSettled = 0
}
