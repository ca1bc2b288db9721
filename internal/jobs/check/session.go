// Package check is the pipeline: provers, then search, then shrinking, then
// confirmation, and the one function that gives a verdict. Everything that the
// public packages do with a protocol goes through a [Session].
package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/search/start"
)

// Settings are the fields of a fuzz.Suite that do not depend on the state type.
type Settings struct {
	Daemon     string
	Sizes      []int
	Seed       uint64
	Cases      int
	Effort     int
	Time       time.Duration
	Shard      Shard
	SearchOnly bool
	Memory     int64
	// Progress may be nil.
	Progress func(Progress)
}

// Shard is share number Index, from 1, of Count. The zero value is the whole.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// Validate rejects a shard that does not exist.
func (s Shard) Validate() error {
	if s != (Shard{}) && (s.Index < 1 || s.Index > s.Count) {
		return fmt.Errorf("shard %d/%d does not exist: shards count from 1 up to their number", s.Index, s.Count)
	}
	return nil
}

// Progress is as in package fuzz.
type Progress struct {
	Stage      string
	Subject    string
	Size, Done int
}

// The stages.
const (
	proving   = "proving"
	searching = "searching"
	shrinking = "shrinking"
	mutating  = "mutating"
	measuring = "measuring"
)

const (
	// DefaultLargest is the largest ring of a suite that names no sizes.
	DefaultLargest = 64
	maxCases       = 1_000_000_000
)

// Session is a validated suite with its compiled forms. It is safe for concurrent
// use. Its methods must run under watch.Run, so that no callback can hang them.
type Session struct {
	Settings Settings
	Program  *engine.Program
	Daemon   daemon.Daemon
	// Sizes are those asked for that the protocol supports, ascending.
	Sizes []int

	compiler *engine.Compiler
	// claims has one for each of the program's Specs.
	claims []*prove.Claim
	// declared is the suite's own Sizes, where the session is narrowed to one.
	declared []int
	// admitted holds the sizes at which something is known to satisfy the assumption.
	admitted *sync.Map
}

// Open validates a suite, whose tables may have up to tableViews views.
func Open(ctx context.Context, p *engine.Program, settings Settings, tableViews int) (_ *Session, err error) {
	s := &Session{Settings: settings, Program: p, compiler: engine.NewCompiler(p, tableViews), admitted: new(sync.Map)}
	if err := settings.validate(); err != nil {
		return nil, err
	}
	if s.Daemon, err = daemon.Parse(settings.Daemon); err != nil {
		return nil, err
	}
	for _, spec := range p.Specs {
		c, err := s.newClaim(spec)
		if err != nil {
			return nil, err
		}
		if s.claimNamed(spec.Name) != nil {
			return nil, core.Malformed("two properties are named %q: tell their predicates apart with Named", spec.Name)
		}
		s.claims = append(s.claims, c)
	}
	asked, err := settings.Asked()
	if err != nil {
		return nil, err
	}
	if s.Sizes, err = s.compiler.Supported(ctx, asked); err != nil {
		return nil, err
	}
	if len(s.Sizes) == 0 {
		return nil, fmt.Errorf("protocol %s supports none of the sizes %s", p.Name, sizes.Format(asked))
	}
	_, err = s.compiler.Numbering(ctx, s.Sizes[0])
	return s, err
}

// OpenAt is Open for a job on a ring of n, whatever the suite's sizes.
func OpenAt(ctx context.Context, p *engine.Program, settings Settings, n, tableViews int) (*Session, error) {
	declared := settings.Sizes
	settings.Sizes = []int{n}
	s, err := Open(ctx, p, settings, tableViews)
	if err != nil {
		return nil, err
	}
	s.declared = declared
	return s, nil
}

// Asked returns the sizes to check, whether the protocol supports them or not.
func (s Settings) Asked() ([]int, error) {
	if len(s.Sizes) == 0 {
		return sizes.Range(2, DefaultLargest), nil
	}
	return sizes.Clean(s.Sizes)
}

func (s Settings) validate() error {
	names := [...]string{"Cases", "Effort", "Time", "Memory"}
	for i, value := range [...]int64{int64(s.Cases), int64(s.Effort), int64(s.Time), s.Memory} {
		if value < 0 {
			return fmt.Errorf("the suite's %s is negative", names[i])
		}
	}
	if s.Cases > maxCases {
		return fmt.Errorf("%d cases are past the limit of %d", s.Cases, maxCases)
	}
	return s.Shard.Validate()
}

// NeedProperties rejects a suite that has none.
func (s *Session) NeedProperties() error {
	if len(s.claims) == 0 {
		return core.Malformed("the suite for protocol %s has no properties", s.Program.Name)
	}
	return nil
}

// claimNamed returns the claim of the property with a name, or nil.
func (s *Session) claimNamed(name string) *prove.Claim {
	if at := slices.IndexFunc(s.claims, func(c *prove.Claim) bool { return c.Spec.Name == name }); at >= 0 {
		return s.claims[at]
	}
	return nil
}

func (s *Session) report(p Progress) {
	if s.Settings.Progress != nil {
		s.Settings.Progress(p)
	}
}

// admit rejects a size at which nothing satisfies the assumption. A job that is given
// its start does without it, since that may be a start which no search would find.
func (s *Session) admit(ctx context.Context, n int) (err error) {
	if _, known := s.admitted.Load(n); known || s.Program.Assume == nil {
		return nil
	}
	// Tables are seldom needed for that, and can be slow to fill.
	for _, compiler := range [...]*engine.Compiler{engine.NewCompiler(s.Program, 0), s.compiler} {
		p, malformed := compiler.Problem(ctx, n, s.Daemon)
		if malformed != nil {
			return malformed
		}
		err = start.NewAssumption(p.NewEvaluator(ctx)).Check(ctx)
		if err == nil {
			s.admitted.Store(n, true)
			return nil
		}
	}
	return err
}

// Validate checks every size, and warns of the fields that Max forgot. If ctx ends
// it stops early, with neither.
func (s *Session) Validate(ctx context.Context) (warnings []string, err error) {
	var numbering core.Numbering
	varies := map[string]bool{}
	for _, n := range s.Sizes {
		numbering, err = s.compiler.Numbering(ctx, n)
		if err == nil {
			err = s.admit(ctx, n)
		}
		if err != nil && !Interrupted(ctx, err) {
			return nil, err
		}
		if ctx.Err() != nil {
			return nil, nil
		}
		for _, v := range numbering.Variables {
			varies[v.Name] = varies[v.Name] || v.Values > 1
		}
	}
	for _, v := range numbering.Variables {
		if !varies[v.Name] {
			warnings = append(warnings, fmt.Sprintf("%s: Max leaves field %s with the single value %d", s.Program.Name, v.Name, v.Min))
		}
	}
	return warnings, nil
}

// Interrupted reports whether err only says that ctx has ended.
func Interrupted(ctx context.Context, err error) bool {
	return ctx.Err() != nil && errors.Is(err, ctx.Err())
}

func (s *Session) newClaim(spec *engine.Spec) (*prove.Claim, error) {
	compiled, err := s.compiler.Claim(s.Daemon, spec)
	if err != nil {
		return nil, err
	}
	return prove.NewClaim(compiled), nil
}

func (s Settings) proofLimits() proof.Limits { return prove.Limits(s.Effort, s.Memory) }
