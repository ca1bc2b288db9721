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
	// network is set if the problem is a network, and then does all the work.
	network *networkRunner

	ring    *engine.Ring
	monitor *engine.Monitor
	goal    *engine.Goal
	// legitimate is what greedy tactics steer away from, or nil.
	legitimate *engine.Formula
	player     player
	budget     budget

	// shapes builds regular starts, and builder those that come from the rule.
	shapes  *start.Builder
	builder startBuilder
	// identifiers are the keys that the premise or the assumption wants distinct.
	identifiers start.Identifiers
	// knownWayIn leads into the premise, or is nil, once it has been sought. wayIn is
	// the same in a batch that needs it.
	knownWayIn, wayIn *wayIn
	soughtWayIn       bool
	// spent is the work done before the current run.
	spent int64
	// nextPoll is the work of the current run at which the context is next checked.
	nextPoll int64
	// trapBudget is what is left for trap searches that no stall has called for.
	trapBudget int
	// trapSkipped is set once a trap was too large to follow.
	trapSkipped bool
	err         error

	// The rest describes the current run.
	current Case
	// picks are the explicit picks still to take.
	picks []daemon.Pick
	// awaitingService is set once the run looks for a victim.
	awaitingService bool
	// beforeArrival is the configuration from which the run last became legitimate.
	beforeArrival []engine.State
	// unobserved counts the steps that the monitor did not judge.
	unobserved int
	// longestSettled is the most moves for which the ring was settled, and then not.
	longestSettled int
}

// NewRunner returns a runner for the goroutine that was given ctx.
func NewRunner(ctx context.Context, p *engine.Problem) *Runner {
	if p.Layout != nil {
		return &Runner{network: &networkRunner{ctx: ctx, problem: p}, ring: p.NewRing(ctx)}
	}
	r := &Runner{ring: p.NewRing(ctx), goal: &p.Goals[0], budget: newBudget(p, 1, mostWorkOnCases)}
	r.monitor = r.ring.NewMonitor(0)
	r.shapes = start.NewBuilder(r.ring.Evaluator)
	r.builder = newStartBuilder(r.ring.Evaluator)
	r.identifiers = start.IdentifiersOf(r.ring.Evaluator, engine.Both(r.goal.From, p.Assume))
	r.legitimate = r.goal.Legitimate()
	r.ring.Prefer = r.player.prefer
	return r
}

// Problem returns the problem that the runner was made for.
func (r *Runner) Problem() *engine.Problem { return r.ring.Problem }

// Err returns the first fault in user code.
func (r *Runner) Err() error {
	if r.network != nil {
		return r.network.err
	}
	return cmp.Or(r.ring.Err(), r.err)
}

// Outcome is what one case showed.
type Outcome struct {
	// Witness is a violation, or nil.
	Witness *engine.Witness
	// Tested is set if the run met the goal's premise, and had something to show.
	Tested bool
	// Slow is set if the run went on under the uniform strategy, and Stalled if
	// that did not show the goal's promise either.
	Slow, Stalled bool
	// TooLong is set if it Stalled because it broke the goal's bound by too long a trace.
	TooLong bool
	// Unfinished is set if a run of [Runner.Try] has yet to show the goal's promise.
	Unfinished bool
	// Spiral is as in [Result].
	Spiral string
}

// Try runs one case with a fixed, small amount of work, as a fuzzer needs. A run
// that stalls and yields no trap is left Unfinished.
func (r *Runner) Try(ctx context.Context, c Case) (Outcome, error) {
	if r.network != nil {
		return r.network.burst(ctx, c, 0)
	}
	r.budget = newBudget(r.ring.Problem, 1, mostWorkOnCases).forOneTry(r.ring.Problem)
	r.trapBudget = r.budget.traps
	return r.run(ctx, c)
}

// run plays a case to its end.
func (r *Runner) run(ctx context.Context, c Case) (Outcome, error) {
	o, err := r.runPhases(ctx, c)
	if err = cmp.Or(r.Err(), err, ctx.Err()); err != nil {
		return Outcome{}, err
	}
	if o.Witness == nil {
		o.Tested = o.Tested && !r.idle()
		o.TooLong = r.monitor.TooLong
		o.Stalled = o.Stalled || o.TooLong
	}
	return o, nil
}

