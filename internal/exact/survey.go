package exact

import (
	"cmp"
	"context"
	"sync"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
)

// needs says what a solver wants of a graph.
type needs struct {
	// identities rules out rotation, and keeps the processes of each pick.
	identities bool
	// chances keeps the probability of each edge.
	chances bool
}

// size is a number of picks and of their outcomes.
type size struct{ picks, edges float64 }

func (s *size) add(other size) { s.picks, s.edges = s.picks+other.picks, s.edges+other.edges }

// mark is what the goal makes of a class.
type mark uint8

const (
	inFrom mark = 1 << iota // so is everything, if the goal has no premise
	inTo
	terminal
)

// survey is what one look at each class shows.
type survey struct {
	*space
	needs

	marks   []mark
	enabled []group // if the daemon is bounded or weakly fair
	holders []group // if the goal has an atom

	chunks        []size // of the classes whose steps matter
	total         size
	widest        float64 // the most edges of one class
	premise       int
	fired         []int
	deterministic bool
}

func (j job) survey(ctx context.Context, wanted needs) (*survey, error) {
	space, err := j.newSpace(ctx, wanted.identities)
	if err != nil {
		return nil, err
	}
	s := &survey{space: space, needs: wanted, fired: make([]int, len(j.Actions)), deterministic: true}
	classes := float64(s.codes)
	if s.rotates {
		classes /= float64(s.N)
	}
	work, bytes := classes*s.loadWork(), float64(s.codes)*s.rotationBytes()+classes*s.classBytes()
	if err := s.estimate(ctx, classes, work, bytes); err != nil {
		return nil, err
	}
	if err := s.budget.reserve(work, bytes); err != nil {
		return nil, err
	}
	if s.rotates {
		if err := s.tabulateRotations(ctx); err != nil {
			return nil, err
		}
	}
	return s, s.visitAll(ctx)
}

// loadWork is the work of looking at one configuration.
func (s *survey) loadWork() float64 {
	work := tabledViewWork
	if !s.Tabled() {
		work = directViewWork
	}
	if from, to := s.goal.From, s.goal.To; from != nil && from.Opaque || to != nil && to.Opaque {
		work += opaqueWork
	}
	return float64(work * s.N)
}

func (s *survey) keepsEnabled() bool {
	return s.Daemon.Kind == core.Bounded || s.Daemon.Kind == core.WeaklyFair
}

func (s *survey) keepsHolders() bool {
	return s.goal.Kind == core.EventuallyUnique || s.goal.Kind == core.Circulates
}

func (s *survey) classBytes() float64 {
	bytes := 1.25
	if s.keepsEnabled() {
		bytes += 4
	}
	if s.keepsHolders() {
		bytes += 4
	}
	return bytes
}

// cost returns the work and memory of visiting the steps of the classes.
func (s *survey) cost(classes float64, steps size) (work, bytes float64) {
	work = pickWork*steps.picks + steps.edges
	switch {
	case s.goal.Kind == core.Preserves:
		return work + steps.edges*opaqueWork*float64(s.N), 0
	case s.oneStep():
		return work, 0
	case s.Daemon.Kind == core.Bounded:
		return work * countedWork, 0 // the memory is paid for as the graph grows
	}
	return work + classes*s.loadWork(), classes*nodeBytes + s.graphBytes(steps)
}

func (s *survey) graphBytes(steps size) float64 {
	bytes := 4.25*steps.picks + 4*steps.edges
	if s.identities {
		bytes += 4 * steps.picks
	}
	if s.chances {
		bytes += 8 * steps.edges
	}
	return bytes
}

// estimate refuses a job that a sample shows to be well past its limits, given
// the cost of the survey. Close calls are left to the exact count.
func (s *survey) estimate(ctx context.Context, classes, work, bytes float64) error {
	const samples, doubt = 512, 1.5
	if s.codes <= samples/4 {
		return nil // counting them all is as quick
	}
	var (
		c     = s.newCursor(ctx)
		dice  = engine.NewDice(uint64(s.codes))
		steps size
	)
	for range samples {
		if err := ctx.Err(); err != nil {
			return err
		}
		c.load(uint32(dice.Below(uint64(s.codes))))
		m := s.markOf(c)
		if !s.expands(m) {
			continue
		}
		here, weight := c.size(), classes/samples
		if s.Daemon.Kind == core.Bounded {
			if m&inFrom == 0 {
				continue
			}
			// One step already leaves other counts for most picks.
			weight *= max(1, here.picks/4)
		}
		steps.add(size{here.picks * weight, here.edges * weight})
	}
	moreWork, moreBytes := s.cost(classes, steps)
	if s.budget.check(work+moreWork/doubt, bytes+moreBytes/doubt) == nil {
		return c.eval.Err()
	}
	return cmp.Or(c.eval.Err(), s.budget.check(work+moreWork, bytes+moreBytes))
}

