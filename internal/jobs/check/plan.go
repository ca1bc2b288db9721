package check

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/behaviour"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// unknownBehaviour stands for the fingerprint in the plan of a shard that was
// interrupted while it took that.
const unknownBehaviour = "unknown, as the shard was interrupted"

var (
	planStart     = regexp.MustCompile(`^seed (\d+), sizes ([\d., ]+), cases `)
	planBehaviour = regexp.MustCompile(`behaviour [0-9a-f]{16}`)
)

// ReadPlan returns the seed and the sizes that a share's Plan spells out, if it does.
func ReadPlan(plan string) (seed uint64, asked []int, ok bool) {
	match := planStart.FindStringSubmatch(plan)
	if match == nil {
		return 0, nil, false
	}
	seed, badSeed := strconv.ParseUint(match[1], 10, 64)
	asked, badSizes := sizes.Parse(match[2])
	return seed, asked, badSeed == nil && badSizes == nil
}

// KnowsBehaviour reports whether the plan has the protocol's fingerprint.
func (s *Share) KnowsBehaviour() bool { return !strings.Contains(s.Plan, unknownBehaviour) }

// Follows reports whether the share's plan is some other, as far as it knows.
func (s *Share) Follows(plan string) bool {
	return s.Plan == plan || s.Plan == planBehaviour.ReplaceAllString(plan, "behaviour "+unknownBehaviour)
}

// ErrSameBehaviour marks the rejection of a shard's counterexample by the protocol
// that the shard ran.
var ErrSameBehaviour = errors.New("though the protocol behaves as it did in the shard")

// BehavesAsIn reports whether the protocol and a property have the fingerprint that
// a share's Plan gives.
func (s *Session) BehavesAsIn(ctx context.Context, plan, property string) bool {
	_, asked, ok := ReadPlan(plan)
	c := s.claimNamed(property)
	if !ok || c == nil {
		return false
	}
	fingerprints, err := behaviour.ClaimFingerprints(ctx, s.compiler, []*engine.Spec{c.Spec}, asked)
	return err == nil && planBehaviour.FindString(plan) == fmt.Sprintf("behaviour %016x", fingerprints[0])
}
