//go:build whole

package fuzz_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/election"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// Only the gate compiles the tests of this file, which are slow, or name a state type that no other test needs.

// Package ring tests each kind of unsupported field.
func TestAnUnsupportedStateIsNamed(t *testing.T) {
	inEmptyFolder(t)
	type state struct{ Name string }
	for _, w := range ways[state]() {
		err := w.call(leftward(state{}), make([]state, 3))
		assert.ErrorContains(t, err, "field Name has unsupported type string", w.name)
		assert.ErrorIs(t, err, ring.ErrMalformed, w.name)
	}
}

func TestUnexportedAndNestedFieldsWorkThroughout(t *testing.T) {
	type state struct {
		queue [2]bool
		inner struct{ phase phase }
	}
	var most state
	most.inner.phase = 1
	s := leftward(most)
	quiet := properties.Exactly(1, "work", func(v ring.View[state]) bool { return v.Self().inner.phase == 1 && v.Self().queue[1] })
	s.Properties = append(s.Properties[:0], properties.Closed(quiet))
	path := t.TempDir() + "/cx.json"
	require.NoError(t, refute(t, s).Save(path))
	assert.Contains(t, read(t, path), `{"name": "inner.phase", "max": 1, "labels": {"0": "idle", "1": "busy"}}`)
	assert.Contains(t, read(t, path), `{"name": "queue[1]", "max": 1}`)
	result, err := s.Replay(t.Context(), load(t, path))
	require.NoError(t, err)
	assert.Contains(t, result.String(), "busy")
}

func TestAStateWith2To32ValuesIsSearchedWithoutTables(t *testing.T) {
	type wide = ring.View[uint32]
	s := leftward(uint32(math.MaxUint32))
	s.Protocol.Actions[0].Guard = func(v wide) bool { return v.Left() > v.Self() }
	s.Sizes = []int{2, 3, 10}
	s.Properties = []properties.Property[uint32]{
		properties.Closed(properties.Exactly(1, "high", func(v wide) bool { return v.Self() >= 3<<30 })),
		properties.Converges(properties.All("level", func(v wide) bool { return v.Left() == v.Self() })),
	}
	var report fuzz.Report
	assert.Less(t, allocated(func() { report = run(t, s) }), 256e6)
	require.Equal(t, []fuzz.Verdict{fuzz.Violated, fuzz.Passed}, verdicts(report))
	path := filepath.Join(t.TempDir(), "wide.json")
	require.NoError(t, report.Results[0].Counterexample.Save(path))
	assert.Equal(t, []uint32{0, 3 << 30}, certificate(t, s, path).Start)
}

func TestASavedStrategyAveragesTheFigure(t *testing.T) {
	const n, variables, runs = 5, 10, 3000
	p := protocols.SSCTC()
	times := fuzz.Times[protocols.SSCTCState]{Suite: fuzz.Suite[protocols.SSCTCState]{Protocol: p}, To: protocols.SSCTCOnePrivilege()}
	w, err := times.WorstWithStrategy(t.Context(), n)
	require.NoError(t, err)
	assert.Equal(t, w.Start, w.Strategy.Choices()[0].States)
	var saved strings.Builder
	require.NoError(t, w.Strategy.WriteCSV(&saved))
	lines, err := csv.NewReader(strings.NewReader(saved.String())).ReadAll()
	require.NoError(t, err)
	require.Equal(t, []string{"pending", "counts", "pick", "actions", "expected"}, lines[0][variables:])
	assert.Equal(t, "11.916667", lines[1][variables+4])
	picks := map[string][]string{}
	for _, line := range lines[1:] {
		picks[strings.Join(line[:variables], "")] = strings.Fields(line[variables+2])
	}

	coins, steps := rand.New(rand.NewPCG(1, 2)), 0
	for range runs {
		for config := p.Config(w.Start...); !times.To.Holds(config); steps++ {
			var values string
			for _, s := range config.States() {
				values += fmt.Sprintf("%d%d", s.Weak.T, s.Strong.DT)
			}
			var step ring.Step
			for _, text := range picks[values] {
				process, _ := strconv.Atoi(text)
				outcomes, err := p.Outcomes(config.View(process)) // which are equally likely
				require.NoError(t, err)
				fallen := outcomes[coins.IntN(len(outcomes))]
				step = append(step, ring.Move{Process: process, Action: fallen.Action, Coins: fallen.Coins})
			}
			config, err = p.Apply(config, step)
			require.NoError(t, err)
		}
	}
	assert.InEpsilon(t, w.Expected, float64(steps)/runs, 0.05)
}

func TestATableIsAFunctionOfTheSuiteAndTheSeed(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	table := func(cores int, seed uint64) string {
		runtime.GOMAXPROCS(cores)
		suite := fuzz.Suite[protocols.SSCTCState]{Protocol: protocols.SSCTC(), Sizes: []int{3, 7}, Seed: seed, Cases: 100, Memory: 1 << 16}
		rows := measured(t, suite, ring.Steps, protocols.SSCTCOnePrivilege())
		assert.False(t, rows[0].Worst.LowerBound)
		assert.True(t, rows[1].Worst.LowerBound)
		assert.Less(t, rows[1].Worst.Low, 37.7992237)
		assert.GreaterOrEqual(t, rows[1].Worst.Value, rows[1].Mean.Value)
		data, err := json.Marshal(rows)
		require.NoError(t, err)
		return string(data)
	}
	alone := table(1, 1)
	assert.Equal(t, alone, table(5, 1))
	assert.NotEqual(t, alone, table(5, 2))
}

