// Package netsearch plays the adversary on networks too large to exhaust.
//
// A case is a start (start.go, start_history.go) and a few episodes (play.go), each under
// its own schedule (schedule.go). Most schedules repeat a fixed list of wishes, so a run
// that can go wrong for ever soon comes back to where it was. Between episodes a gentle
// schedule, which loses nothing, takes the ring back to where it can be upset again.
// Every event of a case joins one graph, in which package netgraph looks for a violation.
// So a trap may be made of several episodes, none of which is fair alone.
//
// A trap that few starts lead to is found by a climb (climb.go), which edits a start and
// a schedule for as long as that makes the ring slower to recover.
//
// A fault under which a wide counter keeps rising has no trap that can be listed. Some cases
// therefore run on outlines (outline.go), and look for a spiral (spiral.go).
package netsearch

import (
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/model/netsim"
)

// Searcher runs cases against a network's one goal, on one goroutine. What a handler's
// call costs depends on the cases before, so a result is a function of all of them.
type Searcher struct {
	// Spiral describes a spiral that some case has found, or is "".
	Spiral string

	m      *netsim.Machine
	limits limits
	// hasCounter is set if some field is wide enough for a spiral.
	hasCounter bool
	// followUpSeed is for the random events that decide whether a run stalls.
	followUpSeed uint64
	// fired counts the times that each event was taken.
	fired []int
	// climbed and outlined are the parts of the work that went on climbs and on spirals.
	climbed, outlined int64
	// histories are those from which starts are laid, by direction and seed.
	histories [2][historySeeds]*history
}

// limits bounds the parts of a case. All but lasting are work.
type limits struct {
	// short is for most episodes, and long for those that are to go all round a large cycle.
	short, long int64
	// stalled is for a run that shows nothing even under the gentle schedule.
	stalled int64
	// lasting is the events for which the ring must be settled to count as settled.
	lasting int
}

const leastShort, leastStalled, mostWork = 1 << 15, 1 << 23, 1 << 30

// New returns a searcher for the goroutine that was given ctx. No one episode takes much
// more than some work. The effort and the seed are for following up a run that stalls. With
// an effort of 0 that is brief, and a stall is only a suspicion.
func New(ctx context.Context, p *engine.Problem, episodeWork int64, effort int, seed uint64) *Searcher {
	m := netsim.New(ctx, p)
	s := &Searcher{m: m, hasCounter: hasCounter(m.Layout, leastNear), followUpSeed: seed, fired: make([]int, m.Events())}
	// That is two rounds for each node of a small ring, and falls to six rounds on a large one.
	s.limits.lasting = 32 + 4*p.N*min(p.N, 3+256/p.N)
	// settling is about what it takes to see that a ring with new values all the time has settled.
	settling := int64(s.limits.lasting) * int64(2*m.Width+netsim.HandlerWork)
	s.limits.short = min(max(leastShort, settling), mostWork)
	s.limits.long = min(max(2*s.limits.short, episodeWork), mostWork)
	s.limits.stalled = min(min(max(leastStalled, 8*int64(p.N)*settling), mostWork/4)*int64(min(effort, mostWork)), 4*mostWork)
	return s
}

// Err returns the first fault in user code, or the end of the context.
func (s *Searcher) Err() error { return s.m.Err() }

// Work returns what has been spent so far.
func (s *Searcher) Work() int64 { return s.m.Work }

// Fired counts the moves of each action so far.
func (s *Searcher) Fired() []int { return s.m.Fired(s.fired) }

// Case is one run to try.
type Case struct {
	// Start is nil to have one drawn.
	Start []engine.State
	// Picks are the first events. One that is not a legal event stands for the next delivery
	// to its first process or, failing that, a tick.
	Picks []daemon.Pick
	// Choose, if set, replaces the schedules. It returns a pick like those of Picks.
	Choose func(states []engine.State, enabled []int) ([]int, error)
	Seed   uint64
}

// Outcome is what one case showed.
type Outcome struct {
	Witness *engine.Witness
	// Runs is 1, or more for a climb.
	Runs int
	// Premise counts the times that the goal's premise held.
	Premise int
	// Tested is set if the run met the premise, Slow if it went on at random, and Stalled
	// if that did not show the goal's promise either.
	Tested, Slow, Stalled bool
}

