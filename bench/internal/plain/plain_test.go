//go:build bench

package plain_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/bench/internal/catalogue"
	"github.com/ringcheck/ringcheck/bench/internal/plain"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

func input(n int, seed uint64) plain.Input {
	dice, in := rand.New(rand.NewPCG(seed, 0)), plain.Input{Size: n, Seed: seed}
	for range n {
		in.Start, in.Schedule = append(in.Start, dice.Uint32()), append(in.Schedule, dice.Uint64())
	}
	return in
}

func start[S comparable](t *testing.T, p ring.Protocol[S], n int, seed uint64) []S {
	states, err := plain.StartOf(p, input(n, seed))
	require.NoError(t, err)
	return states
}

func TestTheSimulatorAgreesWithApply(t *testing.T) {
	agreesWithApply(t, protocols.SSLE())
	agreesWithApply(t, protocols.ThreeState())
}

func agreesWithApply[S comparable](t *testing.T, p ring.Protocol[S]) {
	for seed := range uint64(20) {
		s := plain.NewSimulator(p, start(t, p, 3+int(seed%5), seed), seed)
		for i := range 30 {
			before, enabled := s.Config(), s.Enabled()
			for q := range before.N() {
				require.Equal(t, p.Enabled(before.View(q)), slices.ContainsFunc(enabled, func(m ring.Move) bool { return m.Process == q }))
			}
			step := enabled[i%len(enabled):]
			s.Take(step)
			want, err := p.Apply(before, step)
			require.NoError(t, err)
			require.Equal(t, want.States(), s.Config().States())
		}
	}
}

type ssleLoop interface {
	Run(steps int)
	States() []protocols.SSLEState
}

func TestTheSSLELoopsAgreeWithApply(t *testing.T) {
	ssle := protocols.SSLE()
	for name, open := range map[string]func([]protocols.SSLEState, uint64) (ssleLoop, error){
		"by hand": func(s []protocols.SSLEState, seed uint64) (ssleLoop, error) { return plain.NewByHand(s, seed), nil },
		"table":   func(s []protocols.SSLEState, seed uint64) (ssleLoop, error) { return plain.NewTableLoop(s, seed) },
	} {
		seen, movers := map[float64]int{}, map[int]bool{}
		for seed := range uint64(200) {
			loop, err := open(start(t, ssle, 7, seed), seed)
			require.NoError(t, err)
			for range 20 {
				before := ssle.Config(loop.States()...)
				loop.Run(1)
				after, p := loop.States(), 0
				for after[p] == before.State(p) {
					p++
				}
				outcomes, err := ssle.Outcomes(before.View(p))
				require.NoError(t, err)
				at := slices.IndexFunc(outcomes, func(o ring.Outcome[protocols.SSLEState]) bool { return o.Next == after[p] })
				require.GreaterOrEqual(t, at, 0, name)
				want, err := ssle.Apply(before, ring.Step{{Process: p, Action: outcomes[at].Action, Coins: outcomes[at].Coins}})
				require.NoError(t, err)
				require.Equal(t, want.States(), after, name)
				if movers[p] = true; len(outcomes) == 3 {
					seen[outcomes[at].Probability]++
				}
			}
		}
		assert.Len(t, movers, 7, name)
		assert.InEpsilon(t, seen[0.5], seen[0.25], 0.25, "%s: A2 loses its toss half the time", name)
	}
	_, err := plain.NewTableLoop(start(t, ssle, 4, 0), 0)
	assert.ErrorContains(t, err, "odd rings")
}

// blamed returns the failures among some inputs at a size.
func blamed(t *testing.T, h plain.Harness, n int, limits plain.Limits) (failures []plain.Failure) {
	for seed := range uint64(100) {
		failure, err := h(input(n, seed), limits)
		require.NoError(t, err)
		if failure != nil {
			failures = append(failures, *failure)
		}
	}
	return failures
}

func TestTheHarnessBlamesFaultsOfEachKindOnlyWhereTheyShow(t *testing.T) {
	limits := plain.Limits{Patience: 100}
	for name, c := range map[string]struct {
		fails, holds int
		byLimit      bool
	}{
		"dtc-n-2-fair-central": {2, 5, false},
		"ctc-increments":       {2, 3, false},
		"ssctc-m-fixed-at-2":   {4, 3, false},
		"ssle-a1-keeps-colour": {2, 3, true},
	} {
		harness := harnessOf(t, name)
		failures := blamed(t, harness, c.fails, limits)
		assert.True(t, slices.ContainsFunc(failures, func(f plain.Failure) bool { return f.ByLimit == c.byLimit }), name)
		assert.Empty(t, blamed(t, harness, c.holds, limits), name)
		assert.Empty(t, blamed(t, harness, c.fails, plain.Limits{Patience: 100, Deadline: time.Unix(1, 0)}), name)
	}
}

func TestAStepLimitBlamesACorrectProtocol(t *testing.T) {
	converges := protocols.SSLEClaims()[3]
	require.Equal(t, "converges:legitimate", converges.Property.Name())
	assert.NotEmpty(t, blamed(t, plain.NewHarness(converges), 5, plain.Limits{Patience: 1}))
}

func harnessOf(t *testing.T, name string) plain.Harness {
	e, err := catalogue.Named(name)
	require.NoError(t, err)
	return e.Drivers().Plain(catalogue.Settings{})
}

func TestShapesAndFixedSchedulersFindWhatRandomInputsMiss(t *testing.T) {
	limits := plain.Limits{Patience: plain.UsualPatience}
	for name, n := range map[string]int{"dtc-n-2-fair": 31, "kstate-n-1": 12} {
		harness := harnessOf(t, name)
		assert.Empty(t, blamed(t, harness, n, limits), name)
		found := false
		for i := range plain.Shapes * plain.Schedulers {
			failure, err := harness(plain.Input{Size: n, Shape: plain.Shape(i % plain.Shapes), Scheduler: plain.Scheduler(i / plain.Shapes)}, limits)
			require.NoError(t, err)
			found = found || failure != nil
		}
		assert.True(t, found, name)
	}
}

func TestDecodeReadsShortInputs(t *testing.T) {
	assert.Equal(t, plain.Input{Size: 2, Start: []uint32{0, 0}}, plain.Decode(nil, []int{2, 3}))
	assert.Equal(t, plain.Input{Size: 2, Shape: plain.Rising, Scheduler: plain.First, Seed: 258, Start: []uint32{3, 4}, Schedule: []uint64{5, 6}},
		plain.Decode([]byte("121213000400056"), []int{9, 2}))
}

func TestTheHarnessPassesOverSizesThatAProtocolDoesNotSupport(t *testing.T) {
	claim := protocols.KStateClaims()[2]
	claim.Protocol = protocols.KStateWith(func(n int) int { return n - 2 })
	failure, err := plain.NewHarness(claim)(plain.Input{Size: 2}, plain.Limits{Patience: 1})
	require.NoError(t, err)
	assert.Nil(t, failure)
}
