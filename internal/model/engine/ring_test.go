package engine_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/internal/testkit/enginetest"
	"github.com/ringcheck/ringcheck/internal/testkit/modeltest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

const (
	randomCases = 280
	runSteps    = 60
)

// randomCase returns a random protocol of some kind, on a ring of up to 9.
func randomCase(seed int, kind modeltest.Kind) modeltest.Case {
	daemons := modeltest.Daemons()
	c := modeltest.Cases(modeltest.NoDeadlock, daemons[seed%len(daemons)]).Example(seed).Unassuming()
	c.Kind, c.N = kind, 2+seed/len(daemons)%8
	return c
}

// start compiles a claim, and returns a ring at a random configuration.
func start[S comparable](t *testing.T, c properties.Claim[S], n, tableViews, seed int) (*engine.Claim, *engine.Ring) {
	t.Helper()
	claim := enginetest.Claim(t, c, tableViews)
	p := enginetest.At(t, claim, n)
	r, dice, states := p.NewRing(t.Context()), engine.NewDice(uint64(seed)), make([]engine.State, n)
	for i := range states {
		states[i] = dice.Below(p.States)
	}
	r.Coins, r.Schedule = engine.NewDice(uint64(seed), 1), engine.NewDice(uint64(seed), 2)
	r.Reset(states)
	return claim, r
}

// run takes uniform steps, calls after following each, and returns them.
func run(r *engine.Ring, after func()) *engine.Witness {
	w := &engine.Witness{Start: slices.Clone(r.Config())}
	for r.Steps < runSteps && len(r.Enabled()) > 0 {
		r.Step(r.PickUniform())
		w.Steps = append(w.Steps, r.LastStep())
		after()
	}
	return w
}

func TestTheRingKeepsWhatARescanWouldFind(t *testing.T) {
	for seed := range sample.Of(randomCases) {
		c := randomCase(seed, modeltest.Converges)
		_, r := start(t, c.Claim(), c.N, engine.TableViews, seed)
		pending, rounds := slices.Clone(r.Enabled()), 0
		w := run(r, func() {
			config := c.Protocol.Config(erase.Decode[modeltest.State](r.Numbering, r.Config())...)
			var enabled []int
			for p := range c.N {
				if c.Protocol.Enabled(config.View(p)) {
					enabled = append(enabled, p)
				}
			}
			pending = slices.DeleteFunc(pending, func(p int) bool {
				return !slices.Contains(enabled, p) || engine.PickOf(r.LastStep()).Has(p)
			})
			if len(pending) == 0 {
				pending, rounds = slices.Clone(enabled), rounds+1
			}
			require.Equal(t, enabled, slices.Sorted(slices.Values(r.Enabled())), c)
			require.Equal(t, c.To.Holds(config), r.Holds(r.Goals[0].To), c)
			require.Equal(t, rounds, r.Rounds, c)
		})

		// The checker accepts a run as one that never converges only if it is legal.
		c.Kind, c.To, c.Bound = modeltest.ConvergesWithin, properties.Or[modeltest.State](), len(w.Steps)
		legal, _ := start(t, c.Claim(), c.N, 0, seed)
		_, err := legal.Certify(t.Context(), w)
		require.NoError(t, err, c)
	}
}

func TestTablesAndDirectCallsGiveTheSameRun(t *testing.T) {
	for seed := range sample.Of(randomCases) {
		c := randomCase(seed, modeltest.Converges)
		_, tabled := start(t, c.Claim(), c.N, engine.TableViews, seed)
		_, direct := start(t, c.Claim(), c.N, 0, seed)
		require.True(t, tabled.Tabled() && !direct.Tabled())
		tabled.CoinMode, direct.CoinMode = engine.CoinMode(seed/8%4), engine.CoinMode(seed/8%4)
		require.Equal(t, run(tabled, func() {}), run(direct, func() {}), c)
		require.Equal(t, tabled.Fired, direct.Fired, c)
	}
}