func TestAnElectionFromItsInitialState(t *testing.T) {
	times := election.Times()
	for n, want := range map[int]float64{3: 4, 4: 8} {
		w, err := times.Worst(t.Context(), n)
		require.NoError(t, err)
		assert.True(t, w.Exact && w.Low <= want && want <= w.High && w.High < want+1e-6, w)
		assert.True(t, !w.Closed && math.IsInf(w.ForGood.Low, 1), "a leader lasts one step: %v", w)
	}
	oneLap, err := times.Suite.LeastProbability(t.Context(), 5, times.From, times.To, 5)
	require.NoError(t, err)
	assert.Equal(t, 10.0/32, oneLap)

	table, err := times.Within(t.Context(), 5, 4, 10)
	require.NoError(t, err)
	assert.Equal(t, []fuzz.Probability{{Steps: 4}, {Steps: 5, Least: 10.0 / 32}, {Steps: 6, Least: 10.0 / 32}}, table.Rows[:3])
	assert.Equal(t, fuzz.Probability{Steps: 10, Least: 1 - 22.0/32*22/32}, table.Rows[6])

	anywhere, err := times.Suite.Worst(t.Context(), 3, times.To)
	require.NoError(t, err)
	assert.NotNil(t, anywhere.Trap)
}

// One process is cleared by all but one of very many coin results, whose chances must be added up.
func TestWorstEnclosesTheTrueFigureOfALargeCoin(t *testing.T) {
	const sides = 60_000
	s, cleared := tossing()
	s.Daemon = ring.Central
	s.Protocol.Actions[0].Do = func(_ view, c ring.Coins) int { return c.IntN(sides) / (sides - 1) }
	w, want := worst(t, s, 2, cleared), 2.0*sides/(sides-1)
	assert.True(t, w.Low <= want && want <= w.High, "%v is outside %v..%v", want, w.Low, w.High)
}

func TestRandomColouringIsProvedForEverySizeByACheck(t *testing.T) {
	clashes := func(v numberView) bool { return v.Self() == v.Left() || v.Self() == v.Right() }
	proper := properties.Exactly(0, "clash", clashes)
	r, err := fuzz.Suite[int]{
		Protocol: ring.Protocol[int]{Name: "colouring", Max: func(int) int { return 2 }, Actions: []ring.Action[int]{{
			Name: "redraw", Guard: clashes, Do: func(_ numberView, c ring.Coins) int { return c.IntN(3) },
		}}},
		Properties: []properties.Property[int]{properties.Converges(proper), properties.Closed(proper)},
	}.Run(t.Context())
	require.NoError(t, err)
	data, err := json.Marshal(r)
	require.NoError(t, err)
	var stored fuzz.Report
	require.NoError(t, json.Unmarshal(data, &stored))
	for i, result := range stored.Results {
		assert.Equal(t, r.Results[i].Coverage, result.Coverage)
		assert.Equal(t, fuzz.Proved, result.Verdict)
		assert.Equal(t, "every N", result.Coverage.Text)
		assert.Equal(t, []bool{false, true, true}, []bool{result.Covers(1), result.Covers(2), result.Covers(math.MaxInt)})
	}
	assert.Contains(t, r.String(), "every step lowers the number of processes with self == left")
}

func TestMeasuringWideStatesKeepsNoneOfTheStartsThatItRejects(t *testing.T) {
	s := stampRing(nil, advanced)
	s.Sizes = []int{2}
	var calls atomic.Int64
	before, during := heapInUse(), 0
	rare := properties.Where("rare", func(c ring.Config[stamp]) bool {
		if calls.Add(1) == 60_000 {
			during = heapInUse()
		}
		return c.State(0).Epoch%256 == 0
	})
	times := fuzz.Times[stamp]{Suite: s, From: rare, To: properties.Where("any", func(ring.Config[stamp]) bool { return true })}
	_, err := times.Measure(t.Context())
	require.NoError(t, err)
	require.NotZero(t, during)
	assert.Less(t, during-before, 2<<20)
}

func TestATestEndsBeforeItsDeadline(t *testing.T) {
	inEmptyFolder(t)
	s := opaqueDTC(3, 40)
	s.Cases = 1_000_000_000
	s.Properties = append(s.Properties, fairness("n-2", 2))
	test := (&fakeTest{name: "TestUser", deadline: time.Now().Add(time.Second)}).run(s.Test)
	assert.True(t, test.failed)
	assert.Contains(t, test.log, "the run was cut short: allow more time")
	assert.NotRegexp(t, `(?m)^(proved|passed)`, test.log)
	assert.False(t, (&fakeTest{name: "TestNext"}).run(fairDTC(3).Test).failed, "the next test is not cut short")
}

func TestTheReportIsTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	on := func(cores int, s fuzz.Suite[protocols.Privilege]) string {
		runtime.GOMAXPROCS(cores)
		report := run(t, s)
		require.Equal(t, []fuzz.Verdict{fuzz.Violated, fuzz.Passed, fuzz.Passed}, verdicts(report))
		return asJSON(t, report) + report.String()
	}
	s := mixedSuite()
	want := on(1, s)
	assert.Equal(t, want, on(2, s))
	assert.Equal(t, want, on(7, s))
	s.Seed++
	assert.NotEqual(t, want, on(2, s))

	s.SearchOnly = true // so that the search finds the trap
	assert.Equal(t, on(1, s), on(7, s))
}
