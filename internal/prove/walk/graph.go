package walk

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/prove/table"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// The two ends of every path.
const (
	Source = iota
	Sink
)

// Graph is a walk written out whole. It has a path of N edges from Source to Sink for each
// step of a ring of N that it holds, for every N from 3 on.
type Graph struct {
	Nodes int
	Edges []Edge
	// Windows lists the surroundings that processes have in it.
	Windows []verify.Surroundings
}

// Edge is the part that one process has in a step.
type Edge struct {
	From, To int32
	// Before and After are places in Windows.
	Before, After int32
	// Moves is 1 if the process acts.
	Moves int32
}

// Question says which steps a graph is to hold, and what its windows tell.
type Question struct {
	// The steps lead from Before, within the assumption, to After, on rings of these Sizes.
	Before, After verify.Formula
	Sizes         verify.Lengths
	// Token and Coins are as in [verify.Levels]. Tokens has windows tell where tokens lie.
	Token  int
	Coins  []uint16
	Tokens bool
	// Victim marks one process that has the claim's atom neither before nor after.
	Victim bool
	// TwoWay puts the right neighbour in the windows, even if the table is one-way.
	TwoWay bool
}

// change is a process's letters before and after a step.
type change struct{ was, is table.Letter }

// position is a node of a graph.
type position struct {
	// last and first are guessed, and close the ring. The process to be read has left to
	// its left. On a two-way ring it is self.
	last, first, left, self change
	before, after           standing
	// length is the entry of Sizes that speaks for the processes so far, and read counts
	// them up to 2.
	length uint16
	read   uint8
	pick   table.Pick
	// seen and promised have a bit for before the step and one for after: that a token lies
	// among the processes so far, and among the rest.
	seen, promised uint8
	// victim is 2 once the victim has been passed.
	victim uint8
	_      uint8
}

// grapher builds one graph.
type grapher struct {
	*stepper
	Question
	task    *verify.Table
	atom    table.Labels
	changes []change

	graph     *Graph
	positions []position
	numbers   map[position]int32
	windows   map[verify.Surroundings]int32
}

// Graph returns the steps that a question asks for, or nil if the meter stops.
func (c *Class) Graph(q Question) *Graph {
	s := c.solver
	walked := query{before: c.assumed(q.Before), step: true, after: q.After, twoWay: q.TwoWay, anySize: true}
	g := &grapher{
		stepper: newStepper(walked, s.table, s.daemon, s.meter), Question: q, task: c.task.Table, atom: table.Atom(c.task.Claim.Atom),
		changes: c.changes(), graph: new(Graph), positions: make([]position, Sink+1),
		numbers: map[position]int32{}, windows: map[verify.Surroundings]int32{},
	}
	g.begin()
	for from := int32(Sink + 1); int(from) < len(g.positions) && s.meter.Spend(2*len(g.changes)); from++ {
		at := g.positions[from]
		for _, next := range g.changes {
			g.read(from, at, next, verify.Middle)
		}
		switch {
		case at.read < 2:
		case !g.twoWay:
			g.read(from, at, at.last, verify.Last)
		case at.self == at.last:
			g.read(from, at, at.first, verify.Last)
		}
	}
	s.meter.Hold(-entryBytes*int64(len(g.positions)) - edgeBytes*int64(len(g.graph.Edges)))
	if s.meter.Stopped() {
		return nil
	}
	g.graph.Nodes = len(g.positions)
	s.meter.Spend(4 * len(g.graph.Edges))
	return g.graph.Trim()
}

const edgeBytes = 60

// changes lists all that any process can do in a step.
func (c *Class) changes() (changes []change) {
	t := c.task.Table
	seen := map[change]bool{}
	for index, rule := range t.Rule {
		self := table.Letter(t.View(index).Self)
		seen[change{self, self}] = true
		for _, action := range t.Rules[rule] {
			for _, next := range action.Next {
				seen[change{self, table.Letter(next)}] = true
			}
		}
	}
	for c := range seen {
		changes = append(changes, c)
	}
	slices.SortFunc(changes, func(a, b change) int { return int(a.was)<<16 + int(a.is) - int(b.was)<<16 - int(b.is) })
	c.solver.meter.Spend(lookupWork * len(t.Rule))
	return changes
}

// begin reads process 0, after every guess.
func (g *grapher) begin() {
	firsts := []change{{}}
	if g.twoWay {
		firsts = g.changes
	}
	// Paid in advance, so that a graph that is out of reach costs nothing.
	if !g.meter.Spend(16 * len(g.changes) * len(g.changes) * len(firsts)) {
		return
	}
	for _, last := range g.changes {
		for _, first := range firsts {
			at := position{last: last, first: first, left: last, self: first, before: g.before.start, after: g.after.start}
			for _, next := range g.changes {
				g.read(Source, at, next, verify.First)
			}
		}
	}
}

