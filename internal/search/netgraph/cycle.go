package netgraph

import (
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/model/netsim"
)

// homesPerComponent is the most nodes of one component from which a cycle is sought.
const homesPerComponent = 32

// smallestTrap returns a fair cycle with a flaw in a region, or nil. After the first, it
// spends some work on finding a smaller one.
func (a *analysis) smallestTrap(region []int32, flawed flaw, extraWork int64) (best *netsim.Run) {
	components := a.fairComponents(region, flawed)
	for _, component := range components {
		slices.Sort(component)
	}
	slices.SortFunc(components, func(x, y []int32) int {
		if len(x) != len(y) {
			return len(x) - len(y)
		}
		return int(x[0] - y[0])
	})
	limit := a.m.Work + extraWork
	for _, component := range components {
		homes := flawed(component)
		for i := 0; i < len(homes); i += 1 + len(homes)/homesPerComponent {
			if best != nil && a.m.Work >= limit {
				return best
			}
			if run := a.cycleFrom(homes[i]); run != nil && (best == nil || a.m.Compare(run, best) < 0) {
				best = run
			}
		}
	}
	return best
}

// walk is a cycle in the making, with what it still lacks to be fair and to break the goal.
type walk struct {
	*analysis
	home, at int32
	taken    []int32
	// due and served are by duty, and sent and delivered by message value.
	due, served     []bool
	sent, delivered map[netsim.Carried]bool
	// unserved counts the duties and values that are due or sent, and no more than that.
	unserved int
	// needsOtherHolder is set until the walk has been where another node is the holder.
	needsOtherHolder bool
}

// cycleFrom returns a fair cycle through a node of a fair component. It goes each time to the
// nearest event that it still needs. It returns nil only if the machine has stopped.
func (a *analysis) cycleFrom(home int32) *netsim.Run {
	duties := a.m.N + a.m.Links
	w := &walk{
		analysis: a, home: home, at: home, due: make([]bool, duties), served: make([]bool, duties),
		sent: map[netsim.Carried]bool{}, delivered: map[netsim.Carried]bool{},
		needsOtherHolder: a.m.Goal.Trap == goal.NeverSettles && a.Settled(home),
	}
	w.noteDue()
	for w.unserved > 0 || w.needsOtherHolder || w.at != home || len(w.taken) == 0 {
		wanted := w.needs
		if w.unserved == 0 && !w.needsOtherHolder {
			wanted = func(_ netsim.Config, e int32) bool { return a.edges[e].to == home }
		}
		path := w.nearest(wanted)
		if path == nil {
			return nil
		}
		for _, e := range path {
			w.take(e)
		}
	}
	nodes := map[int32]bool{}
	for _, e := range w.taken {
		nodes[a.edges[e].to] = true
	}
	return &netsim.Run{Start: slices.Clone(a.Config(home)), Cycle: a.events(w.taken), Nodes: len(nodes)}
}

func (w *walk) needs(c netsim.Config, e int32) bool {
	event := w.edges[e].event
	if duty := w.duty(event); duty != none && w.due[duty] && !w.served[duty] {
		return true
	}
	if carried, ok := w.delivers(c, event); ok && w.sent[carried] && !w.delivered[carried] {
		return true
	}
	return w.needsOtherHolder && w.nodes[w.edges[e].to].Holder != w.nodes[w.home].Holder
}

// nearest returns a shortest way on, inside the component, that ends with a wanted edge. Of
// those at one node it prefers one that stays there, and then a delivery to a loss.
func (w *walk) nearest(wanted func(c netsim.Config, e int32) bool) []int32 {
	w.searches++
	w.seen[w.at] = w.searches
	reached := []arrival{{w.at, none, none}}
	for i := 0; i < len(reached) && w.m.Spend(w.m.Width); i++ {
		at, best := reached[i].at, int32(none)
		c := w.Config(at)
		for e := w.nodes[at].first; e != none; e = w.edges[e].next {
			if !w.inner(at, e) {
				continue
			}
			if wanted(c, e) && (best == none || w.rank(at, e) < w.rank(at, best)) {
				best = e
			}
			if to := w.edges[e].to; w.seen[to] != w.searches {
				w.seen[to] = w.searches
				reached = append(reached, arrival{to, int32(i), e})
			}
		}
		if best != none {
			_, path := pathTo(reached, int32(i))
			return append(path, best)
		}
	}
	return nil
}

// rank orders the edges of a node: loops, then messages, and then ticks, which add more.
func (w *walk) rank(at, e int32) int {
	event := w.edges[e].event
	switch {
	case w.edges[e].to == at:
		return int(event) - w.m.Events()
	case w.m.IsTick(event):
		return int(event) + w.m.Events()
	}
	return int(event)
}

func (w *walk) take(e int32) {
	event, c := w.edges[e].event, w.Config(w.at)
	if duty := w.duty(event); duty != none && !w.served[duty] {
		w.served[duty] = true
		w.unserved-- // it was due, or it could not have been served
	}
	if carried, ok := w.delivers(c, event); ok && !w.delivered[carried] {
		w.delivered[carried] = true
		if w.sent[carried] {
			w.unserved--
		}
	}
	for _, carried := range w.sends(c, event) {
		if !w.sent[carried] && !w.delivered[carried] {
			w.unserved++
		}
		w.sent[carried] = true
	}
	w.taken = append(w.taken, e)
	w.at = w.edges[e].to
	w.needsOtherHolder = w.needsOtherHolder && w.nodes[w.at].Holder == w.nodes[w.home].Holder
	w.noteDue()
}

func (w *walk) noteDue() {
	c := w.Config(w.at)
	for duty := range w.due {
		if !w.due[duty] && w.owes(c, duty) {
			w.due[duty] = true
			w.unserved++
		}
	}
}
