package check

import (
	"context"
	"fmt"
	"reflect"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/jobs/behaviour"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// plans returns, for each property, what its shards must have in common.
func (s *Session) plans(ctx context.Context) (plans []report.Plan, _ error) {
	fingerprints, err := behaviour.ClaimFingerprints(ctx, s.Compiler, s.Program.Specs, s.Supported)
	if err != nil && !Interrupted(ctx, err) {
		return nil, err
	}
	for i := range s.Claims {
		plan := report.Plan{Seed: s.Seed, Sizes: s.Supported, Cases: s.searchPlan().Cases, Effort: max(1, s.Effort), SearchOnly: s.SearchOnly}
		if err == nil {
			plan.Behaviour = inHex(fingerprints[i])
		}
		plans = append(plans, plan)
	}
	return plans, nil
}

func inHex(fingerprint uint64) string { return fmt.Sprintf("%016x", fingerprint) }

// RanAs reports whether the protocol and a property behave as they did for a shard.
func (s Suite) RanAs(ctx context.Context, shard report.Result) bool {
	plan := shard.Share.Plan
	if plan == nil {
		return false
	}
	s.Sizes = plan.Sizes
	same, err := Do(ctx, s, func(ctx context.Context, s *Session) (bool, error) {
		claim := s.ClaimNamed(shard.Property)
		if claim == nil {
			return false, nil
		}
		fingerprints, err := behaviour.ClaimFingerprints(ctx, s.Compiler, []*engine.Spec{claim.Spec}, s.Supported)
		return err == nil && inHex(fingerprints[0]) == plan.Behaviour, err
	})
	return err == nil && same
}

// samePlan reports whether two shards ran with the same settings and protocol. One that
// was interrupted may lack the protocol's hash; then only its settings are compared.
// The reports of earlier releases have only labels.
func samePlan(a, b *report.Share) bool {
	if a.Plan == nil || b.Plan == nil {
		return a.Label == b.Label
	}
	first, second := *a.Plan, *b.Plan
	if first.Behaviour == "" || second.Behaviour == "" {
		second.Behaviour = first.Behaviour
	}
	return reflect.DeepEqual(first, second)
}
