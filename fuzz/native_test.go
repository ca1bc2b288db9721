package fuzz_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/fuzz/internal/drive"
	"github.com/ringcheck/ringcheck/internal/base/gotest"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/testkit/disguise"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
)

func runnerOf[S comparable](t testing.TB, s fuzz.Suite[S]) *fuzz.Runner[S] {
	t.Helper()
	runner, err := s.Runner()
	require.NoError(t, err)
	return runner
}

// workerOf returns what a fuzzing worker does with each input. It gives the failure.
func workerOf[S comparable](t testing.TB, s fuzz.Suite[S]) func(input []byte) string {
	t.Helper()
	session, err := s.Erased().Open(engine.TableViews)
	require.NoError(t, err)
	return drive.NewTarget(session, "TestUser", true).AnswerInTime
}

func decode[S comparable](t testing.TB, runner *fuzz.Runner[S], input []byte) fuzz.Case[S] {
	t.Helper()
	c, err := runner.Generate(drive.ChooseFrom(input))
	require.NoError(t, err)
	return c
}

// encode draws a case at random, and spells its choices as docs/formats.md says.
func encode[S comparable](t *testing.T, runner *fuzz.Runner[S], seed uint64) (input []byte, c fuzz.Case[S]) {
	choose := seeded(seed)
	c, err := runner.Generate(func(label string, n int) int {
		choice := choose(label, n)
		input = append(input, byte(choice)+'0')
		for rest, most := choice>>8, (n-1)>>8; most > 0; rest, most = rest>>8, most>>8 {
			input = append(input, byte(rest)+'0')
		}
		return choice
	})
	require.NoError(t, err)
	return input, c
}

func TestCasesRoundTripThroughBytes(t *testing.T) {
	skipIfShort(t)
	for _, most := range []int{1, 255, 256, huge} {
		runner := runnerOf(t, levelling(most, 2, 5, 300))
		for seed := range uint64(sample.Of(50)) {
			input, c := encode(t, runner, seed)
			require.Equal(t, c, decode(t, runner, input))
			require.Equal(t, c, decode(t, runner, bytes.TrimRight(input, "0")), "a missing byte is a '0'")
		}
	}
}

func TestZerosAndMissingBytesMeanTheSimplestCase(t *testing.T) {
	runner := runnerOf(t, levelling(3))
	for _, input := range []string{"", "0", "00000000000000000000000"} {
		assert.Equal(t, fuzz.Case[int]{Start: []int{0, 0}}, decode(t, runner, []byte(input)))
	}
}

func TestASmallChangeToAnInputIsASmallChangeToItsCase(t *testing.T) {
	runner := runnerOf(t, levelling(9, 6))
	const header = "00312200123"
	base := decode(t, runner, []byte(header))
	edited := decode(t, runner, []byte(header+"1407"+"251"))
	base.Start[4], base.Picks = 7, [][]int{{5, 0}}
	assert.Equal(t, base, edited)
}

func TestTheSeedsCoverEveryTactic(t *testing.T) {
	runner, tactics := runnerOf(t, levelling(3)), map[fuzz.Tactic]bool{}
	for _, input := range drive.SeedInputs() {
		tactics[decode(t, runner, input).Strategy.Tactic] = true
	}
	assert.Len(t, tactics, int(fuzz.Lockstep)+1)
}

// The work is counted, not timed: only so much of an input is read at all.
func TestAMegabyteOfInputIsNoMoreWorkThanItsBeginning(t *testing.T) {
	input := make([]byte, 1<<20)
	dice := rand.New(rand.NewPCG(1, 0))
	for i := range input {
		input[i] = '1' + byte(dice.IntN(15)) // never the end of the list
	}
	runner := runnerOf(t, fairDTC(63))
	c := decode(t, runner, input)
	assert.Greater(t, len(c.Picks), 400)
	assert.Equal(t, c, decode(t, runner, input[:8<<10]))
	assert.Empty(t, workerOf(t, fairDTC(63))(input))
}

func TestAWorkerShrinksAndSavesAFailureOnce(t *testing.T) {
	s, shrinks := suiteOf(spread(3), []int{2, 3, 4}, properties.NoDeadlock[int]()), 0
	s.Progress = func(fuzz.Progress) { shrinks++ }
	inEmptyFolder(t)
	worker := workerOf(t, s)
	for _, input := range []string{"2", "1", "2001"} {
		failure := worker([]byte(input))
		assert.Contains(t, failure, "ring of 2, 0 steps; minimal")
		assert.NotContains(t, failure, "RINGCHECK_SHRINK")
	}
	assert.Equal(t, 1, shrinks)
	assert.Equal(t, []string{"no-deadlock.json"}, filesIn(t, saved))
}

