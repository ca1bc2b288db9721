package symbolic

import (
	"github.com/ringcheck/ringcheck/internal/prove/mdd"
	"github.com/ringcheck/ringcheck/internal/prove/table"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// A reader accepts or rejects a configuration from its letters and rows, process by
// process. It may try several ways, each with a state of its own.
type reader[State comparable] struct {
	// read returns the union of rest over the states that may follow process p.
	read    func(p int, state State, self table.Letter, row *table.Row, rest func(State) mdd.Node) mdd.Node
	accepts func(State) bool
}

// reading is one pass of a reader.
type reading[State comparable] struct {
	reader reader[State]
	space  *space
	memo   memo[readingKey[State]]
}

type readingKey[State comparable] struct {
	process int32
	at      place
	state   State
}

// accepted returns the configurations that a reader accepts.
func accepted[State comparable](s *space, r reader[State], initial State) mdd.Node {
	pass := reading[State]{reader: r, space: s, memo: newMemo[readingKey[State]](s.meter)}
	defer pass.memo.release()
	draft := s.forest.Draft()
	for self, seams := range s.seams {
		first := table.Letter(self)
		for _, seam := range seams {
			rest := pass.after(0, s.start(first), initial, first, seam.behaviours)
			draft[self] = s.forest.Or(draft[self], s.forest.And(rest, seam.rest))
		}
	}
	return s.forest.Make(draft)
}

// from returns the letters of processes p to N-1 that lead to acceptance.
func (r *reading[State]) from(p int, at place, state State) mdd.Node {
	s := r.space
	if p == s.n {
		return endIf(s.closes(at) && r.reader.accepts(state))
	}
	key := readingKey[State]{process: int32(p), at: at, state: state}
	result, known := r.memo.get(key)
	if known {
		return result
	}
	draft := s.forest.Draft()
	for _, self := range s.sets[at.allowed].letters {
		draft[self] = r.after(p, at, state, self, s.behavioursOf(p, at.left, self))
	}
	result = s.forest.Make(draft)
	r.memo.put(key, result)
	return result
}

// after is from for the processes after p, which has the letter self.
func (r *reading[State]) after(p int, at place, state State, self table.Letter, behaviours []behaviour) mdd.Node {
	const readWork = 8
	r.space.meter.Spend(readWork * len(behaviours))
	result := mdd.Empty
	for _, b := range behaviours {
		rest := func(next State) mdd.Node { return r.from(p+1, at.next(self, b), next) }
		result = r.space.forest.Or(result, r.reader.read(p, state, self, b.row, rest))
	}
	return result
}

func endIf(condition bool) mdd.Node {
	if condition {
		return mdd.End
	}
	return mdd.Empty
}

// satisfying returns the configurations in which a formula holds.
func (s *space) satisfying(f verify.Formula) mdd.Node {
	switch f.Op {
	case verify.Count, verify.All:
		return s.counted(table.CounterOf(f, s.n))
	case verify.Not:
		return s.outside(s.satisfying(f.Parts[0]))
	case verify.Or:
		result := mdd.Empty
		for _, part := range f.Parts {
			result = s.forest.Or(result, s.satisfying(part))
		}
		return result
	default: // an And
	}
	result := s.all
	for _, part := range f.Parts {
		result = s.forest.And(result, s.satisfying(part))
	}
	return result
}

func (s *space) outside(x mdd.Node) mdd.Node { return s.forest.Without(s.all, x) }

func (s *space) counted(c table.Counter) mdd.Node {
	read := func(_ int, count int32, _ table.Letter, row *table.Row, rest func(int32) mdd.Node) mdd.Node {
		next := c.Add(int(count), row.Labels)
		if c.Settled(next) && !c.Holds(next) {
			return mdd.Empty
		}
		return rest(int32(next))
	}
	accepts := func(count int32) bool { return c.Holds(int(count)) }
	return accepted(s, reader[int32]{read: read, accepts: accepts}, 0)
}

// labelled returns the configurations in which one given process has an atom.
func (s *space) labelled(process, atom int) mdd.Node {
	type none struct{}
	read := func(p int, _ none, _ table.Letter, row *table.Row, rest func(none) mdd.Node) mdd.Node {
		if p == process && row.Labels&table.Atom(atom) == 0 {
			return mdd.Empty
		}
		return rest(none{})
	}
	return accepted(s, reader[none]{read: read, accepts: func(none) bool { return true }}, none{})
}

// aim is a step being chosen, with what the processes still to come must start in, must end
// in however the coins fall, and may end in. Either of the last two is Empty if nothing is asked.
type aim struct {
	source, must, may mdd.Node
	pick              int32 // a table.Pick, widened so that keys have no padding and hash fast
}

// canEnter returns the configurations of source from which some step may end in target.
func (s *space) canEnter(source, target mdd.Node) mdd.Node {
	return s.predecessors(aim{source: source, may: target})
}

// canForce returns those from which some pick ends in target however the coins fall.
func (s *space) canForce(source, target mdd.Node) mdd.Node {
	return s.predecessors(aim{source: source, must: target})
}

// predecessors returns the configurations from which some pick meets an aim. It joins the
// outcomes of an action before it goes on to later processes, so that what is picked there
// cannot depend on the coins.
func (s *space) predecessors(whole aim) mdd.Node {
	if whole.must == mdd.Empty && whole.may == mdd.Empty {
		return mdd.Empty
	}
	read := func(_ int, a aim, self table.Letter, row *table.Row, rest func(aim) mdd.Node) mdd.Node {
		source := s.forest.Children(a.source)[self]
		if source == mdd.Empty {
			return mdd.Empty
		}
		follow := func(pick table.Pick, outcomes ...table.Letter) mdd.Node {
			next := aim{source: source, pick: int32(pick)}
			var canMust, canMay bool
			next.must, canMust = s.after(a.must, outcomes, true)
			next.may, canMay = s.after(a.may, outcomes, false)
			if !canMust || !canMay {
				return mdd.Empty
			}
			return rest(next)
		}
		result := mdd.Empty
		if pick, legal := s.daemon.Stay(table.Pick(a.pick), row); legal {
			result = follow(pick, self)
		}
		if pick, legal := s.daemon.Move(table.Pick(a.pick), row); legal {
			for _, outcomes := range row.Actions {
				s.meter.Spend(len(outcomes))
				result = s.forest.Or(result, follow(s.daemon.Essential(pick), outcomes...))
			}
		}
		return result
	}
	accepts := func(a aim) bool { return table.Pick(a.pick).Complete() }
	return accepted(s, reader[aim]{read: read, accepts: accepts}, whole)
}

// after returns the words that can follow every one of some letters in a target, or else
// any one, and whether there are such words. An Empty target asks nothing.
func (s *space) after(target mdd.Node, letters []table.Letter, every bool) (_ mdd.Node, ok bool) {
	if target == mdd.Empty {
		return mdd.Empty, true
	}
	children := s.forest.Children(target)
	rest := children[letters[0]]
	for _, letter := range letters[1:] {
		if every {
			rest = s.forest.And(rest, children[letter])
		} else {
			rest = s.forest.Or(rest, children[letter])
		}
	}
	return rest, rest != mdd.Empty
}
