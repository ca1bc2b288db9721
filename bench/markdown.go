//go:build bench

package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// say writes a paragraph.
func (b *bench) say(format string, args ...any) { fmt.Fprintf(b.out, "\n"+format+"\n", args...) }

// table begins a table. Its rows follow as they are measured.
func (b *bench) table(heads ...string) {
	fmt.Fprintln(b.out)
	b.row(heads...)
	fmt.Fprintln(b.out, strings.Repeat("|---", len(heads))+"|")
}

func (b *bench) row(cells ...string) { fmt.Fprintln(b.out, "|", strings.Join(cells, " | "), "|") }

// figure writes a number to about three digits.
func figure(x float64) string {
	switch {
	case x >= 1e6:
		return figure(x/1e6) + " million"
	case x >= 1e3:
		return fmt.Sprintf("%d,%03d", int(x)/1000, int(x)%1000)
	case x >= 100:
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%.3g", x)
}

func duration(d time.Duration) string {
	if d < time.Second {
		return figure(float64(d.Round(10*time.Microsecond))/float64(time.Millisecond)) + " ms"
	}
	return figure(d.Seconds()) + " s"
}

func mebibytes(bytes int64) string {
	if bytes == 0 {
		return "unknown"
	}
	return figure(float64(bytes>>20)) + " MiB"
}

// median is the upper one, of at least one outcome.
func median[T cmp.Ordered](outcomes []outcome, of func(outcome) T) T {
	values := make([]T, len(outcomes))
	for i, o := range outcomes {
		values[i] = of(o)
	}
	slices.Sort(values)
	return values[len(values)/2]
}

func where(outcomes []outcome, keep func(outcome) bool) []outcome {
	return slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return !keep(o) })
}