func TestAdvanceGivesTheRunThatStepWould(t *testing.T) {
	advanced := 0
	for seed := range sample.Of(randomCases) {
		c := randomCase(seed, []modeltest.Kind{modeltest.Fair, modeltest.Circulates}[seed/8%2])
		c.Bound = 1000
		_, plain := start(t, c.Claim(), c.N, engine.TableViews, seed)
		_, fast := start(t, c.Claim(), c.N, engine.TableViews, seed)
		run(plain, func() {})
		for fast.Steps < runSteps && len(fast.Enabled()) > 0 {
			steps := fast.Advance(runSteps-fast.Steps, fast.Daemon.Single)
			if advanced += steps; steps == 0 {
				fast.Step(fast.PickUniform())
			}
		}
		require.Equal(t, plain.Config(), fast.Config(), c)
		require.Equal(t, plain.Tally(), fast.Tally(), c)
		require.Equal(t, []int{plain.Steps, plain.Moves, plain.Rounds}, []int{fast.Steps, fast.Moves, fast.Rounds}, c)
		require.Equal(t, plain.Fired, fast.Fired, c)
		if c.Kind == modeltest.Fair {
			require.Equal(t, plain.Overtaken(), fast.Overtaken(), c)
		}
	}
	assert.Greater(t, advanced, sample.Floor(1000))
}

// Random protocols seldom settle into one token that goes round; these do.
func TestAdvanceGivesTheRunThatStepWouldOnceATokenSettles(t *testing.T) {
	for seed := range sample.Of(64) {
		n, d := 2+seed%10, modeltest.Daemons()[seed%7]
		if sample.Tagged {
			sameLongRun(t, protocols.SSLEClaims()[2+seed%2], d, n, seed)
			sameLongRun(t, protocols.DTCClaims()[1], d, n, seed)
			sameLongRun(t, properties.Claim[protocols.SSLEState]{Protocol: protocols.SSLE(), Property: properties.NoDeadlock[protocols.SSLEState]()}, d, n, seed)
		}
		sameLongRun(t, properties.Claim[int]{Protocol: protocols.KState(), Property: properties.NoDeadlock[int]()}, d, n, seed)
		sameLongRun(t, properties.Claim[int]{Protocol: protocols.KState(), Property: properties.Fair[int]("k", func(int) int { return seed % 4 })}, d, n, seed)
	}
}

func sameLongRun[S comparable](t *testing.T, c properties.Claim[S], d ring.Daemon, n, seed int) {
	c.Daemon = d
	_, plain := start(t, c, n, engine.TableViews, seed)
	_, fast := start(t, c, n, engine.TableViews, seed)
	plainMonitor, fastMonitor := plain.NewMonitor(0), fast.NewMonitor(0)
	plainMonitor.Start()
	fastMonitor.Start()
	for violated := false; fast.Steps < 400 && !violated; {
		if fast.Advance(1+seed%23*seed%300, fast.Daemon.Single) == 0 {
			fast.Step(fast.PickUniform())
		}
		var want *engine.Witness
		for plain.Steps < fast.Steps && want == nil {
			plain.Step(plain.PickUniform())
			want = plainMonitor.Observe()
		}
		require.Equal(t, want, fastMonitor.Observe())
		violated = want != nil
		state := func(r *engine.Ring) []int {
			numbers := slices.Concat([]int{r.Steps, r.Moves, r.Rounds}, r.Enabled(), r.Fired)
			for p, s := range r.Config() {
				numbers = append(numbers, int(s), int(r.CellOf(p)), r.Since(p))
			}
			if r.Goals[0].Kind == core.Fair {
				numbers = append(numbers, r.Overtaken())
			}
			return numbers
		}
		require.Equal(t, state(plain), state(fast))
		require.Equal(t, plain.LastStep(), fast.LastStep())
	}
}