// feed gives a worker the same input until it fails, and checks the time of each on
// the clock of a bubble.
func feed(t *testing.T, worker func([]byte) string, input string, times int) (failure string) {
	t.Helper()
	for i := 0; i < times && failure == ""; i++ {
		start := time.Now()
		failure = worker([]byte(input))
		assert.Less(t, time.Since(start), 10*time.Second)
	}
	time.Sleep(time.Hour) // for any work that is left
	return failure
}

func TestASlowTableNeitherCrashesAWorkerNorChangesTheCase(t *testing.T) {
	inEmptyFolder(t)
	synctest.Test(t, func(t *testing.T) {
		s := levelling(30, 9)
		guard(func(v view) bool {
			time.Sleep(20 * time.Millisecond) // 40 s for the table and its check
			return v.Left() > v.Self()
		})(&s)
		assert.Empty(t, feed(t, workerOf(t, s), "003", 10))

		// A ring that rests at 17 fails, and only the table leads an input there.
		s.Properties = []property{properties.Converges(properties.Not(properties.All("stuck", is(17))))}
		runner := runnerOf(t, s)
		const terminalShape = "0081"
		require.Equal(t, slices.Repeat([]int{17}, 9), decode(t, runner, []byte(terminalShape)).Start)
		assert.Contains(t, feed(t, workerOf(t, s), terminalShape, 100), "VIOLATED  spread: converges")
	})
}

func TestAWorkerWithoutTimeToShrinkSaysHowTo(t *testing.T) {
	inEmptyFolder(t)
	synctest.Test(t, func(t *testing.T) {
		s := suiteOf(spread(1), []int{2, 9}, properties.NoDeadlock[int]())
		guard(func(v view) bool {
			time.Sleep(time.Second / 4) // confirming takes longer than an interrupt allows
			return v.Left() > v.Self()
		})(&s)
		failure := feed(t, workerOf(t, s), "1", 1000)
		assert.Contains(t, failure, "ring of 9")
		assert.Contains(t, failure, "\nshrink    RINGCHECK_SHRINK=1 go test -run '^TestUser$' ")
	})
	t.Setenv("RINGCHECK_SHRINK", "1")
	s := suiteOf(spread(1), []int{2, 9}, properties.NoDeadlock[int]())
	assert.Contains(t, asTest(runnerOf(t, s).ReplaySaved).log, "ring of 2, 0 steps; minimal")
}

func TestSlowPropertiesNeitherCrashAWorkerNorStarveOthers(t *testing.T) {
	inEmptyFolder(t)
	synctest.Test(t, func(t *testing.T) {
		s := suiteOf(spread(1), []int{2})
		for i := range 6 {
			s.Properties = append(s.Properties, properties.Converges(properties.Where(fmt.Sprint("slow", i), func(config) bool {
				time.Sleep(time.Second)
				return true
			})))
		}
		s.Properties = append(s.Properties, properties.NoDeadlock[int]())
		assert.Contains(t, feed(t, workerOf(t, s), "", 100), "VIOLATED  spread: no-deadlock")
	})
}

func FuzzInput(f *testing.F) {
	runner := runnerOf(f, corpusSuite())
	for _, input := range drive.SeedInputs() {
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		c := decode(t, runner, input)
		require.Equal(t, c, decode(t, runner, append(input[:len(input):len(input)], "0000"...)))
		c.Steps = 1
		require.NoError(t, second(runner.Try(c)), "every input is a legal case")
	})
}

// FuzzSuite passes, except in the child process of the test below. There it has a
// fault at one size, which no seed has, and to which none carries its burst.
func FuzzSuite(f *testing.F) {
	s := fairDTC(2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)
	if *child {
		s.Properties = append(s.Properties, properties.Fair[token]("tight", func(n int) int {
			if n == 11 {
				return 6
			}
			return n - 1
		}))
	}
	s.Fuzz(f)
}

