package cases

import (
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/internal/search"
)

// Input is what the bytes of a fuzzer's input stand for.
type Input struct {
	// Case is tried as it is, and Seed seeds the burst.
	Case, Seed Case
}

// usualInputs is the number of inputs that get the default budget between them.
const usualInputs = 1000

// Prepare makes an input of a case and a hash of all its bytes, and fills every table
// that it needs. A fuzzer's inputs are much alike, and crowd at a few sizes, so the hash
// carries the case to any size for its burst.
func Prepare(ctx context.Context, s *check.Session, c Case, hash uint64) (Input, error) {
	dice := engine.NewDice(hash)
	n := s.Supported[dice.IntN(len(s.Supported))]
	in := Input{Case: c, Seed: c}
	in.Seed.Seed = dice.Uint64()
	if err := s.Admit(ctx, n); err != nil {
		return in, err
	}
	if err := resize(ctx, s, &in.Seed, n); err != nil {
		return in, err
	}
	for _, size := range [...]int{n, len(c.Start)} {
		for _, claim := range s.Claims {
			if _, err := claim.At(ctx, size); err != nil {
				return in, err
			}
		}
	}
	return in, nil
}

// Attack tries an input against one property. It returns the evidence if that keeps the
// property from passing, and otherwise nil. It searches within timed, but follows a run
// that stalls for as long as ctx allows.
func Attack(ctx, timed context.Context, s *check.Session, in Input, claim *prove.Claim) (*check.Evidence, error) {
	e := newEvidence(claim)
	err := tryCase(ctx, timed, s, e, in.Case)
	if err == nil && e.Witness == nil && !hasGap(e) {
		err = burst(timed, s, e, in.Seed, usualInputs, false)
	}
	if err == nil && hasGap(e) {
		return e, handOver(ctx, s, e)
	}
	if err != nil || e.Witness == nil {
		return nil, err
	}
	return e, nil
}

// Unfounded returns a result for each property that would pass a fuzzer's inputs only
// because none can meet its premise, or a counter hides its trap. A fuzzer has no last
// input after which to ask, so this is asked first, of some sources of cases.
func Unfounded(ctx context.Context, s *check.Session, sources []search.Chooser) ([]report.Result, error) {
	return watch.Run(ctx, func(ctx context.Context) (results []report.Result, _ error) {
		var all []*check.Evidence
		for _, claim := range s.Claims {
			all = append(all, newEvidence(claim))
		}
		if err := seekPremises(ctx, s, all, sources); err != nil {
			return nil, err
		}
		for _, e := range all {
			if err := seekGrounds(ctx, s, e); err != nil {
				return nil, err
			}
			if !hasGap(e) && !missedPremise(e) {
				continue
			}
			result, err := s.Conclude(ctx, e)
			if err != nil {
				return nil, err
			}
			if !result.Verdict.Passes() {
				results = append(results, result)
			}
		}
		return results, nil
	})
}

// seekPremises tries cases until each property's premise has been met.
func seekPremises(ctx context.Context, s *check.Session, all []*check.Evidence, sources []search.Chooser) error {
	for _, source := range sources {
		if !slices.ContainsFunc(all, missedPremise) {
			return nil
		}
		c, err := Draw(ctx, s, source)
		if err != nil {
			return err
		}
		for _, e := range all {
			if !missedPremise(e) {
				continue
			}
			if err := tryCase(ctx, ctx, s, e, c); err != nil {
				return err
			}
		}
	}
	return nil
}
