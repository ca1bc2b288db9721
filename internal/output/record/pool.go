package record

import (
	"hash/maphash"
	"slices"
)

// Pool lets the equal parts of a document share memory. A long run repeats its states,
// moves and toggles, and they would be most of its size. The zero value is ready.
type Pool struct {
	states  recent[int64]
	moves   recent[Move]
	toggles recent[Toggle]
}

// State returns a state that is equal to s, and is not s itself. Moves and Toggles do likewise.
func (p *Pool) State(s State) State {
	return p.states.share(s, mix(0, s...), func(a, b int64) bool { return a == b })
}

// Moves is State for the moves of a step.
func (p *Pool) Moves(moves []Move) []Move {
	var hash uint64
	for _, m := range moves {
		hash = mix(hash+maphash.String(seed, m.Action), m.Process)
		hash = mix(mix(hash, m.Coins...), m.State...)
	}
	return p.moves.share(moves, hash, func(a, b Move) bool {
		return a.Process == b.Process && a.Action == b.Action && slices.Equal(a.Coins, b.Coins) && slices.Equal(a.State, b.State)
	})
}

// Toggles is State for the marks that a step toggles. It is nil if there are none.
func (p *Pool) Toggles(marked Marked) Toggles {
	if len(marked) == 0 {
		return nil
	}
	toggles := marked.AsToggles()
	var hash uint64
	for _, t := range toggles {
		hash = mix(hash+maphash.String(seed, t.Mark), t.Processes...)
	}
	return p.toggles.share(toggles, hash, func(a, b Toggle) bool { return a.Mark == b.Mark && slices.Equal(a.Processes, b.Processes) })
}

var seed = maphash.MakeSeed()

func mix[T int | int64](hash uint64, values ...T) uint64 {
	const goldenRatio = 0x9E3779B97F4A7C15
	for _, value := range values {
		hash = (hash + uint64(value) + 1) * goldenRatio
	}
	return hash
}

// recent holds up to maxRecent lists, by their hashes.
type recent[T any] map[uint64][]T

const maxRecent = 1 << 16

func (r *recent[T]) share(list []T, hash uint64, equal func(a, b T) bool) []T {
	if known, ok := (*r)[hash]; ok && slices.EqualFunc(known, list, equal) {
		return known
	}
	if *r == nil || len(*r) == maxRecent {
		*r = recent[T]{}
	}
	kept := slices.Clip(append([]T{}, list...))
	(*r)[hash] = kept
	return kept
}
