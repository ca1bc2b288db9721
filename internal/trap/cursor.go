package trap

import (
	"encoding/binary"
	"math/bits"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/properties"
)

// maxJointOutcomes bounds the outcomes of a pick that a game with a budget takes.
const maxJointOutcomes = 1 << 12

// cursor is the node being expanded, unpacked. A node's key is its states, width
// bytes each, and then its counts.
type cursor struct {
	width   int
	states  []engine.State
	counts  engine.Counts
	cells   []engine.Cell
	tally   engine.Tally
	enabled []int
	listed  [][]int // its preferred picks, or all that Options.Picks gives

	key      []byte
	next     []engine.State
	branches [][]engine.Branch
	choice   []int
	to       []uint32
	buffer   []int
	waiting  []int
	after    engine.Counts
}

func newCursor(m *engine.Model) cursor {
	return cursor{
		width:  max(1, (bits.Len64(m.States-1)+7)/8),
		states: make([]engine.State, m.N), next: make([]engine.State, m.N), cells: make([]engine.Cell, m.N),
	}
}

func (c *cursor) encode(key []byte, states []engine.State) []byte {
	key = append(key[:0], make([]byte, len(states)*c.width)...)
	for p, s := range states {
		c.put(key, p, s)
	}
	return key
}

func (c *cursor) put(key []byte, p int, s engine.State) {
	for i := range c.width {
		key[p*c.width+i] = byte(s >> (8 * i))
	}
}

func encodeCounts(key []byte, counts engine.Counts) []byte {
	for _, c := range counts {
		for _, number := range [...]int{c.Waiter, c.Actor, c.Times} {
			key = binary.AppendUvarint(key, uint64(number))
		}
	}
	return key
}

// decode unpacks a key into states, and appends its counts.
func (c *cursor) decode(key string, states []engine.State, counts engine.Counts) engine.Counts {
	for p := range states {
		s := engine.State(key[p*c.width])
		for i := 1; i < c.width; i++ {
			s |= engine.State(key[p*c.width+i]) << (8 * i)
		}
		states[p] = s
	}
	for rest := []byte(key[len(states)*c.width:]); len(rest) > 0; {
		var numbers [3]int
		for i := range numbers {
			number, size := binary.Uvarint(rest)
			numbers[i], rest = int(number), rest[size:]
		}
		counts = append(counts, properties.Count{Waiter: numbers[0], Actor: numbers[1], Times: numbers[2]})
	}
	return counts
}

// load points the cursor at a node.
func (g *game) load(v uint32) {
	n := &g.nodes[v]
	g.counts = g.decode(n.key, g.states, g.counts[:0])
	g.key = append(g.key[:0], n.key[:g.N*g.width]...)
	copy(g.next, g.states)
	g.Scan(g.states, g.cells, &g.tally)
	g.enabled, n.leader = g.enabled[:0], -1
	hasLeader := g.goal.Kind == core.EventuallyUnique && g.tally[g.goal.Atom] == 1
	for p, cell := range g.cells {
		if cell.Enabled() {
			g.enabled = append(g.enabled, p)
		}
		if hasLeader && cell.Labels()>>g.goal.Atom&1 == 1 {
			n.leader = int32(p)
		}
	}
	if g.Daemon.Kind == core.WeaklyFair && n.enabled == nil {
		for _, p := range g.enabled {
			n.enabled = append(n.enabled, int32(p))
		}
	}
	if g.listed = g.preferred[string(g.key)]; g.Picks != nil {
		g.listed = g.Picks(g.states, g.counts)
	}
	g.spent += g.scanCost()
}

// scanCost is what looking at a whole configuration counts for, in successors.
func (g *game) scanCost() int {
	if g.Tabled() && !g.goal.Opaque() {
		return g.N / 32
	}
	return g.N / 2
}

// successors lists the nodes that a pick may lead to, or gives up at a lost one.
func (g *game) successors(pick []int) (to []uint32, safe bool) {
	g.branches, g.choice, g.to = g.branches[:0], g.choice[:0], g.to[:0]
	outcomes := 1
	for _, p := range pick {
		if !g.cells[p].Enabled() {
			return nil, false // a listed pick, and a guard that has since failed or changed its mind
		}
		branches := g.Rule(g.ViewOf(g.states, p), g.cells[p]).Branches
		if outcomes *= len(branches); outcomes > min(maxJointOutcomes, g.Budget) && g.Budget != Unlimited {
			return nil, false
		}
		g.branches, g.choice = append(g.branches, branches), append(g.choice, 0)
	}
	safe = true
	for ; outcomes > 0 && safe; outcomes-- {
		carry := true
		for i, p := range pick {
			g.next[p] = g.branches[i][g.choice[i]].Next
			g.put(g.key, p, g.next[p])
			if carry {
				g.choice[i] = (g.choice[i] + 1) % len(g.branches[i])
				carry = g.choice[i] == 0
			}
		}
		v := g.intern(pick)
		g.to, safe = append(g.to, v), !g.nodes[v].lost
	}
	for _, p := range pick {
		g.next[p] = g.states[p]
		g.put(g.key, p, g.next[p])
	}
	return g.to, safe
}

// intern returns the node of the successor now in next and key.
func (g *game) intern(pick []int) uint32 {
	key := g.key
	if g.Daemon.Kind == core.Bounded {
		g.waiting = g.waiting[:0]
		for _, p := range g.enabled {
			if g.Cell(g.ViewOf(g.next, p)).Enabled() {
				g.waiting = append(g.waiting, p)
			}
		}
		g.after = g.counts.After(g.after[:0], pick, g.waiting)
		key = encodeCounts(key, g.after)
		g.key = key[:len(g.key)]
	}
	g.spent += 1 + len(pick)/8 + len(g.after)/8
	if v, known := g.index[string(key)]; known {
		return v
	}
	if g.goal.Opaque() {
		g.spent += g.scanCost()
	}
	tally := g.tallyAfter(pick)
	return g.add(string(key), g.forbidden(g.next, &tally))
}

// tallyAfter updates the cursor's tally round the movers alone.
func (g *game) tallyAfter(pick []int) engine.Tally {
	tally := g.tally
	first := pick[0] - 1
	for done, i := first-1, 0; i < len(pick); i++ {
		for at := max(done+1, pick[i]-1); at <= pick[i]+1 && at < first+g.N; at++ {
			p := (at + g.N) % g.N
			tally.Add(g.cells[p].Labels(), -1)
			tally.Add(g.Cell(g.ViewOf(g.next, p)).Labels(), 1)
			done = at
		}
	}
	return tally
}
