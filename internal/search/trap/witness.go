package trap

import (
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
)

// witness returns a trap with the shortest lead-in at hand.
func (g *game) witness(ctx context.Context, lead *engine.Witness, c *component) *engine.Witness {
	if entry, ok := g.directEntry(c); ok && !g.options.KeepLead {
		trap := g.listNodes(c, entry)
		return &engine.Witness{Start: trap[0].States, Trap: trap}
	}
	path, entry := g.pathTo(c)
	w := &engine.Witness{Start: lead.Start, Steps: slices.Concat(lead.Steps, path), Trap: g.listNodes(c, entry)}
	if g.goal.HasPremise || g.options.KeepLead {
		return w
	}
	// Only the last steps set the counts; starting later only loosens the daemon.
	for keep := 1; keep < len(w.Steps); keep += 1 + keep/8 {
		from := len(w.Steps) - keep
		start := w.At(from)
		if _, counts := g.replay(ctx, start, w.Steps[from:]); slices.Equal(counts, w.Trap[0].Counts) {
			w.Start = start
			w.Steps = w.Steps[from:]
			break
		}
	}
	return w
}

// directEntry returns the least node of a trap that can itself be the start.
func (g *game) directEntry(c *component) (entry uint32, ok bool) {
	var least []engine.State
	for _, v := range c.nodes {
		if len(g.keys.decode(g.nodes[v].key, g.at.states, nil)) > 0 || ok && slices.Compare(g.at.states, least) >= 0 {
			continue
		}
		if g.goal.HasPremise {
			g.eval.Scan(g.at.states, g.at.cells, &g.at.tally)
			if !g.eval.Satisfies(g.goal.From, g.at.states, &g.at.tally) {
				continue
			}
		}
		entry = v
		least = append(least[:0], g.at.states...)
		ok = true
	}
	return entry, ok
}

// pathTo returns the fewest steps from the root into a trap, and where they enter.
func (g *game) pathTo(c *component) (steps [][]engine.Move, entry uint32) {
	via, queue := map[uint32]uint32{root: 0}, []uint32{root}
	for i := 0; !has(c.nodes, entry); entry = queue[i] {
		for _, k := range g.nodes[entry].picks {
			for _, to := range g.picks[k].to {
				if _, seen := via[to]; !seen {
					via[to] = k
					queue = append(queue, to)
				}
			}
		}
		i++
	}
	for v := entry; v != root; v = g.picks[via[v]].node {
		g.keys.decode(g.nodes[v].key, g.at.states, nil)
		var step []engine.Move
		for _, m := range g.picks[via[v]].movers {
			step = append(step, engine.Move{Process: m.Process, Action: m.Action, Next: g.at.states[m.Process]})
		}
		steps = append(steps, step)
	}
	slices.Reverse(steps)
	return steps, entry
}

// listNodes lists a trap's nodes in the order in which they are met from entry.
func (g *game) listNodes(c *component, entry uint32) (trap []engine.Node) {
	seen, queue := map[uint32]bool{entry: true}, []uint32{entry}
	for i := 0; i < len(queue); i++ {
		n := &g.nodes[queue[i]]
		listed := engine.Node{States: make([]engine.State, g.eval.N)}
		listed.Counts = g.keys.decode(n.key, listed.States, nil)
		for _, k := range n.picks {
			if !has(c.picks, k) {
				continue
			}
			listed.Picks = append(listed.Picks, g.picks[k].movers)
			for _, to := range g.picks[k].to {
				if !seen[to] {
					seen[to] = true
					queue = append(queue, to)
				}
			}
		}
		trap = append(trap, listed)
	}
	return trap
}

// Reduce returns a trap no larger than w's, at the same ring size, and as small
// as the budget lets it find.
func Reduce(ctx context.Context, e *engine.Evaluator, w *engine.Witness, budget int) (*engine.Witness, error) {
	if len(w.Trap[0].Picks) == 0 {
		return w, nil
	}
	o := Options{Victim: victim(e, w.Trap), Smallest: true, Preferred: w.Trap, Budget: budget / int(Orders+1)}
	lead := &engine.Witness{Start: w.Start, Steps: w.Steps}
	for attempt := range Orders + 1 {
		found, _, err := Find(ctx, e, lead, o)
		if err != nil {
			return w, err
		}
		if found != nil && found.Compare(w, e.Numbering) <= 0 && (len(found.Trap) < len(w.Trap) || picks(found) <= picks(w)) {
			w = found
		}
		o.Preferred = nil
		o.Order = attempt
	}
	return w, nil
}

func picks(w *engine.Witness) (n int) {
	for _, node := range w.Trap {
		n += len(node.Picks)
	}
	return n
}

// victim returns a process that a trap never serves, if the goal has one.
func victim(e *engine.Evaluator, trap []engine.Node) int {
	served, g := make([]bool, e.N), &e.Goals[0]
	for _, node := range trap {
		if g.Trap == goal.VictimNeverActs {
			for _, m := range slices.Concat(node.Picks...) {
				served[m.Process] = true
			}
		}
		for p := 0; p < e.N && g.Trap == goal.VictimNeverHolds; p++ {
			served[p] = served[p] || e.Cell(e.ViewOf(node.States, p)).Has(g.Atom)
		}
	}
	return max(0, slices.Index(served, false))
}
