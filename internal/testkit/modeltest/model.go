package modeltest

import (
	"cmp"
	"fmt"
	"iter"
	"math/bits"
	"slices"

	"github.com/ringcheck/ringcheck/ring"
)

// Model is every position that the daemon can reach in a case, with every step.
type Model struct {
	Case
	nodes []node
	index map[position]int
	// starts is how many nodes, from the first, have zero counts: one for each
	// configuration.
	starts int
	facts  map[[MaxSize]State]*facts
	limit  int // the K of a bounded daemon, or 0
}

type position struct {
	states [MaxSize]State
	counts [MaxSize][MaxSize]uint8 // by waiter and actor
	// pending holds those whom the current round waits for, if rounds are counted.
	pending uint
}

// facts is what the user's code says of a configuration. Sets of processes are bits.
type facts struct {
	config           ring.Config[State]
	outcomes         [MaxSize][]ring.Outcome[State]
	enabled, holders uint
	from, to         bool
	// exists is false outside the assumption, where no step begins.
	exists bool
}

type node struct {
	position
	*facts
	picks []pick
}

type pick struct {
	movers  uint
	actions [MaxSize]int // of the movers
	cost    int
	edges   []edge
}

type edge struct {
	to          int
	probability float64
}

// Model lists the case's positions. It fails if the protocol is malformed.
func (c Case) Model() (*Model, error) {
	if c.N > MaxSize {
		return nil, fmt.Errorf("a ring of %d is past the naive solver's limit of %d", c.N, MaxSize)
	}
	if err := c.Protocol.Validate(c.N); err != nil {
		return nil, err
	}
	m := &Model{Case: c, index: map[position]int{}, facts: map[[MaxSize]State]*facts{}}
	_, _ = fmt.Sscanf(string(c.Daemon), "bounded:%d", &m.limit) // other daemons leave it 0
	for states := range c.configurations() {
		if err := m.addStart(states); err != nil {
			return nil, err
		}
	}
	m.starts = len(m.nodes)
	for v := 0; v < len(m.nodes); v++ {
		from := m.nodes[v]
		for movers := uint(1); movers < 1<<c.N; movers++ {
			if !from.exists || !m.legal(from, movers) {
				continue
			}
			for _, k := range m.withActions(from, pick{movers: movers, cost: m.cost(from, movers)}, 0) {
				k.edges = m.outcomes(from, k, from.states, 0, 1)
				m.nodes[v].picks = append(m.nodes[v].picks, k)
			}
		}
	}
	return m, nil
}

// withActions lists the ways to give actions to the movers from process p on.
func (m *Model) withActions(from node, k pick, p int) (picks []pick) {
	switch {
	case p == m.N:
		return []pick{k}
	case !has(k.movers, p):
		return m.withActions(from, k, p+1)
	}
	for action := range m.Protocol.Actions {
		if from.allows(p, action) {
			k.actions[p] = action
			picks = append(picks, m.withActions(from, k, p+1)...)
		}
	}
	return picks
}

func (f *facts) allows(p, action int) bool {
	return slices.ContainsFunc(f.outcomes[p], func(o ring.Outcome[State]) bool { return o.Action == action })
}

func (m *Model) countsRounds() bool {
	return m.Unit == ring.Rounds && (m.Kind == ConvergesIn || m.Kind == Converges || m.Kind == Attracts)
}

func (m *Model) cost(from node, movers uint) int {
	switch {
	case m.Unit == ring.Moves:
		return bits.OnesCount(movers)
	case m.countsRounds() && from.pending != 0:
		return 0
	}
	return 1
}

// configurations yields every configuration of the case's ring.
func (c Case) configurations() iter.Seq[[MaxSize]State] {
	var least State
	if c.Protocol.Min != nil {
		least = c.Protocol.Min(c.N)
	}
	most := c.Protocol.Max(c.N)
	values := State{most.A - least.A + 1, most.B - least.B + 1}
	return func(yield func([MaxSize]State) bool) {
		for number := 0; ; number++ {
			var states [MaxSize]State
			rest := number
			for p := range c.N {
				rest, states[p].A = rest/values.A, least.A+rest%values.A
				rest, states[p].B = rest/values.B, least.B+rest%values.B
			}
			if rest > 0 || !yield(states) {
				return
			}
		}
	}
}

