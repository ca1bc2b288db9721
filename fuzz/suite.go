package fuzz

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/sizes"
	"github.com/ringcheck/ringcheck/internal/watch"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Suite is a protocol with the properties that it must have. Only those two
// fields are required. Unless Time is set, the same suite gives the same report
// on any machine.
type Suite[S comparable] struct {
	Protocol   ring.Protocol[S]
	Properties []properties.Property[S]

	// Daemon is the scheduler that they must hold under: by default distributed.
	Daemon ring.Daemon
	// Sizes are the ring sizes to check, where the protocol supports them. The
	// default is 2 to 64.
	Sizes []int
	// Seed decides the cases. Zero is an ordinary seed.
	Seed uint64
	// Cases is the number of runs for each property at each size that is not
	// proved. The default is 100, or up to 2,000 if the sizes are few and small.
	Cases int
	// Effort multiplies how long a run may take, and how hard the search looks
	// for a trap. Raise it when a verdict is inconclusive. The default is 1.
	Effort int
	// Time, if set, ends the search after that long. Unless Cases is set too,
	// the search goes on until then.
	Time time.Duration
	// Shard, if set, runs only a share of the cases. [Merge] joins the reports.
	Shard Shard
	// SearchOnly turns off the exhaustion of small sizes, in shrinking too.
	SearchOnly bool
	// Memory is the most bytes that [Suite.Prove], [Suite.Worst] and
	// [Suite.LeastProbability] may use. The default is 2 GiB.
	Memory int64
	// Progress, if set, hears how the work is going. Calls do not overlap.
	Progress func(Progress)
}

// Stage is a part of a suite's work.
type Stage string

// The stages.
const (
	// Proving is the exhaustion of a size.
	Proving Stage = "proving"
	// Searching is running cases.
	Searching Stage = "searching"
	// Shrinking is minimizing a counterexample.
	Shrinking Stage = "shrinking"
	// Mutating is judging a mutant.
	Mutating Stage = "mutating"
)

// Progress says what a suite is doing.
type Progress struct {
	Stage Stage
	// Subject is the property, or the mutant's change.
	Subject string
	// Size is the ring size in hand, or 0.
	Size int
	// Done counts the property's cases, or the mutants, so far.
	Done int
}

const (
	defaultLargest = 64
	maxCases       = 1_000_000_000
)

// session is a validated suite with its compiled forms.
type session[S comparable] struct {
	Suite[S]
	compiler *engine.Compiler[S]
	daemon   core.Daemon
	claims   []*engine.Claim[S]
	specs    []core.Spec[S]
	// sizes are the supported ones, ascending.
	sizes []int
	// fingerprints has one for each spec, once a shard has needed them.
	fingerprints []uint64
}

// within opens a session and runs work under watch, so that no callback can hang.
func within[S comparable, T any](ctx context.Context, s Suite[S], work func(context.Context, *session[S]) (T, error)) (T, error) {
	return watch.Run(ctx, func(ctx context.Context) (none T, _ error) {
		opened, err := s.open(ctx, engine.TableViews)
		if err != nil {
			return none, err
		}
		return work(ctx, opened)
	})
}

func (s Suite[S]) open(ctx context.Context, tableViews int) (_ *session[S], err error) {
	opened := &session[S]{Suite: s, compiler: engine.NewCompiler(s.Protocol, tableViews)}
	if err := s.checkNumbers(); err != nil {
		return nil, err
	}
	if opened.daemon, err = core.ParseDaemon(string(s.Daemon)); err != nil {
		return nil, err
	}
	for _, p := range s.Properties {
		claim, err := opened.compiler.Claim(s.Daemon, p)
		if err != nil {
			return nil, err
		}
		if opened.indexOf(p.Name()) >= 0 {
			return nil, core.Malformed("two properties are named %q: tell their predicates apart with Named", p.Name())
		}
		opened.claims, opened.specs = append(opened.claims, claim), append(opened.specs, claim.Spec)
	}
	asked := sizes.Range(2, defaultLargest)
	if len(s.Sizes) > 0 {
		if asked, err = sizes.Clean(s.Sizes); err != nil {
			return nil, err
		}
	}
	if opened.sizes, err = opened.compiler.Supported(ctx, asked); err != nil {
		return nil, err
	}
	if len(opened.sizes) == 0 {
		return nil, fmt.Errorf("protocol %s supports none of the sizes %s", s.Protocol.Name, sizes.Format(asked))
	}
	_, err = opened.compiler.Domain(ctx, opened.sizes[0])
	return opened, err
}

func (s Suite[S]) checkNumbers() error {
	for i, value := range [...]int64{int64(s.Cases), int64(s.Effort), int64(s.Time), s.Memory} {
		if value < 0 {
			return fmt.Errorf("the suite's %s is negative", [...]string{"Cases", "Effort", "Time", "Memory"}[i])
		}
	}
	if s.Cases > maxCases {
		return fmt.Errorf("%d cases are past the limit of %d", s.Cases, maxCases)
	}
	return s.Shard.check()
}

// at returns the suite narrowed to one size.
func (s Suite[S]) at(n int) Suite[S] {
	s.Sizes = []int{n}
	return s
}

func (s *session[S]) needProperties() error {
	if len(s.claims) == 0 {
		return core.Malformed("the suite for protocol %s has no properties", s.Protocol.Name)
	}
	return nil
}

// indexOf returns the place of the property with a name, or -1.
func (s *session[S]) indexOf(name string) int {
	return slices.IndexFunc(s.specs, func(spec core.Spec[S]) bool { return spec.Name == name })
}

func (s *session[S]) states(ctx context.Context, n int) (uint64, error) {
	domain, err := s.compiler.Domain(ctx, n)
	return domain.States, err
}

func (s Suite[S]) report(p Progress) {
	if s.Progress != nil {
		s.Progress(p)
	}
}

// domainWarnings validates every size, and names the fields that Max forgot.
func (s *session[S]) domainWarnings(ctx context.Context) (warnings []string, err error) {
	var (
		domain core.Domain[S]
		varies = map[string]bool{}
	)
	for _, n := range s.sizes {
		if domain, err = s.compiler.Domain(ctx, n); err != nil {
			return nil, err
		}
		for _, v := range domain.Variables {
			varies[v.Name] = varies[v.Name] || v.Values > 1
		}
	}
	for _, v := range domain.Variables {
		if !varies[v.Name] {
			warnings = append(warnings, fmt.Sprintf("%s: Max leaves field %s with the single value 0", s.Protocol.Name, v.Name))
		}
	}
	return warnings, nil
}

// interrupted reports whether err only says that ctx has ended.
func interrupted(ctx context.Context, err error) bool {
	return ctx.Err() != nil && errors.Is(err, ctx.Err())
}
