package core

// The limits of the model. docs/limits.md states them for users.
const (
	// MaxSize is the largest ring.
	MaxSize = 1_000_000
	// MaxExhausted is the largest ring that can be exhausted.
	MaxExhausted = 32
	// MaxVariables is the most variables in a local state.
	MaxVariables = 256
	// MaxStates is the most local states that are numbered in order. More make a wide Numbering.
	MaxStates = 1 << 62
	// MaxActions is the most actions in a protocol.
	MaxActions = 1<<16 - 1
	// MaxDraws is the most coins that one run of a statement may draw.
	MaxDraws = 64
	// MaxOutcomes is the most ways that the coins of one statement may fall.
	MaxOutcomes = 1 << 16
	// MaxBound is the largest K of a bounded daemon.
	MaxBound = 1 << 20
)
