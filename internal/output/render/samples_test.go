package render

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/ringcheck/ringcheck/internal/output/record"
)

// counters is a small model that makes realistic documents. Each variable is a
// counter that marks a process unless it is one more than its left neighbour's,
// and the first one's mark enables the process. A move passes every mark that
// the process has or, if lazy, does so on a fair coin.
type counters struct {
	name             string
	size, modulus    int
	variables, marks []string
	lazy             bool
}

func tokens(size int) counters {
	modulus := 2
	for size%modulus == 0 {
		modulus++
	}
	return counters{name: "dtc", size: size, modulus: modulus, variables: []string{"DT"}, marks: []string{"token"}}
}

func privileges(size int) counters {
	c := tokens(size)
	c.name, c.variables, c.marks, c.lazy = "ctc", []string{"T"}, []string{"privilege"}, true
	return c
}

func layered(size int) counters {
	c := privileges(size)
	c.name, c.variables, c.marks = "layered", []string{"Strong.DT", "Weak.T", "Weak.LM"}, []string{"token", "privilege", "leader"}
	return c
}

func (c counters) passed(states []record.State, p int) record.State {
	next := slices.Clone(states[(p+c.size-1)%c.size])
	for i := range next {
		next[i] = (next[i] + 1) % int64(c.modulus)
	}
	return next
}

func (c counters) configuration(states []record.State) record.Configuration {
	marks := record.Marked{}
	for p := range states {
		for i, value := range c.passed(states, p) {
			if value != states[p][i] {
				marks[c.marks[i]] = append(marks[c.marks[i]], p)
			}
		}
	}
	marks[record.Enabled] = marks[c.marks[0]]
	return record.Configuration{States: slices.Clone(states), Marks: marks}
}

func (c counters) document(kind record.Kind, states []record.State) *record.Document {
	d := &record.Document{
		Format: record.Format, Version: record.FirstVersion, Kind: kind, Protocol: c.name, Daemon: "distributed", Size: c.size,
		Actions: []string{"A"}, Marks: append([]string{record.Enabled}, c.marks...), Start: c.configuration(states),
	}
	for _, name := range c.variables {
		d.Variables = append(d.Variables, record.Variable{Name: name, Max: int64(c.modulus - 1)})
	}
	return d
}

func (c counters) randomState(random *rand.Rand) (state record.State) {
	for range c.variables {
		state = append(state, random.Int64N(int64(c.modulus)))
	}
	return state
}

// record appends a step to d, and makes its moves in states.
func (c counters) record(d *record.Document, states []record.State, step record.Step) {
	before := c.configuration(states).Marks
	for _, move := range step.Moves {
		states[move.Process] = move.State
	}
	after := c.configuration(states).Marks
	toggled := record.Marked{}
	for _, mark := range d.Marks {
		for p := range c.size {
			if slices.Contains(before[mark], p) != slices.Contains(after[mark], p) {
				toggled[mark] = append(toggled[mark], p)
			}
		}
	}
	step.Toggled = toggled.AsToggles()
	d.Steps = append(d.Steps, step)
}

func (c counters) move(states []record.State, p, coin int) record.Move {
	move := record.Move{Process: p, Action: "A", State: c.passed(states, p)}
	if c.lazy {
		move.Coins = []int{coin}
		if coin == 0 {
			move.State = states[p]
		}
	}
	return move
}

// run simulates from a random start, with a fault before each of faultsAt.
func (c counters) run(seed uint64, steps int, faultsAt ...int) *record.Document {
	random := rand.New(rand.NewPCG(seed, 0))
	states := make([]record.State, c.size)
	for p := range states {
		states[p] = c.randomState(random)
	}
	d := c.document(record.Run, states)
	for i := range steps {
		if slices.Contains(faultsAt, i) {
			fault := record.Step{Fault: true}
			for _, p := range random.Perm(c.size)[:1+c.size/4] {
				fault.Moves = append(fault.Moves, record.Move{Process: p, State: c.randomState(random)})
			}
			c.record(d, states, fault)
		}
		var step record.Step
		enabled := c.configuration(states).Marks[record.Enabled]
		surely := random.IntN(len(enabled))
		for j, p := range enabled {
			if j == surely || random.IntN(4) == 0 {
				step.Moves = append(step.Moves, c.move(states, p, random.IntN(2)))
			}
		}
		c.record(d, states, step)
	}
	return d
}

