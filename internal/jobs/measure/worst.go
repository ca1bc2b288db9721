package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/jobs/document"
	"github.com/ringcheck/ringcheck/internal/jobs/simulate"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/output/render"
	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/internal/prove/exact"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/search"
)

// worstCase has its start in numbered states.
type worstCase = report.WorstCase[engine.State]

const (
	// sampleSteps is the longest sample run.
	sampleSteps = 10_000
	// maxChoices is the most rows in the table of a strategy.
	maxChoices = 250_000
	// exactEnough is the widest that the bounds on an exact figure are, as a share of it.
	exactEnough = 1e-4
)

// Worst returns the worst case on a ring of n, and the numbering of its start. With
// strategy it lists the worst strategy too, and makes no estimate.
func Worst(ctx context.Context, q Question, n int, strategy bool) (report.WorstCase[engine.State], core.Numbering, error) {
	var numbering core.Numbering
	w, err := atSize(ctx, q, n, func(ctx context.Context, j *job) (worstCase, error) {
		numbering = j.problem.Numbering
		w, sample, err := j.worst(ctx, strategy)
		if err != nil {
			return w, err
		}
		return w, j.illustrate(ctx, sample, &w)
	})
	if err != nil {
		return worstCase{}, core.Numbering{}, err
	}
	return w, numbering, nil
}

// worst returns the figure, by exhaustion if that fits, and a sample run unless it is infinite.
func (j *job) worst(ctx context.Context, strategy bool) (w worstCase, sample *engine.Witness, err error) {
	s, q := j.session, j.question
	w = worstCase{
		Protocol: s.Program.Name, Daemon: s.DaemonName(), To: s.Program.Query.To.Name, From: q.from(), Faults: q.Faults,
		Size: j.problem.N, Unit: q.Unit,
	}
	exhausted := strategy || !s.SearchOnly
	if exhausted {
		sample, err = j.solve(ctx, &w, strategy)
		exhausted = strategy || !isTooLarge(err)
	}
	if !exhausted {
		sample, err = j.estimate(ctx, &w)
	}
	if err != nil {
		return w, nil, j.explain(err)
	}
	if j.evidence.Witness != nil {
		if err := j.describeTrap(ctx, &w); err != nil {
			return w, nil, err
		}
	}
	return w, sample, j.explain(j.addForGood(ctx, &w, exhausted))
}

// figureOf turns proved bounds into a figure. If the work ran out before they met, it is only
// a lower bound.
func figureOf(solved exact.WorstCase) report.Estimate {
	if solved.High-solved.Low > exactEnough*solved.Low {
		return atLeast(solved.Low)
	}
	return report.Estimate{Value: (solved.Low + solved.High) / 2, Low: solved.Low, High: solved.High}
}

func setFigure(w *worstCase, e report.Estimate) {
	w.Expected = e.Value
	w.Low = e.Low
	w.High = e.High
	w.Exact = !e.LowerBound
	if e.LowerBound {
		w.Expected = e.Low
	}
}

func figureIn(w worstCase) report.Estimate {
	if !w.Exact {
		return atLeast(w.Low)
	}
	return report.Estimate{Value: w.Expected, Low: w.Low, High: w.High}
}

func (j *job) solve(ctx context.Context, w *worstCase, strategy bool) (*engine.Witness, error) {
	j.tell(report.Proving, 0)
	solved, err := j.times.Worst(ctx, w.Unit)
	if err != nil {
		return nil, err
	}
	setFigure(w, figureOf(solved))
	j.evidence.Witness = solved.Trap
	switch {
	case solved.Unbounded:
		return nil, nil
	case solved.Start == nil:
		return nil, j.noStart()
	case strategy && !w.Exact:
		return nil, fmt.Errorf("at N=%d the work ran out before the worst strategy was known: raise the effort", w.Size)
	case strategy:
		choices, err := solved.Choices(ctx, maxChoices)
		if err != nil {
			return nil, err
		}
		w.Strategy = report.NewWorstStrategy(j.problem.Numbering, j.problem.Actions, publicChoices(choices))
	}
	return solved.Sample(ctx, j.session.Seed, sampleSteps)
}

func publicChoices(choices []exact.Choice) (public []report.Choice[engine.State]) {
	for _, c := range choices {
		public = append(public, report.Choice[engine.State]{
			States: c.States, Pending: c.Pending.Members(), Counts: c.Counts,
			Processes: c.Pick.Processes(), Actions: c.Pick.Actions(), Expected: c.Expected,
		})
	}
	return public
}

// estimate has the search find a trap, or else a lower bound.
func (j *job) estimate(ctx context.Context, w *worstCase) (*engine.Witness, error) {
	j.tell(report.Searching, 0)
	s := j.session
	plan := search.Plan{Seed: s.Seed, Cases: min(s.Cases, search.DefaultCases(w.Size)), Effort: s.Effort}
	findSlowest := j.slowestAnywhere
	if j.question.hasStarts() {
		findSlowest = j.slowestFromStarts
	}
	slowest, stalled, err := findSlowest(ctx, plan)
	j.evidence.Witness = cmp.Or(slowest.Trap, j.evidence.Witness)
	if err != nil || j.evidence.Witness != nil {
		return nil, err
	}
	setFigure(w, atLeast(slowest.Low))
	w.Runs = slowest.Runs
	w.CutRuns = slowest.Cut
	w.Stalled = stalled
	return search.NewRunner(ctx, j.problem).RecordUntilReached(ctx, slowest.Case, sampleSteps)
}

