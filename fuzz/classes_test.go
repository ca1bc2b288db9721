package fuzz_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

type numberView = ring.View[int]

func isSet(v numberView) bool { return v.Self() > 0 }

var noneSet = properties.Exactly(0, "set", isSet)

// fadingSuite claims that every process goes from 1 to 0, in at most N moves.
func fadingSuite() fuzz.Suite[int] {
	return fuzz.Suite[int]{
		Protocol: ring.Protocol[int]{
			Name: "fading",
			Max:  func(int) int { return 1 },
			Actions: []ring.Action[int]{{
				Name: "fade", Guard: func(v numberView) bool { return v.Self() == 1 }, Do: func(numberView, ring.Coins) int { return 0 },
			}},
		},
		Properties: []properties.Property[int]{fadesWithin(func(n int) int { return n })},
		Sizes:      []int{2, 3, 4},
	}
}

func fadesWithin(moves func(n int) int) properties.Property[int] {
	return properties.ConvergesIn("bound", noneSet, ring.Moves, moves)
}

func proveFirst(t *testing.T, s fuzz.Suite[int]) fuzz.Result {
	t.Helper()
	r, err := s.Prove(t.Context())
	require.NoError(t, err)
	return r.Results[0]
}

func TestASizeAtWhichTheProtocolGoesWrongIsNeverCovered(t *testing.T) {
	const wrong = 840 // the first whose smallest non-divisor is 9
	stuckWhen := func(stuck func(numberView) bool) func(*fuzz.Suite[int]) {
		return func(s *fuzz.Suite[int]) {
			s.Protocol.Actions[0].Guard = func(v numberView) bool { return v.Self() == 1 && !stuck(v) }
		}
	}
	oneIf := func(holds bool) int {
		if holds {
			return 1
		}
		return 0
	}
	faults := map[string]struct {
		change  func(*fuzz.Suite[int])
		covered string
		// obstacle is part of what the report says stood in the way.
		obstacle string
	}{
		"N in a guard": {stuckWhen(func(v numberView) bool { return v.N() == wrong }), "", "reads N"},
		"N by fmt":     {stuckWhen(func(v numberView) bool { return strings.Contains(fmt.Sprintf("%#v", v), "840") }), "", "reads N"},
		"a modulus":    {stuckWhen(func(v numberView) bool { return v.NMod(7) == 0 && v.NMod(3) == 0 }), "?", "sizes like N=21"},
		"two moduli that together tell N": {func(s *fuzz.Suite[int]) {
			stuckWhen(func(v numberView) bool { return v.NMod(wrong-3) < 0 })(s) // so it is like a ring of 3
			s.Properties[0] = properties.Converges(properties.All("clear", func(v numberView) bool { return !isSet(v) && v.NMod(1999) != wrong }))
		}, "", "reads N"},
		"the non-divisor": {
			stuckWhen(func(v numberView) bool { return v.SmallestNonDivisor() == 9 }), "?", "sizes like N=840",
		},
		"N in a predicate": {func(s *fuzz.Suite[int]) {
			s.Properties[0] = properties.Converges(properties.All("clear", func(v numberView) bool { return !isSet(v) && v.N() != wrong }))
		}, "", "reads N"},
		"N in a weight": {func(s *fuzz.Suite[int]) {
			s.Properties[0] = properties.NeverGrows("set", properties.And[int](), func(v numberView) int { return v.Self() * (wrong - 1 - v.N()) })
		}, "", "reads N"},
		"N in a test of steps": {func(s *fuzz.Suite[int]) {
			s.Properties[0] = properties.PreservesEach("small", properties.And[int](), func(_, v numberView) bool { return v.N() != wrong })
		}, "", "reads N"},
		"a large count": {func(s *fuzz.Suite[int]) {
			s.Properties[0] = properties.Closed(properties.Not(properties.Exactly(wrong-1, "set", isSet)))
			s.Daemon = ring.Central
		}, "?", ""},
		"a bound": {func(s *fuzz.Suite[int]) {
			s.Properties[0] = fadesWithin(func(n int) int { return min(n, wrong-1) })
		}, "N=2..839", "the bound proved at N=840"},
		"Max at one size": {func(s *fuzz.Suite[int]) {
			s.Protocol.Max = func(n int) int { return 1 + oneIf(n == wrong) }
		}, "N=2..839 and every N from 841", "the domains change"},
		"Max from one size on": {func(s *fuzz.Suite[int]) {
			s.Protocol.Max = func(n int) int { return 1 + oneIf(n >= wrong) }
		}, "N=2..839", "no proof"},
		"Max that panics": {func(s *fuzz.Suite[int]) {
			s.Protocol.Max = func(n int) int { return 1 / (1 - oneIf(n == wrong)) }
		}, "N=2..839 and every N from 841", "the domains change"},
		"Min": {func(s *fuzz.Suite[int]) {
			s.Protocol.Min = func(n int) int { return -oneIf(n%wrong == 0) }
			s.Properties[0] = properties.Converges(properties.All("zero", func(v numberView) bool { return v.Self() == 0 }))
		}, "any N that is not a multiple of 840", "no proof"},
		"a role": {func(s *fuzz.Suite[int]) {
			s.Protocol.Role = func(index, n int) int { return ring.Rooted(index, n) * oneIf(n == wrong) }
			stuckWhen(func(v numberView) bool { return v.Role() == 1 })(s)
		}, "", "ring.Rooted"},
		"a Where": {func(s *fuzz.Suite[int]) {
			s.Properties[0] = properties.Converges(properties.Where("small", func(c ring.Config[int]) bool { return c.N() != wrong }))
		}, "", "Where"},
	}
	for _, name := range sample.SomeKeys(faults) {
		c, s := faults[name], fadingSuite()
		c.change(&s)
		r := proveFirst(t, s)
		assert.Equal(t, fuzz.Proved, r.Verdict, name)
		assert.False(t, r.Covers(wrong), name)
		assert.Contains(t, r.Coverage.Obstacle, c.obstacle, name)
		if c.covered == "?" { // too long to spell out
			assert.True(t, r.Covers(23) || name == "a large count", name)
		} else {
			assert.Equal(t, c.covered, r.Coverage.Text, name)
		}
	}
}

