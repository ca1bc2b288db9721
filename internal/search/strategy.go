package search

import (
	"math"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// Tactic is a way to choose among enabled processes. Package fuzz documents
// each; the numbers are part of the meaning of fuzz inputs.
type Tactic int

// The tactics.
const (
	Uniform Tactic = iota
	AnyOne
	Everyone
	Upstream
	Downstream
	Priorities
	ByView
	Oldest
	Greedy
	Leftward
	Rightward
	Lockstep
	// Tactics is their number.
	Tactics
)

// Strategy is how a run picks once its explicit picks are used up.
type Strategy struct {
	Tactic Tactic
	// Victim is the process that Upstream, Downstream and Starve refer to, and next
	// to which Leftward and Rightward begin.
	Victim int
	// Starve lets the victim act in the first step, and then only when it must.
	Starve bool

	preference preference
}

// greedyCandidates is how many enabled processes Greedy looks ahead for.
const greedyCandidates = 6

// player carries out a strategy on a ring.
type player struct {
	ring *engine.Ring
	Strategy
	// legitimate is what Greedy steers away from, or nil.
	legitimate *engine.Formula
	salt       uint64
	// scanned counts the enabled processes looked at, as a measure of work.
	scanned int64
	wish    daemon.Pick
	// last is where a tactic that goes round the ring has got to.
	last int
	// ranks orders the actions for a round robin.
	ranks []int
	// nextRank is one more than the rank of its last move, and 0 before the first.
	nextRank int
	// choices is by process, or empty if none are kept.
	choices []knownChoice
}

// pick returns the next legal pick. Somebody must be enabled.
func (p *player) pick() daemon.Pick {
	enabled := p.ring.Enabled()
	choosesAction := p.Tactic == roundRobin && p.ring.Overlap
	if len(enabled) == 1 && !choosesAction || p.ring.Daemon.Everyone || p.Tactic == Uniform && !p.Starve {
		return p.ring.PickUniform()
	}
	p.wish = p.wish[:0]
	opening := p.Starve && p.ring.Steps == 0 && p.ring.CellOf(p.Victim).Enabled()
	if opening {
		p.wishFor(p.Victim)
	}
	switch {
	case p.Tactic == Everyone || p.Tactic == Uniform:
		p.wishMany(enabled)
	case opening:
	case p.Tactic == roundRobin:
		p.wish = append(p.wish, p.nextRoundRobinMove())
	case p.Tactic == AnyOne:
		p.wishFor(p.anyOne(enabled))
	case p.Tactic == Greedy:
		p.wishFor(p.greediest(enabled))
	case p.Tactic == Leftward:
		p.wishFor(p.nextRound(false))
	case p.Tactic == Rightward:
		p.wishFor(p.nextRound(true))
	case p.Tactic == Lockstep:
		p.wishLockstep(enabled)
	default:
		p.wishFor(p.first(enabled))
	}
	return p.ring.Legalize(p.wish)
}

func (p *player) wishFor(q int) { p.wish = append(p.wish, daemon.Any(q)) }

func (p *player) starves(q int) bool { return p.Starve && q == p.Victim }

func (p *player) wishMany(enabled []int) {
	if p.ring.Daemon.Single && p.Tactic == Everyone {
		enabled = enabled[:2] // only one will be taken
	}
	p.scanned += int64(len(enabled))
	for _, q := range enabled {
		if !p.starves(q) && (p.Tactic == Everyone || p.ring.Schedule.IntN(2) == 0) {
			p.wishFor(q)
		}
	}
	if len(p.wish) == 0 {
		p.wishFor(p.anyOne(enabled))
	}
}

func (p *player) anyOne(enabled []int) int {
	at := p.ring.Schedule.IntN(len(enabled))
	if p.starves(enabled[at]) {
		at = (at + 1) % len(enabled)
	}
	return enabled[at]
}

// first returns the enabled process that the tactic ranks lowest.
func (p *player) first(enabled []int) (best int) {
	p.scanned += int64(len(enabled))
	if p.Tactic == Priorities && p.ring.Schedule.IntN(p.ring.N*p.ring.N) == 0 {
		p.salt++ // a change point, as in PCT (Burckhardt and others, 2010)
	}
	bestRank := uint64(math.MaxUint64)
	for _, q := range enabled {
		if rank := p.rank(q); rank <= bestRank && !p.starves(q) {
			best, bestRank = q, rank
		}
	}
	return best
}

func (p *player) rank(q int) uint64 {
	var dice engine.Dice
	switch p.Tactic {
	case Upstream:
		return uint64((p.Victim - q + p.ring.N - 1) % p.ring.N)
	case Downstream:
		return uint64((q - p.Victim + p.ring.N - 1) % p.ring.N)
	case Oldest:
		return uint64(p.ring.Since(q))
	case Priorities:
		dice = engine.NewDice(p.salt, uint64(q))
	default:
		states := p.ring.Config()
		dice = engine.NewDice(p.salt, states[q], states[p.ring.Left(q)])
	}
	return dice.Uint64()
}

// greediest returns, of a few enabled processes, the one whose move leaves the
// ring furthest from legitimate even if the coins go against the daemon.
func (p *player) greediest(enabled []int) (best int) {
	least, from := math.MaxInt, p.ring.Schedule.IntN(len(enabled))
	for i := range min(len(enabled), greedyCandidates) {
		if q := enabled[(from+i)%len(enabled)]; !p.starves(q) {
			if _, progress := p.leastProgress(q); progress < least {
				best, least = q, progress
			}
		}
	}
	return best
}

// nextRound returns the next enabled process from the last one moved, going round.
func (p *player) nextRound(rightward bool) int {
	for {
		p.scanned++
		p.last = neighbour(p.ring.Model, p.last, rightward)
		if p.ring.CellOf(p.last).Enabled() && !p.starves(p.last) {
			return p.last
		}
	}
}

// wishLockstep wishes for a move that makes no progress or, if there is none, for all.
func (p *player) wishLockstep(enabled []int) {
	for range len(enabled) - count(p.Starve && p.ring.CellOf(p.Victim).Enabled()) {
		q := p.nextRound(p.preference.rightward)
		if _, progress := p.leastProgress(q); progress <= 0 {
			p.wishFor(q)
			return
		}
	}
	for _, q := range enabled {
		if !p.starves(q) {
			p.wishFor(q)
		}
	}
}

// leastProgress returns the rule of q that does least for legitimacy if the coins
// help it, and how much that is.
func (p *player) leastProgress(q int) (best *engine.Rule, least int) {
	const scansPerRule = 16
	rules := p.ring.RulesOf(q)
	for i := range rules {
		p.scanned += scansPerRule
		if progress := p.ring.Progress(p.legitimate, p.ring.Config(), p.ring.Tally(), q, &rules[i]); i == 0 || progress < least {
			best, least = &rules[i], progress
		}
	}
	return best, least
}

// prefer chooses among the enabled actions of q. Unless the tactic is a random one
// it always chooses alike in one view, so that a run can come round again.
func (p *player) prefer(q int, rules []engine.Rule) (best *engine.Rule) {
	switch {
	case p.Tactic <= AnyOne:
		return &rules[p.ring.Schedule.IntN(len(rules))]
	case p.Tactic == Greedy || p.Tactic == Lockstep:
		best, _ = p.leastProgress(q)
		return best
	}
	// A run ranks the actions at random: once, or for each state, or for each view.
	view, run := p.ring.ViewOf(p.ring.Config(), q), engine.NewDice(p.salt)
	seen := []uint64{p.salt, view.Self, view.Left, view.Right}[:1+run.IntN(4)]
	bestRank := uint64(math.MaxUint64)
	for i := range rules {
		dice := engine.NewDice(append(seen, uint64(rules[i].Action))...)
		if rank := dice.Uint64(); rank <= bestRank {
			best, bestRank = &rules[i], rank
		}
	}
	return best
}

// neighbour returns the process on one side of p.
func neighbour(m *engine.Model, p int, rightward bool) int {
	if rightward {
		return m.Right(p)
	}
	return m.Left(p)
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
