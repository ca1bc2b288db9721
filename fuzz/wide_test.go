package fuzz_test

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// stamp has 2^128 values.
type stamp struct {
	Epoch uint64
	Clock int64
}

func advanced(s stamp) stamp { return stamp{s.Epoch + 1, s.Clock - 1} }

// stampRing is Dijkstra's K-state ring on stamps. Its root moves on to next(s), if may(s).
func stampRing(may func(stamp) bool, next func(stamp) stamp) fuzz.Suite[stamp] {
	privileged := func(v ring.View[stamp]) bool { return (v.Self() == v.Left()) == (v.Role() == 1) }
	p := ring.Protocol[stamp]{
		Name: "stamps",
		Min:  func(int) stamp { return stamp{0, math.MinInt64} },
		Max:  func(int) stamp { return stamp{math.MaxUint64, math.MaxInt64} },
		Role: ring.Rooted,
		Actions: []ring.Action[stamp]{{
			Name:  "advance",
			Guard: func(v ring.View[stamp]) bool { return v.Role() == 1 && privileged(v) && (may == nil || may(v.Self())) },
			Do:    func(v ring.View[stamp], _ ring.Coins) stamp { return next(v.Self()) },
		}, {
			Name:  "copy",
			Guard: func(v ring.View[stamp]) bool { return v.Role() == 0 && privileged(v) },
			Do:    func(v ring.View[stamp], _ ring.Coins) stamp { return v.Left() },
		}},
	}
	return suiteOf(p, []int{2, 3, 5}, properties.NoDeadlock[stamp](), properties.Converges(properties.Exactly(1, "privilege", privileged)))
}

func TestAWideProtocolPassesAndIsNeverProved(t *testing.T) {
	s := stampRing(nil, advanced)
	report, err := s.Run(t.Context())
	require.NoError(t, err)
	for _, r := range report.Results {
		assert.Equal(t, fuzz.Passed, r.Verdict, report.String())
	}
	report, err = s.Prove(t.Context())
	require.NoError(t, err)
	assert.Equal(t, fuzz.Inconclusive, report.Results[0].Verdict)
	assert.Contains(t, report.String(), "2^62")
}

// shrunkStamps returns a suite's counterexample, once it has been saved, loaded and drawn.
func shrunkStamps(t *testing.T, s fuzz.Suite[stamp]) (cx properties.Counterexample[stamp], drawing string) {
	t.Helper()
	report, err := s.Run(t.Context())
	require.NoError(t, err)
	require.Equal(t, fuzz.Violated, report.Results[0].Verdict, report.String())
	file := filepath.Join(t.TempDir(), "saved.json")
	require.NoError(t, report.Results[0].Counterexample.Save(file))
	saved, err := fuzz.LoadTranscript(file)
	require.NoError(t, err)
	_, cx, err = s.Certificate(t.Context(), saved)
	require.NoError(t, err)
	var text strings.Builder
	require.NoError(t, saved.WriteText(&text, fuzz.TextOptions{}))
	return cx, text.String()
}

func TestAFaultAtTheEndOrTheMiddleOfAWideFieldShrinksToItsLeastStart(t *testing.T) {
	for shown, c := range map[string]struct {
		may  func(stamp) bool
		want stamp
	}{
		"18446744073709551615": {func(s stamp) bool { return s.Epoch+1 > s.Epoch }, stamp{math.MaxUint64, math.MinInt64}},
		"9223372036854775807":  {func(s stamp) bool { return int64(s.Epoch+1) > int64(s.Epoch) }, stamp{math.MaxInt64, math.MinInt64}},
		"-1":                   {func(s stamp) bool { return uint64(s.Clock)+1 > uint64(s.Clock) }, stamp{0, -1}},
	} {
		s := stampRing(c.may, advanced)
		s.Sizes = []int{2, 7}
		s.Properties = s.Properties[:1]
		cx, drawing := shrunkStamps(t, s)
		assert.Equal(t, []stamp{c.want, c.want}, cx.Start)
		assert.Contains(t, drawing, shown)
	}
}

