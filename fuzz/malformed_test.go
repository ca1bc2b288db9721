package fuzz_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// way is one way into the package, on a ring that begins with start.
type way[S comparable] struct {
	name string
	call func(s fuzz.Suite[S], start []S) error
}

func ways[S comparable]() []way[S] {
	ctx := context.Background()
	return []way[S]{
		{"Run", func(s fuzz.Suite[S], _ []S) error { return second(s.Run(ctx)) }},
		{"Search", func(s fuzz.Suite[S], _ []S) error { s.SearchOnly = true; return second(s.Run(ctx)) }},
		{"Prove", func(s fuzz.Suite[S], _ []S) error { return second(s.Prove(ctx)) }},
		{"Try", func(s fuzz.Suite[S], start []S) error { return second(s.Try(fuzz.Case[S]{Start: start})) }},
		{"Simulate", func(s fuzz.Suite[S], start []S) error {
			return second(s.Simulate(ctx, fuzz.Scenario[S]{Start: start, Steps: 100, Check: true}))
		}},
		{"Test", func(s fuzz.Suite[S], _ []S) error {
			if test := asTest(s.Test); test.failed {
				return fmt.Errorf("%s%w", test.log, ring.ErrMalformed)
			}
			return nil
		}},
	}
}

func second[T any](_ T, err error) error { return err }

// mistake spoils a sound suite. The error must have each of the parts of want.
type mistake struct {
	name  string
	spoil func(*fuzz.Suite[int])
	want  []string
}

// wholeRing mistakes are in code that sees whole configurations. A proof that does
// not fit meets none.
const wholeRing = "whole ring: "

func (m mistake) check(t *testing.T, around func(t *testing.T, check func(*testing.T))) {
	for domain, most := range map[string]int{"table": 3, "huge": huge} {
		for _, w := range ways[int]() {
			if w.name == "Prove" && most == huge && strings.HasPrefix(m.name, wholeRing) {
				continue
			}
			t.Run(m.name+"/"+domain+"/"+w.name, func(t *testing.T) {
				around(t, func(t *testing.T) {
					s := levelling(most, 3)
					m.spoil(&s)
					err := w.call(s, []int{1, 0, 2})
					require.ErrorIs(t, err, ring.ErrMalformed)
					for _, part := range m.want {
						assert.ErrorContains(t, err, part)
					}
				})
			})
		}
	}
}

func guard(f func(view) bool) func(*fuzz.Suite[int]) {
	return func(s *fuzz.Suite[int]) { s.Protocol.Actions[0].Guard = f }
}

func statement(f func(view, ring.Coins) int) func(*fuzz.Suite[int]) {
	return func(s *fuzz.Suite[int]) { s.Protocol.Actions[0].Do = f }
}

func only(ps ...property) func(*fuzz.Suite[int]) {
	return func(s *fuzz.Suite[int]) { s.Properties = ps }
}

