//go:build bench

package catalogue

import (
	"math/rand/v2"
	"slices"
)

// The proportions of the ten samples, each of which holds a wave like plantWave's.
const (
	mostSpareValues = 4
	leastDecoys     = 2
	mostDecoys      = 13
)

// waves lists the ring sizes, each with the turns that bring a ring round in 4, 7
// and 5 sweeps.
var waves = []struct {
	size  int
	turns []int
}{
	{12, []int{3, 9}},
	{14, []int{2, 4, 6, 8, 10, 12}},
	{15, []int{3, 6, 9, 12}},
}

// Generate returns a fresh table. It has a livelock by construction, and none on
// rings of 3 to 5 by an exhaustion that shares no code with ringcheck's.
func Generate(seed uint64) Table {
	table, _ := generate(seed)
	return table
}

// generate also returns a configuration of the livelock.
func generate(seed uint64) (Table, []int) {
	dice := rand.New(rand.NewPCG(seed, 0))
	wave := waves[dice.IntN(len(waves))]
	for {
		t := Table{Values: wave.size + dice.IntN(mostSpareValues+1), FailsAt: wave.size}
		start := make([]int, wave.size)
		for p := range start {
			start[p] = dice.IntN(t.Values)
		}
		if !t.plantWave(start, wave.turns[dice.IntN(len(wave.turns))]) {
			continue
		}
		rules := len(t.Rules) + leastDecoys + dice.IntN(mostDecoys-leastDecoys+1)
		for len(t.Rules) < rules {
			t.add(dice.IntN(t.Values), dice.IntN(t.Values), dice.IntN(t.Values))
		}
		// A process that cycles beside a still neighbour would do so on a ring of 3.
		// After that check, every process of a livelock moves.
		if !t.cyclesAt(3) && !slices.ContainsFunc(silentAt, t.recurrent().cyclesAt) {
			return t, start
		}
	}
}

// plantWave adds the rules by which each sweep, from the last process down to the
// first, turns the configuration by some places, until it is back at the start. It
// fails if they clash.
func (t *Table) plantWave(start []int, turn int) bool {
	n := len(start)
	states := slices.Clone(start)
	for {
		turned := slices.Concat(states[turn:], states[:turn])
		for p := n - 1; p >= 0; p-- {
			if !t.add(states[(p+n-1)%n], states[p], turned[p]) {
				return false
			}
			states[p] = turned[p]
		}
		if slices.Equal(states, start) {
			return true
		}
	}
}

// add adds a rule, unless it changes nothing or its view has another.
func (t *Table) add(left, self, next int) bool {
	known := slices.IndexFunc(t.Rules, func(rule [3]int) bool { return rule[0] == left && rule[1] == self })
	switch {
	case next == self:
		return false
	case known >= 0:
		return t.Rules[known][2] == next
	}
	t.Rules = append(t.Rules, [3]int{left, self, next})
	return true
}

// recurrent keeps only the rules that can fire again and again while every process
// moves, and numbers their values afresh. It is far quicker to exhaust.
func (t Table) recurrent() Table {
	var written []int
	for _, rule := range t.Rules {
		written = append(written, rule[2])
	}
	slices.Sort(written)
	written = slices.Compact(written)
	kept := Table{Values: len(written)}
	for _, rule := range t.Rules {
		for i, value := range rule {
			rule[i] = slices.Index(written, value)
		}
		if !slices.Contains(rule[:], -1) {
			kept.Rules = append(kept.Rules, rule)
		}
	}
	if kept.Values == t.Values {
		return kept
	}
	return kept.recurrent()
}

// cyclesAt searches every configuration of a ring, depth first, for a livelock.
func (t Table) cyclesAt(n int) bool {
	const (
		unseen byte = iota
		onPath
		done
	)
	next := t.lookup()
	// A configuration's number has a digit for each process.
	weights := []int{1}
	for p := range n {
		weights = append(weights, weights[p]*t.Values)
	}
	marks := make([]byte, weights[n])
	var cycles func(config int) bool
	cycles = func(config int) bool {
		if marks[config] != unseen {
			return marks[config] == onPath
		}
		marks[config] = onPath
		left := config / weights[n-1]
		for p := range n {
			self := config / weights[p] % t.Values
			if to := next[left][self]; to != disabled && cycles(config+(to-self)*weights[p]) {
				return true
			}
			left = self
		}
		marks[config] = done
		return false
	}
	for config := range marks {
		if cycles(config) {
			return true
		}
	}
	return false
}
