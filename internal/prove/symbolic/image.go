package symbolic

import (
	"github.com/ringcheck/ringcheck/internal/prove/mdd"
	"github.com/ringcheck/ringcheck/internal/prove/table"
)

// movers narrows the steps of the daemon. The zero value allows them all.
type movers struct {
	// from is the first process that may act, and fromMoves says that it does.
	from      int
	fromMoves bool
}

// imaging is one pass of successors.
type imaging struct {
	space  *space
	movers movers
	memo   memo[imagingKey]
}

type imagingKey struct {
	x    mdd.Node // its level gives the process
	at   place
	pick int32
}

// successors returns the configurations to which one step from x may lead.
func (s *space) successors(x mdd.Node, m movers) mdd.Node {
	pass := imaging{space: s, movers: m, memo: newMemo[imagingKey](s.meter)}
	defer pass.memo.release()
	draft := s.forest.Draft()
	for self, rest := range s.forest.Children(x) {
		first := table.Letter(self)
		for _, seam := range s.seams[self] {
			pass.add(draft, 0, s.start(first), 0, first, seam.behaviours, s.forest.And(rest, seam.rest))
		}
	}
	return s.forest.Make(draft)
}

// from returns what the letters x of processes p to N-1 may become.
func (i *imaging) from(p int, at place, pick table.Pick, x mdd.Node) mdd.Node {
	s := i.space
	if p == s.n {
		return endIf(s.closes(at) && pick.Complete())
	}
	key := imagingKey{x: x, at: at, pick: int32(pick)}
	result, known := i.memo.get(key)
	if known {
		return result
	}
	draft := s.forest.Draft()
	rests := s.forest.Children(x)
	for _, self := range s.sets[at.allowed].letters {
		if rests[self] != mdd.Empty {
			i.add(draft, p, at, pick, self, s.behavioursOf(p, at.left, self), rests[self])
		}
	}
	result = s.forest.Make(draft)
	i.memo.put(key, result)
	return result
}

// add puts in a draft what the words may become that have self at p, and then rest.
func (i *imaging) add(draft []mdd.Node, p int, at place, pick table.Pick, self table.Letter, behaviours []behaviour, rest mdd.Node) {
	if rest == mdd.Empty {
		return
	}
	s := i.space
	mayMove := p >= i.movers.from
	mayStay := p != i.movers.from || !i.movers.fromMoves
	for _, b := range behaviours {
		s.meter.Spend(1 + len(b.row.Next))
		stayed, legal := s.daemon.Stay(pick, b.row)
		if legal && mayStay {
			draft[self] = s.forest.Or(draft[self], i.from(p+1, at.next(self, b), stayed, rest))
		}
		moved, legal := s.daemon.Move(pick, b.row)
		if legal && mayMove {
			image := i.from(p+1, at.next(self, b), s.daemon.Essential(moved), rest)
			for _, next := range b.row.Next {
				draft[next] = s.forest.Or(draft[next], image)
			}
		}
	}
}