func TestAWrongProtocolIsNamedHoweverItIsRun(t *testing.T) {
	inEmptyFolder(t)
	var calls atomic.Int64
	count := func() int { return int(calls.Add(1)) }
	const action, where = `action "copy"`, "view (N=3, left="
	anywhere := properties.And[int]()
	for _, m := range []mistake{
		{"a guard panics", guard(func(view) bool { panic("boom") }), []string{"the guard of " + action + " panics", where, "boom"}},
		{"a statement panics", statement(func(v view, _ ring.Coins) int { return []int{}[v.Self()] }), []string{action + " panics", where, "index out of range"}},
		{"a predicate panics", only(properties.Converges(properties.All("ok", func(view) bool { panic("boom") }))), []string{`predicate "ok" panics`, where}},
		{"a leader panics", only(properties.EventuallyUnique("boss", func(view) bool { panic("boom") })), []string{`predicate "boss" panics`, where}},
		{wholeRing + "a predicate panics", only(properties.Converges(properties.Where("ok", func(config) bool { panic("boom") }))), []string{`predicate "ok" panics in configuration (N=3)`}},
		{wholeRing + "a condition panics", only(properties.Preserves("ok", anywhere, func(_, _ config) bool { panic("boom") })), []string{`property "preserves:ok" panics`, "N=3"}},
		{"a bound panics", only(properties.Fair[int]("k", func(int) int { panic("boom") })), []string{`the bound of property "fair:k" panics at N=3`}},
		{"a bound is negative", only(properties.Fair[int]("k", func(n int) int { return -n })), []string{`"fair:k" is negative at N=3`}},
		{"Max panics", func(s *fuzz.Suite[int]) { s.Protocol.Max = func(int) int { panic("boom") } }, []string{"Max panics at N=3"}},
		{"Role panics", func(s *fuzz.Suite[int]) { s.Protocol.Role = func(p, _ int) int { return 1 / (p - 2) } }, []string{"Role panics for process 2 at N=3"}},
		{"Supports panics", func(s *fuzz.Suite[int]) { s.Protocol.Supports = func(int) bool { panic("boom") } }, []string{"Supports panics at N=3"}},
		{"a guard calls t.Fatal", guard(func(view) bool { runtime.Goexit(); return true }), []string{"ended its goroutine"}},

		{"a random guard", guard(func(view) bool { return rand.IntN(2) == 0 }), []string{action, "impure", where}},
		{"a counting guard", guard(func(view) bool { return count()%2 == 0 }), []string{action, "impure", where}},
		{"a random statement", statement(func(view, ring.Coins) int { return rand.IntN(4) }), []string{action, "impure", where}},
		{"a counting statement", statement(func(view, ring.Coins) int { return count() % 4 }), []string{action, "impure", where}},
		{"a random predicate", only(properties.Converges(properties.All("ok", func(view) bool { return rand.IntN(2) == 0 }))), []string{`predicate "ok" is impure`, where}},
		{wholeRing + "a counting predicate", only(properties.Converges(properties.Where("ok", func(config) bool { return count()%2 == 0 }))), []string{`predicate "ok" is impure`, "N=3"}},
		{wholeRing + "a counting condition", only(properties.Preserves("ok", anywhere, func(_, _ config) bool { return count()%2 == 0 })), []string{`"preserves:ok" is impure`, "N=3"}},
		{"a counting Max", func(s *fuzz.Suite[int]) { s.Protocol.Max = func(int) int { return 3 + count() } }, []string{"Max is impure", "N=3"}},
		{"a counting Role", func(s *fuzz.Suite[int]) { s.Protocol.Role = func(_, _ int) int { return count() } }, []string{"Role is impure", "N=3"}},
		{"a counting bound", only(properties.Fair[int]("k", func(int) int { return count() })), []string{`"fair:k" is impure`, "N=3"}},

		{"coins without end", statement(func(v view, c ring.Coins) int {
			for c.Flip() {
				continue
			}
			return v.Left()
		}), []string{action, "draws more than 64 coins", where}},
		{"IntN(0)", statement(func(_ view, c ring.Coins) int { return c.IntN(0) }), []string{action, "calls IntN(0)", where}},
		{"Chance(3, 2)", statement(func(_ view, c ring.Coins) int { c.Chance(3, 2); return 0 }), []string{action, "calls Chance(3, 2)", where}},
		{"too wide a coin", statement(func(_ view, c ring.Coins) int { return c.IntN(huge) % 4 }), []string{action, "the limit is 65536 coin outcomes"}},
		{"a result outside Max", statement(func(view, ring.Coins) int { return -1 }), []string{action, "sets x = -1, outside 0..", where}},
		{"a rare result outside Max", statement(func(v view, c ring.Coins) int {
			if c.Chance(1, huge) {
				return -1
			}
			return v.Left()
		}), []string{action, "sets x = -1", where}},
		{"two guards", func(s *fuzz.Suite[int]) {
			s.Protocol.Actions = append(s.Protocol.Actions, ring.Action[int]{Name: "rest", Guard: always[int], Do: idle})
		}, []string{`the guards of actions "copy" and "rest" both hold`, where}},

		{"a negative Max", func(s *fuzz.Suite[int]) { s.Protocol.Max = func(n int) int { return -n } }, []string{"at N=3, field x has a negative Max, -3"}},
		{"a nil Max", func(s *fuzz.Suite[int]) { s.Protocol.Max = nil }, []string{"Max is nil"}},
		{"a nil guard", guard(nil), []string{action + " has a nil Guard"}},
		{"a nil statement", statement(nil), []string{action + " has a nil Do"}},
		{"a nil predicate", only(properties.Closed(properties.All[int]("ok", nil))), []string{`property "closed:all-ok"`, "nil function"}},
		{"a zero property", only(property{}), []string{"a property is the zero value"}},
		{"no actions", func(s *fuzz.Suite[int]) { s.Protocol.Actions = nil }, []string{"protocol spread: it has no actions"}},
		{"no properties", only(), []string{"the suite for protocol spread has no properties"}},
		{"twin actions", func(s *fuzz.Suite[int]) { s.Protocol.Actions = append(s.Protocol.Actions, s.Protocol.Actions[0]) }, []string{`two actions are named "copy"`}},
		{"twin properties", only(properties.Closed(level), properties.Closed(level)), []string{`two properties are named "closed:all-level"`}},
		{"an unknown daemon", func(s *fuzz.Suite[int]) { s.Daemon = "fair" }, []string{`unknown daemon "fair": use distributed, central`}},
		{"a bound of 0", func(s *fuzz.Suite[int]) { s.Daemon = ring.Bounded(0) }, []string{`"bounded:0": K must be a whole number in 1..`}},
	} {
		m.check(t, func(t *testing.T, check func(*testing.T)) { check(t) })
	}
	assert.NoDirExists(t, "testdata", "an error saves nothing")
}

