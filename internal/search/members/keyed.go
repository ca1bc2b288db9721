package members

import (
	"context"
	"math"

	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// keyed draws uniformly among the configurations whose keys are distinct. Some keys may
// have more states than others, so it chooses a set of keys in proportion to the product
// of their states, and then shuffles.
type keyed struct {
	// states holds those of each key.
	states [][]uint32
	// chances[key][missing] is the probability of taking a key, if so many are still missing.
	chances [][]float32
	logWays float64
}

// maxKeyedEntries bounds the states that are sorted by key, and the chances.
const maxKeyedEntries = 1 << 24

// newKeyed returns nil if the states or the keys are too many.
func newKeyed(ctx context.Context, e *engine.Evaluator, whole, distinct *engine.Formula) *keyed {
	if e.States > maxKeyedEntries {
		return nil
	}
	k := &keyed{}
	usable := usableStates(e, whole)
	numbers := map[int]int{}
	for s := range e.States {
		if usable != nil && !usable[s] {
			continue
		}
		key := e.Key(distinct, s)
		if _, known := numbers[key]; !known {
			numbers[key] = len(k.states)
			k.states = append(k.states, nil)
		}
		k.states[numbers[key]] = append(k.states[numbers[key]], uint32(s))
		const keyEntries = 16 // what the map and the slices hold for a key
		if len(k.states) > maxKeyedEntries/(e.N+keyEntries) || ctx.Err() != nil {
			return nil
		}
	}
	k.weigh(e.N)
	return k
}

// usableStates marks those that some process can have under the formula's Alls. Without a
// table it returns nil.
func usableStates(e *engine.Evaluator, f *engine.Formula) []bool {
	if !e.Tabled() {
		return nil
	}
	needed := neededLabels(f, e.N)
	usable := make([]bool, e.States)
	for i := range uint64(e.Views(e.ReadsRight())) {
		if v := e.NthView(i, e.ReadsRight()); e.Cell(v).Labels()&needed == needed {
			usable[v.Self] = true
		}
	}
	return usable
}

func (k *keyed) weigh(n int) {
	// logWays[missing] counts the ways to take so many states from the keys after the current one.
	logWays := make([]float64, n+1)
	for missing := 1; missing <= n; missing++ {
		logWays[missing] = math.Inf(-1)
	}
	k.chances = make([][]float32, len(k.states))
	for key := len(k.states) - 1; key >= 0; key-- {
		k.chances[key] = make([]float32, n+1)
		logStates := math.Log(float64(len(k.states[key])))
		for missing := min(n, len(k.states)-key); missing > 0; missing-- {
			taking := logStates + logWays[missing-1]
			logWays[missing] = logSum(logWays[missing], taking)
			k.chances[key][missing] = float32(math.Exp(taking - logWays[missing]))
		}
	}
	logOrders, _ := math.Lgamma(float64(n + 1))
	k.logWays = logWays[n] + logOrders
}

func (k *keyed) draw(states []engine.State, dice *engine.Dice) {
	for key, taken := 0, 0; taken < len(states); key++ {
		if dice.Float64() >= float64(k.chances[key][len(states)-taken]) {
			continue
		}
		place := dice.IntN(taken + 1)
		states[taken] = states[place]
		states[place] = engine.State(k.states[key][dice.IntN(len(k.states[key]))])
		taken++
	}
}
