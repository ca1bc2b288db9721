package exact

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/testkit/enginetest"
	"github.com/ringcheck/ringcheck/internal/testkit/modeltest"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

var ample = proof.Limits{Work: 1e15, Memory: 2 << 30}

// subject is a claim compiled at one size.
type subject struct {
	testing.TB
	claim   *engine.Claim
	problem *engine.Problem
}

func compile[S comparable](t testing.TB, p ring.Protocol[S], d ring.Daemon, property properties.Property[S], n int) subject {
	return compileWith(t, properties.Claim[S]{Protocol: p, Daemon: d, Property: property}, n, engine.TableViews)
}

// compilePlain builds no table, so that no symmetry is used.
func compilePlain[S comparable](t testing.TB, p ring.Protocol[S], d ring.Daemon, property properties.Property[S], n int) subject {
	return compileWith(t, properties.Claim[S]{Protocol: p, Daemon: d, Property: property}, n, 0)
}

func compileWith[S comparable](t testing.TB, c properties.Claim[S], n, tableViews int) subject {
	t.Helper()
	claim := enginetest.Claim(t, c, tableViews)
	return subject{t, claim, enginetest.At(t, claim, n)}
}

// decide is Prover.Decide, but a job that does not fit is an error.
func decide(ctx context.Context, p *engine.Problem, l proof.Limits) (proof.Answer, error) {
	answer, err := newJob(p, l).answer(ctx)
	if err != nil {
		return proof.Answer{}, err
	}
	return answer, nil
}

// decide settles the claim, and has the checker confirm any witness.
func (s subject) decide() modeltest.Answer {
	s.Helper()
	result, err := decide(s.Context(), s.problem, ample)
	require.NoError(s, err)
	w := result.Witness
	if w == nil {
		return modeltest.Answer{Verdict: modeltest.Holds, Vacuous: result.Vacuous}
	}
	s.certify(w)
	if len(w.Trap) > 0 {
		return modeltest.Answer{Verdict: modeltest.Trap, Vacuous: result.Vacuous}
	}
	return modeltest.Answer{Verdict: modeltest.Trace, Steps: len(w.Steps), Vacuous: result.Vacuous}
}

func (s subject) certify(w *engine.Witness) {
	s.Helper()
	enginetest.Certify(s, s.claim, w)
}

func (s subject) worst() WorstCase {
	s.Helper()
	worst, err := worstOf(s.Context(), s.problem, ring.Steps, ample)
	require.NoError(s, err)
	return worst
}

func (s subject) decode(states []engine.State) []modeltest.State {
	return erase.Decode[modeltest.State](s.problem.Numbering, states)
}

var (
	holds = modeltest.Answer{Verdict: modeltest.Holds}
	traps = modeltest.Answer{Verdict: modeltest.Trap}
)

func traceOf(steps int) modeltest.Answer {
	return modeltest.Answer{Verdict: modeltest.Trace, Steps: steps}
}

func worstOf(ctx context.Context, p *engine.Problem, unit ring.Unit, l proof.Limits) (WorstCase, error) {
	return Times{Problem: p, Limits: l}.Worst(ctx, unit)
}

// leastProbability returns it with a start that has it.
func leastProbability(ctx context.Context, p *engine.Problem, steps int, l proof.Limits) (float64, []engine.State, error) {
	least, err := Times{Problem: p, Limits: l}.LeastProbabilities(ctx, steps)
	return least.Within(steps), least.Start, err
}
