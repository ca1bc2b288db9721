// Package search plays the adversary on rings too large to exhaust. It draws
// structured starts and persistent strategies, runs them with fair coins, and
// hands the configurations where a run stalls, or nearly did, to package trap.
//
// Its work is counted, never timed, and comes in batches that share nothing, so
// its results do not depend on the machine or the number of cores.
package search