// Time passes in a bubble only when all its goroutines wait, so the five seconds
// cost nothing, and a slow machine blames nobody else.
func TestACallbackThatNeverReturnsIsNamed(t *testing.T) {
	inEmptyFolder(t)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt) // starts a goroutine that must not be in a bubble
	signal.Stop(signals)

	var release chan struct{}
	hang := func() bool { <-release; return true }
	for _, m := range []mistake{
		{"guard", guard(func(view) bool { return hang() }), []string{`protocol spread at N=3: the guard of action "copy"`}},
		{"statement", statement(func(view, ring.Coins) int { hang(); return 0 }), []string{`protocol spread at N=3: the statement of action "copy"`}},
		{"predicate", only(properties.Converges(properties.All("ok", func(view) bool { return hang() }))), []string{`predicate "ok" at N=3`}},
		{wholeRing + "predicate", only(properties.Converges(properties.Where("ok", func(config) bool { return hang() }))), []string{`predicate "ok" at N=3`}},
		{wholeRing + "condition", only(properties.Preserves("ok", properties.And[int](), func(_, _ config) bool { return hang() })), []string{`property "preserves:ok" at N=3`}},
		{"bound", only(properties.Fair[int]("k", func(int) int { hang(); return 0 })), []string{`the bound of property "fair:k"`}},
		{"Max", func(s *fuzz.Suite[int]) { s.Protocol.Max = func(int) int { hang(); return 3 } }, []string{"at N=3: Max"}},
		{"Role", func(s *fuzz.Suite[int]) { s.Protocol.Role = func(_, _ int) int { hang(); return 0 } }, []string{"at N=3: Role"}},
		{"Supports", func(s *fuzz.Suite[int]) { s.Protocol.Supports = func(int) bool { return hang() } }, []string{"protocol spread: Supports"}},
	} {
		m.want = append(m.want, "has not returned after 5s")
		m.check(t, func(t *testing.T, check func(*testing.T)) {
			synctest.Test(t, func(t *testing.T) {
				release = make(chan struct{})
				defer close(release)
				check(t)
			})
		})
	}
}

func leftward[S comparable](most S) fuzz.Suite[S] {
	copyLeft := ring.Action[S]{Name: "copy", Guard: always[S], Do: func(v ring.View[S], _ ring.Coins) S { return v.Left() }}
	p := ring.Protocol[S]{Name: "leftward", Max: func(int) S { return most }, Actions: []ring.Action[S]{copyLeft}}
	return suiteOf(p, []int{3}, properties.NoDeadlock[S]())
}

type phase int

func (p phase) String() string { return [...]string{"idle", "busy"}[p] }

func TestAFieldThatMaxForgetsDrawsAWarning(t *testing.T) {
	type state = ring.Pair[int, token]
	s := leftward(state{})
	s.Protocol.Max, s.Sizes = func(n int) state { return state{Weak: n / 3} }, []int{2, 3}
	const warning = "leftward: Max leaves field Strong.DT with the single value 0"
	assert.Equal(t, []string{warning}, run(t, s).Warnings)
	inEmptyFolder(t)
	test := asTest(s.Test)
	assert.False(t, test.failed)
	assert.Contains(t, test.log, "warning   "+warning)
}

func TestAWrongSuiteIsRefusedBeforeAnyWork(t *testing.T) {
	inEmptyFolder(t)
	for want, spoil := range map[string]func(*fuzz.Suite[int]){
		"size 1 is below 2, the smallest ring":             func(s *fuzz.Suite[int]) { s.Sizes = []int{5, 1} },
		"size -3 is below 2":                               func(s *fuzz.Suite[int]) { s.Sizes = []int{-3} },
		"size 1000001 is past the limit of 1000000":        func(s *fuzz.Suite[int]) { s.Sizes = []int{2, 1_000_001} },
		"protocol spread supports none of the sizes 2..64": func(s *fuzz.Suite[int]) { s.Protocol.Supports = func(n int) bool { return n > 64 } },
		"the suite's Cases is negative":                    func(s *fuzz.Suite[int]) { s.Cases = -1 },
		"the suite's Effort is negative":                   func(s *fuzz.Suite[int]) { s.Effort = -1 },
		"the suite's Time is negative":                     func(s *fuzz.Suite[int]) { s.Time = -time.Second },
		"the suite's Memory is negative":                   func(s *fuzz.Suite[int]) { s.Memory = -1 },
		"cases are past the limit of 1000000000":           func(s *fuzz.Suite[int]) { s.Cases = huge },
	} {
		s := levelling(3)
		guard(func(view) bool { panic(errors.New("it was run")) })(&s)
		spoil(&s)
		assert.ErrorContains(t, second(s.Run(t.Context())), want)
		assert.ErrorContains(t, second(s.Prove(t.Context())), want)
		assert.ErrorContains(t, second(s.Mutate(t.Context())), want)
		assert.ErrorContains(t, second(s.Runner()), want)
		test := asTest(s.Test)
		assert.True(t, test.failed)
		assert.Contains(t, test.log, want)
	}
}

func TestAMistakeAtOneLargeSizeIsStillAnError(t *testing.T) {
	s := levelling(3, 2, 3, 40)
	statement(func(v view, _ ring.Coins) int { return v.Left() + v.N()/40 })(&s)
	assert.ErrorContains(t, second(s.Run(t.Context())), "in view (N=40, left=3, self=0, right=3) sets x = 4")
}
