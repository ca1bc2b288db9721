// Package measure works out times: the worst case, the mean of random runs, and the
// least probability of arriving.
package measure

import (
	"context"
	"errors"
	"fmt"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/prove/exact"
	"github.com/ringcheck/ringcheck/internal/search/members"
	"github.com/ringcheck/ringcheck/ring"
)

// Question is a suite whose Query is that it converges to the target. Its Related
// properties are the closure of the target and, if runs have a set of starts, an Attracts
// from there.
type Question struct {
	check.Suite
	Unit   ring.Unit
	Faults int
}

// The places of the Related properties.
const closure, attraction = 0, 1

// normalized fills in the unit, and rejects a question that has no meaning.
func (q Question) normalized() (_ Question, err error) {
	if q.Faults < 0 {
		return q, fmt.Errorf("the number of faults, %d, is negative", q.Faults)
	}
	if q.Program.Network != nil {
		return q, fmt.Errorf("protocol %s is a network, which has no unit of time: it cannot be measured", q.Program.Name)
	}
	if to := q.Program.Query.To; to != nil && to.Flaw != nil {
		return q, core.Malformed("the target, To: %v", to.Flaw)
	}
	q.Unit, err = goal.ParseUnit(string(q.Unit))
	return q, err
}

func (q Question) hasStarts() bool { return len(q.Program.Related) > attraction }

// from names the set of starts, or is empty.
func (q Question) from() string {
	if !q.hasStarts() {
		return ""
	}
	return q.Program.Related[attraction].From.Name
}

// job is a question at one ring size.
type job struct {
	question Question
	session  *check.Session
	// evidence is on convergence, and problem is that claim compiled.
	evidence *check.Evidence
	problem  *engine.Problem
	// times has the set of starts too.
	times exact.Times
	// starts is nil until a start is drawn.
	starts *members.Set
}

// atSize does some work on a ring of n.
func atSize[T any](ctx context.Context, q Question, n int, work func(context.Context, *job) (T, error)) (none T, err error) {
	if q, err = q.normalized(); err != nil {
		return none, err
	}
	return check.DoAt(ctx, q.Suite, n, func(ctx context.Context, s *check.Session) (T, error) {
		j, err := newJob(ctx, q, s)
		if err != nil {
			return none, err
		}
		return work(ctx, j)
	})
}

// newJob compiles a question, in a session at one size.
func newJob(ctx context.Context, q Question, s *check.Session) (*job, error) {
	n := s.Supported[0]
	converges, err := s.NewClaim(s.Program.Query)
	if err != nil {
		return nil, err
	}
	timed := converges
	if q.hasStarts() {
		if timed, err = s.NewClaim(s.Program.Related[attraction]); err != nil {
			return nil, err
		}
	}
	if err := checkAssumption(ctx, s); err != nil {
		return nil, err
	}
	j := &job{question: q, session: s, evidence: check.NewEvidence(converges)}
	j.times = exact.Times{Faults: q.Faults, Limits: s.ProofLimits()}
	if j.problem, err = converges.At(ctx, n); err != nil {
		return nil, err
	}
	j.times.Problem, err = timed.At(ctx, n)
	return j, err
}

// checkAssumption rejects one that runs can leave, since no figure then has a meaning.
func checkAssumption(ctx context.Context, s *check.Session) error {
	n := s.Supported[0]
	if err := s.Admit(ctx, n); err != nil || s.Program.Assume == nil {
		return err
	}
	verdict, err := s.Decide(ctx, s.Claims[0])
	if err == nil && verdict == report.Violated {
		return leavesAssumption(s)
	}
	return err
}

func leavesAssumption(s *check.Session) error {
	return core.Malformed("protocol %s: at N=%d a step can leave the assumption: check %s to see how",
		s.Program.Name, s.Supported[0], s.Claims[0].Spec.Name)
}

func (j *job) tell(stage report.Stage, done int) {
	j.session.Tell(report.Progress{Stage: stage, Subject: j.evidence.Claim.Spec.Name, Size: j.problem.N, Done: done})
}

// explain words an error of exhaustion for the user.
func (j *job) explain(err error) error {
	switch {
	case isTooLarge(err) && j.problem.N > core.MaxExhausted:
		return fmt.Errorf("this needs exhaustion, but a ring of %d %w: lower the size", j.problem.N, err)
	case isTooLarge(err):
		return fmt.Errorf("this needs exhaustion, but a ring of %d %w: lower the size, or give it fewer starts", j.problem.N, err)
	case errors.Is(err, exact.ErrLeavesAssumption):
		return leavesAssumption(j.session)
	}
	return err
}

func isTooLarge(err error) bool {
	_, tooLarge := errors.AsType[*exact.TooLargeError](err)
	return tooLarge
}

func (j *job) noStart() error {
	inside := ""
	if j.problem.Assume != nil {
		inside = " inside the assumption"
	}
	return fmt.Errorf("no configuration satisfies %s at N=%d%s, so the set of starts is empty", j.question.from(), j.problem.N, inside)
}
