package exact

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// cursor is one configuration, unpacked, for one goroutine. Its arrays are inline
// so that no two cores write to one cache line.
type cursor struct {
	space   *space
	problem *engine.Problem
	eval    *engine.Evaluator

	states  []engine.State
	cells   []engine.Cell
	tally   engine.Tally
	enabled daemon.Set
	rules   [maxProcesses][]engine.Rule
	// chosen holds each enabled process's rule: the first, until a pick takes another.
	chosen [maxProcesses]*engine.Rule
	memory memory

	stateArray [maxProcesses]engine.State
	afterArray [maxProcesses]engine.State
	twiceArray [2 * maxProcesses]engine.State
	keyArray   [maxProcesses]uint64
	cellArray  [maxProcesses]engine.Cell
	weights    [maxProcesses]float64
	setList    []daemon.Set
	pickList   []pick
	codeList   []uint32
	// bases holds the code, and then the code after each move of the anchor.
	bases []uint32
}

// pick is a set of movers with their actions. variant has a digit for each mover,
// lowest process first, which is the place of its action among its rules.
type pick struct {
	movers  daemon.Set
	variant uint32
}

func (s *space) newCursor(ctx context.Context) *cursor {
	const room = 64
	c := &cursor{
		space: s, problem: s.problem, eval: s.problem.NewEvaluator(ctx),
		setList: make([]daemon.Set, 0, room), pickList: make([]pick, 0, room),
		codeList: make([]uint32, 0, room), bases: make([]uint32, 0, room),
	}
	c.states = c.stateArray[:s.problem.N]
	c.cells = c.cellArray[:s.problem.N]
	return c
}

// chunkSize is the number of classes or nodes in one job for a core.
const chunkSize = 128

func chunksOf(items int) int { return (items + chunkSize - 1) / chunkSize }

// eachChunk shares 0..items-1 out among the cores.
func (s *space) eachChunk(ctx context.Context, items int, visit func(c *cursor, chunk int, from, to uint32) error) error {
	return watch.Each(ctx, chunksOf(items), func(ctx context.Context) func(int) error {
		c := s.newCursor(ctx)
		return func(chunk int) error {
			err := visit(c, chunk, uint32(chunk*chunkSize), uint32(min(items, (chunk+1)*chunkSize)))
			return cmp.Or(c.err(), err)
		}
	})
}

// err returns the first fault in user code.
func (c *cursor) err() error {
	if l := c.space.listing; l != nil && l.strayed.Load() {
		return cmp.Or(c.eval.Err(), impure(c.problem))
	}
	return c.eval.Err()
}

// load points the cursor at the configuration with a code.
func (c *cursor) load(code uint32) {
	c.space.decode(code, c.states)
	c.scan()
}

// loadStates points the cursor at any configuration.
func (c *cursor) loadStates(states []engine.State) {
	copy(c.states, states)
	c.scan()
}

func (c *cursor) scan() {
	e := c.eval
	e.Scan(c.states, c.cells, &c.tally)
	c.enabled = 0
	c.bases = c.bases[:0]
	for p, cell := range c.cells {
		if !cell.Enabled() {
			c.rules[p] = nil
			continue
		}
		c.enabled |= 1 << p
		c.rules[p] = e.Rules(e.ViewOf(c.states, p), cell)
		c.chosen[p] = &c.rules[p][0]
	}
}

// holders returns the processes that have a label.
func (c *cursor) holders(atom int) (holders daemon.Set) {
	for p, cell := range c.cells {
		if cell.Has(atom) {
			holders |= 1 << p
		}
	}
	return holders
}

// picks lists the legal picks. The list is valid until the next call.
func (c *cursor) picks() []pick {
	d := &c.problem.Daemon
	c.setList = d.AppendPicks(c.setList[:0], c.enabled, c.problem.N)
	if d.Bound > 0 {
		c.setList = slices.DeleteFunc(c.setList, c.overdraws)
	}
	picks := c.pickList[:0]
	for _, movers := range c.setList {
		for variant := range c.variants(movers) {
			picks = append(picks, pick{movers, variant})
		}
	}
	c.pickList = picks
	return picks
}

// variants counts the ways to give each mover an action.
func (c *cursor) variants(movers daemon.Set) uint32 {
	variants := uint32(1)
	for rest := movers; rest != 0 && c.problem.Overlap; rest &= rest - 1 {
		variants *= uint32(len(c.rules[rest.First()]))
	}
	return variants
}

// choose gives each mover the rule that a pick names.
func (c *cursor) choose(k pick) {
	for rest := k.movers; rest != 0 && c.problem.Overlap; rest &= rest - 1 {
		p := rest.First()
		options := uint32(len(c.rules[p]))
		c.chosen[p] = &c.rules[p][k.variant%options]
		k.variant /= options
		c.bases = c.bases[:0]
	}
}

// spell returns a pick in the engine's form, turned some places to the right.
func (c *cursor) spell(k pick, turn int) (spelt daemon.Pick) {
	c.choose(k)
	for rest := k.movers; rest != 0; rest &= rest - 1 {
		p := rest.First()
		spelt = append(spelt, daemon.Mover{Process: (p + turn) % c.problem.N, Action: c.chosen[p].Action})
	}
	return spelt.Sorted()
}

