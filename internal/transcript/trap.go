package transcript

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/record"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// trapWriter adds to a trap what a picture needs: where each coin outcome leads.
type trapWriter[S comparable] struct {
	*Writer[S]
	bounded bool
	index   map[string]int
}

func (w *Writer[S]) writeTrap(trap []properties.Node[S], bounded bool) {
	t := trapWriter[S]{w, bounded, make(map[string]int, len(trap))}
	for i, node := range trap {
		t.index[t.key(node.States, engine.SortCounts(node.Counts))] = i
	}
	for _, node := range trap {
		counts := engine.SortCounts(node.Counts)
		described := record.Node{Configuration: w.place(node.States), Picks: []record.Pick{}}
		for _, c := range counts {
			described.Counts = append(described.Counts, record.Count(c))
		}
		for _, pick := range node.Picks {
			described.Picks = append(described.Picks, t.pick(slices.Sorted(slices.Values(pick)), counts, described.Marks[record.Enabled]))
		}
		w.Trap = append(w.Trap, described)
	}
}

func (t trapWriter[S]) key(states []S, counts engine.Counts) string {
	var key []byte
	for _, s := range states {
		number, _ := t.domain.Encode(s)
		key = binary.AppendUvarint(key, number)
	}
	return string(fmt.Append(key, counts))
}

func (t trapWriter[S]) pick(processes []int, counts engine.Counts, enabled []int) record.Pick {
	pick := record.Pick{Processes: processes}
	choices := make([][]ring.Outcome[S], len(processes))
	for i, p := range processes {
		if choices[i] = distinct(t.outcomes(p)); len(choices[i]) == 0 {
			t.fail(core.Malformed("protocol %s is impure: process %d is no longer enabled in %v", t.Protocol, p, t.view(p)))
			return pick
		}
		pick.Actions = append(pick.Actions, t.Actions[choices[i][0].Action])
	}
	before, coins := slices.Clone(t.states), make([][]int, len(processes))
	var choose func(i int, probability float64)
	choose = func(i int, probability float64) {
		if i == len(processes) {
			to := t.index[t.key(t.states, t.countsAfter(counts, processes, enabled))]
			pick.Outcomes = append(pick.Outcomes, record.Outcome{Coins: slices.Clone(coins), Probability: probability, To: to})
			return
		}
		for _, o := range choices[i] {
			t.states[processes[i]], coins[i] = o.Next, append([]int{}, o.Coins...)
			choose(i+1, probability*o.Probability)
		}
	}
	choose(0, 1)
	t.states = before
	return pick
}

func (t trapWriter[S]) countsAfter(counts engine.Counts, pick, enabled []int) engine.Counts {
	if !t.bounded {
		return nil
	}
	const enabledMark = 0
	return counts.After(nil, pick, slices.DeleteFunc(slices.Clone(enabled), func(p int) bool { return !t.test(enabledMark, p) }))
}

// distinct keeps the first outcome for each next state, with the total probability.
func distinct[S comparable](outcomes []ring.Outcome[S]) (kept []ring.Outcome[S]) {
	place := map[S]int{}
	for _, o := range outcomes {
		if at, seen := place[o.Next]; seen {
			kept[at].Probability = min(1, kept[at].Probability+o.Probability)
		} else {
			place[o.Next], kept = len(kept), append(kept, o)
		}
	}
	return kept
}
