package modeltest

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

type view = ring.View[State]

// Example returns the case that a seed names. Consecutive seeds take every pair of
// a kind and a daemon in turn.
func Example(seed int) Case {
	kinds, daemons := Kinds(), Daemons()
	return Cases(kinds[seed%len(kinds)], daemons[seed/len(kinds)%len(daemons)]).Example(seed)
}

// Cases draws claims of one kind about random protocols: with and without roles,
// coins, right neighbours and variables that can be shifted.
func Cases(kind Kind, daemon ring.Daemon) *rapid.Generator[Case] {
	return rapid.Custom(func(t *rapid.T) Case {
		// Left to chance, most claims would fail at once, in a terminal configuration.
		c := drawCase(t, kind, daemon)
		for tries := oneOf(t, "tries", 0, 8, 8, 8); tries > 0 && c.failsAtRest(); tries-- {
			c = drawCase(t, kind, daemon)
		}
		return c
	})
}

func drawCase(t *rapid.T, kind Kind, daemon ring.Daemon) Case {
	s := drawShape(t)
	// A random atom hardly ever elects a leader; a role that seldom lapses may.
	crowned := kind == EventuallyUnique && oneOf(t, "crowned", false, false, true)
	if crowned {
		s.Roles = "first"
	}
	c := Case{Protocol: s.protocol(), Daemon: daemon, Kind: kind, Bound: oneOf(t, "bound", 0, 1, 2, 3, 4, 6, 9)}
	c.N = oneOf(t, "size", s.sizes(daemon)...)
	c.From, c.To = s.drawPredicate(t, c.Protocol, 1), s.drawPredicate(t, c.Protocol, 1)
	salt, rarity := drawSalt(t), oneOf(t, "rarity", 3, 30, 300)
	if c.Holds = s.drawAtom(t, c.Protocol); crowned {
		c.Holds = func(v view) bool { return (v.Role() == 0) != (s.look(salt, v)%8 == 0) }
	}
	c.Keeps = func(before, after ring.Config[State]) bool {
		return hashConfig(hashConfig(salt, before), after)%rarity != 0
	}
	return c
}

// failsAtRest reports whether a terminal configuration refutes a claim about runs.
func (c Case) failsAtRest() bool {
	if c.Kind == Closed || c.Kind == Preserves || c.Kind == NoDeadlock {
		return false
	}
	for states := range c.configurations() {
		config, holders, p := c.Protocol.Config(states[:c.N]...), 0, 0
		for ; p < c.N && !c.Protocol.Enabled(config.View(p)); p++ {
			if c.Holds(config.View(p)) {
				holders++
			}
		}
		switch {
		case p < c.N, c.Kind == EventuallyUnique && holders == 1, c.Kind == Circulates && holders == c.N:
		case c.Kind == Fair, c.Kind == EventuallyUnique, c.Kind == Circulates:
			return true
		case !c.To.Holds(config) && (c.Kind != Attracts || c.From.Holds(config)):
			return true
		}
	}
	return false
}

// oneOf draws evenly, where rapid itself would favour the first.
func oneOf[T any](t *rapid.T, label string, choices ...T) T {
	var salt int
	for range 3 {
		salt = hash(salt, rapid.Int().Draw(t, label))
	}
	return choices[salt%len(choices)]
}

func drawSalt(t *rapid.T) int {
	return hash(0, rapid.SliceOfN(rapid.Int(), 3, 3).Draw(t, "salt")...)
}

