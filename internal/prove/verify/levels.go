package verify

import "slices"

// Levels is the certificate of a claim about traps.
//
// A level is a sum of weights over the processes. A trap holds every outcome of its picks,
// so unless it is one terminal configuration, it holds a cycle of steps in which the coins
// fall as Coins says. Round a cycle, a level that never rises never falls. So the steps of
// the cycle keep the first level equal; if none of the steps that do so raises the second,
// they keep that equal too; and so on. If no step is left at the end, there is no trap.
type Levels struct {
	Levels []Level `json:"levels"`
	// Toll, unless 0, says that there is one level, which each move lowers by at least
	// that much, whatever the coins. That bounds the moves.
	Toll int64 `json:"toll,omitempty"`
	// Token is the atom that terms and Coins speak of.
	Token int `json:"token"`
	// Coins, if set, picks one outcome of each action, by its place in Next, modulo their
	// number. It has four entries for each view: add 1 if a token lies to the left, and 2
	// if a mover does.
	Coins []uint16 `json:"coins,omitempty"`
	// Silent says that the ring comes to rest. Otherwise [Stabilizes] and [Unique] hold
	// because it reaches a legitimate configuration, and stays in those.
	Silent bool `json:"silent,omitempty"`
	// WithinPremise says, for [Attracts], that a run stays in Premise until it is in Target.
	WithinPremise bool `json:"within_premise,omitempty"`
}

// Level gives each process i the sum of Weight + i*PerIndex over the terms that it matches.
type Level []Term

// Term matches the processes whose surroundings equal it in each field that is not [Any].
type Term struct {
	Surroundings
	Weight   int64 `json:"weight,omitempty"`
	PerIndex int64 `json:"per_index,omitempty"`
}

// Surroundings is what a level may know of a process.
type Surroundings struct {
	Place Place `json:"place"`
	Left  State `json:"left"`
	Self  State `json:"self"`
	Right State `json:"right"`
	// Tokens adds 1 if an earlier process has the token, and 2 if a later one has.
	Tokens int32 `json:"tokens"`
	// Victim is for [Circulates]: 0 before the process that never holds, 1 at it, and 2
	// after it.
	Victim int32 `json:"victim"`
}

// Any matches every value.
const Any = -1

// Limits that keep sums from overflowing.
const (
	MostWeight = 1 << 30
	mostTerms  = 1 << 14
)

func (t Term) matches(v View, w window) bool {
	is := func(wanted, value int32) bool { return wanted == Any || wanted == value }
	return is(int32(t.Place), int32(w%windowsPerView/atFirst)) && is(t.Left, v.Left) && is(t.Self, v.Self) && is(t.Right, v.Right) &&
		is(t.Tokens, int32(w%atVictim)) && is(t.Victim, int32(w%atFirst/atVictim))
}

func (c *checker) checkLevels(cert *Levels) (Bound, error) {
	if err := c.useLetters(&Safety{}); err != nil {
		return Bound{}, err
	}
	open, err := c.checkPremises(cert)
	if err != nil {
		return Bound{}, err
	}
	if cert.Toll != 0 || c.claim.Kind == Within {
		return c.checkToll(cert, open)
	}
	g, err := c.stepsOfTraps(cert, open)
	for i := 0; i < len(cert.Levels) && err == nil; i++ {
		g, err = c.keepingEqual(g, cert.Levels[i])
	}
	if err == nil && len(g.arcs) > 0 {
		err = reject("a step may keep every level equal")
	}
	return Bound{}, err
}

// checkPremises confirms all that the claim needs besides the levels. It returns the
// configurations among which they must show that there is no cycle.
func (c *checker) checkPremises(cert *Levels) (open Formula, err error) {
	legitimate := c.claim.Legitimate()
	open = legitimate.Not()
	switch kind := c.claim.Kind; {
	case kind == Attracts && cert.WithinPremise:
		escaped := open.And(c.claim.Premise.Not())
		open = open.And(c.claim.Premise)
		err = c.checkNone(question{before: open, step: true, after: escaped}, "a step leaves the premise")
	case kind == Converges, kind == Within, kind == Attracts, kind == Circulates:
	case kind != Stabilizes && kind != Unique:
		err = reject("the property is not one that levels prove")
	case !cert.Silent:
		err = c.checkSettled(legitimate)
	}
	if err == nil {
		err = c.checkNone(question{before: open, terminal: true}, "a terminal configuration is not legitimate")
	}
	if cert.Silent {
		open = Formula{}
	}
	return open, err
}

