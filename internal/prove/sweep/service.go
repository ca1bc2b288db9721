package sweep

import (
	"github.com/ringcheck/ringcheck/internal/prove/class"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

func (p *protocol) actions(left, self int) []verify.Action {
	return p.table.Rules[p.table.Rule[left*p.table.States+self]]
}

// service returns the ground on which every process is picked in the end, or refuses.
// The rule is the better ground, since it makes more moves sure.
func (p *protocol) service(m *proof.Meter, prompt bool, sizes verify.Sizes) (verify.Service, error) {
	restless, err := p.restlessAction(m)
	if err != nil {
		return 0, err
	}
	deadlocks := false
	if restless == "" {
		if deadlocks, err = p.deadlocksAt(m, sizes); err != nil {
			return 0, err
		}
	}
	switch {
	case restless == "" && !deadlocks:
		return verify.ByRule, nil
	case prompt:
		return verify.ByDaemon, nil
	case deadlocks:
		return 0, class.NoProoff("needs a bounded or synchronous daemon, since a configuration is terminal")
	}
	return 0, class.NoProoff("needs a bounded or synchronous daemon, since a process can take action %s for ever while its left neighbour is still", restless)
}

// fairness refuses unless the bound N-1 follows from the shape of the rules.
func (p *protocol) fairness(m *proof.Meter, sizes verify.Sizes) error {
	for left := range p.table.States {
		for self := range p.table.States {
			for _, action := range p.actions(left, self) {
				for _, next := range action.Next {
					if len(p.actions(left, int(next))) > 0 {
						return class.NoProoff("needs every action to disable its process, and action %s can leave it enabled", action.Name)
					}
				}
			}
		}
		if err := m.Charge(p.table.States, 0); err != nil {
			return err
		}
	}
	deadlocks, err := p.deadlocksAt(m, sizes)
	if err != nil {
		return err
	}
	if deadlocks {
		return class.NoProoff("needs somebody to be enabled at all times, and a configuration is terminal")
	}
	return nil
}

// restlessAction names an action that a process can take again and again while its left
// neighbour is still, or is empty.
func (p *protocol) restlessAction(m *proof.Meter) (string, error) {
	const unseen, onPath, finished = 0, 1, 2
	marks := make([]uint8, p.table.States)
	var onCycle func(left, self int) string
	onCycle = func(left, self int) string {
		marks[self] = onPath
		for _, action := range p.actions(left, self) {
			for _, next := range action.Next {
				switch marks[next] {
				case onPath:
					return action.Name
				case unseen:
					if name := onCycle(left, int(next)); name != "" {
						return name
					}
				}
			}
		}
		marks[self] = finished
		return ""
	}
	for left := range p.table.States {
		clear(marks)
		for self := range p.table.States {
			if marks[self] != unseen {
				continue
			}
			if name := onCycle(left, self); name != "" {
				return name, nil
			}
		}
		if err := m.Charge(p.table.States, 0); err != nil {
			return "", err
		}
	}
	return "", nil
}

// deadlocksAt reports whether a ring of one of some sizes can have nobody enabled.
func (p *protocol) deadlocksAt(m *proof.Meter, sizes verify.Sizes) (bool, error) {
	if p.deadlocks == nil {
		deadlocks, err := p.findDeadlocks(m)
		if err != nil {
			return false, err
		}
		p.deadlocks = &deadlocks
	}
	return sizes.Meets(*p.deadlocks), nil
}

// findDeadlocks returns the lengths of the cycles in which each state is disabled beside
// the one before. States that disable the same right neighbours count as one class.
func (p *protocol) findDeadlocks(m *proof.Meter) (verify.Lengths, error) {
	var (
		classOf  = make([]int32, p.table.States)
		disabled [][]int32 // by the class of the left state
		index    = map[string]int32{}
	)
	for left := range classOf {
		var states []int32
		for self := range p.table.States {
			if len(p.actions(left, self)) == 0 {
				states = append(states, int32(self))
			}
		}
		key := string(appendNumbers(nil, states...))
		if _, known := index[key]; !known {
			index[key] = int32(len(disabled))
			disabled = append(disabled, states)
		}
		classOf[left] = index[key]
		if err := m.Charge(p.table.States, 0); err != nil {
			return verify.Lengths{}, err
		}
	}
	type position struct{ first, last int32 }
	step := func(at position, emit func(letter, position)) {
		if at.first != noLetter {
			for _, self := range disabled[at.last] {
				emit(self, position{first: at.first, last: classOf[self]})
			}
			return
		}
		for first, states := range disabled {
			for _, self := range states {
				emit(self, position{first: int32(first), last: classOf[self]})
			}
		}
	}
	return sizesOf(m, position{first: noLetter}, step, func(at position) bool { return at.first == at.last })
}
