package exact

import (
	"context"
	"sync"

	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/goal"
	"github.com/ringcheck/ringcheck/internal/search/mdp"
	"github.com/ringcheck/ringcheck/ring"
)

// needs says what a solver wants of a graph.
type needs struct {
	// identities rules out rotation, and keeps the processes of each pick.
	identities bool
	// chances keeps the probability of each edge.
	chances bool
	// unit, if it is moves or rounds, keeps the cost of each pick.
	unit ring.Unit
}

func (n needs) costs() bool { return n.unit == ring.Moves || n.unit == ring.Rounds }

// size is a number of picks and of their outcomes.
type size struct{ picks, edges float64 }

func (s *size) add(other size) {
	s.picks += other.picks
	s.edges += other.edges
}

// mark is what the goal makes of a class.
type mark uint8

const (
	inFrom mark = 1 << iota // so is everything, if the goal has no premise
	inTo
	terminal
	// absent is outside the assumption.
	absent
	// ended is absent, or where a run has nothing more to show: it has reached the
	// target that it owed, or left the one that it had to keep.
	ended
)

// isStart reports whether the goal speaks of runs from here.
func (m mark) isStart() bool { return m&(inFrom|absent) == inFrom }

// survey is what one look at each class shows.
type survey struct {
	job   job
	space *space
	needs needs

	marks   []mark
	enabled []daemon.Set // if nodes have a past
	holders []daemon.Set // if the goal has them
	chunks  []size       // of the classes whose steps matter
	leaks   mdp.Set      // the classes that a time for good leaves out of the target
	totals
}

// totals sums up some classes.
type totals struct {
	steps   size
	widest  float64 // the most edges of one class
	premise int
	fired   []int
	// hasCoins is set if some move has several outcomes.
	hasCoins bool
}

func (t *totals) add(other totals) {
	t.widest = max(t.widest, other.widest)
	t.premise += other.premise
	t.hasCoins = t.hasCoins || other.hasCoins
	for action, times := range other.fired {
		t.fired[action] += times
	}
}

func (j job) survey(ctx context.Context, wanted needs) (*survey, error) {
	space, err := j.newSpace(ctx, wanted.identities)
	if err != nil {
		return nil, err
	}
	s := j.newSurvey(space, wanted)
	if err := s.findClasses(ctx); err != nil {
		return nil, err
	}
	if j.forGood {
		if s.leaks, err = s.findLeaks(ctx); err != nil {
			return nil, err
		}
	}
	return s, s.visitAll(ctx)
}

func (j job) newSurvey(space *space, wanted needs) *survey {
	return &survey{job: j, space: space, needs: wanted, totals: totals{fired: make([]int, len(j.problem.Actions))}}
}

// findClasses numbers the classes, and pays for a look at each.
func (s *survey) findClasses(ctx context.Context) error {
	if s.space.listing != nil {
		if err := s.list(ctx); err != nil {
			return err
		}
		classes := float64(s.space.classes)
		return s.job.budget.reserve(classes*s.loadWork(), classes*s.classBytes())
	}
	if err := s.reserve(ctx); err != nil || !s.space.rotates {
		return err
	}
	return s.space.tabulateRotations(ctx)
}

func (s *survey) markOf(c *cursor) (m mark) {
	g := s.job.goal
	if !c.eval.Assumed(c.states, &c.tally) {
		m |= absent | ended
	}
	if g.From == nil || c.eval.Satisfies(g.From, c.states, &c.tally) {
		m |= inFrom
	}
	if g.To != nil && c.eval.Satisfies(g.To, c.states, &c.tally) {
		m |= inTo
	}
	if g.Target == goal.Reached && m&inTo != 0 || s.escapes(m) {
		m |= ended
	}
	if c.enabled == 0 {
		m |= terminal
	}
	return m
}

// escapes reports whether a class is outside a target that must be kept.
func (s *survey) escapes(m mark) bool { return s.job.goal.Target == goal.Kept && m&inTo == 0 }

