package exact

import (
	"cmp"
	"context"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/watch"
)

// cursor is one configuration, unpacked, for one goroutine. Its arrays are inline
// so that no two cores write to one cache line.
type cursor struct {
	*space
	eval *engine.Evaluator

	states   []engine.State
	cells    []engine.Cell
	tally    engine.Tally
	enabled  group
	branches [maxProcesses][]engine.Branch
	counts   counts

	stateArray [maxProcesses]engine.State
	cellArray  [maxProcesses]engine.Cell
	pickList   []group
	codeList   []uint32
	// bases holds the code, and then the code after each move of the anchor.
	bases []uint32
}

func (s *space) newCursor(ctx context.Context) *cursor {
	const room = 64
	c := &cursor{space: s, eval: s.NewEvaluator(ctx)}
	c.states, c.cells = c.stateArray[:s.N], c.cellArray[:s.N]
	c.pickList, c.codeList, c.bases = make([]group, 0, room), make([]uint32, 0, room), make([]uint32, 0, room)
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
			return cmp.Or(c.eval.Err(), err)
		}
	})
}

// load points the cursor at the configuration with a code.
func (c *cursor) load(code uint32) {
	c.decode(code, c.states)
	c.scan()
}

func (c *cursor) scan() {
	e := c.eval
	e.Scan(c.states, c.cells, &c.tally)
	c.enabled, c.bases = 0, c.bases[:0]
	for p, cell := range c.cells {
		if c.branches[p] = nil; cell.Enabled() {
			c.enabled |= 1 << p
			c.branches[p] = e.Rule(e.ViewOf(c.states, p), cell).Branches
		}
	}
}

// holders returns the processes that satisfy the goal's atom.
func (c *cursor) holders() (holders group) {
	for p, cell := range c.cells {
		holders |= group(cell.Labels()>>c.goal.Atom&1) << p
	}
	return holders
}

// picks lists the legal picks. The list is valid until the next call.
func (c *cursor) picks() []group {
	picks := c.pickList[:0]
	switch kind := c.Daemon.Kind; {
	case c.enabled == 0:
	case kind == core.Synchronous:
		picks = append(picks, c.enabled)
	case kind == core.Central:
		for rest := c.enabled; rest != 0; rest &= rest - 1 {
			picks = append(picks, rest&-rest)
		}
	default:
		for rest := c.enabled; rest != 0; rest &= rest - 1 {
			one, clashes := rest&-rest, group(0)
			if kind == core.LocallyCentral {
				clashes = one.turned(1, c.N) | one.turned(c.N-1, c.N)
			}
			earlier := picks
			picks = append(picks, one)
			for _, pick := range earlier {
				if pick&clashes == 0 {
					picks = append(picks, pick|one)
				}
			}
		}
		if kind == core.Bounded {
			picks = slices.DeleteFunc(picks, c.overdraws)
		}
	}
	c.pickList = picks
	return picks
}

// size counts the picks and their outcomes as if the counts were zero, without
// listing them.
func (c *cursor) size() (s size) {
	if c.enabled == 0 {
		return s
	}
	switch c.Daemon.Kind {
	case core.Central:
		for _, branches := range c.branches[:c.N] {
			s.edges += float64(len(branches))
		}
		s.picks = float64(c.enabled.len())
	case core.LocallyCentral:
		s.picks = c.apart(func(p int) float64 { return float64(min(1, len(c.branches[p]))) })
		s.edges = c.apart(func(p int) float64 { return float64(len(c.branches[p])) })
	case core.Synchronous:
		s = size{1, 1}
		for _, branches := range c.branches[:c.N] {
			s.edges *= float64(max(1, len(branches)))
		}
	default:
		s.edges = 1
		for _, branches := range c.branches[:c.N] {
			s.edges *= float64(1 + len(branches))
		}
		s = size{float64(uint64(1)<<c.enabled.len() - 1), s.edges - 1}
	}
	return s
}

// apart sums, over the non-empty sets without neighbours, the product of their
// members' weights.
func (c *cursor) apart(weight func(p int) float64) float64 {
	line := func(from, to int) float64 {
		without, with := 1.0, 0.0 // the last process so far
		for p := from; p < to; p++ {
			without, with = without+with, without*weight(p)
		}
		return without + with
	}
	return line(1, c.N) + weight(0)*line(2, c.N-1) - 1
}

// successors lists the code after each outcome of a pick. The lowest process's
// branch varies fastest, except that the anchor's varies slowest. The list is
// valid until the next call.
func (c *cursor) successors(pick group) []uint32 {
	if len(c.bases) == 0 {
		c.bases = append(c.bases, c.encode(c.states[0], c.states[1:]))
		for _, b := range c.branches[0] {
			c.bases = append(c.bases, c.encode(b.Next, c.states[1:]))
		}
	}
	codes := c.codeList[:0]
	if !pick.has(0) {
		codes = c.spread(codes, c.bases[0], c.states[0], pick)
	} else {
		for i, b := range c.branches[0] {
			codes = c.spread(codes, c.bases[i+1], b.Next, pick&^1)
		}
	}
	c.codeList = codes
	return codes
}

// spread appends the codes after the moves of processes other than the anchor.
func (c *cursor) spread(codes []uint32, base uint32, anchor engine.State, movers group) []uint32 {
	from, row := len(codes), c.digitsUnder(anchor)
	codes = append(codes, base)
	for ; movers != 0; movers &= movers - 1 {
		p := movers.first()
		branches, place, sofar := c.branches[p], c.place[p], codes[from:]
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
func (c *cursor) chances(into []float64, pick group) []float64 {
	from := len(into)
	into = append(into, 1)
	for i := 1; i <= c.N; i++ {
		if p := i % c.N; pick.has(p) {
			sofar := into[from:]
			for _, b := range c.branches[p][1:] {
				for _, chance := range sofar {
					into = append(into, chance*b.Probability)
				}
			}
			for k := range sofar {
				into[from+k] *= c.branches[p][0].Probability
			}
		}
	}
	return into
}

// step spells out the move to one of a pick's successors.
func (c *cursor) step(pick group, outcome int) []engine.Move {
	var step []engine.Move
	for _, p := range (pick &^ 1).list() {
		branches := c.branches[p]
		step = append(step, engine.Move{Process: p, Next: branches[outcome%len(branches)].Next})
		outcome /= len(branches)
	}
	if pick.has(0) {
		step = slices.Insert(step, 0, engine.Move{Next: c.branches[0][outcome].Next})
	}
	return step
}
