//go:build bench

package tasks

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Proof returns the task of proving a property at one size. It answers with the
// verdict and the method.
func Proof[S comparable](p ring.Protocol[S], d ring.Daemon, property properties.Property[S]) Task {
	return ProofOfAll([]properties.Claim[S]{{Protocol: p, Daemon: d, Property: property}})
}

// ProofOfAll is [Proof] for all the claims about one protocol.
func ProofOfAll[S comparable](claims []properties.Claim[S]) Task {
	return func(ctx context.Context, n int) (string, error) {
		report, err := suiteOf(claims, n).Prove(ctx)
		return summary(report.Results), err
	}
}

// ProofOfAllSizes returns the task of proving the claims about one protocol as
// prove --sizes all does. It answers with the sizes that the first claim covers, and any
// bound on its moves.
func ProofOfAllSizes[S comparable](claims []properties.Claim[S]) Task {
	return func(ctx context.Context, _ int) (string, error) {
		suite := suiteOf(claims)
		erased := suite.Erased()
		erased.AllSizes = true
		report, err := erased.Prove(ctx)
		answer := summary(report.Results)
		if err != nil || report.Results[0].Coverage == nil {
			return answer, err
		}
		first := report.Results[0].Coverage
		answer += " for " + first.Sizes.String()
		if first.MostMoves != "" {
			answer += ", in at most " + first.MostMoves + " moves"
		}
		return answer, nil
	}
}

// WithoutPreserves drops the claims of a Preserves, which only exhaustion can see into.
func WithoutPreserves[S comparable](claims []properties.Claim[S]) []properties.Claim[S] {
	return slices.DeleteFunc(claims, func(c properties.Claim[S]) bool {
		return core.SpecOf(core.Property[S](c.Property)).Kind == core.Preserves
	})
}

// Worst returns the task of finding the worst expected steps to a predicate.
func Worst[S comparable](p ring.Protocol[S], d ring.Daemon, to properties.Predicate[S]) Task {
	return func(ctx context.Context, n int) (string, error) {
		worst, err := fuzz.Suite[S]{Protocol: p, Daemon: d}.Worst(ctx, n, to)
		if !worst.Exact {
			return "only estimated", err
		}
		return fmt.Sprintf("%.4f", worst.Expected), err
	}
}

// A Checker checks the claims about one protocol at some sizes, with the defaults.
type Checker func(ctx context.Context, sizes []int) (fuzz.Report, error)

// CheckerOf returns the checker of the claims about one protocol.
func CheckerOf[S comparable](claims []properties.Claim[S]) Checker {
	return func(ctx context.Context, sizes []int) (fuzz.Report, error) {
		return suiteOf(claims, sizes...).Run(ctx)
	}
}

// CheckUpTo returns the task of checking some protocols, one after another, at every
// size from 2 up to its scale.
func CheckUpTo(checkers ...Checker) Task {
	return func(ctx context.Context, largest int) (string, error) {
		var results []fuzz.Result
		for _, check := range checkers {
			report, err := check(ctx, sizes.Range(2, largest))
			if err != nil {
				return "", err
			}
			results = append(results, report.Results...)
		}
		return summary(results), nil
	}
}

func suiteOf[S comparable](claims []properties.Claim[S], sizes ...int) fuzz.Suite[S] {
	s := fuzz.Suite[S]{Protocol: claims[0].Protocol, Daemon: claims[0].Daemon, Assume: claims[0].Assume, Sizes: sizes}
	for _, claim := range claims {
		s.Properties = append(s.Properties, claim.Property)
	}
	return s
}

// summary gives the verdict and the method of one result, or counts the proofs among several.
func summary(results []fuzz.Result) string {
	proved := 0
	for _, r := range results {
		if r.Verdict == fuzz.Proved {
			proved++
		}
	}
	switch {
	case len(results) != 1:
		return fmt.Sprintf("%d of %d proved", proved, len(results))
	case proved == 1:
		return "proved by " + strings.Join(slices.Sorted(maps.Keys(results[0].ProvedBy)), ", ")
	}
	return string(results[0].Verdict)
}