func TestAWideTrapShrinksToSmallValues(t *testing.T) {
	s := stampRing(nil, func(s stamp) stamp { return stamp{s.Epoch ^ 1, s.Clock} })
	s.Properties = s.Properties[1:]
	s.Sizes = []int{3}
	for s.Seed = range uint64(sample.Of(10)) {
		cx, drawing := shrunkStamps(t, s)
		require.Len(t, cx.Start, 3)
		require.NotEmpty(t, cx.Trap)
		for _, node := range cx.Trap {
			for _, state := range node.States {
				require.True(t, state.Epoch <= 1 && state.Clock == math.MinInt64, drawing)
			}
		}
	}
}

func TestAWideReportDoesNotDependOnTheCores(t *testing.T) {
	s := stampRing(func(s stamp) bool { return s.Epoch%1000 != 777 }, advanced)
	s.Properties = s.Properties[:1]
	s.Cases = 200
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one, drawing := shrunkStamps(t, s)
	runtime.GOMAXPROCS(4)
	several, again := shrunkStamps(t, s)
	assert.Equal(t, one, several)
	assert.Equal(t, drawing, again)
}

// heapInUse returns the bytes that are still reachable.
func heapInUse() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestALongWideSimulationNeedsLittleMemory(t *testing.T) {
	steps := sample.Either(300_000, 3_000_000)
	var before, during int
	s := stampRing(nil, func(s stamp) stamp {
		if s.Epoch == uint64(steps/2-10) {
			during = heapInUse()
		}
		return advanced(s)
	})
	before = heapInUse()
	run, err := s.Simulate(t.Context(), fuzz.Scenario[stamp]{Start: make([]stamp, 2), Steps: steps, Check: true})
	require.NoError(t, err)
	assert.Equal(t, steps, run.Steps)
	require.NotZero(t, during)
	assert.Less(t, during-before, 4<<20, "the %d states that it met would take more", steps/2)
}

func TestADriverFindsAWideFaultAndKeepsNoStateOfTheCasesThatPass(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	try := func(r *fuzz.Runner[stamp]) (violated bool) {
		c, err := r.Generate(func(_ string, n int) int { return dice.IntN(n) })
		require.NoError(t, err)
		for range r.Simpler(c) {
		}
		trial, err := r.Try(c)
		require.NoError(t, err)
		return trial.Violated != ""
	}
	faulty, err := stampRing(func(s stamp) bool { return s.Epoch+1 > s.Epoch }, advanced).Runner()
	require.NoError(t, err)
	for cases := 0; !try(faulty); cases++ {
		require.Less(t, cases, 500)
	}

	sound, err := stampRing(nil, advanced).Runner()
	require.NoError(t, err)
	var heap [2]int
	for i := range heap {
		for range 200 {
			require.False(t, try(sound))
		}
		heap[i] = heapInUse()
	}
	assert.Less(t, heap[1]-heap[0], 32<<10)
	runtime.KeepAlive(sound)
}

func TestDiffAndMutateOnWideStates(t *testing.T) {
	sample.SkipUnlessWhole(t)
	s := stampRing(nil, advanced)
	saturating := stampRing(nil, func(s stamp) stamp { return stamp{max(s.Epoch, s.Epoch+1), s.Clock - 1} }).Protocol
	saturating.Min = func(int) stamp { return stamp{1, math.MinInt64} }
	d, err := fuzz.Diff(t.Context(), s.Protocol, saturating, 2)
	require.NoError(t, err)
	assert.Equal(t, []string{"N=2: Epoch ranged over 0..18446744073709551615, and now over 1..18446744073709551615"}, d.Notes)
	assert.Equal(t, []int{2}, d.Sampled)
	require.NotEmpty(t, d.Views)
	for _, v := range d.Views {
		require.Equal(t, uint64(math.MaxUint64), v.View.Self().Epoch)
	}

	s.Sizes = []int{3}
	s.Properties = s.Properties[:1]
	mutation, err := s.Mutate(t.Context())
	require.NoError(t, err)
	verdicts := map[string]fuzz.Verdict{}
	for _, m := range mutation.Mutants {
		verdicts[m.Change] = m.Verdict
	}
	assert.Equal(t, fuzz.Violated, verdicts["action advance is dropped"])
	assert.Equal(t, fuzz.Passed, verdicts["action advance writes Epoch one too high"])
}
