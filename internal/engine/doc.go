// Package engine compiles a protocol and its properties, at one ring size, to
// tables of numbered states, and runs them at a cost per move that does not
// depend on the size. Domains too large for tables fall back on direct calls,
// which give the same runs.
//
// Generic code ends here. A [Compiler] and a [Claim] turn the user's typed
// callbacks into a [Problem]; the search, the exact solver and the shrinker
// work on that alone, and hand back a [Witness] for the Claim to confirm.
//
// Faults in user code are sticky, as in bufio.Scanner: an [Evaluator] notes the
// first, answers harmlessly from then on, and nothing that it said may be
// trusted until its Err is known to be nil.
package engine