// trap is all that can follow a start when the daemon picks by a fixed rule.
func (c counters) trap(start []record.State, choose func(enabled []int) [][]int) *record.Document {
	d := c.document(record.Trap, start)
	d.Property, d.Reason = "converges:one-"+c.marks[0], "no configuration of the trap has exactly one "+c.marks[0]
	indices := map[string]int{}
	index := func(states []record.State) int {
		key := fmt.Sprint(states)
		if _, known := indices[key]; !known {
			indices[key], d.Trap = len(d.Trap), append(d.Trap, record.Node{Configuration: c.configuration(states)})
		}
		return indices[key]
	}
	for n := index(start); n < len(d.Trap); n++ {
		from := d.Trap[n]
		for _, processes := range choose(from.Marks[record.Enabled]) {
			pick, outcomes := record.Pick{Processes: processes, Actions: slices.Repeat([]string{"A"}, len(processes))}, 1
			if c.lazy {
				outcomes <<= len(processes)
			}
			for coins := range outcomes {
				states, outcome := slices.Clone(from.States), record.Outcome{Probability: 1 / float64(outcomes)}
				for i, p := range processes {
					move := c.move(from.States, p, coins>>i&1)
					states[p], outcome.Coins = move.State, append(outcome.Coins, move.Coins)
				}
				outcome.To = index(states)
				pick.Outcomes = append(pick.Outcomes, outcome)
			}
			d.Trap[n].Picks = append(d.Trap[n].Picks, pick)
		}
	}
	return d
}

// apart picks each marked process that would not run into the next one.
func (c counters) apart(enabled []int) (picks [][]int) {
	for _, p := range enabled {
		if !slices.Contains(enabled, (p+1)%c.size) {
			picks = append(picks, []int{p})
		}
	}
	return picks
}

// keptApart is a trap in which two marks never meet.
func (c counters) keptApart(picksPerNode int) *record.Document {
	states := make([]record.State, c.size)
	for p := range states {
		states[p] = record.State{int64((p + 2*p/c.size) % c.modulus)}
	}
	return c.trap(states, func(enabled []int) [][]int {
		picks := c.apart(enabled)
		return picks[:min(len(picks), picksPerNode)]
	})
}

func zeros(size int) []record.State { return slices.Repeat([]record.State{{0}}, size) }

// unfairTrace has p0 act once, and the last process at each of size steps.
func unfairTrace(size int) *record.Document {
	c, states := tokens(size), zeros(size)
	d := c.document(record.Trace, states)
	d.Property, d.Minimal, d.Sizes = "fair:n-2", true, fmt.Sprintf("%d..64", size)
	d.Reason = fmt.Sprintf("p%d acts %d times while p0 does not, but k = %d", size-1, size-1, size-2)
	for i := range size {
		var step record.Step
		for p := i; p < size; p++ {
			step.Moves = append(step.Moves, c.move(states, p, 1))
		}
		if i > 0 {
			step.Note = fmt.Sprintf("p%d: action %d since p0's", size-1, i)
		}
		c.record(d, states, step)
	}
	return d
}

// sparseTrace moves two processes of a ring of any size, in linear time.
func sparseTrace(size, steps int) *record.Document {
	d := tokens(size).document(record.Trace, zeros(size))
	d.Property, d.Open, d.Start.Marks = "fair:3", "smaller sizes were not proved", record.Marked{record.Enabled: {size / 2}}
	for i := range steps {
		d.Steps = append(d.Steps, record.Step{
			Moves:   []record.Move{{Process: size/2 + i%2, Action: "A", State: record.State{int64(1 - i/2%2)}}},
			Toggled: record.Marked{record.Enabled: {size / 2, size/2 + 1}}.AsToggles(),
		})
	}
	return d
}

