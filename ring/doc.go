// Package ring is the model: protocols as guarded actions on a ring of
// processes, and the daemons that schedule them.
//
// A ring has N ≥ 2 processes; the left neighbour of p is p-1 mod N. Each
// process holds a local state S: an integer, a bool, or a struct or array of
// those, nested at will. Fields may be unexported. Every [Config] is a possible
// start.
//
// A [Protocol] lists [Action] values. An action's guard and statement see a
// [View] of the process and its neighbours, and the statement may draw [Coins].
// In a [Step] a [Daemon] picks some enabled processes; they all read the old
// configuration and write at once. [Protocol.Apply] is that definition as code.
//
// [Crossover] composes two protocols so that one schedules the other.
//
// Every callback must be pure and safe to call concurrently. State what must
// hold with package properties, and test it with package fuzz.
package ring
