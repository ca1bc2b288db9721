package sweep

import (
	"cmp"
	"slices"

	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

const (
	// maxPolicies is how many ways of fixing the coins a search tries.
	maxPolicies = 4
	pairBytes   = 128
	pairWork    = 30

	comparisonsPerUnit = 8
)

// alphabet is a protocol cut down to some lazy variables. A pair of letters is numbered
// left*size + self.
type alphabet struct {
	size     int
	letterOf []letter
	labels   []uint32 // by pair
	// sure and possible give, by pair, the outcomes that every view offers, and that some
	// view does. The process's own letter is always possible, and never listed as sure.
	sure, possible [][]letter

	// symmetries each take 1 from a variable. normal gives, by a word's first letter, the
	// map that takes those variables to 0 there.
	symmetries [][]letter
	normal     [][]letter
	// policies each fix the coins: they give, by pair, one sure move if there is any.
	policies [][]letter
}

func (a *alphabet) pair(left, self letter) int { return int(left)*a.size + int(self) }

func (a *alphabet) possibleMoves(left, self letter) []letter { return a.possible[a.pair(left, self)] }

func (a *alphabet) movesOf(policy []letter) moves {
	return func(left, self letter) []letter { return policy[a.pair(left, self):][:1] }
}

func (a *alphabet) bytes() int64 { return pairBytes * int64(a.size) * int64(a.size) }

// newAlphabet cuts a protocol down to variables that are lazy and determine the labels.
func newAlphabet(m *proof.Meter, p *protocol, kept variableSet, service verify.Service) (*alphabet, error) {
	a := &alphabet{size: 1, letterOf: make([]letter, p.table.States)}
	var digits []variable // of a letter
	for _, v := range p.variablesIn(kept) {
		for state := range a.letterOf {
			a.letterOf[state] += letter(v.get(state) * a.size)
		}
		digits = append(digits, variable{values: v.values, stride: a.size})
		a.size *= v.values
	}
	if err := m.Charge(pairWork*a.size*a.size, a.bytes()); err != nil {
		return nil, err
	}
	if err := a.project(m, p.table, service); err != nil {
		return nil, err
	}
	a.findSymmetries(digits)
	a.choosePolicies()
	return a, nil
}

// offer is what a rule does to letters.
type offer struct{ sure, possible []letter }

// offerOf intersects and unites the outcomes of the actions that are enabled together.
func (a *alphabet) offerOf(rule []verify.Action) offer {
	var o offer
	for i, action := range rule {
		outcomes := make([]letter, len(action.Next))
		for j, next := range action.Next {
			outcomes[j] = a.letterOf[next]
		}
		outcomes = union(nil, outcomes)
		if i == 0 {
			o.sure = outcomes
		}
		o.sure = intersection(o.sure, outcomes)
		o.possible = union(o.possible, outcomes)
	}
	return o
}

// project fills in the labels and the moves.
func (a *alphabet) project(m *proof.Meter, table *verify.Table, service verify.Service) error {
	offers := make([]offer, len(table.Rules))
	for i, rule := range table.Rules {
		offers[i] = a.offerOf(rule)
		if err := m.Charge(stateWork, 0); err != nil {
			return err
		}
	}
	pairs := a.size * a.size
	a.labels = make([]uint32, pairs)
	a.sure = make([][]letter, pairs)
	a.possible = make([][]letter, pairs)
	seen := make([]bool, pairs)
	for left := range table.States {
		work := table.States
		for self := range table.States {
			view := left*table.States + self
			pair := a.pair(a.letterOf[left], a.letterOf[self])
			a.labels[pair] = table.Labels[view]
			rule := table.Rule[view]
			if len(table.Rules[rule]) == 0 && service == verify.ByRule {
				continue // the process will be enabled, and picked, in some other view
			}
			if !seen[pair] {
				a.sure[pair] = slices.Clone(offers[rule].sure)
				seen[pair] = true
			}
			a.sure[pair] = intersection(a.sure[pair], offers[rule].sure)
			a.possible[pair] = union(a.possible[pair], offers[rule].possible)
			work += 1 + len(a.possible[pair])*len(offers[rule].possible)/comparisonsPerUnit
		}
		if err := m.Charge(work, 0); err != nil {
			return err
		}
	}
	for pair := range pairs {
		self := letter(pair % a.size)
		a.sure[pair] = slices.DeleteFunc(a.sure[pair], func(l letter) bool { return l == self })
		a.possible[pair] = union(a.possible[pair], []letter{self})
	}
	return nil
}

// union adds to a list the letters that it lacks.
func union(list, more []letter) []letter {
	for _, l := range more {
		if !slices.Contains(list, l) {
			list = append(list, l)
		}
	}
	return list
}

// intersection drops from a list the letters that the other lacks.
func intersection(list, other []letter) []letter {
	if slices.Equal(list, other) {
		return list
	}
	return slices.DeleteFunc(list, func(l letter) bool { return !slices.Contains(other, l) })
}

// exact reports whether every possible move is sure, so that more variables add nothing.
func (a *alphabet) exact() bool {
	for pair, sure := range a.sure {
		if len(sure)+1 < len(a.possible[pair]) {
			return false
		}
	}
	return true
}

// findSymmetries keeps the variables of which moves and labels see only differences.
func (a *alphabet) findSymmetries(digits []variable) {
	var shifted []variable
	for _, v := range digits {
		image := make([]letter, a.size)
		for l := range image {
			image[l] = letter(v.minus(l, 1))
		}
		if a.isSymmetry(image) {
			a.symmetries = append(a.symmetries, image)
			shifted = append(shifted, v)
		}
	}
	a.normal = make([][]letter, a.size)
	for first := range a.size {
		a.normal[first] = make([]letter, a.size)
		for l := range a.size {
			image := l
			for _, v := range shifted {
				image = v.minus(image, v.get(first))
			}
			a.normal[first][l] = letter(image)
		}
	}
}

func (a *alphabet) isSymmetry(image []letter) bool {
	for pair := range a.labels {
		other := a.pair(image[pair/a.size], image[pair%a.size])
		if a.labels[pair] != a.labels[other] {
			return false
		}
		for _, lists := range [][][]letter{a.sure, a.possible} {
			for _, l := range lists[pair] {
				if !slices.Contains(lists[other], image[l]) {
					return false
				}
			}
		}
	}
	return true
}

// choosePolicies makes policy i take the i-th sure move of each pair. Moves are ordered
// as the left neighbour sees them, so that a policy treats symmetric pairs alike, which
// keeps the automata small.
func (a *alphabet) choosePolicies() {
	most := 0
	for pair, sure := range a.sure {
		seen := a.normal[pair/a.size]
		slices.SortFunc(sure, func(x, y letter) int { return cmp.Compare(seen[x], seen[y]) })
		most = max(most, len(sure))
	}
	for i := range min(most, maxPolicies) {
		policy := a.stayPolicy()
		for pair, sure := range a.sure {
			if len(sure) > 0 {
				policy[pair] = sure[i%len(sure)]
			}
		}
		a.policies = append(a.policies, policy)
	}
}

// inNormalForm returns, by left letter, a policy's moves for the pairs in normal form. It
// treats symmetric pairs alike, so those tell the rest.
func (a *alphabet) inNormalForm(policy []letter) map[letter][]letter {
	rows := map[letter][]letter{}
	for left := range letter(a.size) {
		if a.normal[left][left] == left {
			rows[left] = policy[a.pair(left, 0):][:a.size]
		}
	}
	return rows
}

// stayPolicy returns the policy that moves nobody.
func (a *alphabet) stayPolicy() []letter {
	policy := make([]letter, len(a.sure))
	for pair := range policy {
		policy[pair] = letter(pair % a.size)
	}
	return policy
}