// checkSettled confirms that a ring which is legitimate stays so, with the same leader.
func (c *checker) checkSettled(legitimate Formula) error {
	if c.claim.Kind == Stabilizes {
		return c.checkClosed(legitimate)
	}
	changes := func(a arc) bool { return c.has(a.before, c.claim.Atom) != c.has(a.after, c.claim.Atom) }
	return c.checkNoArc(legitimate, changes, "a step changes who leads")
}

func (c *checker) has(w window, atom int) bool { return c.table.Labels[w.view()]>>uint(atom)&1 == 1 }

// stepsOf returns the graph of the steps between two formulas, on rings of the
// certificate's sizes and perhaps more.
func (c *checker) stepsOf(before, after Formula) (*graph, error) {
	g, err := c.graphOf(question{before: before, step: true, after: after, windows: true})
	if err != nil {
		return nil, err
	}
	return g.ofLengths(c.budget, c.sizes.Only)
}

// stepsOfTraps returns a graph of steps, among which every trap that refutes the claim
// has a cycle.
func (c *checker) stepsOfTraps(cert *Levels, open Formula) (*graph, error) {
	g, err := c.stepsOf(open, open.And(c.claim.Assume))
	if err == nil && cert.Coins != nil {
		g, err = c.withCoins(g, cert)
	}
	if err == nil && c.claim.Kind == Circulates {
		g, err = c.withVictim(g)
	}
	readsTokens := func(l Level) bool { return slices.ContainsFunc(l, func(t Term) bool { return t.Tokens != Any }) }
	if err == nil && slices.ContainsFunc(cert.Levels, readsTokens) {
		g, err = c.withTokens(g, cert.Token, func(a *arc) *window { return &a.before })
		if err == nil {
			g, err = c.withTokens(g, cert.Token, func(a *arc) *window { return &a.after })
		}
	}
	return g, err
}

// withCoins keeps the steps in which the coins fall as the certificate says.
func (c *checker) withCoins(g *graph, cert *Levels) (*graph, error) {
	const tokenSeen, moverSeen = 1, 2
	if len(cert.Coins) != 4*c.table.Views() {
		return nil, reject("not every view has its coins")
	}
	return g.follow(c.budget, func(seen int, a arc, pass func(int, arc)) {
		view, next := a.before.view(), c.table.View(a.after.view()).Self
		leadsThere := func(action Action) bool { return action.Next[int(cert.Coins[4*view+seen])%len(action.Next)] == next }
		if a.moves == 1 && !slices.ContainsFunc(c.table.Rules[c.table.Rule[view]], leadsThere) {
			return
		}
		if c.has(a.before, cert.Token) {
			seen |= tokenSeen
		}
		pass(seen|moverSeen*int(a.moves), a)
	})
}

// withVictim marks one process in each step, in every way, that has the claim's atom
// neither before nor after it.
func (c *checker) withVictim(g *graph) (*graph, error) {
	marked := func(a arc, mark window) arc {
		a.before, a.after = a.before|mark, a.after|mark
		return a
	}
	return g.follow(c.budget, func(passed int, a arc, pass func(int, arc)) {
		if passed == 1 {
			pass(1, marked(a, pastVictim))
			return
		}
		if !c.has(a.before, c.claim.Atom) && !c.has(a.after, c.claim.Atom) {
			pass(1, marked(a, atVictim))
		}
		if a.to != sink {
			pass(0, a)
		}
	})
}

// withTokens notes in one window of each arc on which sides a token lies. That one lies
// to the right is a guess, and a path ends only if its guesses were right.
func (c *checker) withTokens(g *graph, token int, of func(*arc) *window) (*graph, error) {
	return g.follow(c.budget, func(state int, a arc, pass func(int, arc)) {
		left, promised := window(state)&tokenToLeft, window(state)&tokenToRight != 0
		here := c.has(*of(&a), token)
		for _, right := range [...]window{0, tokenToRight} {
			if a.from != source && promised != (here || right != 0) || a.to == sink && right != 0 {
				continue
			}
			noted, next := a, left|right
			*of(&noted) |= next
			if here {
				next |= tokenToLeft
			}
			pass(int(next), noted)
		}
	})
}