func TestABoundThatFailsPastTheLargestRingIsNotCarriedOn(t *testing.T) {
	s := fadingSuite()
	s.Properties[0] = fadesWithin(func(int) int { return 5_000_000 })
	assert.Equal(t, "N=2..1000000", proveFirst(t, s).Coverage.Text)
}

func TestACallbackThatIsSlowOnLargeRingsIsNotCalledAtEverySize(t *testing.T) {
	s := fadingSuite()
	s.Protocol.Supports = func(n int) bool {
		for began := time.Now(); n > 2000 && time.Since(began) < 25*time.Microsecond; {
			continue
		}
		return true
	}
	r := proveFirst(t, s)
	assert.False(t, r.Covers(10_000))
	assert.Contains(t, r.Coverage.Obstacle, "too slow")
}

func TestClassesGiveTheSameReportOnAnyNumberOfCores(t *testing.T) {
	s := fadingSuite()
	s.Sizes = nil
	s.Protocol.Actions[0].Guard = func(v numberView) bool { return v.Self() == 1 && (v.NMod(2) == 0 || v.NMod(3) < 3) }
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := proveFirst(t, s)
	runtime.GOMAXPROCS(3)
	assert.Equal(t, alone, proveFirst(t, s))
	assert.Equal(t, "every N", alone.Coverage.Text)
	assert.Len(t, alone.Proof.Classes, 4)
}

func TestComparingViewsByReflectionGivesNoFalseProof(t *testing.T) {
	s := fadingSuite()
	s.Sizes = []int{40}
	unchanged := func(before, after numberView) bool { return reflect.DeepEqual(before, after) }
	s.Properties = []properties.Property[int]{
		properties.PreservesEach("still", properties.And[int](), func(before, after numberView) bool {
			return before.Self() != after.Self() || before.Left() != after.Left() || unchanged(before, after)
		}),
		properties.PreservesEach("at-rest", properties.AtMost(1, "set", isSet), func(before, after numberView) bool {
			return unchanged(before, after) == (before.Left()+before.Self()+before.Right() == 0)
		}),
	}
	r, err := s.Run(t.Context())
	require.NoError(t, err)
	assert.Equal(t, fuzz.Violated, r.Results[0].Verdict)
	assert.Equal(t, fuzz.Proved, r.Results[1].Verdict)
}

func TestComparingConfigurationsByReflectionComparesTheirStates(t *testing.T) {
	for _, role := range []func(index, n int) int{nil, ring.Rooted} {
		s := fadingSuite()
		s.Sizes = []int{4}
		s.Protocol.Role = role
		rest := s.Protocol.Config(0, 0, 0, 0)
		atRest := properties.Where("at-rest", func(c ring.Config[int]) bool { return reflect.DeepEqual(c, rest) })
		s.Properties = []properties.Property[int]{
			properties.Converges(properties.Not(atRest)),
			properties.Converges(atRest),
		}
		r, err := s.Run(t.Context())
		require.NoError(t, err)
		assert.Equal(t, fuzz.Violated, r.Results[0].Verdict)
		assert.Equal(t, fuzz.Proved, r.Results[1].Verdict)

		s.Protocol.Actions[0].Do = func(v numberView, _ ring.Coins) int { return v.Self() }
		s.Properties = []properties.Property[int]{
			properties.Preserves("change", properties.And[int](), func(before, after ring.Config[int]) bool {
				return before.View(0).Self() < 0 || !reflect.DeepEqual(before, after)
			}),
		}
		r, err = s.Run(t.Context())
		require.NoError(t, err)
		assert.Equal(t, fuzz.Violated, r.Verdict())
	}
}