func (s *survey) markOf(c *cursor) (m mark) {
	if s.goal.From == nil || c.eval.Satisfies(s.goal.From, c.states, &c.tally) {
		m |= inFrom
	}
	if s.goal.To != nil && c.eval.Satisfies(s.goal.To, c.states, &c.tally) {
		m |= inTo
	}
	if c.enabled == 0 {
		m |= terminal
	}
	return m
}

// expands reports whether the steps from a class matter to the goal.
func (s *survey) expands(m mark) bool {
	if s.oneStep() {
		return m&inFrom != 0 && s.goal.Kind != core.NoDeadlock
	}
	return m&inTo == 0
}

func (s *survey) visitAll(ctx context.Context) error {
	s.marks, s.chunks = make([]mark, s.classes), make([]size, chunksOf(s.classes))
	if s.keepsEnabled() {
		s.enabled = make([]group, s.classes)
	}
	if s.keepsHolders() {
		s.holders = make([]group, s.classes)
	}
	var mu sync.Mutex
	err := s.eachChunk(ctx, s.classes, func(c *cursor, chunk int, from, to uint32) error {
		part := survey{fired: make([]int, len(s.fired)), deterministic: true}
		for class := from; class < to; class++ {
			if err := ctx.Err(); err != nil {
				return err
			}
			s.visit(c, class, &part)
		}
		mu.Lock()
		defer mu.Unlock()
		s.chunks[chunk], s.widest = part.total, max(s.widest, part.widest)
		s.premise, s.deterministic = s.premise+part.premise, s.deterministic && part.deterministic
		for action, times := range part.fired {
			s.fired[action] += times
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, chunk := range s.chunks {
		s.total.add(chunk)
	}
	const scratchBytes = 32 // for each edge of a class, in the cursors' lists
	return s.budget.reserve(0, s.widest*scratchBytes)
}

// visit records a class, and adds it to the totals of part.
func (s *survey) visit(c *cursor, class uint32, part *survey) {
	c.load(s.codeOf(class))
	m := s.markOf(c)
	if s.marks[class] = m; m&inFrom != 0 && s.goal.From != nil {
		part.premise++
	}
	if s.enabled != nil {
		s.enabled[class] = c.enabled
	}
	if s.holders != nil {
		s.holders[class] = c.holders()
	}
	for rest := c.enabled; rest != 0; rest &= rest - 1 {
		part.fired[c.eval.Action(c.cells[rest.first()])]++
		if len(c.branches[rest.first()]) > 1 {
			part.deterministic = false
		}
	}
	if s.expands(m) {
		here := c.size()
		part.total.add(here)
		part.widest = max(part.widest, here.edges)
	}
}

// failsAtRest reports whether a class is terminal, and staying in it for ever
// breaks the goal.
func (s *survey) failsAtRest(class uint32) bool {
	if s.marks[class]&(terminal|inTo) != terminal {
		return false
	}
	switch s.goal.Kind {
	case core.Closed, core.Preserves:
		return false
	case core.EventuallyUnique:
		return s.holders[class].len() != 1
	case core.Circulates:
		return s.holders[class].len() != s.N
	}
	return true
}

// atRest finds a start that refutes the goal without a step.
func (s *survey) atRest() finding {
	for class := range uint32(s.classes) {
		if !s.failsAtRest(class) {
			continue
		}
		w := &engine.Witness{Start: s.config(class)}
		if s.goal.Kind.RefutedByTrap() {
			w.Trap = []engine.Node{{States: s.config(class)}}
		}
		return func(context.Context) (*engine.Witness, error) { return w, nil }
	}
	return nil
}
