package modeltest

import (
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
// coins, right neighbours, variables that can be shifted, overlapping guards, fair
// actions, negative values, identifiers and assumptions.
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
	seen := s
	seen.Right = oneOf(t, "two-sided test", s.Right, s.Right, true)
	c.KeepsEach = func(before, after view) bool { return seen.look(seen.look(salt, before), after)%rarity != 0 }
	c.Unit = oneOf(t, "unit", ring.Steps, ring.Moves, ring.Rounds, ring.Rounds)
	if kind == Always && oneOf(t, "implied", false, true) {
		c.To = properties.Or(c.From, c.To) // or most would fail at their start
	}
	c.Assume = s.drawAssumption(t, c.Protocol)
	for states := range c.configurations() {
		if c.exists(c.Protocol.Config(states[:c.N]...)) {
			return c
		}
	}
	return c.Unassuming()
}

// failsAtRest reports whether a terminal configuration refutes a claim about runs.
func (c Case) failsAtRest() bool {
	if c.Kind == Closed || c.Kind == Preserves || c.Kind == PreservesEach || c.Kind == Always || c.Kind == NoDeadlock {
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
		case p < c.N, !c.exists(config), c.Kind == EventuallyUnique && holders == 1, c.Kind == Circulates && holders == c.N:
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
