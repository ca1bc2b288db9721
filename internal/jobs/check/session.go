package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/internal/prove/class"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/ring"
)

// Suite is a fuzz.Suite without its state type.
type Suite struct {
	Program *engine.Program
	settings.Settings
}

// Session is a validated suite with its compiled forms. It is safe for concurrent use.
type Session struct {
	Suite
	Compiler *engine.Compiler
	// Rules are those of the suite's daemon.
	Rules daemon.Daemon
	// Supported are the sizes asked for that the protocol supports, ascending.
	Supported []int
	// Claims has one for each of the program's Specs.
	Claims []*prove.Claim

	// classes proves whole classes of sizes. It is nil for a network, and in a session that
	// is narrowed to one size.
	classes *class.Prover
	// keepsProofs is set if results are to carry their certificates.
	keepsProofs bool
	// smaller is set in a session that is narrowed to one size.
	smaller smallerSizes
	// admitted holds the sizes at which something is known to satisfy the assumption.
	admitted *sync.Map
}

// smallerSizes are a suite's sizes below the one that a session is narrowed to.
type smallerSizes struct {
	sizes []int
	// doubt says why a counterexample may not be the smallest, or is "" if they are clean.
	doubt string
}

// The largest ring of a suite that names no sizes. A network's events cost far more.
const defaultLargest, defaultLargestNetwork = 64, 8

// Asked returns the sizes to check, whether the protocol supports them or not.
func (s Suite) Asked() ([]int, error) {
	if len(s.Sizes) == 0 && s.Program.Network != nil {
		return sizes.Range(2, defaultLargestNetwork), nil
	}
	if len(s.Sizes) == 0 {
		return sizes.Range(2, defaultLargest), nil
	}
	return sizes.Clean(s.Sizes)
}

// Do opens a session and does a job in it. Both are under watch, so that no callback
// of the user's can hang them.
func Do[T any](ctx context.Context, suite Suite, job func(context.Context, *Session) (T, error)) (T, error) {
	return watch.Run(ctx, func(ctx context.Context) (none T, _ error) {
		s, err := open(ctx, suite, engine.TableViews)
		if err != nil {
			return none, err
		}
		return job(ctx, s)
	})
}

// DoAt is Do for a job on a ring of n, whatever the suite's sizes.
func DoAt[T any](ctx context.Context, suite Suite, n int, job func(context.Context, *Session) (T, error)) (T, error) {
	asked, _ := suite.Asked() // such a job has no use for the sizes, so bad ones do not stop it
	suite.Sizes = []int{n}
	return Do(ctx, suite, func(ctx context.Context, s *Session) (T, error) {
		return job(ctx, s.At(n, asked, "no smaller ring was looked at"))
	})
}

// Open returns a session that outlasts the call, for checking the suite's properties.
// Its tables may have up to tableViews views.
func (s Suite) Open(tableViews int) (*Session, error) {
	return watch.Run(context.Background(), func(ctx context.Context) (*Session, error) {
		session, err := open(ctx, s, tableViews)
		if err != nil {
			return nil, err
		}
		return session, session.NeedProperties()
	})
}

func open(ctx context.Context, suite Suite, tableViews int) (_ *Session, err error) {
	if err := suite.Validate(); err != nil {
		return nil, err
	}
	s := &Session{Suite: suite, Compiler: engine.NewCompiler(suite.Program, tableViews), admitted: new(sync.Map)}
	if suite.Program.Network == nil {
		s.classes = prove.NewClassProver(suite.Program)
	} else if suite.AllSizes {
		return nil, fmt.Errorf("%s is a network, which is proved size by size: name the sizes", suite.Program.Name)
	}
	if s.Rules, err = daemon.For(string(suite.Daemon), suite.Program.Network); err != nil {
		return nil, err
	}
	for _, spec := range s.Program.Specs {
		claim, err := s.NewClaim(spec)
		if err != nil {
			return nil, err
		}
		if s.ClaimNamed(spec.Name) != nil {
			return nil, core.Malformed("two properties are named %q: tell their predicates apart with Named", spec.Name)
		}
		s.Claims = append(s.Claims, claim)
	}
	asked, err := s.Asked()
	if err != nil {
		return nil, err
	}
	if s.AllSizes { // the classes stand for the rest
		asked = union(asked, s.classes.Supported(ctx).Outside(nil, 1))
	}
	if s.Supported, err = s.Compiler.Supported(ctx, asked); err != nil {
		return nil, err
	}
	if len(s.Supported) == 0 {
		return nil, fmt.Errorf("protocol %s supports none of the sizes %s", s.Program.Name, sizes.Format(asked))
	}
	_, err = s.Compiler.Numbering(ctx, s.Supported[0])
	return s, err
}

// At narrows the session to a ring of n, with no shard and no time limit. A
// counterexample stays at that size. If among has smaller sizes, doubt says why it may
// not be minimal, or is "" if those are known to be clean.
func (s *Session) At(n int, among []int, doubt string) *Session {
	one := *s
	one.Supported = []int{n}
	one.classes = nil
	one.Time = 0
	one.Shard = report.Shard{}
	below, _ := slices.BinarySearch(among, n)
	one.smaller = smallerSizes{among[:below:below], doubt}
	return &one
}

// DaemonName returns the name of the suite's daemon, as reports give it.
func (s *Session) DaemonName() ring.Daemon { return ring.Daemon(s.Rules.String()) }

// NewClaim returns the claim that the protocol has a property under the suite's daemon.
func (s *Session) NewClaim(spec *engine.Spec) (*prove.Claim, error) {
	compiled, err := s.Compiler.Claim(s.Rules, spec)
	if err != nil {
		return nil, err
	}
	return prove.NewClaim(compiled), nil
}

// ClaimNamed returns the claim of the property with a name, or nil.
func (s *Session) ClaimNamed(name string) *prove.Claim {
	for _, claim := range s.Claims {
		if record.SameName(claim.Spec.Name, name) {
			return claim
		}
	}
	return nil
}

// NeedProperties rejects a suite that has none.
func (s *Session) NeedProperties() error {
	if len(s.Claims) == 0 {
		return core.Malformed("the suite for protocol %s has no properties", s.Program.Name)
	}
	return nil
}

// ProofLimits are those of a job for which the user asked for a proof.
func (s *Session) ProofLimits() proof.Limits { return prove.Limits(s.Effort, s.Memory) }

// Interrupted reports whether err only says that ctx has ended.
func Interrupted(ctx context.Context, err error) bool {
	return ctx.Err() != nil && errors.Is(err, ctx.Err())
}
