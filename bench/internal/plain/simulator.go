//go:build bench

// Package plain holds the baselines: what somebody would write without ringcheck.
// They share none of its engine or search.
package plain

import (
	"math/rand/v2"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/ring"
)

// Simulator runs any protocol by calling every guard, and copying the ring, at
// each step.
type Simulator[S comparable] struct {
	protocol ring.Protocol[S]
	states   []S
	dice     *rand.Rand
	point    func() uint64
	tape     core.Tape
}

// NewSimulator returns a simulator whose coins are fair, and decided by the seed.
func NewSimulator[S comparable](p ring.Protocol[S], start []S, seed uint64) *Simulator[S] {
	dice := newDice(seed)
	return &Simulator[S]{protocol: p, states: start, dice: dice, point: func() uint64 { return dice.Uint64N(core.Span) }}
}

func newDice(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

// Config returns the configuration, which later steps leave alone.
func (s *Simulator[S]) Config() ring.Config[S] {
	return ring.Config[S](core.NewConfig(s.states, s.protocol.Role))
}

// Enabled returns a move, without coins, for each enabled process.
func (s *Simulator[S]) Enabled() (moves ring.Step) {
	config := s.Config()
	for p := range s.states {
		view := config.View(p)
		if a := slices.IndexFunc(s.protocol.Actions, func(a ring.Action[S]) bool { return a.Guard(view) }); a >= 0 {
			moves = append(moves, ring.Move{Process: p, Action: a})
		}
	}
	return moves
}

// Take makes some enabled moves at once, and fills in their coins.
func (s *Simulator[S]) Take(step ring.Step) {
	config, next := s.Config(), slices.Clone(s.states)
	for i, m := range step {
		next[m.Process] = s.protocol.Actions[m.Action].Do(config.View(m.Process), ring.Coins(s.tape.Sample(s.point, false)))
		step[i].Coins = slices.Clone(s.tape.Results())
	}
	s.states = next
}

// Run takes steps under a uniformly random central daemon, unless the ring
// becomes terminal.
func (s *Simulator[S]) Run(steps int) {
	for range steps {
		enabled := s.Enabled()
		if len(enabled) == 0 {
			return
		}
		s.Take(enabled[s.dice.IntN(len(enabled)):][:1])
	}
}
