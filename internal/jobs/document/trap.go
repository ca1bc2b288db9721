package document

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/properties"
)

// trapWriter adds to a trap what a picture needs: where each coin outcome leads.
type trapWriter struct {
	*writer
	bounded bool
	index   map[string]int
}

func (w *writer) writeTrap(trap []properties.Node[engine.State], bounded bool) {
	t := trapWriter{w, bounded, make(map[string]int, len(trap))}
	for i, node := range trap {
		t.index[nodeKey(node.States, daemon.SortCounts(node.Counts))] = i
	}
	for _, node := range trap {
		counts := daemon.SortCounts(node.Counts)
		described := record.Node{Configuration: w.place(node.States), Picks: []record.Pick{}}
		for _, c := range counts {
			described.Counts = append(described.Counts, record.Count(c))
		}
		for _, pick := range w.user.PicksOf(node) {
			if w.err() == nil {
				described.Picks = append(described.Picks, t.pick(pick, counts, described.Marks[record.Enabled]))
			}
		}
		w.doc.Trap = append(w.doc.Trap, described)
	}
}

func nodeKey(states []engine.State, counts daemon.Counts) string {
	var key []byte
	for _, s := range states {
		key = binary.AppendUvarint(key, s)
	}
	return string(fmt.Append(key, counts))
}

func (t trapWriter) pick(movers daemon.Pick, counts daemon.Counts, enabled []int) record.Pick {
	pick := record.Pick{Processes: movers.Processes()}
	choices := make([][]engine.Outcome, len(movers))
	for i, m := range movers {
		choices[i] = distinct(t.user.Outcomes(t.view(m.Process)), m.Action)
		pick.Actions = append(pick.Actions, t.model.Actions[m.Action])
	}
	before, coins := slices.Clone(t.states), make([][]int, len(movers))
	var choose func(i int, probability float64)
	choose = func(i int, probability float64) {
		if i == len(movers) {
			to := t.index[nodeKey(t.states, t.countsAfter(counts, movers, enabled))]
			pick.Outcomes = append(pick.Outcomes, record.Outcome{Coins: slices.Clone(coins), Probability: probability, To: to})
			return
		}
		for _, o := range choices[i] {
			t.states[movers[i].Process] = o.Next
			coins[i] = append([]int{}, o.Coins...)
			choose(i+1, probability*o.Probability)
		}
	}
	choose(0, 1)
	t.states = before
	if t.doc.Network != nil && t.err() == nil {
		return t.asEvent(movers, pick.Outcomes[0].To)
	}
	return pick
}

func (t trapWriter) countsAfter(counts daemon.Counts, movers daemon.Pick, enabled []int) daemon.Counts {
	if !t.bounded {
		return nil
	}
	return counts.After(nil, movers, slices.DeleteFunc(slices.Clone(enabled), func(p int) bool { return !t.enabled(p) }))
}

// distinct keeps an action's first outcome for each next state, with the total
// probability.
func distinct(outcomes []engine.Outcome, action int) (kept []engine.Outcome) {
	place := map[engine.State]int{}
	for _, o := range outcomes {
		switch at, seen := place[o.Next]; {
		case o.Action != action:
		case seen:
			kept[at].Probability = min(1, kept[at].Probability+o.Probability)
		default:
			place[o.Next] = len(kept)
			kept = append(kept, o)
		}
	}
	return kept
}
