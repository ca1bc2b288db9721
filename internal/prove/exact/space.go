package exact

import (
	"context"
	"math"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// space numbers the configurations up to symmetry, in two stages.
//
// Shifts go first. A configuration is shifted until the shiftable variables of
// process 0, the anchor, are zero, and then read as a number, its code. While the
// anchor stays, a move adds a constant to the code.
//
// Rotations then join codes into classes, by a table: a transition costs one
// look-up and no comparison. Classes are in the order of their least
// configurations, which stand for them.
//
// A job with few starts has a listing in place of that table and that arithmetic.
type space struct {
	problem        *engine.Problem
	codes, classes int
	place          []uint32 // by process: what one more in its digit adds to a code

	shifts  []core.Variable
	anchors []engine.State // the states whose shiftable variables are zero
	rank    []uint32       // by state: the place in anchors of its shift
	digits  []uint32       // by anchor and state: the state, shifted as the anchor is

	rotates bool
	class   []uint32 // by code
	turn    []uint8  // by code: how far right its class's least is turned to give it
	least   []uint32 // by class: its least code
	period  []uint8  // by class: the least turn that changes nothing

	listing *listing
}

// newSpace finds the symmetries, but builds no table larger than the problem's.
func (j job) newSpace(ctx context.Context, identities bool) (*space, error) {
	p, limits := j.problem, j.budget.limits
	s := &space{problem: p, rotates: turnable(p) && !identities}
	if p.N > maxProcesses {
		return nil, tooLarge("has %d processes, past the limit of %d", p.N, maxProcesses)
	}
	if p.Tabled() && !j.goal.Opaque() && !p.Assume.IsOpaque() && (j.premise != nil || !Hopeless(p.States, p.N, limits)) {
		s.shifts = shiftable(p.NewEvaluator(ctx))
	}
	if s.shifts != nil {
		s.tabulateShifts()
	}
	if j.premise != nil {
		s.listing = newListing(p)
		return s, nil
	}
	configurations := math.Pow(float64(p.States), float64(p.N))
	codes := configurations
	for _, v := range s.shifts {
		codes /= float64(v.Values)
	}
	switch {
	case math.IsInf(codes, 0):
		return nil, tooLarge("has too many configurations to count")
	case codes > maxIndex || Hopeless(p.States, p.N, limits):
		return nil, tooLarge("has about %.3g configurations, too many for the limit of %s or %.3g units of work",
			configurations, byteSize(float64(limits.Memory)), limits.Work)
	}
	s.codes = int(math.Round(codes))
	s.classes = s.codes
	s.place = make([]uint32, p.N)
	place := uint32(1)
	for i := range slices.Backward(s.place) {
		s.place[i] = place
		place *= uint32(p.States)
	}
	return s, nil
}

func (s *space) tabulateShifts() {
	s.rank = make([]uint32, s.problem.States)
	s.digits = make([]uint32, s.problem.States*s.problem.States)
	for anchor := range s.problem.States {
		row := s.digitsUnder(anchor)
		for state := range s.problem.States {
			shifted := state
			for _, v := range s.shifts {
				shifted = v.Set(shifted, (v.Get(state)+v.Values-v.Get(anchor))%v.Values)
			}
			row[state] = uint32(shifted)
		}
		if zeroed := engine.State(row[anchor]); zeroed == anchor {
			s.rank[anchor] = uint32(len(s.anchors))
			s.anchors = append(s.anchors, anchor)
		} else {
			s.rank[anchor] = s.rank[zeroed]
		}
	}
}

// digitRow gives each state's digit under one anchor. Without shifts it is nil.
type digitRow []uint32

func (r digitRow) of(state engine.State) uint32 {
	if r == nil {
		return uint32(state)
	}
	return r[state]
}

// shifted is of, for a state that may need all its bits.
func (r digitRow) shifted(state engine.State) engine.State {
	if r == nil {
		return state
	}
	return engine.State(r[state])
}

func (s *space) digitsUnder(anchor engine.State) digitRow {
	if s.digits == nil {
		return nil
	}
	return s.digits[anchor*s.problem.States:][:s.problem.States]
}

// encode returns the code of the configuration of an anchor and the other states.
func (s *space) encode(anchor engine.State, others []engine.State) uint32 {
	code := digitRow(s.rank).of(anchor) * s.place[0]
	row := s.digitsUnder(anchor)
	for i, state := range others {
		code += row.of(state) * s.place[i+1]
	}
	return code
}

func (s *space) decode(code uint32, states []engine.State) {
	if s.listing != nil {
		s.decodeListed(code, states)
		return
	}
	radix := uint32(s.problem.States)
	for p := len(states) - 1; p > 0; p-- {
		code, states[p] = code/radix, engine.State(code%radix)
	}
	states[0] = engine.State(code)
	if s.anchors != nil {
		states[0] = s.anchors[code]
	}
}

// rotationBytes is what tabulateRotations holds for each code.
func (s *space) rotationBytes() float64 {
	if !s.rotates {
		return 0
	}
	return 5 + 6/float64(s.problem.N)
}

func (s *space) tabulateRotations(ctx context.Context) error {
	n, room := s.problem.N, s.codes/s.problem.N*6/5
	s.class = make([]uint32, s.codes)
	s.turn = make([]uint8, s.codes)
	s.least = make([]uint32, 0, room)
	s.period = make([]uint8, 0, room)
	twice := make([]engine.State, 2*n)
	for code := range uint32(s.codes) {
		if code%(1<<16) == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if s.turn[code] != 0 {
			continue
		}
		class, turn := uint32(len(s.least)), 1
		s.class[code] = class
		s.decode(code, twice[:n])
		copy(twice[n:], twice)
		for ; turn < n; turn++ {
			other := s.encode(twice[n-turn], twice[n-turn+1:2*n-turn])
			if other == code {
				break
			}
			s.class[other] = class
			s.turn[other] = uint8(turn)
		}
		s.least = append(s.least, code)
		s.period = append(s.period, uint8(turn))
	}
	s.classes = len(s.least)
	return nil
}

// classOf returns a code's class, and how far right its least is turned to give it.
func (s *space) classOf(code uint32) (class uint32, turn int) {
	switch {
	case !s.rotates:
		return code, 0
	case s.listing != nil:
		return code / s.turns(), int(code % s.turns())
	}
	return s.class[code], int(s.turn[code])
}

// toClasses replaces each code by its class.
func (s *space) toClasses(codes []uint32) {
	switch class := s.class; {
	case !s.rotates:
	case s.listing != nil:
		for i := range codes {
			codes[i] /= s.turns()
		}
	default:
		for i, code := range codes {
			codes[i] = class[code]
		}
	}
}

func (s *space) codeOf(class uint32) uint32 {
	if s.listing != nil || !s.rotates {
		return class * s.turns()
	}
	return s.least[class]
}

// config returns the configuration that stands for a class.
func (s *space) config(class uint32) []engine.State {
	states := make([]engine.State, s.problem.N)
	s.decode(s.codeOf(class), states)
	return states
}