func TestTimesBoundTheDaemonAsCountsDo(t *testing.T) {
	grown := 0
	for seed := range sample.Of(randomCases) {
		c, bound := randomCase(seed, modeltest.NoDeadlock), 1+seed%3
		c.Daemon = ring.Bounded(bound)
		_, r := start(t, c.Claim(), c.N, engine.TableViews, seed)
		var counts daemon.Counts
		for r.Steps < runSteps && len(r.Enabled()) > 0 {
			wish := daemon.PickOf(r.Enabled()[r.Schedule.IntN(min(2, len(r.Enabled())))])
			pick := r.Legalize(wish).Sorted()
			require.Equal(t, counts.Complete(wish, bound).Processes(), pick.Processes(), c)
			var step []engine.Move
			for _, m := range pick {
				step = append(step, engine.Move{Process: m.Process, Action: m.Action, Next: r.RuleOf(m).Outcome(r.Coins.IntN(3))})
			}
			counts, grown = r.ApplyCounting(step, counts), grown+len(pick)-1
		}
	}
	assert.Greater(t, grown, sample.Floor(1000))
}

func TestOvertakingIsWhatCountingEveryPairFinds(t *testing.T) {
	for seed := range sample.Of(randomCases) {
		c := randomCase(seed, modeltest.Fair)
		c.Bound = 1000
		_, r := start(t, c.Claim(), c.N, engine.TableViews, seed)
		since, most := map[int]map[int]int{}, 0
		run(r, func() {
			pick := engine.PickOf(r.LastStep()).Processes()
			for _, actions := range since {
				for _, q := range pick {
					actions[q]++
				}
			}
			for _, p := range pick {
				since[p] = map[int]int{}
			}
			for _, actions := range since {
				for _, times := range actions {
					most = max(most, times)
				}
			}
			require.Equal(t, most, r.Overtaken(), c)
		})
	}
}

func TestWhatAMonitorFindsTheCheckerConfirms(t *testing.T) {
	found := map[modeltest.Kind]bool{}
	for seed := range sample.Of(4 * randomCases) {
		c := randomCase(seed, modeltest.Kinds()[seed%len(modeltest.Kinds())])
		claim, r := start(t, c.Claim(), c.N, engine.TableViews, seed)
		m := r.NewMonitor(0)
		w := m.Start()
		run(r, func() {
			if w == nil {
				w = m.Observe()
			}
		})
		if w != nil {
			_, err := claim.Certify(t.Context(), w)
			require.NoError(t, err, c)
			found[c.Kind] = true
		}
	}
	if !sample.Whole() {
		assert.Greater(t, len(found), len(modeltest.Kinds())/2)
		return
	}
	assert.Len(t, found, len(modeltest.Kinds()))
}

func TestCoinsFallAsOftenAsTheyShould(t *testing.T) {
	const tosses = 40_000
	p := ring.Protocol[int]{Name: "biased", Max: func(int) int { return 3 }, Actions: []ring.Action[int]{{
		Name:  "toss",
		Guard: func(ring.View[int]) bool { return true },
		Do: func(_ ring.View[int], c ring.Coins) int {
			if c.Chance(1, 10) {
				return 3
			}
			return c.IntN(3)
		},
	}}}
	for mode, want := range map[engine.CoinMode][]float64{engine.FairCoins: {0.3, 0.3, 0.3, 0.1}, engine.EvenCoins: {1. / 6, 1. / 6, 1. / 6, 0.5}} {
		_, r := start(t, properties.Claim[int]{Protocol: p, Property: properties.NoDeadlock[int]()}, 2, engine.TableViews, 1)
		r.CoinMode = mode
		shares := make([]float64, 4)
		for range tosses {
			r.Step(daemon.Pick{{}})
			shares[r.Config()[0]] += 1.0 / tosses
		}
		assert.InDeltaSlice(t, want, shares, 0.01)
	}
}