// runPhases plays the adversary, then looks for a trap near the run, and then finishes
// the run at random if it has stalled.
func (r *Runner) runPhases(ctx context.Context, c Case) (Outcome, error) {
	witness, shown := r.playAdversary(ctx, c)
	tested := !r.goal.HasPremise || r.monitor.Premise > 0 || r.monitor.Inside()
	if witness != nil || !tested || !r.promisesProgress() {
		return Outcome{Witness: witness, Tested: tested}, nil
	}
	witness, err := r.findTrapNearRun(ctx, !shown)
	if witness != nil || err != nil || shown {
		return Outcome{Witness: witness, Tested: true}, err
	}
	return r.finishStalledRun(ctx)
}

// playAdversary runs a case under its own strategy.
func (r *Runner) playAdversary(ctx context.Context, c Case) (_ *engine.Witness, shown bool) {
	if w := r.begin(c, r.coinMode(c)); w != nil {
		return w, false
	}
	return r.play(ctx, r.budget.choices, r.budget.moves)
}

// promisesProgress reports whether the goal says that something will happen in the run.
func (r *Runner) promisesProgress() bool {
	return !r.goal.OneStep() && r.goal.Target != goal.Kept && !r.monitor.Escaped
}

// finishStalledRun goes on under the uniform strategy, since an adversary can make a
// correct protocol very slow. If that stalls too, it makes a last search for a trap.
func (r *Runner) finishStalledRun(ctx context.Context) (o Outcome, err error) {
	o.Tested = true
	if r.budget.randomMoves == 0 {
		if r.ring.Moves >= r.budget.moves {
			o.Witness, err = r.searchStalledRun(ctx)
		}
		o.Unfinished = o.Witness == nil
		return o, err
	}
	o.Slow = true
	r.current.Choose = nil
	r.picks = nil
	r.ring.CoinMode = engine.FairCoins
	if witness, shown := r.finishInLockstep(ctx); witness != nil || shown {
		o.Witness = witness
		return o, nil
	}
	r.player.Strategy = Strategy{}
	witness, shown := r.play(ctx, r.budget.randomMoves, r.budget.randomMoves)
	if witness != nil || shown {
		o.Witness = witness
		return o, nil
	}
	o.Witness, err = r.searchStalledRun(ctx)
	o.Stalled = o.Witness == nil
	return o, err
}

// finishInLockstep gives a long time to a run in which everybody moves at once, if the
// coins of such a step fall in too many ways for a trap to be listed. If it still does not
// end, it is probably in such a trap, and the report must say that none could be sought.
func (r *Runner) finishInLockstep(ctx context.Context) (_ *engine.Witness, shown bool) {
	const manyOutcomes = 256 // a trap then has about as many nodes, each with as many edges
	d := &r.ring.Daemon
	if r.player.Tactic != Everyone || d.Everyone || d.Single || d.Apart || r.ring.Overlap || r.trapSkipped || !r.goal.RefutedByTrap() {
		return nil, false
	}
	outcomes := 1
	for _, p := range r.ring.Enabled() {
		outcomes = min(outcomes*len(r.ring.RulesOf(p)[0].Branches), manyOutcomes)
	}
	if outcomes < manyOutcomes {
		return nil, false
	}
	r.player.Starve = false
	witness, shown := r.play(ctx, r.budget.randomMoves/8, r.budget.randomMoves/8)
	r.trapSkipped = witness == nil && !shown
	return witness, shown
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
		wish: r.player.wish, ranks: r.player.ranks, choices: r.player.choices[:0],
	}
	if c.Strategy.Tactic == roundRobin {
		r.player.beginRoundRobin()
	}
	r.current = c
	r.picks = c.Picks
	r.awaitingService = false
	r.beforeArrival = r.beforeArrival[:0]
	r.longestSettled = 0
	r.unobserved = 0
}
