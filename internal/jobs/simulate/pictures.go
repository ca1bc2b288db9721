package simulate

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/internal/output/render"
)

// annotate tells the pictures of a recorded run what the terminal prints beside it, and
// its file does not hold.
func annotate(sim report.Simulation, run Result, checked bool) error {
	figure, err := report.Content(sim.Transcript)
	if err != nil {
		return err
	}
	rows := figure.Document.Steps
	figure.Captions = strings.Split(sim.String(), "\n")
	figure.Moments = recoveryMoments(sim, run, rows)
	ending := cmp.Or(sim.Violation, sim.Inconclusive)
	if ending == nil {
		if checked {
			figure.Captions = append(figure.Captions, "checked   this run refutes no property")
		}
		return nil
	}
	reason := ending.Reason
	if shrunk, err := report.Content(ending.Counterexample); err == nil {
		figure.Counterexample = shrunk.Document
		// Its processes and steps are not the run's.
		reason = fmt.Sprintf("in the shrunk counterexample, on a ring of %d, %s", shrunk.Document.Size, reason)
	}
	verdict := fmt.Sprintf("%-9s %s", strings.ToUpper(string(ending.Verdict)), ending.Claim())
	figure.Captions = append(figure.Captions, verdict, reason)
	last := render.Moment{Kind: render.Violation, Row: len(rows), Text: "this configuration refutes " + ending.Property}
	if last.Row > 0 && !rows[last.Row-1].Fault {
		last.Row--
		last.Text = fmt.Sprintf("step %d breaks %s", sim.Steps, ending.Property)
	}
	figure.Moments = append(figure.Moments, last)
	return nil
}

// recoveryMoments finds the row of each recovery or, failing that, the last row before
// the next fault or the end. Step counts alone would not do,
// as a ring may recover, be hit and recover again without taking a step.
func recoveryMoments(s report.Simulation, run Result, rows []record.Step) (moments []render.Moment) {
	perStretch := len(s.Recoveries) / len(run.Stretches)
	start := 0 // the row at which the stretch begins
	for i, stretch := range run.Stretches {
		if i > 0 && start < len(rows) && rows[start].Fault {
			start++
		}
		for _, r := range s.Recoveries[i*perStretch:][:perStretch] {
			moment := render.Moment{
				Kind: render.Recovery, Row: start + r.Steps,
				Text: fmt.Sprintf("reached %s %s after step %d", r.Predicate, words.Count(r.Steps, "step"), r.From),
			}
			if !r.Reached {
				moment = render.Moment{
					Kind: render.Unrecovered, Row: start + len(stretch.Steps),
					Text: fmt.Sprintf("had not recovered to %s by step %d", r.Predicate, r.From+len(stretch.Steps)),
				}
			}
			moments = append(moments, moment)
		}
		start += len(stretch.Steps)
	}
	return moments
}
