package report

import (
	"io"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/output/curve"
)

// WriteSVG plots the times against the ring size.
func (m Measurement) WriteSVG(w io.Writer) error { return m.sheet().WriteSVG(w, m.plot()) }

// WriteHTML writes one self-contained page with the plot, the table and the first trap.
func (m Measurement) WriteHTML(w io.Writer) error {
	var trap strings.Builder
	if at := slices.IndexFunc(m.Rows, func(r Timing) bool { return r.Trap != nil }); at >= 0 {
		if err := m.Rows[at].Trap.WriteText(&trap, TextOptions{}); err != nil {
			return err
		}
	}
	return m.sheet().WriteHTML(w, m.plot(), trap.String())
}

func (m Measurement) plot() *curve.Plot {
	g := curve.Growth{TimeName: "time, in " + string(m.Unit)}
	if !m.closed() {
		g.TimeName = "time at first, or for good, in " + string(m.Unit)
	}
	var means, forGood, worst []curve.Point
	for _, r := range m.Rows {
		g.Sizes = append(g.Sizes, r.Size)
		worst = append(worst, r.point(r.Worst, figureKinds[r.kind()].marker))
		if !m.closed() && !r.ForGood.LowerBound {
			forGood = append(forGood, r.point(r.ForGood, curve.ForGood))
		}
		switch {
		case r.Runs == 0:
		case r.Mean.LowerBound:
			means = append(means, r.point(r.Mean, curve.CutMean))
		default:
			means = append(means, r.point(r.Mean, curve.Mean))
		}
		g.Bars = append(g.Bars, r.bar(r.Median, r.P90, curve.P90)...)
		g.Bars = append(g.Bars, r.bar(r.P90, r.P99, curve.P99)...)
	}
	g.Series = [][]curve.Point{means, forGood, worst}
	return g.Plot()
}

func (r Timing) point(e Estimate, marker curve.Marker) curve.Point {
	return curve.Point{Marker: marker, Size: r.Size, Time: e.known(), Low: e.Low, High: e.High, Dashed: e.LowerBound}
}

// bar returns the bar between two percentiles, unless it is empty or one of them is not known.
func (r Timing) bar(from, to Estimate, marker curve.Marker) []curve.Point {
	if from.LowerBound || to.LowerBound || to.Value <= from.Value {
		return nil
	}
	return []curve.Point{{Marker: marker, Size: r.Size, Low: from.Value, High: to.Value}}
}
