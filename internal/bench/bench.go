// Package bench measures ringcheck beside plain harnesses, bare loops and model
// checkers, and prints Markdown. The command is in cmd/bench.
package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"
)

// Options says how much to measure.
type Options struct {
	// Seeds is the number of trials in each cell.
	Seeds int
	// Cap is the time that a trial has to find a fault on one large ring. All other
	// times are in proportion to it.
	Cap time.Duration
	// Only, if set, keeps the faults and jobs with it in their names.
	Only string
}

type section struct {
	name string
	run  func(*bench, context.Context) error
}

var sections = []section{
	{"faults", (*bench).faults},
	{"ablation", (*bench).ablation},
	{"throughput", (*bench).throughput},
	{"peers", (*bench).peers},
	{"scale", (*bench).scale},
}

// Sections returns the names of the sections.
func Sections() (names []string) {
	for _, s := range sections {
		names = append(names, s.name)
	}
	return names
}

type bench struct {
	Options
	out io.Writer
}

// Run writes the named sections, or all. The program must call [ServeJob] first.
func Run(ctx context.Context, out io.Writer, o Options, names ...string) error {
	if o.Seeds < 1 || o.Cap <= 0 {
		return errors.New("the seeds and the time cap must be positive")
	}
	for _, name := range names {
		if !slices.Contains(Sections(), name) {
			return fmt.Errorf("there is no section %q: use %s", name, strings.Join(Sections(), ", "))
		}
	}
	b := &bench{o, out}
	b.say("Measured with %s on %s/%s, %d cores.", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, s := range sections {
		if len(names) > 0 && !slices.Contains(names, s.name) {
			continue
		}
		if err := s.run(b, ctx); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}

func (b *bench) wants(name string) bool { return strings.Contains(name, b.Only) }