// read undoes spell, and reports whether every mover's action is enabled.
func (c *cursor) read(spelt daemon.Pick) (k pick, enabled bool) {
	for _, m := range slices.Backward(spelt) {
		rules := c.rules[m.Process]
		digit := slices.IndexFunc(rules, func(r engine.Rule) bool { return r.Action == m.Action })
		if digit < 0 {
			return k, false
		}
		k.movers |= 1 << m.Process
		k.variant = k.variant*uint32(len(rules)) + uint32(digit)
	}
	return k, true
}

// size counts the picks and their outcomes as if the counts were zero, without
// listing them.
func (c *cursor) size() (s size) {
	if c.enabled == 0 {
		return s
	}
	weights := c.weights[:c.problem.N]
	for p := range weights {
		weights[p] = float64(len(c.rules[p]))
	}
	s.picks = c.problem.Daemon.Weigh(weights)
	for p := range weights {
		outcomes := 0
		for i := range c.rules[p] {
			outcomes += len(c.rules[p][i].Branches)
		}
		weights[p] = float64(outcomes)
	}
	s.edges = c.problem.Daemon.Weigh(weights)
	return s
}

// successors lists the code after each outcome of a pick. The lowest process's
// branch varies fastest, except that the anchor's varies slowest. The list is
// valid until the next call.
func (c *cursor) successors(k pick) []uint32 {
	if c.space.listing != nil {
		return c.listedSuccessors(k)
	}
	if c.problem.Overlap {
		c.choose(k)
	}
	if len(c.bases) == 0 {
		c.findBases()
	}
	codes := c.codeList[:0]
	if k.movers.Has(0) {
		for i, b := range c.chosen[0].Branches {
			codes = c.spread(codes, c.bases[i+1], b.Next, k.movers&^1)
		}
	} else {
		codes = c.spread(codes, c.bases[0], c.states[0], k.movers)
	}
	c.codeList = codes
	return codes
}

func (c *cursor) listedSuccessors(k pick) []uint32 {
	c.codeList = c.codeList[:0]
	for after := range c.outcomes(k) {
		c.codeList = append(c.codeList, c.codeOf(after))
	}
	return c.codeList
}

// outcomes yields the configuration after each outcome of a pick, in the order of successors.
// Each is valid until the next.
func (c *cursor) outcomes(k pick) iter.Seq[[]engine.State] {
	return func(yield func([]engine.State) bool) {
		c.choose(k)
		after := append(c.afterArray[:0], c.states...)
		var branch [maxProcesses]int32
		for rest := k.movers; rest != 0; rest &= rest - 1 {
			after[rest.First()] = c.chosen[rest.First()].Branches[0].Next
		}
		for more := true; more && yield(after); {
			more = false
			for rest := k.movers; rest != 0 && !more; {
				p := cmp.Or(rest&^1, rest).First()
				rest &^= 1 << p
				branches := c.chosen[p].Branches
				branch[p]++
				more = int(branch[p]) < len(branches)
				if !more {
					branch[p] = 0
				}
				after[p] = branches[branch[p]].Next
			}
		}
	}
}

func (c *cursor) findBases() {
	c.bases = append(c.bases, c.space.encode(c.states[0], c.states[1:]))
	if c.enabled.Has(0) {
		for _, b := range c.chosen[0].Branches {
			c.bases = append(c.bases, c.space.encode(b.Next, c.states[1:]))
		}
	}
}

// spread appends the codes after the moves of processes other than the anchor.
func (c *cursor) spread(codes []uint32, base uint32, anchor engine.State, movers daemon.Set) []uint32 {
	from, row := len(codes), c.space.digitsUnder(anchor)
	codes = append(codes, base)
	for ; movers != 0; movers &= movers - 1 {
		p := movers.First()
		branches, place, sofar := c.chosen[p].Branches, c.space.place[p], codes[from:]
		old := row.of(c.states[p])
		for _, b := range branches[1:] {
			change := (row.of(b.Next) - old) * place
			for _, code := range sofar {
				codes = append(codes, code+change)
			}
		}
		if change := (row.of(branches[0].Next) - old) * place; change != 0 {
			for i := range sofar {
				codes[from+i] += change
			}
		}
	}
	return codes
}

// chances appends the probability of each of a pick's successors.
func (c *cursor) chances(into []float64, k pick) []float64 {
	c.choose(k)
	from, n := len(into), c.problem.N
	into = append(into, 1)
	for i := 1; i <= n; i++ {
		if !k.movers.Has(i % n) {
			continue
		}
		branches, sofar := c.chosen[i%n].Branches, into[from:]
		for _, b := range branches[1:] {
			for _, chance := range sofar {
				into = append(into, chance*b.Probability)
			}
		}
		for at := range sofar {
			into[from+at] *= branches[0].Probability
		}
	}
	return into
}

// step spells out the moves to one of a pick's successors.
func (c *cursor) step(k pick, outcome int) (step []engine.Move) {
	c.choose(k)
	for rest := k.movers &^ 1; rest != 0; rest &= rest - 1 {
		p := rest.First()
		rule := c.chosen[p]
		step = append(step, engine.Move{Process: p, Action: rule.Action, Next: rule.Branches[outcome%len(rule.Branches)].Next})
		outcome /= len(rule.Branches)
	}
	if k.movers.Has(0) {
		step = slices.Insert(step, 0, engine.Move{Action: c.chosen[0].Action, Next: c.chosen[0].Branches[outcome].Next})
	}
	return step
}
