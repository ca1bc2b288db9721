package check

import (
	"context"

	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/internal/prove/exact"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
)

// closeBoundLimits is what the provers get for one property's close bounds: some seconds.
var closeBoundLimits = proof.Limits{Work: 4e8, Memory: 1 << 30}

// settleCloseBounds gives the provers more room where the search came close to a bound. The
// very slowest run is often one schedule among millions, which only exhaustion finds.
func (s *Session) settleCloseBounds(ctx context.Context, e *Evidence) error {
	limits := closeBoundLimits
	limits.Work *= float64(max(1, s.Effort))
	limits.Memory = min(limits.Memory, s.ProofLimits().Memory)
	provedElsewhere := len(e.proofs) > 0
	for _, n := range s.unproved(e) {
		slowest := e.Search.SlowestAt[n]
		if s.SearchOnly || e.Witness != nil || slowest == 0 {
			continue
		}
		p, err := e.Claim.At(ctx, n)
		if err != nil || exact.Hopeless(p.States, n, limits) {
			return err
		}
		// A formula that is proved at other sizes, and that the search meets exactly, is
		// very likely the true worst case.
		if bound := p.Goals[0].Bound; 2*slowest < bound || slowest == bound && provedElsewhere {
			continue
		}
		attempt, err := e.Claim.Decide(ctx, n, prove.Thoroughly(limits))
		if err != nil || !attempt.Settled() {
			return err
		}
		// Shards search differently, but must agree on what is proved.
		if attempt.Status == proof.Refuted || !s.Sharded() {
			if _, err := s.proveSize(ctx, e, n, prove.Thoroughly(limits)); err != nil {
				return err
			}
		}
		limits.Work -= attempt.Work
	}
	return nil
}
