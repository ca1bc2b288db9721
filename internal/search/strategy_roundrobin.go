package search

import (
	"math"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// roundRobin is the search's own tactic. It goes round the ring from the victim, one
// move a step, and its preference says which moves it puts off. It draws nothing as it
// goes, so a run that comes back to a configuration tends to go round again.
const roundRobin = Tactics

// preference refines roundRobin. Each trait is about the rule, and none about the numbers.
type preference struct {
	// rightward is the direction, for Lockstep too.
	rightward bool
	// keepMovesEnabled puts off the moves that leave fewer moves enabled.
	keepMovesEnabled bool
	// byActionRank puts off an action for as long as one of a better rank is enabled anywhere.
	byActionRank bool
}

// rankActions orders the actions at random, for one run.
func (p *player) rankActions() {
	dice := engine.NewDice(p.salt)
	p.ranks = p.ranks[:0]
	for action := range p.ring.Actions {
		other := dice.IntN(action + 1)
		p.ranks = append(p.ranks, action)
		p.ranks[action], p.ranks[other] = p.ranks[other], p.ranks[action]
	}
}

// choice is a move, with a penalty that says how far the round robin puts it off.
type choice struct {
	daemon.Mover
	penalty int
}

// nextRoundRobinMove returns the nearest of the moves with the least penalty.
func (p *player) nextRoundRobinMove() daemon.Mover {
	best := p.nearestChoice()
	p.last = best.Process
	return best.Mover
}

func (p *player) nearestChoice() choice {
	enabled := p.ring.Enabled()
	if len(enabled)*len(enabled) < p.ring.N {
		return p.nearestOfFew(enabled)
	}
	best := choice{penalty: math.MaxInt}
	for q, seen := p.last, 0; seen < len(enabled) && best.penalty > 0; {
		q = neighbour(p.ring.Model, q, p.preference.rightward)
		p.scanned++
		if !p.ring.CellOf(q).Enabled() {
			continue
		}
		seen++
		if c := p.choiceAt(q); c.penalty < best.penalty {
			best = c
		}
	}
	return best
}

// nearestOfFew is nearestChoice without the walk past disabled processes.
func (p *player) nearestOfFew(enabled []int) choice {
	best := choice{penalty: math.MaxInt}
	nearest := 0
	p.scanned += int64(len(enabled))
	for _, q := range enabled {
		distance := p.last - q
		if p.preference.rightward {
			distance = -distance
		}
		if distance <= 0 {
			distance += p.ring.N
		}
		c := p.choiceAt(q)
		if c.penalty < best.penalty || c.penalty == best.penalty && distance < nearest {
			best = c
			nearest = distance
		}
	}
	return best
}

// choiceAt returns the move of an enabled process with the least penalty.
func (p *player) choiceAt(q int) choice {
	const victimPenalty = 1 << 30
	best := choice{penalty: math.MaxInt}
	rules := p.ring.RulesOf(q)
	for i := range rules {
		c := choice{Mover: daemon.Mover{Process: q, Action: rules[i].Action}}
		if p.preference.byActionRank {
			c.penalty = p.ranks[c.Action]
		}
		if p.preference.keepMovesEnabled {
			c.penalty += len(p.ranks) * max(0, p.movesLost(q, &rules[i]))
		}
		if p.starves(q) {
			c.penalty += victimPenalty
		}
		if c.penalty < best.penalty || c.penalty == best.penalty && p.ranks[c.Action] < p.ranks[best.Action] {
			best = c
		}
	}
	return best
}

// movesLost returns how many fewer moves are enabled once q has changed its state
// by a rule.
func (p *player) movesLost(q int, rule *engine.Rule) (lost int) {
	const scansPerLookup = 2
	ring, states := p.ring, p.ring.Config()
	affected := []int{q, ring.Right(q), ring.Left(q)}
	if !ring.ReadsRight() {
		affected = affected[:2]
	}
	for _, at := range affected {
		lost += p.movesAt(at, ring.CellOf(at))
	}
	old := states[q]
	branch, _ := changingBranch(rule, old)
	states[q] = rule.Branches[branch].Next
	for _, at := range affected {
		lost -= p.movesAt(at, ring.Cell(ring.ViewOf(states, at)))
	}
	states[q] = old
	p.scanned += scansPerLookup * int64(len(affected))
	return lost
}

func (p *player) movesAt(q int, cell engine.Cell) int {
	if !p.ring.Overlap || !cell.Enabled() {
		return count(cell.Enabled())
	}
	return len(p.ring.Rules(p.ring.ViewOf(p.ring.Config(), q), cell))
}

// changingBranch returns the first branch that changes a state, if any does, and
// whether no other does. A daemon can then have it for certain, by picking the
// process until it comes.
func changingBranch(rule *engine.Rule, self engine.State) (branch int, only bool) {
	branches := rule.Branches
	if len(branches) == 1 {
		return 0, true
	}
	if branches[0].Next == self {
		return 1, len(branches) == 2
	}
	return 0, len(branches) == 2 && branches[1].Next == self
}