// weighing is a level's two weights for each window of a graph. Other windows have 0.
type weighing struct {
	weights, perIndex []int64
}

func (c *checker) weigh(g *graph, level Level) (*weighing, error) {
	tooLarge := func(t Term) bool {
		return max(t.Weight, t.PerIndex) > MostWeight || min(t.Weight, t.PerIndex) < -MostWeight
	}
	if len(level) > mostTerms || slices.ContainsFunc(level, tooLarge) {
		return nil, reject("a level is too large")
	}
	windows := c.table.Views() * int(windowsPerView)
	if err := c.budget.Fit(17 * int64(windows)); err != nil {
		return nil, err
	}
	l := &weighing{weights: make([]int64, windows), perIndex: make([]int64, windows)}
	weighed := make([]bool, windows)
	work := windows/4 + len(g.arcs)
	for _, a := range g.arcs {
		for _, w := range [...]window{a.before, a.after} {
			if weighed[w] {
				continue
			}
			v := c.table.View(w.view())
			for _, t := range level {
				if t.matches(v, w) {
					l.weights[w] += t.Weight
					l.perIndex[w] += t.PerIndex
				}
			}
			weighed[w] = true
			work += len(level)
		}
	}
	return l, c.budget.Spend(work)
}

// keepingEqual confirms that no step raises a level, and returns a graph with all the
// steps that keep it equal.
func (c *checker) keepingEqual(g *graph, level Level) (*graph, error) {
	l, err := c.weigh(g, level)
	if err != nil {
		return nil, err
	}
	// The sum of i*d(i) is the sum of all proper suffixes of d, and rest bounds each.
	rest, err := g.longest(c.budget, sink, func(a arc) int64 { return l.perIndex[a.after] - l.perIndex[a.before] })
	if err != nil {
		return nil, err
	}
	return c.withoutRise(g, func(a arc) int64 { return l.weights[a.after] - l.weights[a.before] + rest[a.to] })
}

// withoutRise confirms that no path has a positive sum, and keeps those whose sum is 0.
func (c *checker) withoutRise(g *graph, rise func(arc) int64) (*graph, error) {
	upTo, err := g.longest(c.budget, source, rise)
	if err != nil {
		return nil, err
	}
	if upTo[sink] > 0 {
		return nil, reject("a step may raise a sum that must not rise")
	}
	onward, err := g.longest(c.budget, sink, rise)
	if err != nil {
		return nil, err
	}
	return g.keep(func(a arc) bool { return upTo[a.from]+rise(a)+onward[a.to] == 0 }), nil
}

// checkToll confirms that each move from an open configuration lowers one level by the
// toll. After the first step the level is at most N times the greatest weight, less what
// that step has cost; and it is never below N times the least.
func (c *checker) checkToll(cert *Levels, open Formula) (Bound, error) {
	if cert.Toll < 1 || cert.Toll > MostWeight || len(cert.Levels) != 1 {
		return Bound{}, reject("a bound on moves needs one level, and a toll")
	}
	g, err := c.stepsOf(open, Formula{})
	if err != nil {
		return Bound{}, err
	}
	l, err := c.weigh(g, cert.Levels[0])
	if err != nil {
		return Bound{}, err
	}
	least, most := slices.Min(l.weights), slices.Max(l.weights)
	if most-least > MostWeight {
		return Bound{}, reject("a level is too large")
	}
	paid := func(a arc) int64 { return l.weights[a.after] + cert.Toll*int64(a.moves) }
	if _, err := c.withoutRise(g, func(a arc) int64 { return paid(a) - l.weights[a.before] }); err != nil {
		return Bound{}, err
	}
	first, err := g.longest(c.budget, source, func(a arc) int64 { return paid(a) - most })
	if err != nil {
		return Bound{}, err
	}
	return Bound{PerProcess: most - least, Offset: first[sink], Divisor: cert.Toll}, nil
}