func (j *job) slowestAnywhere(ctx context.Context, plan search.Plan) (_ search.Estimate, stalled bool, _ error) {
	task := &j.evidence.Search
	task.Sizes = j.session.Supported
	err := search.Scheduler{Plan: plan}.Run(ctx, task)
	if trap := cmp.Or(j.evidence.Witness, task.Witness); err != nil || trap != nil {
		return search.Estimate{Trap: trap}, false, err
	}
	slowest, err := search.Slowest(ctx, j.problem, j.question.Unit, plan)
	return slowest, len(task.Stalls) > 0, err
}

func (j *job) slowestFromStarts(ctx context.Context, plan search.Plan) (_ search.Estimate, stalled bool, _ error) {
	starts, err := j.someStarts(ctx)
	if err != nil {
		return search.Estimate{}, false, err
	}
	slowest, err := search.SlowestFrom(ctx, j.problem, starts, j.question.Unit, plan)
	if err != nil || slowest.Cut == 0 {
		return slowest, false, err
	}
	// An adversary can make a correct protocol very slow, but a random daemon should not.
	timer := simulate.NewTimer(ctx, j.problem)
	arrival, err := timer.Time(ctx, slowest.Case.Start, plan.Seed, movesOfARun(j.problem.N, plan.Effort))
	slowest.Trap = arrival.Trap
	return slowest, !arrival.Reached, err
}

// describeTrap confirms the witness, which makes the figure infinite.
func (j *job) describeTrap(ctx context.Context, w *worstCase) error {
	if j.question.hasStarts() {
		j.evidence.Unshrunk = "it was not shrunk, as the starts might not reach a smaller one"
	}
	result, err := j.session.Conclude(ctx, j.evidence)
	w.Trap = result.Counterexample
	setFigure(w, report.Estimate{Value: math.Inf(1), Low: math.Inf(1), High: math.Inf(1)})
	return err
}

// addForGood fills in the time for good, which is never less than the time at first.
func (j *job) addForGood(ctx context.Context, w *worstCase, exhausted bool) (err error) {
	w.ForGood = figureIn(*w)
	if w.Closed, err = j.provedClosed(ctx); err != nil || w.Closed || math.IsInf(w.Low, 1) {
		return err
	}
	unknown := atLeast(w.Low)
	if !exhausted {
		w.ForGood = unknown
		return nil
	}
	solved, err := j.times.WorstForGood(ctx, w.Unit)
	switch {
	case errors.Is(err, exact.ErrClosed):
		w.Closed = true
	case isTooLarge(err):
		w.ForGood = unknown
	case err != nil:
		return err
	default:
		w.ForGood = figureOf(solved)
	}
	return nil
}

// provedClosed gives the provers a quick try at the closure of the target.
func (j *job) provedClosed(ctx context.Context) (bool, error) {
	s := j.session
	if s.SearchOnly {
		return false, nil
	}
	claim, err := s.NewClaim(s.Program.Related[closure])
	if err != nil {
		return false, err
	}
	attempt, err := claim.Decide(ctx, j.problem.N, prove.QuicklyWithin(j.times.Limits.Memory))
	if check.Interrupted(ctx, err) && j.evidence.Witness != nil {
		return false, nil // a trap is worth showing all the same
	}
	return attempt.Status == proof.Proved, err
}

// illustrate adds the sample run, if there is one, and tells pictures what they show.
func (j *job) illustrate(ctx context.Context, sample *engine.Witness, w *worstCase) error {
	s := j.session
	captions := strings.Split(w.String(), "\n")
	if trap, err := report.Content(w.Trap); err == nil {
		trap.Captions = append(captions, fmt.Sprint("seed ", s.Seed))
	}
	if sample == nil {
		return nil
	}
	run, err := document.WriteRun(ctx, s.Compiler, s.Rules, sample)
	if err != nil {
		return err
	}
	end := j.problem.NewRing(ctx)
	end.Reset(sample.Start)
	for _, step := range sample.Steps {
		end.Apply(step)
	}
	w.Start = sample.Start
	w.Sample = report.NewTranscript(run)
	w.SampleTime = end.Cost().In(w.Unit)
	w.SampleArrived = end.Holds(j.problem.Goals[0].To)
	figure, err := report.Content(w.Sample)
	if err != nil {
		return err
	}
	figure.Captions = slices.Concat(captions, strings.Split(w.SampleText(), "\n"), []string{fmt.Sprint("seed ", s.Seed)})
	figure.Moments = []render.Moment{{Kind: render.Start, Text: "the worst start"}}
	if !w.Exact {
		figure.Moments[0].Text = "the slowest start found"
	}
	time := words.Count(w.SampleTime, strings.TrimSuffix(string(w.Unit), "s"))
	last := render.Moment{Kind: render.Recovery, Row: w.Sample.Steps, Text: fmt.Sprintf("reached %s after %s", render.Name(w.To), time)}
	if !w.SampleArrived {
		last.Kind = render.Unrecovered
		last.Text = fmt.Sprintf("had not reached %s after %s", render.Name(w.To), time)
	}
	figure.Moments = append(figure.Moments, last)
	return end.Err()
}
