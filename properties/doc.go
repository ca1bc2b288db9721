// Package properties states what must hold of a protocol, and confirms
// counterexamples.
//
// A [Predicate] is a set of configurations. Build one from predicates on a
// single process with [Exactly], [AtMost], [AtLeast] and [All], or from a key with
// [Distinct]. Combine them with [And], [Or] and [Not], and fall back on [Where]
// for anything else.
//
// A [Property] must hold from every start, under every strategy of the daemon,
// with fair coins:
//
//   - safety: [Closed], [Preserves], [PreservesEach], [NeverGrows], [Always], [NoDeadlock], [ConvergesWithin]
//   - liveness: [Converges], [Attracts], [Stabilizes], [EventuallyUnique], [Circulates]
//   - both: [Fair], [ConvergesIn]
//
// A [Counterexample] is a certificate: a finite trace, or a trap that no coin
// escapes. [Claim.Confirm] checks one with nothing but the protocol's own
// guards, statements and predicates. Every "violated" rests on it alone.
package properties
