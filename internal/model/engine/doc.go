// Package engine compiles a protocol and its properties, at one ring size, to
// tables of numbered states, and runs them at a cost per move that does not
// depend on the size. Domains too large for tables fall back on direct calls,
// which give the same runs.
//
// A [Compiler] turns a [Program], which is the user's code without its state type,
// into a [Problem]. The provers, the search and the shrinker work on that alone,
// and hand back a [Witness] for a [Claim] to have confirmed.
//
// Faults in user code are sticky, as in bufio.Scanner: a [Caller] or [Evaluator]
// notes the first, answers harmlessly from then on, and nothing that it said may
// be trusted until its Err is known to be nil.
package engine
