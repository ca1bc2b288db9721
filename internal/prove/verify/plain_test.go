package verify

import (
	"fmt"
	"slices"
)

// plainRing decides claims on one small ring by listing every configuration and pick. It is
// the twin of the graph of steps.
type plainRing struct {
	table   *Table
	claim   Claim
	configs [][]State
	// picks lists, by configuration, the steps that each legal pick may turn out to be.
	picks [][][]plainStep
}

type plainStep struct{ to, moves, movers int }

func newPlainRing(t *Table, claim Claim, n int) *plainRing {
	r := &plainRing{table: t, claim: claim, configs: [][]State{nil}}
	for range n {
		var longer [][]State
		for _, config := range r.configs {
			for s := range State(t.States) {
				longer = append(longer, append(slices.Clone(config), s))
			}
		}
		r.configs = longer
	}
	for c := range r.configs {
		r.picks = append(r.picks, r.picksAt(c))
	}
	return r
}

func (r *plainRing) view(c, p int) View {
	config := r.configs[c]
	n := len(config)
	v := View{Left: config[(p+n-1)%n], Self: config[p], Right: config[(p+1)%n]}
	if r.table.Roles {
		v.Place = map[int]Place{0: First, n - 1: Last}[p]
	}
	return v
}

func (r *plainRing) has(c, p, atom int) bool {
	return r.table.Labels[r.table.Index(r.view(c, p))]>>atom&1 == 1
}

func (r *plainRing) picksAt(c int) (picks [][]plainStep) {
	n := len(r.configs[c])
	var extend func(p, movers int, steps []plainStep)
	extend = func(p, movers int, steps []plainStep) {
		if p == n {
			neighbours := movers&(movers>>1|movers<<(n-1)) != 0
			if movers != 0 && (!r.claim.Single || steps[0].moves == 1) && (!r.claim.Apart || !neighbours) {
				picks = append(picks, steps)
			}
			return
		}
		then := func(nexts []State, moves int) (longer []plainStep) {
			for _, s := range steps {
				for _, next := range nexts {
					longer = append(longer, plainStep{to: s.to*r.table.States + int(next), moves: s.moves + moves, movers: s.movers | moves<<p})
				}
			}
			return longer
		}
		actions := r.table.Rules[r.table.Rule[r.table.Index(r.view(c, p))]]
		if len(actions) == 0 || !r.claim.Everyone {
			extend(p+1, movers, then(r.configs[c][p:p+1], 0))
		}
		for _, action := range actions {
			extend(p+1, movers|1<<p, then(action.Next, 1))
		}
	}
	extend(0, 0, []plainStep{{}})
	return picks
}

func (r *plainRing) holds(f Formula, c int) bool {
	count := 0
	for p := range r.configs[c] {
		if r.has(c, p, f.Atom) {
			count++
		}
	}
	part := func(is bool) bool {
		return slices.ContainsFunc(f.Parts, func(g Formula) bool { return r.holds(g, c) == is })
	}
	switch f.Op {
	case And:
		return !part(false)
	case Or:
		return part(true)
	case Not:
		return part(false)
	case Count:
		return f.Least <= count && count <= f.Most
	case All:
		return count == len(r.configs[c])
	}
	panic(fmt.Sprint("operator ", f.Op))
}

// steps returns those from a configuration. None begins outside the assumption.
func (r *plainRing) steps(c int) []plainStep {
	if !r.holds(r.claim.Assume, c) {
		return nil
	}
	return slices.Concat(r.picks[c]...)
}

func (r *plainRing) any(test func(c int) bool) bool {
	for c := range r.configs {
		if r.holds(r.claim.Assume, c) && test(c) {
			return true
		}
	}
	return false
}

func (r *plainRing) anyStep(test func(from, to int) bool) bool {
	return r.any(func(c int) bool {
		return r.holds(r.claim.Premise, c) && slices.ContainsFunc(r.steps(c), func(s plainStep) bool { return test(c, s.to) })
	})
}