func TestTheArgumentForOnePartOfACrossoverNamesThatPart(t *testing.T) {
	isFull := func(v ring.View[token]) bool { return v.Self().DT == 1 }
	strong := ring.Protocol[token]{
		Name: "emptying",
		Max:  func(int) token { return token{DT: 1} },
		Actions: []ring.Action[token]{{
			Name: "empty", Guard: isFull, Do: func(ring.View[token], ring.Coins) token { return token{} },
		}},
	}
	empties := properties.Converges(properties.OnStrong[int](properties.Exactly(0, "full", isFull)))
	r, err := suiteOf(ring.Crossover(fadingSuite().Protocol, strong), []int{3}, empties).Run(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "every move lowers the number of processes with self.Strong.DT != 0", r.Results[0].Coverage.Argument)
}

func TestNeverGrowsIsProvedOrShownToGrow(t *testing.T) {
	s := fadingSuite()
	sum := func(name string, weight func(numberView) int) properties.Property[int] {
		return properties.NeverGrows(name, properties.And[int](), weight)
	}
	s.Properties = []properties.Property[int]{
		sum("set", numberView.Self),
		sum("clear", func(v numberView) int { return 1 - v.Right() }),
		sum("huge", func(v numberView) int { return math.MaxInt * v.Self() }),
	}
	for _, s.SearchOnly = range []bool{false, true} {
		s.Sizes, s.Cases = []int{5, 40}, 20
		r, err := s.Run(t.Context())
		require.NoError(t, err)
		assert.Equal(t, "never-grows:set", r.Results[0].Property)
		assert.Equal(t, !s.SearchOnly, r.Results[0].Covers(1001))
		assert.Equal(t, "the last step raises clear from 4 to 5", r.Results[1].Reason)
		assert.True(t, r.Results[2].Verdict.Passes(), "sums must not overflow")
	}
}

func TestASavedProofIsConfirmedUntilItIsDamagedOrOutdated(t *testing.T) {
	path := filepath.Join(t.TempDir(), "proof.json")
	require.NoError(t, proveFirst(t, fadingSuite()).Proof.Save(path))
	content := read(t, path)
	verify := func(s fuzz.Suite[int], content string) (fuzz.Result, error) {
		saved, err := fuzz.LoadProof(write(t, path, content))
		if err != nil {
			return fuzz.Result{}, err
		}
		return s.Verify(t.Context(), saved)
	}

	var indented bytes.Buffer
	require.NoError(t, json.Indent(&indented, []byte(content), "", "\t"))
	r, err := verify(fadingSuite(), "\uFEFF"+strings.ReplaceAll(indented.String(), "\n", "\r\n"))
	require.NoError(t, err)
	assert.Equal(t, fuzz.Proved, r.Verdict)
	assert.Equal(t, "every N", r.Coverage.Text)

	for i := range strings.TrimSpace(content) {
		_, err := fuzz.LoadProof(write(t, path, content[:i]+string(content[i]^1)+content[i+1:]))
		require.Error(t, err, "byte %d of %s", i, content)
	}

	for reason, change := range map[string]func(*fuzz.Suite[int]){
		"a step may raise": func(s *fuzz.Suite[int]) {
			s.Protocol.Actions[0].Do = func(v numberView, _ ring.Coins) int { return v.Left() }
		},
		"terminal configuration":  func(s *fuzz.Suite[int]) { s.Protocol.Max = func(int) int { return 2 } },
		"no longer covers N=1001": func(s *fuzz.Suite[int]) { s.Properties[0] = fadesWithin(func(n int) int { return min(n, 1000) }) },
		"the sizes past 1000000":  func(s *fuzz.Suite[int]) { s.Properties[0] = fadesWithin(func(int) int { return 5_000_000 }) },
		"false at N=2":            func(s *fuzz.Suite[int]) { s.Properties[0] = fadesWithin(func(n int) int { return 2*n - 3 }) },
		"no longer covers N=4": func(s *fuzz.Suite[int]) {
			s.Protocol.Actions[0].Guard = func(v numberView) bool { return v.Self() == 1 && v.NMod(4) > 0 }
		},
		"reads N": func(s *fuzz.Suite[int]) {
			s.Protocol.Actions[0].Guard = func(v numberView) bool { return isSet(v) && v.N() < 99 }
		},
		"has no property":  func(s *fuzz.Suite[int]) { s.Properties[0] = properties.Converges(noneSet) },
		"Role of its own":  func(s *fuzz.Suite[int]) { s.Protocol.Role = func(index, _ int) int { return index } },
		"is for protocol ": func(s *fuzz.Suite[int]) { s.Protocol = protocols.Colouring() },
	} {
		s := fadingSuite()
		s.Daemon = ring.Central
		change(&s)
		_, err := verify(s, content)
		assert.ErrorIs(t, err, fuzz.ErrOutdated, reason)
		assert.ErrorContains(t, err, reason)
	}
}

