package cases

import (
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/search"
)

var tacticNames = [search.Tactics]string{
	"uniform", "any-one", "everyone", "upstream", "downstream", "priorities", "by-view", "oldest", "greedy",
	"leftward", "rightward", "lockstep",
}

// TacticName returns the name of a tactic, by which users know it.
func TacticName(t search.Tactic) string {
	if t < 0 || t >= search.Tactics {
		return fmt.Sprintf("Tactic(%d)", int(t))
	}
	return tacticNames[t]
}

// DescribeStrategy describes a strategy in a few words.
func DescribeStrategy(s search.Strategy) string {
	name := TacticName(s.Tactic)
	switch {
	case s.Starve:
		return fmt.Sprintf("%s starving p%d", name, s.Victim)
	case slices.Contains([]search.Tactic{search.Upstream, search.Downstream, search.Leftward, search.Rightward}, s.Tactic):
		return fmt.Sprintf("%s of p%d", name, s.Victim)
	}
	return name
}

// Describe sums up a case in a line.
func Describe(n, picks int, strategy string, seed uint64) string {
	return fmt.Sprintf("ring of %d, %s, then %s, seed %d", n, words.Count(picks, "pick"), strategy, seed)
}

// String is how gopter prints a case. It is short, because gopter formats every one.
func (c Case) String() string {
	return Describe(len(c.Start), len(c.Picks), DescribeStrategy(c.Strategy), c.Seed)
}

// GoString is how rapid prints a case. The counterexample that follows has the start.
func (c Case) GoString() string { return c.String() }