// reaches reports whether steps through allowed configurations lead from one to a wanted one.
func (r *plainRing) reaches(from int, allowed, wanted func(c int) bool) bool {
	for queue := []int{from}; ; {
		known := len(queue)
		for _, c := range queue {
			if wanted(c) {
				return true
			}
			for _, s := range r.steps(c) {
				if allowed(c) && !slices.Contains(queue, s.to) {
					queue = append(queue, s.to)
				}
			}
		}
		if len(queue) == known {
			return false
		}
	}
}

// trapped returns a test for the configurations from which the daemon can stay among some for ever.
func (r *plainRing) trapped(among func(c int) bool) func(c int) bool {
	in := make([]bool, len(r.configs))
	for c := range in {
		in[c] = among(c) && r.holds(r.claim.Assume, c)
	}
	stays := func(pick []plainStep) bool {
		return !slices.ContainsFunc(pick, func(s plainStep) bool { return !in[s.to] })
	}
	for changed := true; changed; {
		changed = false
		for c := range in {
			if in[c] && len(r.picks[c]) > 0 && !slices.ContainsFunc(r.picks[c], stays) {
				in[c], changed = false, true
			}
		}
	}
	return func(c int) bool { return in[c] }
}

// exceeds reports whether a run that stays outside the target can make more than so many moves.
func (r *plainRing) exceeds(moves int64) bool {
	longest := make([]int64, len(r.configs))
	for changed := true; changed; {
		changed = false
		for c := range longest {
			for _, s := range r.steps(c) {
				if more := longest[s.to] + int64(s.moves); more > longest[c] && !r.holds(r.claim.Target, c) {
					longest[c], changed = more, true
				}
			}
			if longest[c] > moves {
				return true
			}
		}
	}
	return false
}

// fails reports whether the claim is false. For Stabilizes and Unique there must be no coins.
func (r *plainRing) fails() bool {
	claim, n := r.claim, len(r.configs[0])
	always := func(int) bool { return true }
	outside := func(c int) bool { return !r.holds(claim.Legitimate(), c) }
	atSome := func(test func(p int) bool) bool { return slices.ContainsFunc([]int{0, 1, 2, 3, 4, 5}[:n], test) }
	switch claim.Kind {
	case NoDeadlock:
		return r.any(func(c int) bool { return len(r.picks[c]) == 0 })
	case Closed:
		return r.anyStep(func(_, to int) bool { return !r.holds(claim.Premise, to) })
	case PreservesEach:
		return r.anyStep(func(from, to int) bool {
			return atSome(func(p int) bool { return !claim.Test.Allows(r.view(from, p), r.view(to, p)) })
		})
	case NeverGrows:
		return r.anyStep(func(from, to int) bool {
			rise := 0
			for p := range n {
				rise += claim.Test.Weight(r.view(to, p)) - claim.Test.Weight(r.view(from, p))
			}
			return rise > 0
		})
	case Always:
		return r.any(func(c int) bool { return r.holds(claim.Premise, c) && r.reaches(c, always, outside) })
	case Circulates:
		return atSome(func(p int) bool { return r.any(r.trapped(func(c int) bool { return !r.has(c, p, claim.Atom) })) })
	case Attracts:
		trapped := r.trapped(outside)
		return r.any(func(c int) bool { return r.holds(claim.Premise, c) && r.reaches(c, outside, trapped) })
	case Stabilizes, Unique:
		return r.any(func(c int) bool {
			return len(r.picks[c]) == 0 && outside(c) || slices.ContainsFunc(r.steps(c), func(s plainStep) bool {
				changes := claim.Kind == Unique && atSome(func(p int) bool { return r.has(c, p, claim.Atom) != r.has(s.to, p, claim.Atom) })
				return (outside(c) || changes) && r.reaches(s.to, always, func(back int) bool { return back == c })
			})
		})
	default:
		return r.any(r.trapped(outside))
	}
}
