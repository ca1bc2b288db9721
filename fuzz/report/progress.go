package report

// Stage is a part of a suite's work.
type Stage string

// The stages.
const (
	// Proving is the provers trying a size or, with a Size of 0, whole classes of them.
	Proving Stage = "proving"
	// Searching is running cases.
	Searching Stage = "searching"
	// Shrinking is minimizing a counterexample.
	Shrinking Stage = "shrinking"
	// Mutating is judging a mutant.
	Mutating Stage = "mutating"
	// Measuring is timing random runs.
	Measuring Stage = "measuring"
)

// Progress says what a suite is doing.
type Progress struct {
	Stage Stage
	// Subject is the property, or the mutant's change.
	Subject string
	// Size is the ring size in hand, or 0.
	Size int
	// Done counts the property's cases, or the mutants, so far.
	Done int
}
