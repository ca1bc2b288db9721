package exact

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/modeltest"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

var (
	ample = Limits{Work: 1e15, Memory: 2 << 30}
	long  = os.Getenv("RINGCHECK_LONG") == "1"
)

// subject is a claim compiled at one size.
type subject[S comparable] struct {
	testing.TB
	claim   *engine.Claim[S]
	problem *engine.Problem
}

func compile[S comparable](t testing.TB, p ring.Protocol[S], d ring.Daemon, property properties.Property[S], n int) subject[S] {
	return compileWith(t, properties.Claim[S]{Protocol: p, Daemon: d, Property: property}, n, engine.TableViews)
}

func compileWith[S comparable](t testing.TB, c properties.Claim[S], n, tableViews int) subject[S] {
	t.Helper()
	claim, err := engine.NewCompiler(c.Protocol, tableViews).Claim(c.Daemon, c.Property)
	require.NoError(t, err)
	problem, err := claim.At(t.Context(), n)
	require.NoError(t, err)
	return subject[S]{t, claim, problem}
}

func (s subject[S]) job(plain bool) job {
	j := newJob(s.problem, ample)
	j.plain = plain
	return j
}

func (s subject[S]) decide() modeltest.Answer {
	s.Helper()
	return s.answer(s.job(false))
}

// answer decides the job, and has the checker confirm any witness.
func (s subject[S]) answer(j job) modeltest.Answer {
	s.Helper()
	result, err := j.result(s.Context())
	require.NoError(s, err)
	w := result.Witness
	if w == nil {
		return modeltest.Answer{Verdict: modeltest.Holds, Vacuous: result.Vacuous}
	}
	if s.certify(w); len(w.Trap) > 0 {
		return modeltest.Answer{Verdict: modeltest.Trap, Vacuous: result.Vacuous}
	}
	return modeltest.Answer{Verdict: modeltest.Trace, Steps: len(w.Steps), Vacuous: result.Vacuous}
}

func (s subject[S]) certify(w *engine.Witness) {
	s.Helper()
	_, err := s.claim.Certify(s.Context(), w)
	require.NoError(s, err)
}

func (s subject[S]) worst() WorstCase {
	s.Helper()
	worst, err := Worst(s.Context(), s.problem, ample)
	require.NoError(s, err)
	return worst
}

func (s subject[S]) decode(states []engine.State) []S {
	domain, err := s.claim.Domain(s.Context(), s.problem.N)
	require.NoError(s, err)
	return engine.Decode(domain, states)
}

var (
	holds = modeltest.Answer{Verdict: modeltest.Holds}
	traps = modeltest.Answer{Verdict: modeltest.Trap}
)

func traceOf(steps int) modeltest.Answer {
	return modeltest.Answer{Verdict: modeltest.Trace, Steps: steps}
}