func TestAFreshProofIsConfirmedWithTheSameAnswer(t *testing.T) {
	fadesFrom := func(set int) properties.Property[int] {
		return properties.PreservesEach("fades", properties.Exactly(set, "set", isSet), func(before, after numberView) bool {
			return after.Self() <= before.Self()
		})
	}
	for name, change := range map[string]func(*fuzz.Suite[int]){
		"false where the table is filled": func(s *fuzz.Suite[int]) {
			s.Sizes = []int{5, 6}
			s.Properties[0] = fadesWithin(func(n int) int { return 2*n - 5 })
		},
		"nothing is assumed where the table is filled": func(s *fuzz.Suite[int]) {
			s.Sizes = []int{5, 6}
			s.Assume = properties.AtLeast(5, "any", func(numberView) bool { return true })
		},
		"the premise is empty on small rings": func(s *fuzz.Suite[int]) {
			s.Sizes = []int{2, 3, 4, 5, 6}
			s.Properties[0] = fadesFrom(5)
		},
		"the premise is empty, on a large domain": func(s *fuzz.Suite[int]) {
			s.Protocol.Max = func(int) int { return 200 }
			s.Sizes = []int{30}
			s.Properties[0] = properties.Closed(properties.All("negative", func(v numberView) bool { return v.Self() < 0 }))
		},
	} {
		s := fadingSuite()
		change(&s)
		r, err := s.Prove(t.Context())
		require.NoError(t, err, name)
		proved := r.Results[len(r.Results)-1]
		confirmed, err := s.Verify(t.Context(), proved.Proof)
		require.NoError(t, err, name)
		assert.Equal(t, proved.Verdict, confirmed.Verdict, name)
		assert.Equal(t, proved.Coverage.Text, confirmed.Coverage.Text, name)
		assert.Subset(t, confirmed.VacuousSizes, proved.VacuousSizes, name)
		assert.Empty(t, confirmed.MaybeVacuousSizes, name)
	}
}

func TestAllSizesAreProvedOnlyIfNoneIsLeftOut(t *testing.T) {
	moreAt := func(size int) func(int) int {
		return func(n int) int { return 2 - min(1, max(n-size, size-n)) }
	}
	for name, c := range map[string]struct {
		change func(*fuzz.Suite[int])
		want   fuzz.Verdict
	}{
		"one size is false": {func(s *fuzz.Suite[int]) {
			s.Protocol.Max, s.Properties[0] = moreAt(70), properties.NoDeadlock[int]()
			s.Protocol.Actions[0].Guard = func(v numberView) bool { return v.Self() < 2 }
		}, fuzz.Violated},
		"one size is proved alone": {func(s *fuzz.Suite[int]) {
			s.Protocol.Max, s.Properties[0] = moreAt(70), properties.Closed(noneSet)
		}, fuzz.Proved},
		"only large sizes are supported": {func(s *fuzz.Suite[int]) { s.Protocol.Supports = func(n int) bool { return n > 500 } }, fuzz.Proved},
		"N is read": {func(s *fuzz.Suite[int]) {
			s.Properties[0] = properties.Closed(properties.All("small", func(v numberView) bool { return v.N() > 0 }))
		}, fuzz.Inconclusive},
	} {
		s := fadingSuite()
		c.change(&s)
		erased := s.Erased()
		erased.Sizes, erased.AllSizes = nil, true
		r, err := erased.Prove(t.Context())
		require.NoError(t, err, name)
		assert.Equal(t, c.want, r.Verdict(), "%s:\n%v", name, r)
	}
}

