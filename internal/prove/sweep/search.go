package sweep

import (
	"cmp"
	"slices"

	"github.com/ringcheck/ringcheck/internal/prove/class"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

const (
	// maxAlphabets is how many sets of lazy variables a search tries.
	maxAlphabets = 8
	// maxExpansions is how many times it pushes a set forward. A proof seldom needs twenty.
	maxExpansions = 128
	// maxWidenings is how many turns of possible moves may go to close a set.
	maxWidenings = 8
	// searchShare is the part of the limit on work that goes to the search. The rest is
	// for reading the table and for the checker.
	searchShare = 0.75
	// pieceShare is the part of that which one pass may take, so that an automaton that
	// blows up does not end the search.
	pieceShare = 0.25
)

// errNoProof ends a search that has tried all that it would.
var errNoProof = class.NoProof("found no proof, so the property may be false")

// question is what a search is for. Sizes that ask the same of the same table share one.
type question struct {
	service verify.Service
	target  *target
	// closed asks for a set that no step leaves, and in which the kept labels never change.
	closed bool
	kept   uint32
	limits proof.Limits
}

// search looks for passes that take every word into the target. It always pushes
// forward the smallest automaton, since sets shrink as a ring stabilizes. A set holds
// rings of every size, so each size first looks through those already reached. All the
// sizes together get one allowance of work.
type search struct {
	question
	reached []*node
	// waiting lists the sets that have not been pushed forward, and putOff those that have
	// not had a second pass of the kind that led to them. That seldom leads anywhere.
	waiting, putOff []*node
	seen            map[setKey]bool
	expansions      int
	workLeft        float64
	// cutShort is set if the limit on work has cost the search a set.
	cutShort bool
}

type setKey struct {
	alphabet *alphabet
	words    string
}

// node is a set of words that every trap meets, with the pass that led to it.
type node struct {
	alphabet *alphabet
	set      *automaton
	misses   verify.Lengths // at which it is not within the target
	parent   *node
	policy   []letter
	first    bool

	// wider is the set after a turn of possible moves: the node itself if that adds nothing.
	wider    *node
	unstable *verify.Lengths
}

// newSearch starts from all words, in each of a few alphabets.
func newSearch(m *proof.Meter, p *protocol, q question) (*search, error) {
	sets, err := p.lazySets(m)
	if err != nil {
		return nil, err
	}
	if len(sets) > maxAlphabets { // the largest has the best chance
		sets = slices.Delete(sets, maxAlphabets-1, len(sets)-1)
	}
	s := &search{question: q, seen: map[setKey]bool{}, workLeft: searchShare * q.limits.Work}
	var exact []variableSet
	for _, kept := range sets {
		if slices.ContainsFunc(exact, kept.includes) {
			continue
		}
		err := s.try(m, func() error {
			a, err := newAlphabet(m, p, kept, q.service)
			if err != nil {
				return err
			}
			if a.exact() {
				exact = append(exact, kept)
			}
			m.Hold(a.bytes())
			return s.add(m, &node{alphabet: a, set: a.allWords(), first: true}) // so that the others move first
		})
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

// try runs a piece of the search. One that takes too much work is dropped, and is no error.
func (s *search) try(m *proof.Meter, piece func() error) error {
	if s.workLeft <= 0 {
		s.cutShort = true
		return nil
	}
	before := m.Work()
	gaveUp, err := m.Try(min(s.workLeft, pieceShare*s.limits.Work), piece)
	s.workLeft -= m.Work() - before
	s.cutShort = s.cutShort || gaveUp
	return err
}

// measure fills in the sizes at which a node misses the target, and counts it as kept.
func (s *search) measure(m *proof.Meter, v *node) (err error) {
	if v.misses, err = v.alphabet.misses(m, v.set, s.target); err != nil {
		return err
	}
	m.Hold(2 * v.set.bytes()) // once more for its key
	return m.Charge(0, 0)
}

// add keeps a node, unless its set has been reached before.
func (s *search) add(m *proof.Meter, v *node) error {
	key := setKey{alphabet: v.alphabet, words: v.set.key()}
	if s.seen[key] {
		return nil
	}
	if err := s.measure(m, v); err != nil {
		return err
	}
	s.seen[key] = true
	s.reached = append(s.reached, v)
	s.waiting = append(s.waiting, v)
	return nil
}

// prove returns the last node of a proof for some sizes, or errNoProof. If a limit got in
// the way, it stops the meter.
func (s *search) prove(m *proof.Meter, sizes verify.Sizes) (*node, error) {
	for i := 0; ; i++ {
		for i == len(s.reached) {
			if err := s.advance(m); err != nil {
				return nil, err
			}
		}
		last, err := s.finish(m, s.reached[i], sizes)
		if last != nil || err != nil {
			return last, err
		}
	}
}

// advance makes the passes from one more set, or returns errNoProof.
func (s *search) advance(m *proof.Meter) error {
	s.expansions++
	// Once half of the expansions are spent, every other one goes to what was put off.
	secondsTurn := len(s.waiting) == 0 || s.expansions > maxExpansions/2 && s.expansions%2 == 0
	switch {
	case s.expansions > maxExpansions, len(s.waiting)+len(s.putOff) == 0:
		if s.cutShort {
			m.Stop(proof.OutOfWork)
		}
		return errNoProof
	case secondsTurn && len(s.putOff) > 0:
		from := takeSmallest(&s.putOff)
		return s.expand(m, from, from.first)
	}
	from := takeSmallest(&s.waiting)
	s.putOff = append(s.putOff, from)
	return s.expand(m, from, !from.first)
}

func takeSmallest(nodes *[]*node) *node {
	smallest := slices.MinFunc(*nodes, func(a, b *node) int { return cmp.Compare(len(a.set.Edges), len(b.set.Edges)) })
	*nodes = slices.DeleteFunc(*nodes, func(v *node) bool { return v == smallest })
	return smallest
}

// expand makes a pass from a set by each policy: of process 0 if first is set, and
// otherwise of the others.
func (s *search) expand(m *proof.Meter, from *node, first bool) error {
	a := from.alphabet
	pass := a.moveOthers
	if first {
		pass = a.moveFirst
	}
	for _, policy := range a.policies {
		err := s.try(m, func() error {
			set, err := pass(m, from.set, a.movesOf(policy))
			if err != nil {
				return err
			}
			return s.add(m, &node{alphabet: a, set: set, parent: from, policy: policy, first: first})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// finish returns the last node of a proof for some sizes that goes through v, or nil.
func (s *search) finish(m *proof.Meter, v *node, sizes verify.Sizes) (*node, error) {
	if sizes.Meets(v.misses) {
		return nil, nil
	}
	if !s.closed {
		return v, nil
	}
	for range maxWidenings {
		if err := s.try(m, func() error { return s.widen(m, v) }); err != nil {
			return nil, err
		}
		if v.wider == nil || sizes.Meets(v.wider.misses) {
			return nil, nil
		}
		v = v.wider
	}
	err := s.try(m, func() error {
		if v.unstable != nil {
			return nil
		}
		unstable, err := v.alphabet.unstable(m, v.set, s.kept)
		if err == nil {
			v.unstable = &unstable
		}
		return err
	})
	if err != nil || v.unstable == nil || sizes.Meets(*v.unstable) {
		return nil, err
	}
	return v, nil
}

// widen fills in v.wider. A wider set needs no move to get into.
func (s *search) widen(m *proof.Meter, v *node) error {
	if v.wider != nil {
		return nil
	}
	set, err := v.alphabet.widen(m, v.set)
	if err != nil {
		return err
	}
	if set.key() == v.set.key() {
		v.wider = v
		return nil
	}
	wider := &node{alphabet: v.alphabet, set: set, parent: v}
	if v.parent != nil && v.policy == nil {
		wider.parent = v.parent // only the widest goes into a certificate
	}
	if err := s.measure(m, wider); err != nil {
		return err
	}
	v.wider = wider
	return nil
}

// certificate writes down the passes that lead to a node.
func (s *search) certificate(last *node) *verify.Sweep {
	a := last.alphabet
	cert := &verify.Sweep{Service: s.service, Letters: a.size, LetterOf: a.letterOf, Symmetries: a.symmetries}
	for v := last; v.parent != nil; v = v.parent {
		policy := v.policy
		if policy == nil {
			policy = a.stayPolicy()
		}
		cert.Passes = append(cert.Passes, verify.Pass{First: v.first, Move: a.inNormalForm(policy), Into: verify.Automaton(*v.set)})
	}
	slices.Reverse(cert.Passes)
	return cert
}
