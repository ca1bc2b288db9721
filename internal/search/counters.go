package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// leastCounter is the fewest values with which a variable can make a trap too long to find.
const leastCounter = 64

// IdleCounters returns the variables, by index, that have many values and are written, but on
// which nothing else in some drawn configurations depends: a count of moves, or a log's length.
func IdleCounters(ctx context.Context, p *engine.Problem) (idle []int, _ error) {
	const views = 1 << 12
	for index := range p.Variables {
		if p.Variables[index].Last < leastCounter-1 {
			continue
		}
		t := newCounterTrial(ctx, p, index)
		matters := false
		for i := 0; i < max(8, views/p.N) && !matters; i++ {
			states := t.anyConfig()
			usual := t.outline(states, t.anySetting())
			matters = t.outline(states, t.anySetting()) != usual
		}
		if err := t.eval.Err(); err != nil {
			return nil, err
		}
		if t.written && !matters {
			idle = append(idle, index)
		}
	}
	return idle, nil
}

// DependsOn reports whether some counters are seen to matter in any configuration of a witness.
// It tries drawn values, and every value from the least for as long as its work lasts.
func DependsOn(ctx context.Context, p *engine.Problem, w *engine.Witness, counters []int) (bool, error) {
	const views, leastRounds, drawnEvery = 1 << 20, 64, 8
	t := newCounterTrial(ctx, p, counters...)
	var configs [][]engine.State
	for steps := range len(w.Steps) + 1 {
		configs = append(configs, w.At(steps))
	}
	for _, node := range w.Trap {
		configs = append(configs, node.States)
	}
	rounds := max(leastRounds, views/p.N/len(configs))
	for _, states := range configs {
		usual := t.outline(states, t.anySetting())
		for round := 0; round < rounds && ctx.Err() == nil; round++ {
			inTurn := func(v *core.Variable) uint64 { return v.Mod(uint64(round)) }
			if t.outline(states, inTurn) != usual || round%drawnEvery == 0 && t.outline(states, t.anySetting()) != usual {
				return true, t.eval.Err()
			}
		}
	}
	return false, cmp.Or(t.eval.Err(), ctx.Err())
}

// counterTrial sets some counters to other values, to see whether anything else changes.
type counterTrial struct {
	eval     *engine.Evaluator
	counters []int
	dice     engine.Dice
	// written is set once a move has been seen to change a counter.
	written bool
}

// setting gives a counter of the next process its offset.
type setting func(*core.Variable) uint64

func newCounterTrial(ctx context.Context, p *engine.Problem, counters ...int) *counterTrial {
	return &counterTrial{eval: p.Scratch().NewEvaluator(ctx), counters: counters, dice: engine.NewDice(uint64(p.N))}
}

func (t *counterTrial) anyConfig() (states []engine.State) {
	for len(states) < t.eval.N {
		view := t.eval.RandomView(&t.dice)
		states = append(states, view.Left, view.Self, view.Right)
	}
	return states[:t.eval.N]
}

// anySetting draws a setting in which the counters are equal, near each other, or anywhere.
func (t *counterTrial) anySetting() setting {
	seed, spread := t.dice.Uint64(), t.dice.IntN(4)
	return func(v *core.Variable) uint64 {
		shared := engine.NewDice(seed)
		offset := shared.Around(v, shared.Landmark(v), 2)
		if oneIn(&shared, 4) {
			offset = shared.Offset(v)
		}
		return [...]uint64{offset, offset, t.dice.Around(v, offset, 2), t.dice.Offset(v)}[spread]
	}
}

// outline hashes all that the daemon and the goal see of a configuration with its counters set,
// and where each move leads but for them.
func (t *counterTrial) outline(config []engine.State, set setting) (hash uint64) {
	e, g := t.eval, &t.eval.Goals[0]
	states := slices.Clone(config)
	for p := range states {
		for _, index := range t.counters {
			v := &e.Variables[index]
			states[p] = v.Set(states[p], set(v))
		}
	}
	var tally engine.Tally
	cells := make([]engine.Cell, e.N)
	e.Scan(states, cells, &tally)
	hash = hashOf(uint64(count(e.Assumed(states, &tally))), uint64(count(e.Standing(g, states, &tally).InTarget)))
	hash = hashOf(hash, uint64(count(g.HasPremise && e.Satisfies(g.From, states, &tally))))
	for p, cell := range cells {
		hash = hashOf(hash, uint64(cell.Labels()))
		if !cell.Enabled() {
			continue
		}
		for _, rule := range e.RulesOnce(e.ViewOf(states, p), cell) {
			var branches uint64 // a sum, since their order depends on the numbering
			for _, b := range rule.Branches {
				branches += t.hashBesidesCounters(states[p], b.Next)
			}
			hash = hashOf(hash, uint64(rule.Action), branches)
		}
	}
	return hash
}

func (t *counterTrial) hashBesidesCounters(old, next engine.State) (hash uint64) {
	for index := range t.eval.Variables {
		v := &t.eval.Variables[index]
		if slices.Contains(t.counters, index) {
			t.written = t.written || v.Get(next) != v.Get(old)
		} else {
			hash = hashOf(hash, v.Get(next))
		}
	}
	return hashOf(hash)
}
