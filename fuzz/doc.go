// Package fuzz tests self-stabilizing ring protocols. It proves what it can, often for
// every ring size. For the rest it plays the adversary: it picks the ring size, the start
// and the schedule, but never the coins. Any failure becomes a small counterexample, which
// is confirmed on your own code, drawn and saved.
//
// Write a protocol with package ring, or wrap nodes that send messages with package
// ring/network. State its properties with package properties, and put both in a [Suite]:
//
//	var suite = fuzz.Suite[State]{
//		Protocol: election,
//		Properties: []properties.Property[State]{
//			properties.Closed(properties.Exactly(1, "privilege", privileged)),
//			properties.EventuallyUnique("leader", isLeader),
//		},
//	}
//
//	func TestElection(t *testing.T) { suite.Test(t) }
//	func FuzzElection(f *testing.F) { suite.Fuzz(f) }
//
// # Checking
//
// [Suite.Test] and [Suite.Fuzz] run under go test, and keep counterexamples in
// testdata as regression tests. [Suite.Run] does the same check anywhere, and
// [Suite.Prove] does it by proofs alone. Both return a [Report], with a
// [Verdict] for each property; package fuzz/report documents their fields. A result's
// Covers says whether a ring of any given size is proved, and [Suite.Verify] confirms a
// saved proof. [Merge] joins the reports of shards.
//
// # Counterexamples
//
// A counterexample is a trace, which is a finite run that breaks a property, or a trap,
// which is a set of configurations in which the scheduler can keep the ring for ever. It
// comes as a [Transcript], which can be drawn, saved and loaded without the protocol.
// [Suite.Replay] checks one again, and
// [Suite.Shrink] minimizes it. [Suite.Certificate] and [Suite.Transcribe]
// convert to and from the protocol's own types.
//
// # Measuring and reviewing
//
// [Times] says how long it takes to reach a predicate, from anywhere, from some starts or
// after some faults: in the worst case, against the ring size, and with what probability.
// [Suite.Worst], [Suite.Measure] and [Suite.LeastProbability] are short forms.
// [Suite.Simulate] runs one ring. [Suite.Mutate] shows whether the properties would
// notice a bad change, and [Diff] shows what a change did. Package ringcmd puts
// these on the command line, for your own suites.
//
// # Cases of your own
//
// [Suite.Try] runs a [Case] written by hand. A [Runner] draws and tries many,
// and is what the rapid and gopter drivers, in ringrapid and ringgopter, use.
package fuzz