// hash stands in for a random table. It is never negative.
func hash(salt int, values ...int) int {
	h := uint64(salt)
	for _, value := range values {
		h = (h + uint64(value) + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9
		h = (h ^ h>>29) * 0x94d049bb133111eb
		h ^= h >> 32
	}
	return int(h >> 33)
}

func hashConfig(salt int, c ring.Config[State]) int {
	for _, s := range c.States() {
		salt = hash(salt, s.A, s.B)
	}
	return salt
}

// shape is what a random protocol is made from.
type shape struct {
	Values State
	// Shift is 1 for a variable of which the rules see only differences.
	Shift State
	// Roles is none, first (process 0 stands out) or parity.
	Roles string
	Right bool
	// Coins is the share of the rules, in quarters, that draw a coin, and Busy that
	// of the views, in eighths, that are enabled.
	Coins, Busy int
	// Tilted makes the odds of a coin depend on the state, which spoils a shift in
	// the probabilities alone.
	Tilted bool
	// Yields makes a process that acts disable itself if it can, as tokens do.
	Yields bool
	Salt   int
}

func drawShape(t *rapid.T) shape {
	return shape{
		Values: oneOf(t, "values", State{2, 1}, State{2, 1}, State{3, 1}, State{3, 1}, State{1, 4}, State{2, 2}, State{2, 2}, State{3, 2}),
		Shift:  oneOf(t, "shift", State{0, 0}, State{1, 0}, State{0, 1}, State{1, 1}),
		Roles:  oneOf(t, "roles", "none", "none", "none", "first", "parity"),
		Right:  oneOf(t, "right", false, true),
		Coins:  oneOf(t, "coins", 0, 0, 1, 2, 4),
		Busy:   oneOf(t, "busy", 2, 4, 5, 6, 7, 8),
		Tilted: oneOf(t, "tilted", false, false, false, true),
		Yields: oneOf(t, "yields", false, true),
		Salt:   drawSalt(t),
	}
}

// sizes lists the rings that the naive solver settles in milliseconds.
func (s shape) sizes(daemon ring.Daemon) []int {
	states := float64(s.Values.A * s.Values.B)
	return slices.DeleteFunc([]int{2, 3, 3, 4, 4, 5, 6}, func(n int) bool {
		weight := math.Pow(states, float64(n))
		if strings.HasPrefix(string(daemon), "bounded") {
			return n > 4 || n == 4 && (states > 2 || daemon != ring.Bounded(1)) || weight > 40
		}
		if daemon != ring.Central {
			weight *= math.Pow(1.5+float64(s.Coins)/8, float64(n))
		}
		return n > 2 && weight > 1000
	})
}

// look hashes what a rule or an atom of this shape may know of a view.
func (s shape) look(salt int, v view) int {
	self := v.Self()
	origin := State{self.A * s.Shift.A, self.B * s.Shift.B}
	see := func(other State) int {
		return (other.A-origin.A+s.Values.A)%s.Values.A*s.Values.B + (other.B-origin.B+s.Values.B)%s.Values.B
	}
	if salt = hash(salt, v.Role(), see(self), see(v.Left())); s.Right {
		salt = hash(salt, see(v.Right()))
	}
	return salt
}

func (s shape) protocol() ring.Protocol[State] {
	p := ring.Protocol[State]{
		Name: fmt.Sprintf("random%+v", s),
		Max:  func(int) State { return State{s.Values.A - 1, s.Values.B - 1} },
	}
	switch s.Roles {
	case "first":
		p.Role = func(index, _ int) int { return min(index, 1) }
	case "parity":
		p.Role = func(index, _ int) int { return index % 2 }
	}
	for i, name := range []string{"X", "Y"} {
		guard := func(v view) bool { return s.enabled(v) && s.look(s.Salt+1, v)%2 == i }
		p.Actions = append(p.Actions, ring.Action[State]{Name: name, Guard: guard, Do: s.act})
	}
	return p
}

func (s shape) enabled(v view) bool {
	if s.Yields {
		return v.Self() != s.rest(v)
	}
	return s.look(s.Salt, v)%8 < s.Busy
}

// rest is the one state in which a process that yields is disabled. It depends on
// the neighbours alone.
func (s shape) rest(v view) State {
	left := v.Left()
	key := hash(s.Salt, v.Role(), left.A*(1-s.Shift.A), left.B*(1-s.Shift.B))
	if s.Right {
		right := v.Right()
		key = hash(key, (right.A-left.A+s.Values.A)%s.Values.A, (right.B-left.B+s.Values.B)%s.Values.B)
	}
	return s.plus(left, key)
}

func (s shape) plus(state State, by int) State {
	return State{(state.A + by) % s.Values.A, (state.B + by/8) % s.Values.B}
}

func (s shape) act(v view, coins ring.Coins) State {
	key, result := s.look(s.Salt+2, v), 0
	switch {
	case key%4 >= s.Coins:
	case s.Tilted:
		if coins.Chance(1+v.Self().A%2, 3) {
			result = 1
		}
	default:
		result = coins.IntN(2 + key/4%2)
	}
	if s.Yields && result == 0 {
		return s.rest(v)
	}
	return s.plus(v.Self(), hash(key, result))
}

// drawAtom draws a predicate on views, which mostly shares the rules' symmetry.
func (s shape) drawAtom(t *rapid.T, p ring.Protocol[State]) func(view) bool {
	salt, share := drawSalt(t), oneOf(t, "share", 1, 2, 3)
	switch oneOf(t, "atom", "enabled", "enabled", "alike", "alike", "unshifted", "two-sided") {
	case "enabled":
		return p.Enabled
	case "unshifted":
		s.Shift = State{}
	case "two-sided":
		s.Right = true
	}
	return func(v view) bool { return s.look(salt, v)%4 < share }
}

func (s shape) drawPredicate(t *rapid.T, p ring.Protocol[State], depth int) properties.Predicate[State] {
	forms := []string{"exactly", "exactly", "exactly", "all", "where"}
	if depth > 0 {
		forms = append(forms, "not", "not", "or", "or", "and")
	}
	part := func() properties.Predicate[State] { return s.drawPredicate(t, p, depth-1) }
	switch oneOf(t, "form", forms...) {
	case "exactly":
		return properties.Exactly(oneOf(t, "count", 0, 1, 1, 2), "mark", s.drawAtom(t, p))
	case "all":
		return properties.All("marked", s.drawAtom(t, p))
	case "where":
		salt, share := drawSalt(t), oneOf(t, "share", 1, 4, 7)
		return properties.Where("listed", func(c ring.Config[State]) bool { return hashConfig(salt, c)%8 < share })
	case "not":
		return properties.Not(part())
	case "or":
		return properties.Or(part(), part())
	}
	return properties.And(part(), part())
}