func leadInTrap() *record.Document {
	c := privileges(4)
	d, states := c.keptApart(2), zeros(4)
	d.Daemon, d.Start = "bounded:2", c.configuration(states)
	for _, p := range []int{1, 3} {
		c.record(d, states, record.Step{Moves: []record.Move{c.move(states, p, 1)}})
	}
	d.Trap = c.trap(states, c.apart).Trap
	d.Trap[1].Counts = []record.Count{{Waiter: 2, Actor: 0, Times: 1}}
	return d
}

func terminalTrap() *record.Document {
	d := tokens(4).trap([]record.State{{0}, {1}, {2}, {1}}, func([]int) [][]int { return nil })
	d.Protocol, d.Property, d.Reason = "lights", "converges:all-green", "the configuration is not all green"
	d.Start.Marks, d.Trap[0].Marks, d.Marks, d.Roles = nil, nil, d.Marks[:1], []int{1, 0, 0, 0}
	d.Variables[0] = record.Variable{Name: "Lamp.Colour", Max: 2, Labels: map[int64]string{0: "red", 1: "amber", 2: "green"}}
	return d
}

const hostile = "::error ##[x]</script><script>alert(1)</script><!--\x1b[2J\n::stop&\"'\u202e\xff"

// hostileTrap has a dangerous name wherever a document has text.
func hostileTrap() *record.Document {
	c := privileges(4)
	c.name, c.variables, c.marks = hostile, []string{hostile}, []string{hostile}
	d := c.keptApart(1)
	c.record(d, slices.Clone(d.Start.States), record.Step{Moves: []record.Move{c.move(d.Start.States, 0, 0)}, Note: hostile})
	d.Property, d.Daemon, d.Reason, d.Open, d.Actions[0] = hostile, hostile, hostile, hostile, hostile
	d.Variables[0].Labels, d.Steps[0].Moves[0].Action = map[int64]string{0: "<b>", 1: "::#", 2: "#["}, hostile
	for _, node := range d.Trap {
		node.Picks[0].Actions[0] = hostile
	}
	return d
}

// networkTrap has every kind of event, and fields of 64 bits.
func networkTrap() *record.Document {
	d, err := record.Load("../record/testdata/network.json")
	if err != nil {
		panic(err)
	}
	return d
}

// networkTrace has the steps of networkTrap, and a dangerous name for each field if asked.
func networkTrace(name string) *record.Document {
	d := networkTrap()
	d.Kind, d.Trap, d.Property, d.Reason = record.Trace, nil, "always:one-token", "the ring ends outside one-token"
	if name != "" {
		d.Variables[0].Name, d.Network.Message[0].Name, d.Network.Message[0].Labels[0] = name, name, "<b>"
	}
	return d
}

// samples has a document of every shape that is drawn differently.
func samples() map[string]*record.Document {
	return map[string]*record.Document{
		"trace":          unfairTrace(3),
		"trace-wide":     unfairTrace(63),
		"trace-huge":     sparseTrace(1000, 300),
		"trap":           privileges(4).keptApart(1),
		"trap-cycle":     tokens(3).trap(zeros(3), func(enabled []int) [][]int { return [][]int{enabled} }),
		"trap-lead-in":   leadInTrap(),
		"trap-terminal":  terminalTrap(),
		"trap-actions":   lossyTrap(),
		"trap-far-apart": farApart(200),
		"trap-wide":      privileges(40).keptApart(2),
		"run":            layered(5).run(1, 7, 4),
		"run-step":       layered(63).run(3, 1),
		"run-long":       layered(64).run(2, 3000, 1000, 2200),
		"network-trap":   networkTrap(),
		"network-trace":  networkTrace(""),
		"hostile":        hostileTrap(),
	}
}
