// Package subjects holds the claims and jobs that are benchmarked, with their state
// types hidden: another process can be given one by name, and only this package
// spends the seconds that it takes to compile a suite for each type.
package subjects

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/bench/faults"
	"github.com/ringcheck/ringcheck/internal/bench/plain"
	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/search"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
)

// Subject is a claim, with what is known of it as in [faults.Fault].
type Subject struct {
	Name                   string
	Violated, Holds, Large []int

	// Plain is its plain harness.
	Plain plain.Harness
	// Run and Fuzz are those of its suite.
	Run  func(context.Context, Settings) (fuzz.Result, error)
	Fuzz func(*testing.F, Settings)
	// Search runs the bare search, and returns its cases if it finds a violation
	// that the checker confirms, or else 0.
	Search func(ctx context.Context, plan search.Plan, sizes []int) (cases int, err error)
}

// Settings are fields of [fuzz.Suite].
type Settings struct {
	Sizes      []int
	Seed       uint64
	Cases      int
	SearchOnly bool
	Progress   func(fuzz.Progress)
}

// Faults returns the claims that are false at some size.
func Faults() []Subject {
	capped := faults.CappedAtFive()
	return slices.Concat(of(faults.DTC()...), of(faults.CTC()...), of(faults.SSCTC()...), of(faults.SSLE()...), of(faults.KState()...), of(faults.RareView()), of(capped))
}

// Correct returns true claims that a plain harness can judge only by a step limit.
func Correct() []Subject {
	return slices.Concat(
		among(protocols.SSCTCClaims(), "converges:one-privilege"),
		among(protocols.SSLEClaims(), "converges:legitimate", "unique:leader"),
	)
}

// Named returns one of [Faults] or [Correct].
func Named(name string) (Subject, error) {
	for _, s := range slices.Concat(Faults(), Correct()) {
		if s.Name == name {
			return s, nil
		}
	}
	return Subject{}, fmt.Errorf("there is no subject %q", name)
}

func among[S comparable](claims []properties.Claim[S], names ...string) (all []Subject) {
	for _, claim := range claims {
		if name := claim.Property.Name(); slices.Contains(names, name) {
			all = append(all, of(faults.Fault[S]{Name: claim.Protocol.Name + " " + name, Claim: claim})...)
		}
	}
	return all
}

func of[S comparable](list ...faults.Fault[S]) (all []Subject) {
	for _, f := range list {
		suite := func(settings Settings) fuzz.Suite[S] {
			s := f.Suite(settings.Sizes...)
			s.Seed, s.Cases, s.SearchOnly, s.Progress = settings.Seed, settings.Cases, settings.SearchOnly, settings.Progress
			return s
		}
		all = append(all, Subject{
			Name: f.Name, Violated: f.Violated, Holds: f.Holds, Large: f.Large,
			Plain: plain.NewHarness(f.Claim),
			Run: func(ctx context.Context, settings Settings) (fuzz.Result, error) {
				report, err := suite(settings).Run(ctx)
				if err != nil {
					return fuzz.Result{}, err
				}
				return report.Results[0], nil
			},
			Fuzz: func(t *testing.F, settings Settings) { suite(settings).Fuzz(t) },
			Search: func(ctx context.Context, plan search.Plan, sizes []int) (int, error) {
				return hunt(ctx, f.Claim, plan, sizes)
			},
		})
	}
	return all
}

func hunt[S comparable](ctx context.Context, c properties.Claim[S], plan search.Plan, sizes []int) (int, error) {
	claim, err := engine.NewCompiler(c.Protocol, engine.TableViews).Claim(c.Daemon, c.Property)
	if err != nil {
		return 0, err
	}
	h := search.Hunt{Problem: claim.At, Sizes: sizes}
	if err := (search.Sweep{Plan: plan}).Run(ctx, &h); err != nil && ctx.Err() == nil {
		return 0, err
	}
	if h.Witness == nil {
		return 0, nil
	}
	_, err = claim.Certify(context.WithoutCancel(ctx), h.Witness)
	return h.Cases, err
}
