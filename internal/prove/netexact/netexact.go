// Package netexact settles a property of a small network by listing every configuration
// and every event.
package netexact

import (
	"context"
	"fmt"
	"math"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/netsim"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/search/netgraph"
)

const (
	// eventWork is the work of listing one event, and of analysing it.
	eventWork = 8
	// reactionBytes is the memory that the machine takes for one call of a handler.
	reactionBytes = 96
	// smallerTrapWork is what may be spent on finding a smaller trap than the first.
	smallerTrapWork = 1 << 22
)

// Prover is exhaustion for networks.
type Prover struct{}

// Supports lists all that a network's problem can have.
func (Prover) Supports() []engine.Feature {
	return append(engine.Kinds(engine.NetworkKinds...),
		engine.Links, engine.Overlap, engine.Roles, engine.NoTable, engine.RightNeighbour, engine.Assumption, engine.Where, engine.Distinct)
}

// Decide settles the problem if it can tell beforehand that it fits the limits.
func (Prover) Decide(ctx context.Context, p *engine.Problem, l proof.Limits) (proof.Answer, error) {
	if p.Layout == nil {
		return proof.Decline("covers only networks"), nil
	}
	m := netsim.New(ctx, p)
	size := sizeOf(p.Layout, p.N)
	if why := size.misfit(m, l); why != "" {
		return proof.Answer{Status: proof.GaveUp, Why: why}, nil
	}
	g := netgraph.Numbered(m, newRanking(m), int(size.configurations), int(size.events)+1)
	answer := decide(m, g)
	if m.Err() != nil {
		return proof.Answer{}, m.Err()
	}
	answer.Work = float64(m.Work)
	return answer, nil
}

func decide(m *netsim.Machine, g *netgraph.Graph) proof.Answer {
	answer := expand(m, g)
	if run := g.Violation(smallerTrapWork); run != nil {
		answer.Status = proof.Refuted
		answer.Witness = m.Witness(run)
		answer.Shortest = len(run.Cycle) == 0
		return answer
	}
	answer.Status = proof.Proved
	answer.Vacuous = m.Goal.HasPremise && answer.Premise == 0
	return answer
}

// expand adds every event that can matter to the goal, and returns the tallies.
func expand(m *netsim.Machine, g *netgraph.Graph) (answer proof.Answer) {
	byEvent := make([]int, m.Events())
	for at := int32(0); int(at) < g.Len() && !g.Broken() && m.Spend(1); at++ {
		standing := g.Standing(at)
		if !standing.Assumed {
			continue
		}
		answer.Configurations++
		if standing.Premise {
			answer.Premise++
		} else if m.Goal.OneStep() {
			continue
		}
		for _, event := range g.Expand(at) {
			byEvent[event]++
		}
	}
	answer.Fired = m.Fired(byEvent)
	return answer
}

// misfit says why a network is past some limits, or is empty.
func (s size) misfit(m *netsim.Machine, l proof.Limits) string {
	perConfiguration, perStep := m.JudgingWork()
	work := s.configurations*float64(perConfiguration) + s.events*float64(eventWork+perStep) + s.reactions*netsim.HandlerWork
	memory := s.configurations*netgraph.NodeBytes + s.events*netgraph.EdgeBytes + s.reactions*reactionBytes
	count := fmt.Sprintf("about %.3g", s.configurations)
	if math.IsInf(s.configurations, 0) {
		count = "more than 1e+308"
	}
	switch {
	case !(s.events < math.MaxInt32): // it may be no number at all
		return fmt.Sprintf("cannot list %s configurations", count)
	case memory > float64(l.Memory):
		return fmt.Sprintf("needs about %.4g MiB for %s configurations, past the limit of %.4g MiB", memory/(1<<20), count, float64(l.Memory)/(1<<20))
	case work > l.Work:
		return fmt.Sprintf("needs more work than it may take, for %s configurations", count)
	}
	return ""
}
