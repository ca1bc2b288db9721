package fuzz

import (
	"context"
	"fmt"
	"strings"

	ringsizes "github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/jobs/behaviour"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Difference is how two versions of a protocol differ in behaviour.
type Difference[S comparable] struct {
	// Sizes were compared. At the Sampled ones there were too many views to try all.
	Sizes, Sampled []int
	// Notes says where the supported sizes, the domains or the fair actions differ.
	Notes []string
	// Count is the number of views that differ, and Views the first hundred. Views
	// that differ only in a right neighbour that nobody reads count as one.
	Count int
	Views []ViewDifference[S]
}

// ViewDifference is a view in which the two versions do different things.
type ViewDifference[S comparable] struct {
	// View is as the later version sees it.
	View ring.View[S]
	// Before and After are each version's outcomes, or empty if it is disabled.
	Before, After []ring.Outcome[S]

	text string
}

// String describes the difference, with the names of the actions.
func (v ViewDifference[S]) String() string { return v.text }

// Identical reports whether every view was compared, and none differs.
func (d Difference[S]) Identical() bool {
	return len(d.Sizes) > 0 && d.Count == 0 && len(d.Notes) == 0 && len(d.Sampled) == 0
}

// String states that the versions are identical, or lists the first differences.
func (d Difference[S]) String() string {
	summary := behaviour.Difference{Sizes: d.Sizes, Sampled: d.Sampled, Notes: d.Notes, Count: d.Count}
	for _, v := range d.Views {
		summary.Views = append(summary.Views, behaviour.ViewDifference{Text: v.text})
	}
	return describeDifference(summary, d.Identical())
}

func describeDifference(d behaviour.Difference, identical bool) string {
	const shown = 10
	if identical {
		return "identical at N=" + ringsizes.Format(d.Sizes)
	}
	headline := fmt.Sprintf("%s views differ at N=%s", words.Grouped(d.Count), ringsizes.Format(d.Sizes))
	switch {
	case len(d.Sizes) == 0:
		headline = "the versions have no size in common"
	case d.Count == 1:
		headline = "1 view differs at N=" + ringsizes.Format(d.Sizes)
	}
	lines := append([]string{headline}, d.Notes...)
	if len(d.Sampled) > 0 {
		lines = append(lines, "only a sample of the views was compared at N="+ringsizes.Format(d.Sampled))
	}
	for _, v := range d.Views[:min(shown, len(d.Views))] {
		lines = append(lines, strings.Split(v.Text, "\n")...)
	}
	if d.Count > shown {
		lines = append(lines, fmt.Sprintf("and %s more", words.Grouped(d.Count-shown)))
	}
	return words.PlainLines(lines)
}

// Diff compares two versions of a protocol view by view, at some ring sizes: by
// default 2 to 64, as in a suite. They differ in a view if only one is enabled, if
// they give a next state different probabilities, or if they give the daemon other
// choices. Names, and how the coins are drawn, are free.
func Diff[S comparable](ctx context.Context, before, after ring.Protocol[S], sizes ...int) (Difference[S], error) {
	var none properties.Predicate[S]
	found, err := diff(ctx, erase.Program(before, none, nil), erase.Program(after, none, nil), sizes)
	d := Difference[S]{Sizes: found.Sizes, Sampled: found.Sampled, Notes: found.Notes, Count: found.Count}
	for _, v := range found.Views {
		d.Views = append(d.Views, ViewDifference[S]{
			View:   erase.DecodeView[S](v.After.Model, v.View),
			Before: erase.DecodeOutcomes[S](v.Before.Model.Numbering, v.Before.Outcomes),
			After:  erase.DecodeOutcomes[S](v.After.Model.Numbering, v.After.Outcomes),
			text:   v.Text,
		})
	}
	return d, err
}

func diff(ctx context.Context, before, after *engine.Program, asked []int) (behaviour.Difference, error) {
	asked, err := check.Suite{Program: after, Settings: settings.Settings{Sizes: asked}}.Asked()
	if err != nil {
		return behaviour.Difference{}, err
	}
	return watch.Run(ctx, func(ctx context.Context) (behaviour.Difference, error) {
		return behaviour.Diff(ctx, before, after, asked)
	})
}
