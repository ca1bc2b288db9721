package check

import (
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove"
	"github.com/ringcheck/ringcheck/internal/search"
)

// attack is what a driver does with a case: it tries it as it is, and then has it
// seed a burst of the guided search. What it finds depends on the case alone.
type attack struct {
	session *Session
	claim   *prove.Claim
	// tally counts the moves.
	tally search.Result
}

func (a *attack) try(ctx context.Context, c Case) (Finding, error) {
	p, err := a.claim.At(ctx, len(c.Start))
	if err != nil {
		return Finding{}, err
	}
	runner := search.NewRunner(ctx, p)
	outcome, err := runner.Try(ctx, c.Case)
	a.count(runner)
	return Finding{a.claim, outcome.Witness}, err
}

// burst gives a case its share of the work for so many usual cases. Where that would
// be too little, a few cases get more and the rest none, unless it is to be sure.
func (a *attack) burst(ctx context.Context, c Case, usual int, sure bool) (Finding, error) {
	p, err := a.claim.At(ctx, len(c.Start))
	if err != nil {
		return Finding{}, err
	}
	work, every := search.BurstShare(p, a.session.Sizes, usual)
	lot := engine.NewDice(append(slices.Clone(c.Start), c.Seed)...)
	if !sure && lot.IntN(every) > 0 {
		return Finding{}, nil
	}
	const mostWork = 1 << 30
	work *= min(max(1, a.session.Settings.Effort), mostWork/work)
	runner := search.NewRunner(ctx, p)
	outcome, err := runner.Burst(ctx, c.Case, work)
	a.count(runner)
	return Finding{a.claim, outcome.Witness}, err
}

func (a *attack) count(runner *search.Runner) {
	if a.tally.Fired == nil {
		a.tally.Fired = make([]int, len(runner.Fired()))
	}
	for action, moves := range runner.Fired() {
		a.tally.Fired[action] += moves
		a.tally.Moves += moves
	}
}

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
func (s *Session) Prepare(ctx context.Context, c Case, hash uint64) (Input, error) {
	dice := engine.NewDice(hash)
	n := s.Sizes[dice.IntN(len(s.Sizes))]
	in := Input{Case: c, Seed: c}
	in.Seed.Seed = dice.Uint64()
	if err := s.admit(ctx, n); err != nil {
		return in, err
	}
	if err := s.resize(ctx, &in.Seed, n); err != nil {
		return in, err
	}
	for _, size := range [...]int{n, len(c.Start)} {
		for _, claim := range s.claims {
			if _, err := claim.At(ctx, size); err != nil {
				return in, err
			}
		}
	}
	return in, nil
}

// Attack tries an input against one property, by index.
func (s *Session) Attack(ctx context.Context, in Input, property int) (Finding, error) {
	a := attack{session: s, claim: s.claims[property]}
	found, err := a.try(ctx, in.Case)
	if err != nil || found.Found() {
		return found, err
	}
	return a.burst(ctx, in.Seed, usualInputs, false)
}