// expands reports whether the steps from a class matter to the goal.
func (s *survey) expands(m mark) bool {
	if s.job.goal.OneStep() {
		return m.isStart() && s.job.goal.Step != goal.AnyStep
	}
	return m&ended == 0
}

func (s *survey) visitAll(ctx context.Context) error {
	classes := s.space.classes
	s.marks = make([]mark, classes)
	s.chunks = make([]size, chunksOf(classes))
	if s.remembers() {
		s.enabled = make([]daemon.Set, classes)
	}
	if s.job.goal.HasHolders() {
		s.holders = make([]daemon.Set, classes)
	}
	var mu sync.Mutex
	err := s.space.eachChunk(ctx, classes, func(c *cursor, chunk int, from, to uint32) error {
		part := totals{fired: make([]int, len(s.fired))}
		for class := from; class < to; class++ {
			if err := ctx.Err(); err != nil {
				return err
			}
			s.visit(c, class, &part)
		}
		s.chunks[chunk] = part.steps
		mu.Lock()
		defer mu.Unlock()
		s.add(part)
		return nil
	})
	if err != nil {
		return err
	}
	for _, chunk := range s.chunks {
		s.steps.add(chunk) // in order, since floats round
	}
	const scratchBytes = 32 // for each edge of a class, in the cursors' lists
	return s.job.budget.reserve(0, s.widest*scratchBytes)
}

// visit records a class, and adds it to some totals.
func (s *survey) visit(c *cursor, class uint32, part *totals) {
	c.load(s.space.codeOf(class))
	m := s.markOf(c)
	if l := s.space.listing; l != nil {
		m &^= inFrom
		if int(class) < l.starts {
			m |= inFrom
		}
	}
	if s.leaks.Has(class) {
		m &^= inTo | ended
	}
	s.marks[class] = m
	if s.enabled != nil {
		s.enabled[class] = c.enabled
	}
	if s.holders != nil {
		s.holders[class] = c.holders(s.job.goal.Atom)
	}
	if m&absent != 0 {
		return
	}
	if m.isStart() && s.job.goal.HasPremise {
		part.premise++
	}
	for rest := c.enabled; rest != 0; rest &= rest - 1 {
		rules := c.rules[rest.First()]
		for i := range rules {
			part.fired[rules[i].Action]++
			part.hasCoins = part.hasCoins || len(rules[i].Branches) > 1
		}
	}
	if s.expands(m) {
		here := c.size()
		part.steps.add(here)
		part.widest = max(part.widest, here.edges)
	}
}

func (s *survey) standing(class uint32) goal.Standing {
	standing := goal.Standing{InTarget: s.marks[class]&inTo != 0, N: s.job.problem.N}
	if s.holders != nil {
		standing.Holders = s.holders[class].Len()
	}
	return standing
}

// failsAtRest reports whether a class is terminal, and staying in it for ever
// breaks the goal.
func (s *survey) failsAtRest(class uint32) bool {
	return s.marks[class]&(terminal|absent) == terminal && s.job.goal.FailsAtRest(s.standing(class))
}

// badStart finds a start that refutes the goal without a step. It leaves to the
// graph a rest that a trace should be preferred to, or that needs a lead-in.
func (s *survey) badStart() finding {
	g := s.job.goal
	restWaits := g.HasPremise || g.RefutedByTrap() && g.Limit != goal.NoLimit
	for class := range uint32(s.space.classes) {
		m := s.marks[class]
		switch {
		case m.isStart() && s.escapes(m):
			return found(&engine.Witness{Start: s.space.config(class)})
		case !restWaits && s.failsAtRest(class):
			w := &engine.Witness{Start: s.space.config(class)}
			if g.RefutedByTrap() {
				w.Trap = []engine.Node{{States: s.space.config(class)}}
			}
			return found(w)
		}
	}
	return nil
}