// Run plays a case to its end. Of the work on cases without a start, half goes on climbs,
// and a fifth on spirals if there can be any.
func (s *Searcher) Run(c Case) (Outcome, error) {
	dice := engine.NewDice(c.Seed)
	isFree := c.Start == nil && s.m.Goal.RefutedByTrap()
	onOutlines := isFree && s.hasCounter && s.Spiral == "" && 5*s.outlined < s.m.Work
	if isFree && !onOutlines && 2*s.climbed < s.m.Work {
		return s.climb(&dice), s.Err()
	}
	start, assumed := s.startOf(c, &dice)
	if !assumed {
		return Outcome{Runs: 1}, s.Err()
	}
	if onOutlines {
		return s.seekSpiral(start, &dice), s.Err()
	}
	r := s.newRun(start, &dice)
	o, err := r.play(c)
	if s.Err() != nil {
		return Outcome{}, s.Err()
	}
	return o, err
}

// Start returns the start that a seed stands for, after some edits of its states. It is
// inside the assumption if the search can find a way there.
func (s *Searcher) Start(seed uint64, edit func([]engine.State)) []engine.State {
	dice := engine.NewDice(seed)
	states := s.m.States(s.drawStart(s.drawRecipe(&dice)))
	edit(states)
	c, _ := s.startOf(Case{Start: states}, &dice)
	return s.m.States(c)
}

func (s *Searcher) startOf(c Case, dice *engine.Dice) (_ netsim.Config, assumed bool) {
	var start netsim.Config
	if c.Start == nil {
		start = s.drawStart(s.drawRecipe(dice))
	} else {
		start = s.m.ConfigOf(c.Start)
	}
	return start, s.m.Assume == nil || s.moveInside(start, s.m.Assume, dice)
}

// Record returns the first steps of a case. After its picks the events are drawn at random.
func (s *Searcher) Record(c Case, steps int) (*engine.Witness, error) {
	dice := engine.NewDice(c.Seed)
	run := &netsim.Run{Start: s.m.ConfigOf(c.Start)}
	now := slices.Clone(run.Start)
	for i := 0; i < steps && s.m.Spend(s.m.Width); i++ {
		event, chosen, err := s.chosen(c, i, now)
		if err != nil {
			return nil, err
		}
		if !chosen {
			event = s.m.Draw(now, engine.Benign(s.m.N), &dice)
		}
		s.m.Apply(now, event)
		run.Trace = append(run.Trace, event)
	}
	return s.m.Witness(run), s.Err()
}

// chosen returns the i-th event of a case, if the case itself says what that is.
func (s *Searcher) chosen(c Case, i int, now netsim.Config) (_ netsim.Event, chosen bool, _ error) {
	if i < len(c.Picks) {
		return s.nearestEvent(now, c.Picks[i]), true, nil
	}
	if c.Choose == nil {
		return 0, false, nil
	}
	everyone := make([]int, s.m.N)
	for p := range everyone {
		everyone[p] = p
	}
	processes, err := c.Choose(s.m.States(now), everyone)
	return s.nearestEvent(now, daemon.PickOf(processes...)), true, err
}

// nearestEvent returns the allowed event that a pick stands for.
func (s *Searcher) nearestEvent(now netsim.Config, pick daemon.Pick) netsim.Event {
	m := s.m
	allowed := m.AppendAllowed(nil, now)
	if len(pick) == 0 {
		return allowed[0]
	}
	if !slices.ContainsFunc(pick, func(mover daemon.Mover) bool { return mover.Action == daemon.AnyAction }) {
		if event := m.Number(m.PickEvent(pick)); m.Allows(now, event) {
			return event
		}
	}
	p := pick[0].Process
	for _, event := range allowed {
		if e := m.Describe(event); e.Kind == core.Deliver && e.Node == p {
			return event
		}
	}
	if m.Allows(now, m.Tick(p)) {
		return m.Tick(p)
	}
	return allowed[0]
}

func oneIn(dice *engine.Dice, n int) bool { return dice.IntN(n) == 0 }

func anyOf[T any](dice *engine.Dice, list ...T) T { return list[dice.IntN(len(list))] }
