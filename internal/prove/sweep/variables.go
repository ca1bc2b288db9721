package sweep

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/prove/class"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
)

// variable is one digit of a state's number, or of a letter.
type variable struct {
	name           string
	values, stride int
}

func (v variable) get(state int) int { return int(uint32(state) / uint32(v.stride) % uint32(v.values)) }

// minus returns a state with an amount taken from the variable, round its domain.
func (v variable) minus(state, amount int) int {
	value := v.get(state)
	return state + ((value-amount+v.values)%v.values-value)*v.stride
}

// variableSet has a bit for each of a protocol's variables. A table has too few states
// for more than about ten of them.
type variableSet uint32

func (s variableSet) includes(other variableSet) bool { return s&other == other }

func (p *protocol) variablesIn(set variableSet) (in []variable) {
	for i, v := range p.variables {
		if set>>i&1 == 1 {
			in = append(in, v)
		}
	}
	return in
}

func (p *protocol) namesOf(set variableSet) string {
	var names []string
	for _, v := range p.variablesIn(set) {
		names = append(names, v.name)
	}
	return strings.Join(names, ", ")
}

func (p *protocol) lettersOf(set variableSet) int {
	letters := 1
	for _, v := range p.variablesIn(set) {
		letters *= v.values
	}
	return letters
}

// labelVariables returns the variables on which some label depends.
func (p *protocol) labelVariables(m *proof.Meter) (read variableSet, err error) {
	for i, v := range p.variables {
		if p.labelsDependOn(v) {
			read |= 1 << i
		}
		if err := m.Charge(len(p.table.Labels)/4, 0); err != nil {
			return 0, err
		}
	}
	return read, nil
}

func (p *protocol) labelsDependOn(v variable) bool {
	states := p.table.States
	zeroed := make([]int, states)
	for state := range zeroed {
		zeroed[state] = v.minus(state, v.get(state))
	}
	for left := range states {
		for self := range states {
			if p.table.Labels[left*states+self] != p.table.Labels[zeroed[left]*states+zeroed[self]] {
				return true
			}
		}
	}
	return false
}

// effect is what an action does in some view: the variables that each outcome changes.
type effect struct {
	action  string
	changes []variableSet
}

func (e effect) canKeep(kept variableSet) bool {
	return slices.ContainsFunc(e.changes, func(changed variableSet) bool { return changed&kept == 0 })
}

// effects lists the distinct effects of the protocol's actions.
func (p *protocol) effects(m *proof.Meter) ([]effect, error) {
	var (
		all     []effect
		listed  = map[string]bool{}
		states  = p.table.States
		changes []variableSet
		key     []byte
		// lastSelf spares a rule a second look from the same state.
		lastSelf = slices.Repeat([]int{-1}, len(p.table.Rules))
	)
	for self := range states {
		differs := p.differencesFrom(self)
		work := 2 * states
		for left := range states {
			rule := p.table.Rule[left*states+self]
			if lastSelf[rule] == self {
				continue
			}
			lastSelf[rule] = self
			for _, action := range p.table.Rules[rule] {
				changes = changes[:0]
				key = key[:0]
				for _, next := range action.Next {
					changes = append(changes, differs[next])
					key = appendNumbers(key, int32(differs[next]))
				}
				if !listed[string(key)] {
					listed[string(key)] = true
					all = append(all, effect{action: action.Name, changes: slices.Clone(changes)})
				}
				work += lookupWork + len(action.Next)
			}
		}
		if err := m.Charge(work, 0); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// differencesFrom gives, for each state, the variables in which it differs from one.
func (p *protocol) differencesFrom(state int) []variableSet {
	differs := make([]variableSet, p.table.States)
	for i, v := range p.variables {
		value := v.get(state)
		for other := range differs {
			if v.get(other) != value {
				differs[other] |= 1 << i
			}
		}
	}
	return differs
}

// lazySets lists the sets of variables that determine the labels, and that every action
// can leave unchanged: those with the fewest letters first. It refuses if there is none.
func (p *protocol) lazySets(m *proof.Meter) ([]variableSet, error) {
	read, err := p.labelVariables(m)
	if err != nil {
		return nil, err
	}
	effects, err := p.effects(m)
	if err != nil {
		return nil, err
	}
	for _, e := range effects {
		if !e.canKeep(read) {
			return nil, class.NoProoff("needs a coin outcome that keeps what the property reads (%s), and action %s can lack one",
				p.namesOf(read), e.action)
		}
	}
	var lazy []variableSet
	for set := range variableSet(1) << len(p.variables) {
		if !set.includes(read) {
			continue
		}
		if !slices.ContainsFunc(effects, func(e effect) bool { return !e.canKeep(set) }) {
			lazy = append(lazy, set)
		}
		if err := m.Charge(len(effects), 0); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(lazy, func(a, b variableSet) int { return cmp.Compare(p.lettersOf(a), p.lettersOf(b)) })
	return lazy, nil
}
