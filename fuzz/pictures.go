package fuzz

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/output/render"
)

// This file tells pictures what the terminal prints beside a run, and its file
// does not hold.

// annotate gives the simulation's transcript, if it has one, its captions and moments.
func (s Simulation) annotate(run check.Simulation, checked bool) {
	t := s.Transcript
	if t == nil {
		return
	}
	t.notes.Captions = strings.Split(s.String(), "\n")
	t.notes.Moments = s.recoveryMoments(run)
	ending := cmp.Or(s.Violation, s.Inconclusive)
	if ending == nil {
		if checked {
			t.notes.Captions = append(t.notes.Captions, "checked   this run refutes no property")
		}
		return
	}
	verdict := fmt.Sprintf("%-9s %s", strings.ToUpper(string(ending.Verdict)), ending.headline())
	reason := ending.Reason
	if cx := ending.Counterexample; cx != nil { // its processes and steps are not the run's
		reason = fmt.Sprintf("in the shrunk counterexample, on a ring of %d, %s", cx.Size, reason)
	}
	t.notes.Captions = append(t.notes.Captions, verdict, reason)
	last := render.Moment{Kind: render.Violation, Row: len(run.Run.Steps), Text: "this configuration refutes " + ending.Property}
	if last.Row > 0 && !run.Run.Steps[last.Row-1].Fault {
		last.Row--
		last.Text = fmt.Sprintf("step %d breaks %s", s.Steps, ending.Property)
	}
	t.notes.Moments = append(t.notes.Moments, last)
	t.notes.Counterexample = run.Ending.Counterexample
}

// recoveryMoments finds the row of each recovery. Step counts alone would not do,
// as a ring may recover, be hit and recover again without taking a step.
func (s Simulation) recoveryMoments(run check.Simulation) (moments []render.Moment) {
	perStretch := len(s.Recoveries) / len(run.Stretches)
	start := 0 // the row at which the stretch begins
	for i, stretch := range run.Stretches {
		if i > 0 && start < len(run.Run.Steps) && run.Run.Steps[start].Fault {
			start++
		}
		for _, r := range s.Recoveries[i*perStretch:][:perStretch] {
			if r.Reached {
				text := fmt.Sprintf("reached %s %s after step %d", r.Predicate, words.Count(r.Steps, "step"), r.From)
				moments = append(moments, render.Moment{Kind: render.Recovery, Row: start + r.Steps, Text: text})
			}
		}
		start += len(stretch.Steps)
	}
	return moments
}

// annotate gives the worst case's transcripts the figure, and says what they are.
func (w figure) annotate(seed uint64, arrived bool) {
	captions := strings.Split(w.text(), "\n")
	if w.Trap != nil {
		w.Trap.notes.Captions = append(captions, fmt.Sprint("seed ", seed))
	}
	t := w.Sample
	if t == nil {
		return
	}
	start, strategy := "the worst start", "the worst strategy"
	if !w.Exact {
		start, strategy = "the slowest start found", "the slowest strategy found"
	}
	t.notes.Captions = append(captions, fmt.Sprintf("One run from %s, under %s, seed %d", start, strategy, seed))
	t.notes.Moments = []render.Moment{{Kind: render.Start, Text: start}}
	if arrived {
		text := fmt.Sprintf("reached %s after %s", w.To, words.Count(t.Steps, "step"))
		t.notes.Moments = append(t.notes.Moments, render.Moment{Kind: render.Recovery, Row: t.Steps, Text: text})
	}
}
