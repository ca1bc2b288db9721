// Package search plays the adversary on rings too large to exhaust. It returns
// unconfirmed witnesses, and never a verdict.
//
// Work is counted, never timed, and no batch learns from another, so results
// do not depend on the machine or the number of cores.
//
// # From a task to a run
//
// A [Task] is one property over some sizes (task.go). A [Scheduler] splits it into batches
// and runs them on all cores (scheduler.go). [Runner.Batch] runs some cases to their end,
// and then a guided search (batch.go). A [Case] is a start, a [Strategy] and a seed (case.go);
// generate.go draws them. The phases of one case are in runner.go, and its steps in play.go.
//
// A fuzzer or a property-testing library brings its own cases, to [Runner.Try] and
// [Runner.Burst] (burst.go).
//
// # Starts
//
// Package start builds regular shapes, and samples inside predicates. The starts here come
// from the protocol's rule, so they do not depend on how its values are numbered:
//
//   - start_chain.go: rows in which each process is enabled, or will be by its neighbour
//   - start_history.go: the states of one process over time, laid along the ring
//   - start_wave.go: travelling waves, fitted from the moves of a sparse table
//   - start_boundary.go: values at which arithmetic goes wrong
//   - start_premise.go: a way into a premise that cannot be sampled
//
// # Strategies
//
// strategy.go has those that users can name, and strategy_roundrobin.go the search's own.
//
// # Traps
//
// trapsearch.go hands a run that stalled, or nearly did, to package trap.
//
// # Climbing
//
// A climb edits a start or a schedule, and keeps the edit if the run scores no worse
// (climb.go). climb_attempt.go plays and scores one run, and climb_cycle.go notices when it
// repeats. [Slowest] uses climbs to estimate a worst case (estimate.go).
//
// # The deep search
//
// After its first batches, each size gets one more, for faults that short runs from ordinary
// starts do not show (deep.go):
//
//   - explore.go goes back to where a run last showed something new, and tries other ways on.
//     explore_measure.go says what counts as new, and explore_path.go keeps the way there.
//   - survey.go sorts views by what the protocol does in them, so that rare ones get cases.
//     survey_kinds.go says what makes two views alike, and survey_shared.go lets all sizes
//     draw on one large survey.
//   - start_solve.go solves for rings whose views all behave alike.
//
// # Networks
//
// A network has its own starts and schedules, in package netsearch. network.go hands it over.
//
// # Budgets
//
// work.go defines the unit of work, budget.go what one case may take, and plan.go how the
// default budget is shared among sizes and batches.
package search
