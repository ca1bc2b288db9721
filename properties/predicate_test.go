package properties_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

func TestPredicatesAndTheirNames(t *testing.T) {
	configs := []config{zoo.Config(dead, dead), zoo.Config(ping, dead), zoo.Config(fuse, ping), zoo.Config(ping, ping)}
	first := properties.Where("first", func(c config) bool { return c.State(0) == ping })
	for want, p := range map[[2]string]properties.Predicate[int]{
		{"no-ping", "x..."}:               properties.Exactly(0, "ping", is(ping)),
		{"one-ping", ".xx."}:              onePing,
		{"two-ping", "...x"}:              properties.Exactly(2, "ping", is(ping)),
		{"4-ping", "...."}:                properties.Exactly(4, "ping", is(ping)),
		{"all-dead", "x..."}:              allDead,
		{"first", ".x.x"}:                 first,
		{"not-first", "x.x."}:             properties.Not(first),
		{"one-ping-and-one-fuse", "..x."}: properties.And(onePing, oneFuse),
		{"all-dead-or-first", "xx.x"}:     properties.Or(allDead, first),
		{"true", "xxxx"}:                  properties.And[int](),
		{"false", "...."}:                 properties.Or[int](),
		{"legitimate", ".xx."}:            onePing.Named("legitimate"),
	} {
		holds := []byte("....")
		for i, c := range configs {
			if p.Holds(c) {
				holds[i] = 'x'
			}
		}
		assert.Equal(t, want, [2]string{p.Name(), string(holds)})
	}
}

func TestPropertyNames(t *testing.T) {
	for want, p := range map[string]property{
		"closed:one-ping":               properties.Closed(onePing),
		"preserves:order":               properties.Preserves("order", onePing, nil),
		"no-deadlock":                   properties.NoDeadlock[int](),
		"fair:n-1":                      properties.Fair[int]("n-1", nil),
		"converges:all-dead":            converges,
		"attracts:one-ping-to-all-dead": properties.Attracts(onePing, allDead),
		"within:n":                      properties.ConvergesWithin("n", allDead, nil),
		"unique:leader":                 properties.EventuallyUnique("leader", is(ping)),
		"circulates:token":              properties.Circulates("token", is(ping)),
	} {
		assert.Equal(t, want, p.Name())
	}
}

func TestLiftedPredicatesSeeTheirOwnPartAndRoles(t *testing.T) {
	weak, strong := zoo, zoo
	weak.Role, strong.Role = func(index, _ int) int { return index + 1 }, func(index, n int) int { return n - index }
	type pair = ring.Pair[int, int]
	c := ring.Crossover(weak, strong).Config(pair{Weak: 1, Strong: 0}, pair{Weak: 2, Strong: 1})
	local := properties.All("at-role", func(v view) bool { return v.Self() == v.Role() })
	global := properties.Where("last-at-role", func(c config) bool { return c.State(1) == c.View(1).Role() })

	assert.True(t, properties.OnWeak[int](properties.And(local, global)).Holds(c))
	assert.False(t, properties.OnStrong[int](local).Holds(c))
	assert.True(t, properties.OnStrong[int](global).Holds(c))
	assert.Equal(t, "all-at-role", properties.OnWeak[int](local).Name())
}

func TestHoldsPanicsWithTheCallbacksName(t *testing.T) {
	p := properties.All("a", func(view) bool { panic("boom") })
	assert.PanicsWithError(t, `predicate "a" panics in view (N=2, left=1, self=0, right=1): boom`, func() { p.Holds(zoo.Config(0, 1)) })
}