// read adds the edges of the process whose views one more change completes.
func (g *grapher) read(from int32, at position, next change, place verify.Place) {
	left, self, right := at.left, next, change{}
	at.left = next
	if g.twoWay {
		self, right = at.self, next
		at.left, at.self = self, right
	}
	class := g.table.Class[[...]int{verify.First: 0, verify.Middle: 1, verify.Last: 3}[place]]
	was := g.table.RowIndex(table.View{Class: class, Left: left.was, Self: self.was, Right: right.was})
	if self.is != self.was && !slices.Contains(g.table.Rows[was].Next, self.is) {
		return
	}
	is := g.table.RowIndex(table.View{Class: class, Left: left.is, Self: self.is, Right: right.is})
	at.before, at.after = g.before.add(at.before, g.mark[was]), g.after.add(at.after, g.mark[is])
	at.length, at.read = at.length+1, min(at.read+1, 2)
	if int(at.length) == len(g.Sizes.Listed) {
		at.length = uint16(g.Sizes.Loop)
	}
	ends := place == verify.Last
	couldEnd := g.before.holds[at.before] && g.after.holds[at.after] && g.Sizes.Listed[at.length]
	if at.before == lost || at.after == lost || ends && !couldEnd {
		return
	}
	p := process{from: from, rows: [2]*table.Row{&g.table.Rows[was], &g.table.Rows[is]}, windows: [2]verify.Surroundings{
		{Place: place, Left: verify.State(left.was), Self: verify.State(self.was), Right: verify.State(right.was)},
		{Place: place, Left: verify.State(left.is), Self: verify.State(self.is), Right: verify.State(right.is)},
	}}
	pick := at.pick
	try := func(extended table.Pick, legal bool) {
		// Once the only mover has been read, no guess may hold another change.
		clash := g.daemon.Single && extended.AnyMoved() && !ends && (right.was != right.is || at.last.was != at.last.is)
		if legal && !clash && (!ends || extended.Complete()) {
			at.pick = g.daemon.Essential(extended)
			g.markVictim(at, p)
		}
	}
	if self.is == self.was {
		try(g.daemon.Stay(pick, p.rows[0]))
	}
	if p.moves = 1; g.canMove(p, at.seen&1, pick) {
		try(g.daemon.Move(pick, p.rows[0]))
	}
}

// process is an edge in the making. Its pairs are for before the step, and after.
type process struct {
	from, moves int32
	rows        [2]*table.Row
	windows     [2]verify.Surroundings
}

// canMove reports whether some action leads where the process goes, with the coins asked for.
func (g *grapher) canMove(p process, tokenSeen uint8, pick table.Pick) bool {
	w, next := p.windows[0], table.Letter(p.windows[1].Self)
	if g.Coins == nil {
		return slices.Contains(p.rows[0].Next, next)
	}
	entry := 4*g.task.Index(verify.View{Place: w.Place, Left: w.Left, Self: w.Self, Right: w.Right}) + int(tokenSeen)
	if pick.AnyMoved() {
		entry += 2
	}
	return slices.ContainsFunc(p.rows[0].Actions, func(outcomes []table.Letter) bool {
		return outcomes[int(g.Coins[entry])%len(outcomes)] == next
	})
}

// markVictim goes on with the process as the victim, and as none.
func (g *grapher) markVictim(at position, p process) {
	p.windows[0].Victim, p.windows[1].Victim = int32(at.victim), int32(at.victim)
	seeking := g.Victim && at.victim == 0
	if !seeking || p.windows[0].Place != verify.Last {
		g.guessTokens(at, p)
	}
	if seeking && (p.rows[0].Labels|p.rows[1].Labels)&g.atom == 0 {
		at.victim, p.windows[0].Victim, p.windows[1].Victim = 2, 1, 1
		g.guessTokens(at, p)
	}
}

// guessTokens adds an edge for each guess of whether tokens lie further on.
func (g *grapher) guessTokens(at position, p process) {
	var here uint8
	for side, row := range p.rows {
		if row.Labels&table.Atom(g.Token) != 0 {
			here |= 1 << side
		}
	}
	if !g.Tokens {
		if g.Coins != nil {
			at.seen |= here & 1
		}
		g.addEdge(at, p)
		return
	}
	for further := range uint8(4) {
		if p.from != Source && here|further != at.promised || further != 0 && p.windows[0].Place == verify.Last {
			continue
		}
		to := at
		to.seen, to.promised = at.seen|here, further
		for side := range p.windows {
			p.windows[side].Tokens = int32(at.seen>>side&1 + further>>side&1*2)
		}
		g.addEdge(to, p)
	}
}

func (g *grapher) addEdge(to position, p process) {
	e := Edge{From: p.from, To: Sink, Before: g.window(p.windows[0]), After: g.window(p.windows[1]), Moves: p.moves}
	if p.windows[0].Place != verify.Last {
		if e.To = g.numbers[to]; e.To == Source {
			e.To = int32(len(g.positions))
			g.numbers[to], g.positions = e.To, append(g.positions, to)
			g.meter.Hold(entryBytes)
		}
	}
	g.graph.Edges = append(g.graph.Edges, e)
	g.meter.Spend(4 * lookupWork)
	g.meter.Hold(edgeBytes)
}

func (g *grapher) window(w verify.Surroundings) int32 {
	number, known := g.windows[w]
	if !known {
		number = int32(len(g.graph.Windows))
		g.windows[w], g.graph.Windows = number, append(g.graph.Windows, w)
	}
	return number
}

// Trim keeps the edges that lie on a path from Source to Sink, and numbers the nodes afresh.
func (g *Graph) Trim() *Graph {
	reached, reaches := make([]bool, g.Nodes), make([]bool, g.Nodes)
	reached[Source], reaches[Sink] = true, true
	for changed := true; changed; {
		changed = false
		for i, e := range g.Edges {
			if reached[e.From] && !reached[e.To] {
				reached[e.To], changed = true, true
			}
			if e = g.Edges[len(g.Edges)-1-i]; reaches[e.To] && !reaches[e.From] {
				reaches[e.From], changed = true, true
			}
		}
	}
	kept, number := &Graph{Windows: g.Windows}, make([]int32, g.Nodes)
	for n := range number {
		if number[n] = int32(kept.Nodes); n <= Sink || reached[n] && reaches[n] {
			kept.Nodes++
		}
	}
	for _, e := range g.Edges {
		if reached[e.From] && reaches[e.To] {
			e.From, e.To = number[e.From], number[e.To]
			kept.Edges = append(kept.Edges, e)
		}
	}
	return kept
}
