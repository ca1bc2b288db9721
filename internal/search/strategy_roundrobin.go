package search

import (
	"math"
	"slices"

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
	// victimFirst begins at the victim, and not next to it.
	victimFirst bool
	// keepMovesEnabled puts off the moves that leave fewer moves enabled.
	keepMovesEnabled bool
	// byActionRank puts off an action for as long as one of a better rank is enabled anywhere.
	byActionRank bool
	// everyAction stays at a process until it has taken each enabled action once, by rank.
	everyAction bool
}

// beginRoundRobin sets where a run begins, and orders the actions at random for it.
func (p *player) beginRoundRobin() {
	if p.preference.victimFirst {
		p.last = neighbour(p.ring.Model, p.Victim, !p.preference.rightward)
	}
	const mostKeptChoices = 1 << 12
	if p.preference.keepMovesEnabled && p.ring.N <= mostKeptChoices {
		p.choices = slices.Grow(p.choices, p.ring.N)[:p.ring.N]
		clear(p.choices)
	}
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
	best, stays := p.laterAction()
	if !stays {
		best = p.nearestChoice().Mover
	}
	p.last = best.Process
	p.nextRank = p.ranks[best.Action] + 1
	return best
}

// laterAction returns the last mover's next action, if the round robin is to stay there.
func (p *player) laterAction() (next daemon.Mover, stays bool) {
	if !p.preference.everyAction || p.nextRank == 0 || p.starves(p.last) || !p.ring.CellOf(p.last).Enabled() {
		return next, false
	}
	rules := p.ring.RulesOf(p.last)
	for i := range rules {
		if action := rules[i].Action; p.ranks[action] >= p.nextRank && (!stays || p.ranks[action] < p.ranks[next.Action]) {
			next = daemon.Mover{Process: p.last, Action: action}
			stays = true
		}
	}
	return next, stays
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

// knownChoice is a process's choice, with all the states that it depends on.
type knownChoice struct {
	choice
	window [5]engine.State
	known  bool
}

// choiceAt returns the move of an enabled process with the least penalty. Looking ahead is
// costly, and a move changes the answer only within two places, so answers are kept.
func (p *player) choiceAt(q int) choice {
	if len(p.choices) == 0 {
		return p.bestChoice(q)
	}
	states, left, right := p.ring.Config(), p.ring.Left(q), p.ring.Right(q)
	window := [...]engine.State{states[p.ring.Left(left)], states[left], states[q], states[right], states[p.ring.Right(right)]}
	kept := &p.choices[q]
	if !kept.known || kept.window != window {
		*kept = knownChoice{p.bestChoice(q), window, true}
	}
	return kept.choice
}

func (p *player) bestChoice(q int) choice {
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