func (m *Model) addStart(states [MaxSize]State) (err error) {
	f := &facts{config: m.Protocol.Config(states[:m.N]...)}
	for p := range m.N {
		if f.outcomes[p], err = m.Protocol.Outcomes(f.config.View(p)); err != nil {
			return err
		}
		if f.outcomes[p] = merged(f.outcomes[p]); len(f.outcomes[p]) > 0 {
			f.enabled |= 1 << p
		}
		if m.Holds(f.config.View(p)) {
			f.holders |= 1 << p
		}
	}
	f.from, f.to = m.From.Holds(f.config), m.To.Holds(f.config)
	f.exists = m.exists(f.config)
	m.facts[states] = f
	m.nodeAt(position{states: states})
	return nil
}

// merged keeps one outcome for each action and next state.
func merged(outcomes []ring.Outcome[State]) (distinct []ring.Outcome[State]) {
	for _, o := range outcomes {
		if at := slices.IndexFunc(distinct, func(d ring.Outcome[State]) bool { return d.Next == o.Next && d.Action == o.Action }); at >= 0 {
			distinct[at].Probability += o.Probability
		} else {
			distinct = append(distinct, o)
		}
	}
	return distinct
}

func (m *Model) nodeAt(at position) int {
	v, known := m.index[at]
	if !known {
		v = len(m.nodes)
		m.index[at], m.nodes = v, append(m.nodes, node{position: at, facts: m.facts[at.states]})
	}
	return v
}

func has(set uint, p int) bool { return set>>p&1 == 1 }

func (m *Model) legal(at node, movers uint) bool {
	if movers&^at.enabled != 0 {
		return false
	}
	switch m.Daemon {
	case ring.Central, ring.FairCentral:
		return bits.OnesCount(movers) == 1
	case ring.Synchronous:
		return movers == at.enabled
	default:
	}
	for p := range m.N {
		if m.Daemon == ring.LocallyCentral && has(movers, p) && has(movers, (p+1)%m.N) {
			return false
		}
		for q := range m.N {
			if m.limit > 0 && has(at.enabled&^movers, p) && has(movers, q) && int(at.counts[p][q])+1 > m.limit {
				return false
			}
		}
	}
	return true
}

// outcomes tosses the coins of the movers from process p on.
func (m *Model) outcomes(from node, k pick, next [MaxSize]State, p int, probability float64) (edges []edge) {
	switch {
	case p == m.N:
		return []edge{{m.nodeAt(m.after(from, k.movers, next)), probability}}
	case !has(k.movers, p):
		return m.outcomes(from, k, next, p+1, probability)
	}
	for _, o := range from.outcomes[p] {
		if o.Action == k.actions[p] {
			next[p] = o.Next
			edges = append(edges, m.outcomes(from, k, next, p+1, probability*o.Probability)...)
		}
	}
	return edges
}

func (m *Model) after(from node, movers uint, next [MaxSize]State) position {
	to := position{states: next}
	waiting := from.enabled & m.facts[next].enabled &^ movers
	if m.countsRounds() {
		to.pending = waiting & cmp.Or(from.pending, from.enabled)
	}
	if m.limit == 0 {
		return to
	}
	for p := range m.N {
		for q := 0; q < m.N && has(waiting, p); q++ {
			if to.counts[p][q] = from.counts[p][q]; has(movers, q) {
				to.counts[p][q]++
			}
		}
	}
	return to
}

// where lists the starts that pass a test.
func (m *Model) where(test func(node) bool) (starts []int) {
	for v, n := range m.nodes[:m.starts] {
		if n.exists && test(n) {
			starts = append(starts, v)
		}
	}
	return starts
}

// premised lists the starts of which a Converges or Attracts speaks.
func (m *Model) premised() []int {
	return m.where(func(n node) bool { return n.from || m.Kind != Attracts })
}

// reachable marks the nodes to which some picks lead from roots, through allowed
// nodes alone.
func (m *Model) reachable(roots []int, allowed func(v int) bool, picks func(v int) []pick) []bool {
	seen := make([]bool, len(m.nodes))
	var visit func(v int)
	visit = func(v int) {
		if seen[v] || !allowed(v) {
			return
		}
		seen[v] = true
		for _, k := range picks(v) {
			for _, e := range k.edges {
				visit(e.to)
			}
		}
	}
	for _, v := range roots {
		visit(v)
	}
	return seen
}

// unconverged marks the nodes that runs from some starts meet before To.
func (m *Model) unconverged(starts []int) []bool {
	return m.reachable(starts, func(v int) bool { return !m.nodes[v].to }, func(v int) []pick { return m.nodes[v].picks })
}
