package walk

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/table"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
	"github.com/ringcheck/ringcheck/internal/testkit/prooftest"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
)

// eachGraph runs a check on tiny rings, with the plain solver for some.
func eachGraph(t *testing.T, seeds int, check func(g *prooftest.Graph, s *solver, steps map[[2]int]bool)) {
	for seed := range sample.Of(seeds) {
		g := prooftest.TinyGraph(t, seed)
		steps := map[[2]int]bool{}
		for from, picks := range g.Picks {
			for _, pick := range picks {
				for _, to := range pick.Outcomes {
					steps[[2]int{from, to}] = true
				}
			}
		}
		meter := proof.NewMeter(t.Context(), ample)
		check(g, &solver{table: table.Read(g.Evaluator, meter), daemon: table.DaemonOf(g.Evaluator.Problem), meter: meter, plain: seed%7 == 0}, steps)
		require.False(t, meter.Stopped())
	}
}

func ends(g *prooftest.Graph, e *example) [2]int {
	return [2]int{g.Number(table.States(e.before)), g.Number(table.States(e.after))}
}

func TestEveryChangeOfACountIsFoundExactlyIfAStepMakesIt(t *testing.T) {
	t.Parallel()
	eachGraph(t, 160, func(g *prooftest.Graph, s *solver, steps map[[2]int]bool) {
		if g.Evaluator.Atoms == 0 {
			return
		}
		const atom = 0
		counts := make([]int, len(g.Configurations))
		for c := range counts {
			counts[c] = g.Count(c, atom)
		}
		occurs := map[[2]int]bool{}
		for step := range steps {
			occurs[[2]int{counts[step[0]], counts[step[1]]}] = true
		}
		for before := range g.Case.N + 1 {
			for after := range g.Case.N + 1 {
				found := s.step(table.Exactly(before, atom), table.Exactly(after, atom))
				require.Equal(t, occurs[[2]int{before, after}], found != nil, "%v: from %d to %d", g.Case, before, after)
				if found != nil {
					step := ends(g, found)
					require.True(t, steps[step], g.Case)
					require.Equal(t, []int{before, after}, []int{counts[step[0]], counts[step[1]]}, g.Case)
				}
			}
		}
	})
}

// forbidden is a condition that fails for one pair of views.
type forbidden struct {
	views    [2]table.View
	sawRight bool
}

func (f *forbidden) allows(before, after table.View) bool {
	views := [2]table.View{before, after}
	for i := range views {
		views[i].Right = f.views[i].Right
	}
	if views != f.views {
		return true
	}
	f.sawRight = true
	return [2]table.View{before, after} != f.views
}

func (f *forbidden) readRight() bool { return f.sawRight }

func TestAChangeOfOneViewIsFoundExactlyIfAStepMakesIt(t *testing.T) {
	t.Parallel()
	dice := rand.New(rand.NewPCG(1, 1))
	eachGraph(t, 60, func(g *prooftest.Graph, s *solver, steps map[[2]int]bool) {
		views := func(step [2]int, p int) (pair [2]table.View) {
			for i, c := range step {
				v := g.Evaluator.ViewOf(g.Configurations[c], p)
				pair[i] = table.View{Class: v.Class, Left: table.Letter(v.Left), Self: table.Letter(v.Self), Right: table.Letter(v.Right)}
			}
			return pair
		}
		occurs := map[[2]table.View]bool{}
		for step := range steps {
			for p := range g.Case.N {
				occurs[views(step, p)] = true
			}
		}
		for try := range 4 {
			from := dice.IntN(len(g.Configurations))
			step := [2]int{from, from}
			if picks := g.Picks[from]; len(picks) > 0 && try%2 == 0 {
				step[1] = picks[dice.IntN(len(picks))].Outcomes[0]
			} else if try == 1 {
				step[1] = dice.IntN(len(g.Configurations))
			}
			condition := &forbidden{views: views(step, dice.IntN(g.Case.N))}
			found := s.breach(verify.Formula{}, condition)
			require.Equal(t, occurs[condition.views], found != nil, "%v: %v", g.Case, condition.views)
			if found != nil {
				require.True(t, steps[ends(g, found)], g.Case)
			}
		}
	})
}