func TestGoFuzzingFindsShrinksSavesAndReplays(t *testing.T) {
	sample.SkipUnlessWhole(t)
	skipIfShort(t)
	inEmptyFolder(t)
	output, err := childProcess(t, "-test.run=^FuzzSuite$").CombinedOutput()
	require.NoError(t, err, "%s", output)

	output, err = childProcess(t, "-test.run=^$", "-test.fuzz=^FuzzSuite$", "-test.fuzzcachedir="+t.TempDir(),
		"-test.fuzztime=1000000x", "-test.fuzzminimizetime=20x", "-test.parallel=2").CombinedOutput()
	require.Error(t, err, "%s", output)
	assert.Contains(t, string(output), "VIOLATED  dtc: fair:tight")
	assert.Contains(t, string(output), "go test -run '^FuzzSuite$'")
	const dir = "testdata/ringcheck/FuzzSuite"
	var files []string
	for _, name := range filesIn(t, dir) {
		if filepath.Ext(name) == ".json" {
			files = append(files, name)
			assert.Equal(t, 11, load(t, filepath.Join(dir, name)).Size)
		}
	}
	assert.Contains(t, []int{1, 2}, len(files), "at most one for each worker")

	require.NoError(t, os.Rename("testdata/fuzz", "corpus"))
	output, err = childProcess(t, "-test.run=^FuzzSuite$").CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), "replayed  "+dir+"/fair-tight.json")

	require.NoError(t, os.RemoveAll(dir))
	entry := read(t, "corpus/FuzzSuite/"+filesIn(t, "corpus/FuzzSuite")[0])
	write(t, "testdata/fuzz/FuzzSuite/first", entry)
	write(t, "testdata/fuzz/FuzzSuite/second", entry)
	output, err = childProcess(t, "-test.run=^FuzzSuite$").CombinedOutput()
	require.Error(t, err)
	assert.Equal(t, 1, strings.Count(string(output), "VIOLATED"))
	assert.Contains(t, string(output), "this input too fails fair:tight")
}

// FuzzSlowWorker passes, except in the child process of the test below. There it is false, but
// too slow for a worker to show that.
func FuzzSlowWorker(f *testing.F) {
	arrived := properties.Where("arrived", func(config) bool {
		if gotest.IsFuzzWorker() && *child {
			time.Sleep(2 * time.Second)
		}
		return !*child
	})
	suiteOf(spread(1), []int{2}, properties.Converges(arrived)).Fuzz(f)
}

func TestAnInputThatAWorkerLeavesUnfinishedStillFails(t *testing.T) {
	sample.SkipUnlessWhole(t)
	inEmptyFolder(t)
	output, err := childProcess(t, "-test.run=^$", "-test.fuzz=^FuzzSlowWorker$", "-test.fuzzcachedir="+t.TempDir(),
		"-test.fuzztime=1x", "-test.parallel=1").CombinedOutput()
	require.Error(t, err, "%s", output)
	assert.Contains(t, string(output), "VIOLATED  spread: converges:arrived")
}

func TestFuzzSaysWhichVariablesItDoesNotUse(t *testing.T) {
	inEmptyFolder(t)
	t.Setenv("RINGCHECK_SIZES", "3")
	output, err := childProcess(t, "-test.run=^FuzzSuite$/none", "-test.v").CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Contains(t, string(output), "warning   Suite.Fuzz does not use RINGCHECK_SIZES")

	t.Setenv("RINGCHECK_DAEMON", "central")
	output, err = childProcess(t, "-test.run=^FuzzSuite$/none").CombinedOutput()
	assert.Error(t, err)
	assert.Contains(t, string(output), "unknown variable RINGCHECK_DAEMON")
}

func TestTheBytesAfterTheEndMarkSeedABurstAtAnySize(t *testing.T) {
	sample.SkipUnlessWhole(t)
	inEmptyFolder(t)
	// Only the larger ring has too few values.
	p := protocols.KStateWith(func(n int) int { return n - n/14 })
	s := disguise.Suite(disguise.Random(1), suiteOf(p, []int{3, 14}, properties.Converges(protocols.KStateOnePrivilege())))
	runner := runnerOf(t, s)
	worker := workerOf(t, s)
	const simplest = "0000000000000"
	failure := ""
	for i := 0; i < 1000 && failure == ""; i++ {
		input := fmt.Append([]byte(simplest), i)
		require.Equal(t, decode(t, runner, nil), decode(t, runner, input))
		failure = worker(input)
	}
	assert.Contains(t, failure, "ring of 14")
}
