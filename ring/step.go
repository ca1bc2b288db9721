package ring

import (
	"errors"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
)

// Move is one process's part in a step.
type Move struct {
	// Process is the index of the mover, and Action an index into
	// [Protocol.Actions].
	Process, Action int
	// Coins holds the result of each coin that the statement draws, in order:
	// 0 for false, 1 for true, and the number itself for IntN.
	Coins []int
}

// Step is the moves of the processes that the daemon picks at once.
type Step []Move

// Outcome is one way that an enabled process's coins can fall.
type Outcome[S comparable] struct {
	// Action and Coins are as in [Move].
	Action int
	Coins  []int
	// Next is the process's next state.
	Next S
	// Probability is that of Coins.
	Probability float64
}

// Apply returns the configuration after a step, or says why the step cannot be
// taken. It is the reference semantics, and knows no daemon.
func (p Protocol[S]) Apply(c Config[S], step Step) (_ Config[S], err error) {
	domain, err := p.domain(c.N())
	if err != nil {
		return Config[S]{}, err
	}
	if len(step) == 0 {
		return Config[S]{}, errors.New("a step needs at least one move")
	}
	defer func() {
		if r := recover(); r != nil {
			err = p.malformed("Role panics at N=%d: %v", c.N(), r)
		}
	}()
	next, moved := c.States(), make(map[int]bool, len(step))
	for _, m := range step {
		if m.Process < 0 || m.Process >= c.N() {
			return Config[S]{}, core.Errorf("a ring of %d has no process %d", c.N(), m.Process)
		}
		if moved[m.Process] {
			return Config[S]{}, core.Errorf("process %d moves twice", m.Process)
		}
		moved[m.Process] = true
		if next[m.Process], err = p.move(domain, c.View(m.Process), m); err != nil {
			return Config[S]{}, err
		}
	}
	return Config[S](core.NewConfig(next, p.Role)), nil
}

func (p *Protocol[S]) move(domain core.Domain[S], v View[S], m Move) (next S, err error) {
	if err := checkView(domain, v); err != nil {
		return next, err
	}
	enabled, err := p.enabledActions(v)
	switch {
	case err != nil:
		return next, err
	case len(enabled) == 0:
		return next, core.Errorf("process %d is not enabled", m.Process)
	case !slices.Contains(enabled, m.Action):
		return next, core.Errorf("process %d is enabled for another action, %q", m.Process, p.Actions[enabled[0]].Name)
	}
	var tape core.Tape
	next, err = p.run(domain, &p.Actions[m.Action], v, &tape, tape.Replay(m.Coins))
	if errors.Is(err, core.ErrWrongCoins) {
		err = core.Errorf("process %d, action %q: %w", m.Process, p.Actions[m.Action].Name, err)
	}
	return next, err
}

// Outcomes lists every way that the coins can fall when a process with this
// view acts, or none if it is disabled. With Overlap it does so for each enabled
// action in turn, and the probabilities of each add up to 1.
func (p Protocol[S]) Outcomes(v View[S]) (outcomes []Outcome[S], _ error) {
	enabled, badGuard := p.enabledActions(v)
	if len(enabled) == 0 && badGuard == nil {
		return nil, nil
	}
	domain, err := p.domain(v.N())
	if err == nil {
		err = checkView(domain, v)
	}
	if err == nil {
		err = badGuard
	}
	for i := 0; i < len(enabled) && err == nil; i++ {
		outcomes, err = p.appendOutcomes(outcomes, domain, enabled[i], v)
	}
	return outcomes, err
}

func (p *Protocol[S]) appendOutcomes(outcomes []Outcome[S], domain core.Domain[S], action int, v View[S]) ([]Outcome[S], error) {
	a := &p.Actions[action]
	limit := len(outcomes) + core.MaxOutcomes
	var tape core.Tape
	for coins, more := tape.First(), true; more; coins, more = tape.Next() {
		if len(outcomes) == limit {
			return nil, p.malformed("action %q in %v has more coin outcomes than the limit of %d", a.Name, v, core.MaxOutcomes)
		}
		next, err := p.run(domain, a, v, &tape, coins)
		if errors.Is(err, core.ErrWrongCoins) {
			return nil, p.malformed("action %q is impure: it draws different coins on reruns in %v", a.Name, v)
		}
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, Outcome[S]{action, append([]int(nil), tape.Results()...), next, tape.Probability()})
	}
	return outcomes, nil
}

// checkView keeps a state that the caller made up from being blamed on the protocol.
func checkView[S comparable](domain core.Domain[S], v View[S]) error {
	left, self, right := (*core.View[S])(&v).States()
	for _, state := range [...]S{*left, *self, *right} {
		if err := domain.Check(state); err != nil {
			return core.Errorf("%v has %w", v, err)
		}
	}
	return nil
}

// enabledActions returns the indexes of the guards that hold.
func (p *Protocol[S]) enabledActions(v View[S]) (enabled []int, err error) {
	var current string
	defer func() {
		if r := recover(); r != nil {
			err = p.malformed("the guard of action %q panics in %v: %v", current, v, r)
		}
	}()
	for i := range p.Actions {
		current = p.Actions[i].Name
		if !p.Actions[i].Guard(v) {
			continue
		}
		if len(enabled) > 0 && !p.Overlap {
			return nil, p.malformed("the guards of actions %q and %q both hold in %v: %s", p.Actions[enabled[0]].Name, current, v, overlapAdvice)
		}
		enabled = append(enabled, i)
	}
	return enabled, nil
}

const overlapAdvice = "if the daemon may choose between them, set the protocol's Overlap"

func (p *Protocol[S]) run(domain core.Domain[S], a *Action[S], v View[S], tape *core.Tape, coins core.Coins) (next S, err error) {
	defer func() {
		r := recover()
		fault, isFault := r.(core.Fault)
		switch {
		case isFault:
			err = fault.Err
		case r != nil && !tape.Misused():
			err = p.malformed("action %q panics in %v: %v", a.Name, v, r)
		case errors.Is(tape.Err(), core.ErrWrongCoins):
			err = tape.Err()
		case tape.Err() != nil:
			err = p.malformed("action %q in %v %v", a.Name, v, tape.Err())
		}
	}()
	next = a.Do(v, Coins(coins))
	if err := domain.Check(next); err != nil {
		return next, p.malformed("action %q in %v sets %v", a.Name, v, err)
	}
	return next, nil
}
