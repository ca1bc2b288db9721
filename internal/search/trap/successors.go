package trap

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
)

// maxJointOutcomes bounds the outcomes of a pick that a game with a budget takes.
const maxJointOutcomes = 1 << 12

func (o *Options) mostOutcomes() int {
	if o.AnyPick || o.Budget == Unlimited {
		return o.Budget
	}
	return min(maxJointOutcomes, o.Budget)
}

// cursor is the node being expanded, unpacked.
type cursor struct {
	states  []engine.State
	counts  daemon.Counts
	cells   []engine.Cell
	tally   engine.Tally
	enabled []int
	listed  []daemon.Pick // its preferred picks, or all that Options.Picks gives

	// The rest is scratch. next and key are the successor being looked at.
	wish     daemon.Pick
	builder  daemon.Builder
	key      []byte
	next     []engine.State
	branches [][]engine.Branch
	choice   []int
	to       []uint32
	waiting  []int
	after    daemon.Counts
}

func newCursor(p *engine.Problem) cursor {
	return cursor{
		states: make([]engine.State, p.N), next: make([]engine.State, p.N), cells: make([]engine.Cell, p.N),
		builder: p.Daemon.NewBuilder(p.N),
	}
}

// load points the cursor at a node.
func (g *game) load(v uint32) {
	n, c := &g.nodes[v], &g.at
	c.counts = g.keys.decode(n.key, c.states, c.counts[:0])
	c.key = append(c.key[:0], n.key[:g.eval.N*g.keys.width]...)
	copy(c.next, c.states)
	g.eval.Scan(c.states, c.cells, &c.tally)
	c.enabled = c.enabled[:0]
	for p, cell := range c.cells {
		if cell.Enabled() {
			c.enabled = append(c.enabled, p)
		}
	}
	n.settledOn = g.settledOn()
	if g.eval.Daemon.Fair && n.due == nil {
		n.due = g.eval.AppendDue(nil, c.states, c.cells)
	}
	if g.options.Picks != nil {
		c.listed = g.options.Picks(c.states, c.counts)
	} else {
		c.listed = g.preferred[string(c.key)]
	}
	g.spent += g.scanCost()
}

// settledOn returns a node's settledOn for the cursor's configuration.
func (g *game) settledOn() int32 {
	c := &g.at
	switch {
	case g.goal.Trap != goal.NeverSettles || !g.goal.Settled(g.eval.Standing(g.goal, c.states, &c.tally)):
		return unsettled
	case g.goal.HasHolders():
		return int32(slices.IndexFunc(c.cells, func(cell engine.Cell) bool { return cell.Has(g.goal.Atom) }))
	}
	return 0
}

// scanCost is what looking at a whole configuration counts for, in successors.
func (g *game) scanCost() int {
	if g.eval.Tabled() && !g.opaque {
		return g.eval.N / processesPerLook
	}
	return g.eval.N / 2
}

// successors lists the nodes that a pick may lead to, or gives up at a lost one.
func (g *game) successors(pick daemon.Pick) (to []uint32, safe bool) {
	c := &g.at
	c.branches = c.branches[:0]
	c.choice = c.choice[:0]
	c.to = c.to[:0]
	outcomes := 1
	for _, m := range pick {
		rule := g.eval.RuleFor(g.eval.ViewOf(c.states, m.Process), c.cells[m.Process], m.Action)
		if rule == nil {
			return nil, false // a listed pick, and a guard that has since failed or changed its mind
		}
		outcomes *= len(rule.Branches)
		if outcomes > g.options.mostOutcomes() {
			return nil, false
		}
		c.branches = append(c.branches, rule.Branches)
		c.choice = append(c.choice, 0)
	}
	for safe = true; outcomes > 0 && safe; outcomes-- {
		carry := true
		for i, m := range pick {
			g.setNext(m.Process, c.branches[i][c.choice[i]].Next)
			if carry {
				c.choice[i] = (c.choice[i] + 1) % len(c.branches[i])
				carry = c.choice[i] == 0
			}
		}
		v := g.intern(pick)
		c.to = append(c.to, v)
		safe = !g.nodes[v].lost
	}
	for _, m := range pick {
		g.setNext(m.Process, c.states[m.Process])
	}
	return c.to, safe
}

func (g *game) setNext(p int, s engine.State) {
	g.at.next[p] = s
	g.keys.put(g.at.key, p, s)
}

// intern returns the node of the successor now in the cursor's next and key.
func (g *game) intern(pick daemon.Pick) uint32 {
	c := &g.at
	key := c.key
	if g.eval.Daemon.Bound > 0 {
		c.waiting = c.waiting[:0]
		for _, p := range c.enabled {
			if g.eval.Cell(g.eval.ViewOf(c.next, p)).Enabled() {
				c.waiting = append(c.waiting, p)
			}
		}
		c.after = c.counts.After(c.after[:0], pick, c.waiting)
		key = appendCounts(key, c.after)
		c.key = key[:len(c.key)] // keeps the array if it has grown
	}
	const partsPerUnit = 8
	g.spent += 1 + len(pick)/partsPerUnit + len(c.after)/partsPerUnit
	if v, known := g.index[string(key)]; known {
		return v
	}
	if g.opaque {
		g.spent += g.scanCost()
	}
	tally := g.tallyAfter(pick)
	return g.add(string(key), g.forbidden(c.next, &tally))
}

// tallyAfter updates the cursor's tally round the movers alone.
func (g *game) tallyAfter(pick daemon.Pick) engine.Tally {
	c, n := &g.at, g.eval.N
	tally := c.tally
	first := pick[0].Process - 1
	done := first - 1
	for _, m := range pick {
		for at := max(done+1, m.Process-1); at <= m.Process+1 && at < first+n; at++ {
			p := (at + n) % n
			tally.Add(c.cells[p].Labels(), -1)
			tally.Add(g.eval.Cell(g.eval.ViewOf(c.next, p)).Labels(), 1)
			done = at
		}
	}
	return tally
}
