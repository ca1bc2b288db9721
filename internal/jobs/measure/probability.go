package measure

import (
	"context"
	"fmt"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/ring"
)

// maxProbabilities is the most rows in a table of them.
const maxProbabilities = 100_001

// Within returns the least probability of arriving within each number of steps from first
// to last, on a ring of n.
func Within(ctx context.Context, q Question, n, first, last int) (report.Probabilities, error) {
	switch {
	case min(first, last) < 0:
		return report.Probabilities{}, fmt.Errorf("the number of steps, %d, is negative", min(first, last))
	case last < first:
		return report.Probabilities{}, fmt.Errorf("the steps %d..%d run backwards", first, last)
	case last-first >= maxProbabilities:
		return report.Probabilities{}, fmt.Errorf("the steps %d..%d are past the limit of %s rows", first, last, words.Grouped(maxProbabilities))
	case q.Unit == ring.Moves || q.Unit == ring.Rounds:
		return report.Probabilities{}, fmt.Errorf("the least probability is by steps, and not by %s", q.Unit)
	}
	return atSize(ctx, q, n, func(ctx context.Context, j *job) (report.Probabilities, error) {
		j.tell(report.Proving, 0)
		least, err := j.times.LeastProbabilities(ctx, last)
		if err != nil {
			return report.Probabilities{}, j.explain(err)
		}
		if least.Start == nil {
			return report.Probabilities{}, j.noStart()
		}
		s := j.session
		p := report.Probabilities{
			Protocol: s.Program.Name, Daemon: s.DaemonName(), To: s.Program.Query.To.Name, From: q.from(), Faults: q.Faults, Size: n,
		}
		for i := range last - first + 1 {
			p.Rows = append(p.Rows, report.Probability{Steps: first + i, Least: least.Within(first + i)})
		}
		return p, nil
	})
}
