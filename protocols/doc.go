// Package protocols holds self-stabilizing ring protocols, each with its
// predicates and claims, written with the public API only so that they can be
// copied.
//
// [DTC], [CTC], [SSCTC], [LE] and [SSLE] are from J. Beauquier, M. Gradinariu
// and C. Johnen, "Randomized self-stabilizing and space optimal leader election
// under arbitrary scheduler on rings"; protocol, lemma and theorem numbers
// refer to it. They run on anonymous, unidirectional rings of any size.
//
// Their variables are counters modulo m, the smallest non-divisor of N. A
// counter marks a process unless it is one above the left neighbour's, and as m
// does not divide N, some process is always marked. A process passes its mark
// to the right by setting its counter one above the left neighbour's.
//
// [KState], [ThreeState], [Herman], [Huang] and [Colouring] are the classics.
// [FourState], [Matching], [Unison] and [LeastID] show overlapping guards,
// assumptions, negative values and identifiers.
package protocols
