// Package properties states what must hold of a protocol, and confirms
// counterexamples.
//
// A [Predicate] is a set of configurations. Build one from predicates on a
// single process with [Exactly], [AtMost], [AtLeast] and [All], or from a key with
// [Distinct]. Combine them with [And], [Or] and [Not], and fall back on [Where]
// for anything else.
//
// A [Property] must hold from every start, however the scheduler picks. The coins are
// honest, so "in the end" means with probability 1.
//
//   - Something bad never happens: [Closed], [Preserves], [PreservesEach], [NeverGrows],
//     [Always], [NoDeadlock].
//   - Something good happens in the end: [Converges], [Attracts], [Stabilizes],
//     [EventuallyUnique], [Circulates].
//   - It happens in time: [ConvergesIn], [ConvergesWithin], [Fair].
//
// Self-stabilization to a predicate is [Converges] with [Closed].
//
// A [Counterexample] is a finite run that breaks a property, or a trap: a set of
// configurations in which the scheduler can keep the ring for ever, however the coins
// fall. [Claim.Confirm] checks one with nothing but the protocol's own guards, statements
// and predicates. Every verdict of "violated" rests on it alone.
package properties
