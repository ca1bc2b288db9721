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
	// Overlap lets both actions be enabled, and Fair has a bit for each that is fair.
	Overlap bool
	Fair    int
	// Low is the least value of each variable.
	Low State
	// Frozen makes B an identifier.
	Frozen bool
	Salt   int
}

func drawShape(t *rapid.T) shape {
	return shape{
		Values:  oneOf(t, "values", State{2, 1}, State{2, 1}, State{3, 1}, State{3, 1}, State{1, 4}, State{2, 2}, State{2, 2}, State{3, 2}),
		Shift:   oneOf(t, "shift", State{0, 0}, State{1, 0}, State{0, 1}, State{1, 1}),
		Roles:   oneOf(t, "roles", "none", "none", "none", "first", "parity"),
		Right:   oneOf(t, "right", false, true),
		Coins:   oneOf(t, "coins", 0, 0, 1, 2, 4),
		Busy:    oneOf(t, "busy", 2, 4, 5, 6, 7, 8),
		Tilted:  oneOf(t, "tilted", false, false, false, true),
		Yields:  oneOf(t, "yields", false, true),
		Overlap: oneOf(t, "overlap", false, false, true),
		Fair:    oneOf(t, "fair", 0, 1, 2, 3),
		Low:     oneOf(t, "low", State{}, State{}, State{}, State{-1, 0}, State{2, -3}),
		Frozen:  oneOf(t, "frozen", false, false, false, false, true),
		Salt:    drawSalt(t),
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
		if s.Overlap {
			weight *= 2
		}
		return n > 2 && weight > 1000
	})
}

// look hashes what a rule or an atom of this shape may know of a view.
func (s shape) look(salt int, v view) int {
	self := s.offset(v.Self())
	origin := State{self.A * s.Shift.A, self.B * s.Shift.B}
	see := func(other State) int {
		return (other.A-origin.A+s.Values.A)%s.Values.A*s.Values.B + (other.B-origin.B+s.Values.B)%s.Values.B
	}
	if salt = hash(salt, v.Role(), see(self), see(s.offset(v.Left()))); s.Right {
		salt = hash(salt, see(s.offset(v.Right())))
	}
	return salt
}

func (s shape) protocol() ring.Protocol[State] {
	p := ring.Protocol[State]{
		Name:    fmt.Sprintf("random%+v", s),
		Max:     func(int) State { return s.value(State{s.Values.A - 1, s.Values.B - 1}) },
		Overlap: s.Overlap,
	}
	if s.Low != (State{}) {
		p.Min = func(int) State { return s.Low }
	}
	switch s.Roles {
	case "first":
		p.Role = func(index, _ int) int { return min(index, 1) }
	case "parity":
		p.Role = func(index, _ int) int { return index % 2 }
	}
	for i, name := range []string{"X", "Y"} {
		isFirst := func(v view) bool { return s.look(s.Salt+1, v)%2 == i }
		p.Actions = append(p.Actions, ring.Action[State]{
			Name:  name,
			Fair:  s.Fair>>i&1 == 1,
			Guard: func(v view) bool { return s.enabled(v) && (isFirst(v) || s.Overlap && s.look(s.Salt+3, v)%2 == 0) },
			Do: func(v view, coins ring.Coins) State {
				next := s.act(v, coins, isFirst(v))
				if s.Frozen {
					next.B = s.offset(v.Self()).B
				}
				return s.value(next)
			},
		})
	}
	return p
}

// The rules work on offsets from Low.
func (s shape) offset(value State) State { return State{value.A - s.Low.A, value.B - s.Low.B} }
func (s shape) value(offset State) State { return State{offset.A + s.Low.A, offset.B + s.Low.B} }

func (s shape) enabled(v view) bool {
	if s.Yields {
		self, rest := s.offset(v.Self()), s.rest(v)
		return self.A != rest.A || self.B != rest.B && !s.Frozen
	}
	return s.look(s.Salt, v)%8 < s.Busy
}

// rest is the one state in which a process that yields is disabled. It depends on
// the neighbours alone.
func (s shape) rest(v view) State {
	left := s.offset(v.Left())
	key := hash(s.Salt, v.Role(), left.A*(1-s.Shift.A), left.B*(1-s.Shift.B))
	if s.Right {
		right := s.offset(v.Right())
		key = hash(key, (right.A-left.A+s.Values.A)%s.Values.A, (right.B-left.B+s.Values.B)%s.Values.B)
	}
	return s.plus(left, key)
}

func (s shape) plus(state State, by int) State {
	return State{(state.A + by) % s.Values.A, (state.B + by/8) % s.Values.B}
}

// act is the first enabled action, or the one that overlaps it.
func (s shape) act(v view, coins ring.Coins, isFirst bool) State {
	key, result := s.look(s.Salt+2, v), 0
	if !isFirst {
		key = hash(key, 1)
	}
	switch {
	case key%4 >= s.Coins:
	case s.Tilted:
		if coins.Chance(1+s.offset(v.Self()).A%2, 3) {
			result = 1
		}
	default:
		result = coins.IntN(2 + key/4%2)
	}
	if s.Yields && result == 0 && isFirst {
		return s.rest(v)
	}
	return s.plus(s.offset(v.Self()), hash(key, result))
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
	forms := []string{"exactly", "exactly", "exactly", "all", "where", "at-most", "at-least", "distinct"}
	if depth > 0 {
		forms = append(forms, "not", "not", "or", "or", "and")
	}
	part := func() properties.Predicate[State] { return s.drawPredicate(t, p, depth-1) }
	switch oneOf(t, "form", forms...) {
	case "exactly":
		return properties.Exactly(oneOf(t, "count", 0, 1, 1, 2), "mark", s.drawAtom(t, p))
	case "at-most":
		return properties.AtMost(oneOf(t, "count", 0, 1, 2), "mark", s.drawAtom(t, p))
	case "at-least":
		return properties.AtLeast(oneOf(t, "count", 1, 2, 3), "mark", s.drawAtom(t, p))
	case "distinct":
		return properties.Distinct("states", func(state State) int { return 8*state.A + state.B })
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

// drawAssumption mostly gives none. One about an identifier is closed.
func (s shape) drawAssumption(t *rapid.T, p ring.Protocol[State]) (none properties.Predicate[State]) {
	lowest := func(v view) bool { return v.Self().B == s.Low.B }
	switch {
	case s.Frozen:
		return oneOf(t, "assumption",
			properties.Distinct("ids", func(state State) int { return state.B }),
			properties.AtLeast(1, "lowest", lowest),
			properties.Exactly(1, "lowest", lowest))
	case oneOf(t, "assumes", false, false, false, false, false, false, true):
		return s.drawPredicate(t, p, 1)
	}
	return none
}
