//go:build bench

package plain

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// ByHand is a [Simulator] for SSLE alone, with the rule written into its loop: it
// still rescans and copies the ring, but calls nothing.
type ByHand struct {
	states []protocols.SSLEState
	dice   *rand.Rand
}

// NewByHand returns one at a start.
func NewByHand(start []protocols.SSLEState, seed uint64) *ByHand {
	return &ByHand{start, newDice(seed)}
}

// States returns the configuration.
func (h *ByHand) States() []protocols.SSLEState { return h.states }

// Run takes steps under a uniformly random central daemon.
func (h *ByHand) Run(steps int) {
	n := len(h.states)
	m := ring.SmallestNonDivisor(n)
	for range steps {
		var enabled []int
		for p := range h.states {
			if h.states[p].Strong.DT != (h.states[(p+n-1)%n].Strong.DT+1)%m {
				enabled = append(enabled, p)
			}
		}
		p := enabled[h.dice.IntN(len(enabled))]
		left, next := h.states[(p+n-1)%n], slices.Clone(h.states)
		next[p].Strong.DT = (left.Strong.DT + 1) % m
		if self, passed := &next[p].Weak, (left.Weak.T+1)%m; self.T != passed && h.dice.IntN(2) == 1 {
			if follower := (left.Weak.LM + 1) % m; self.LM != follower && self.C == left.Weak.C {
				self.C = h.dice.IntN(2) == 1
			} else {
				self.LM, self.C = follower, left.Weak.C
			}
			self.T = passed
		}
		h.states = next
	}
}

// TableLoop is the ceiling for SSLE on an odd ring: a look-up and a list of the
// enabled processes, with no rounds, no counts and no properties.
type TableLoop struct {
	domain core.Domain[protocols.SSLEState]
	// By left<<4 | self. Two coins decide a move, so next has four equally likely entries.
	next    [256][4]uint8
	moves   [256]bool
	states  []uint8
	enabled []int
	place   []int // in enabled, or idle
	dice    uint64
}

const idle = -1

// NewTableLoop tabulates SSLE, and returns the loop at a start.
func NewTableLoop(start []protocols.SSLEState, seed uint64) (*TableLoop, error) {
	n, ssle := len(start), protocols.SSLE()
	if n%2 == 0 {
		return nil, fmt.Errorf("the table loop is for odd rings, not one of %d", n)
	}
	domain, err := core.NewDomain(ssle.Min, ssle.Max, n)
	if err != nil {
		return nil, err
	}
	number := func(s protocols.SSLEState) uint8 {
		number, _ := domain.Encode(s)
		return uint8(number)
	}
	t := &TableLoop{domain: domain, place: slices.Repeat([]int{idle}, n), dice: newDice(seed).Uint64() | 1}
	for view := range uint64(len(t.next)) {
		self := domain.Decode(view & 15)
		outcomes, err := ssle.Outcomes(ring.View[protocols.SSLEState](core.NewView(new(domain.Decode(view>>4)), &self, &self, 0, core.NewSize(n, nil))))
		if err != nil {
			return nil, err
		}
		quarters := t.next[view][:0]
		for _, o := range outcomes {
			quarters = append(quarters, slices.Repeat([]uint8{number(o.Next)}, int(4*o.Probability))...)
		}
		t.moves[view] = len(quarters) > 0
	}
	for p := range start {
		t.states = append(t.states, number(start[p]))
		if t.moves[number(start[(p+n-1)%n])<<4|t.states[p]] {
			t.place[p] = len(t.enabled)
			t.enabled = append(t.enabled, p)
		}
	}
	return t, nil
}

// States returns the configuration.
func (t *TableLoop) States() (states []protocols.SSLEState) {
	for _, number := range t.states {
		states = append(states, t.domain.Decode(uint64(number)))
	}
	return states
}

// Run takes steps under a uniformly random central daemon. It relies on a move
// disabling the mover, and changing nothing else but whether its right neighbour is
// enabled.
func (t *TableLoop) Run(steps int) {
	// Locals stay in registers.
	states := t.states
	enabled := t.enabled
	place := t.place
	dice := t.dice
	drop := func(p int) {
		last := enabled[len(enabled)-1]
		enabled[place[p]] = last
		place[last] = place[p]
		enabled = enabled[:len(enabled)-1]
		place[p] = idle
	}
	for range steps {
		// Marsaglia's xorshift.
		dice ^= dice << 13
		dice ^= dice >> 7
		dice ^= dice << 17
		p := enabled[(dice>>32)*uint64(len(enabled))>>32]
		left := p - 1
		if left < 0 {
			left = len(states) - 1
		}
		right := p + 1
		if right == len(states) {
			right = 0
		}
		next := t.next[states[left]<<4|states[p]][dice&3]
		states[p] = next
		drop(p)
		switch moves := t.moves[next<<4|states[right]]; {
		case moves && place[right] == idle:
			place[right] = len(enabled)
			enabled = append(enabled, right)
		case !moves && place[right] != idle:
			drop(right)
		}
	}
	t.enabled = enabled
	t.dice = dice
}
