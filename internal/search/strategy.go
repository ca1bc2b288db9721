package search

import (
	"math"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
)

// Tactic is a way to choose among enabled processes. Package fuzz documents
// each; the numbers are part of the meaning of fuzz inputs.
type Tactic uint8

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
}

// greedyCandidates is how many enabled processes Greedy looks ahead for.
const greedyCandidates = 6

// player carries out a strategy on a ring.
type player struct {
	*engine.Ring
	Strategy
	// legitimate is what Greedy steers away from, or nil.
	legitimate *engine.Formula
	salt       uint64
	// scanned counts the enabled processes looked at, as a measure of work.
	scanned int
	wish    []int
	// last is where a tactic that goes round the ring has got to.
	last int
}

// pick returns the next legal pick. Somebody must be enabled.
func (p *player) pick() []int {
	enabled := p.Enabled()
	if len(enabled) == 1 || p.Daemon.Kind == core.Synchronous || p.Tactic == Uniform && !p.Starve {
		return p.PickUniform()
	}
	p.wish = p.wish[:0]
	opening := p.Starve && p.Steps == 0 && p.CellOf(p.Victim).Enabled()
	if opening {
		p.wish = append(p.wish, p.Victim)
	}
	switch {
	case p.Tactic == Everyone || p.Tactic == Uniform:
		p.wishMany(enabled)
	case opening:
	case p.Tactic == AnyOne:
		p.wish = append(p.wish, p.anyOne(enabled))
	case p.Tactic == Greedy:
		p.wish = append(p.wish, p.greediest(enabled))
	case p.Tactic == Leftward:
		p.wish = append(p.wish, p.nextRound(p.N-1))
	case p.Tactic == Rightward:
		p.wish = append(p.wish, p.nextRound(1))
	case p.Tactic == Lockstep:
		p.wishLockstep(enabled)
	default:
		p.wish = append(p.wish, p.first(enabled))
	}
	return p.Legalize(p.wish)
}

func (p *player) starves(q int) bool { return p.Starve && q == p.Victim }

func (p *player) wishMany(enabled []int) {
	if p.Daemon.Kind == core.Central && p.Tactic == Everyone {
		enabled = enabled[:2] // only one will be taken
	}
	p.scanned += len(enabled)
	for _, q := range enabled {
		if !p.starves(q) && (p.Tactic == Everyone || p.Schedule.IntN(2) == 0) {
			p.wish = append(p.wish, q)
		}
	}
	if len(p.wish) == 0 {
		p.wish = append(p.wish, p.anyOne(enabled))
	}
}

func (p *player) anyOne(enabled []int) int {
	at := p.Schedule.IntN(len(enabled))
	if p.starves(enabled[at]) {
		at = (at + 1) % len(enabled)
	}
	return enabled[at]
}

// first returns the enabled process that the tactic ranks lowest.
func (p *player) first(enabled []int) (best int) {
	p.scanned += len(enabled)
	if p.Tactic == Priorities && p.Schedule.IntN(p.N*p.N) == 0 {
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
		return uint64((p.Victim - q + p.N - 1) % p.N)
	case Downstream:
		return uint64((q - p.Victim + p.N - 1) % p.N)
	case Oldest:
		return uint64(p.Since(q))
	case Priorities:
		dice = engine.NewDice(p.salt, uint64(q))
	default:
		states := p.Config()
		dice = engine.NewDice(p.salt, states[q], states[p.Left(q)])
	}
	return dice.Uint64()
}

// greediest returns, of a few enabled processes, the one whose move leaves the
// ring furthest from legitimate even if the coins go against the daemon.
func (p *player) greediest(enabled []int) (best int) {
	least, from := math.MaxInt, p.Schedule.IntN(len(enabled))
	for i := range min(len(enabled), greedyCandidates) {
		if q := enabled[(from+i)%len(enabled)]; !p.starves(q) {
			if harm := p.harm(q); harm < least {
				best, least = q, harm
			}
		}
	}
	return best
}

// nextRound returns the next enabled process from the last one moved, going round
// by some places at a time.
func (p *player) nextRound(by int) int {
	for {
		p.scanned++
		if p.last = (p.last + by) % p.N; p.CellOf(p.last).Enabled() && !p.starves(p.last) {
			return p.last
		}
	}
}

// wishLockstep wishes for a move that does no harm or, if there is none, for all.
func (p *player) wishLockstep(enabled []int) {
	for range len(enabled) - count(p.Starve && p.CellOf(p.Victim).Enabled()) {
		if q := p.nextRound(p.N - 1); p.harm(q) <= 0 {
			p.wish = append(p.wish, q)
			return
		}
	}
	for _, q := range enabled {
		if !p.starves(q) {
			p.wish = append(p.wish, q)
		}
	}
}

// harm is what the move of q does for legitimacy, if the coins help it.
func (p *player) harm(q int) int {
	p.scanned += 16
	return p.Harm(p.legitimate, p.Config(), p.Tally(), q)
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
