// Package search plays the adversary on rings too large to exhaust.
//
// A batch first runs cases: a drawn start and a persistent strategy, with fair coins.
// Where a run stalls, or nearly did, package trap takes over. Then it climbs: it edits
// a start, and keeps the edit if the daemon holds out at least as long. Its own starts
// come from the rule (dominoes, a history laid along the ring, a wave woven from the
// moves of a sparse table, tiles, finds stretched from smaller rings), so they do not
// depend on how a protocol is spelled.
//
// Its work is counted, never timed, and batches learn nothing from each other, so its
// results do not depend on the machine or the number of cores.
package search
