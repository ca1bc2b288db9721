package fuzz

import (
	"testing"

	"github.com/ringcheck/ringcheck/fuzz/internal/drive"
)

// Test checks the suite as [Suite.Run] does, and fails the test unless every
// property is proved or passed.
//
// It first replays the counterexamples in testdata/ringcheck/TestName. One that
// still applies fails the test, as does a damaged one. One that no longer applies
// says why, and seeds the search. A new counterexample is drawn and saved there.
// So a test may check several suites, but of one protocol: give others a subtest.
//
// The environment can change the suite: see [Suite.WithEnv]. RINGCHECK_SHRINK=1
// minimizes the saved counterexamples again, and saves the results beside them.
// RINGCHECK_REPORT=DIR saves the report as JSON. Under GitHub Actions a failure also
// becomes an annotation and a job summary, and a warning an annotation.
//
// On Ctrl-C or SIGTERM, or when go test's deadline comes near, the test ends with
// what it knows by then.
func (s Suite[S]) Test(t testing.TB) {
	t.Helper()
	drive.Test(t, s.Erased())
}

// Fuzz makes the suite a native fuzz target. Every byte string decodes to a legal
// [Case], which is tried against every property as by [Runner.Try], and then seeds
// a short burst of the search that [Suite.Test] runs. A failure is
// minimized, drawn and saved as by [Suite.Test], and plain go test replays it.
// An input whose run stalls even under a random strategy fails as inconclusive.
//
// Run it with a count, and a short leash on the fuzzer's own minimizer:
//
//	go test -run '^$' -fuzz FuzzName -fuzztime 20000x -fuzzminimizetime 100x
//
// What an input means depends on the suite's sizes and properties, so the
// environment does not change them here: Fuzz warns of a variable that would.
func (s Suite[S]) Fuzz(f *testing.F) {
	f.Helper()
	drive.Fuzz(f, s.Erased())
}