func TestAProofOfAllSizesThatIsCutShortIsNoProof(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := fadingSuite()
	s.Protocol.Max = func(n int) int { return 2 - min(1, max(n-70, 70-n)) } // so a ring of 70 can deadlock
	s.Protocol.Actions[0].Guard = func(v numberView) bool { return v.Self() < 2 }
	s.Properties = []properties.Property[int]{properties.NoDeadlock[int](), properties.Closed(noneSet)}
	s.Progress = func(p fuzz.Progress) {
		if p.Size == 0 && p.Subject == s.Properties[1].Name() {
			cancel()
		}
	}
	erased := s.Erased()
	erased.Sizes, erased.AllSizes = nil, true
	r, err := erased.Prove(ctx)
	require.NoError(t, err)
	assert.Equal(t, fuzz.Inconclusive, r.Results[0].Verdict)
}

func TestAClassCountsOnlyWhereTheAssumptionIsClosed(t *testing.T) {
	s := fadingSuite()
	s.Protocol.Max = func(int) int { return 2 }
	// On an even ring a process leaves the assumption, and stays set.
	s.Protocol.Actions[0].Do = func(v numberView, _ ring.Coins) int { return 2 - 2*v.NMod(2) }
	s.Assume = properties.All("small", func(v numberView) bool { return v.Self() < 2 })
	s.Properties = []properties.Property[int]{properties.Converges(noneSet)}
	s.Sizes = []int{3, 5}
	r, err := s.Run(t.Context())
	require.NoError(t, err)
	assert.Equal(t, fuzz.Proved, r.Verdict())
	assert.Equal(t, "every odd N", r.Results[1].Coverage.Text)
	assert.Equal(t, "the assumption is not proved closed at every size", r.Results[1].Coverage.Obstacle)

	s.Sizes = []int{3, 4}
	r, err = s.Run(t.Context())
	require.NoError(t, err)
	assert.Equal(t, fuzz.Inconclusive, r.Results[1].Verdict)
	assert.False(t, r.Results[1].Covers(6))

	// Nor does a size count beside a counterexample at another.
	stuck := s
	stuck.Protocol.Actions = []ring.Action[int]{s.Protocol.Actions[0]}
	stuck.Protocol.Actions[0].Guard = func(v numberView) bool { return v.Self() == 1 && v.N() != 5 }
	stuck.Sizes = []int{4, 5}
	r, err = stuck.Run(t.Context())
	require.NoError(t, err)
	assert.Equal(t, fuzz.Violated, r.Results[1].Verdict)
	assert.False(t, r.Results[1].Covers(4))

	// These rings are too large for a quick try to show the step that leaves the assumption.
	s.Protocol.Supports = func(n int) bool { return n >= 600_000 }
	erased := s.Erased()
	erased.Sizes, erased.AllSizes = nil, true
	r, err = erased.Prove(t.Context())
	require.NoError(t, err)
	assert.Equal(t, fuzz.Inconclusive, r.Results[1].Verdict)
	assert.Equal(t, "every odd N from 600,001", r.Results[1].Coverage.Text)
}

func TestASavedProofIsOutdatedOnceTheAssumptionIsNotClosed(t *testing.T) {
	s := fadingSuite()
	s.Protocol.Max = func(int) int { return 2 }
	s.Assume = properties.All("small", func(v numberView) bool { return v.Self() < 2 })
	s.Properties = []properties.Property[int]{properties.Converges(noneSet)}
	r, err := s.Prove(t.Context())
	require.NoError(t, err)
	_, err = s.Verify(t.Context(), r.Results[1].Proof)
	require.NoError(t, err)

	for reason, next := range map[string]func(numberView, ring.Coins) int{
		"leave the assumption at N=2": func(numberView, ring.Coins) int { return 2 },
		"the assumption is no longer proved closed": func(v numberView, _ ring.Coins) int {
			return 2 * v.NMod(2)
		},
	} {
		s.Protocol.Actions[0].Do = next
		_, err = s.Verify(t.Context(), r.Results[1].Proof)
		assert.ErrorIs(t, err, fuzz.ErrOutdated)
		assert.ErrorContains(t, err, reason)
	}
}

// The file is never rewritten: what a release has stored must open in every later one.
func TestAStoredProofIsStillConfirmed(t *testing.T) {
	saved, err := fuzz.LoadProof(filepath.Join(testdata, "proofs", "threestate-converges.json"))
	require.NoError(t, err)
	converges := properties.Converges(protocols.ThreeStateOnePrivilege())
	r, err := suiteOf(protocols.ThreeState(), nil, converges).Verify(t.Context(), saved)
	require.NoError(t, err)
	assert.Equal(t, "every N from 3", r.Coverage.Text)
}
