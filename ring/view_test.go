package ring_test

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/ring"
)

// notedView returns the view (1, 2, right) on a ring of n, and where its reads are noted.
func notedView(right, n int) (ring.View[int], *core.Reads) {
	reads := new(core.Reads)
	return ring.View[int](core.NewView(new(1), new(2), &right, 0, core.NewSize(n, reads))), reads
}

func TestAViewNotesWhatIsRead(t *testing.T) {
	everything := core.Reads{Left: true, Right: true, N: true}
	const text = "view (N=12, left=1, self=2, right=3)"
	for name, c := range map[string]struct {
		read  func(ring.View[int]) any
		want  any
		reads core.Reads
	}{
		"left and self": {func(v ring.View[int]) any { return v.Left() + v.Self() + v.Role() }, 3, core.Reads{Left: true}},
		"right":         {func(v ring.View[int]) any { return v.Right() }, 3, core.Reads{Right: true}},
		"N":             {func(v ring.View[int]) any { return v.N() }, 12, core.Reads{N: true}},
		"non-divisor":   {func(v ring.View[int]) any { return v.SmallestNonDivisor() }, 5, core.Reads{NonDivisor: true}},
		"two moduli":    {func(v ring.View[int]) any { return v.NMod(8) + v.NMod(10) }, 6, core.Reads{Modulus: 40}},
		"huge modulus":  {func(v ring.View[int]) any { return v.NMod(1 << 30) }, 12, core.Reads{N: true}},
		"String":        {func(v ring.View[int]) any { return v.String() }, text, everything},
		"%#v":           {func(v ring.View[int]) any { return fmt.Sprintf("%#v", v) }, text, everything},
		"%d":            {func(v ring.View[int]) any { return fmt.Sprintf("%d", &v) }, text, everything},
	} {
		v, reads := notedView(3, 12)
		assert.Equal(t, c.want, c.read(v), name)
		assert.Equal(t, c.reads, *reads, name)
	}
	v, _ := notedView(3, 12)
	assert.PanicsWithValue(t, "NMod(0): the modulus must be at least 1", func() { v.NMod(0) })
}

// numbersIn lists every number that reflection can reach from a value.
func numbersIn(v reflect.Value) (numbers []int64) {
	switch {
	case v.CanInt():
		return []int64{v.Int()}
	case v.Kind() == reflect.Pointer && !v.IsNil():
		return numbersIn(v.Elem())
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			numbers = append(numbers, numbersIn(v.Field(i))...)
		}
	}
	return numbers
}

func TestReflectionFindsNothingButTheRole(t *testing.T) {
	noted, _ := notedView(77, 5)
	ofConfig := ring.Protocol[int]{}.Config(1, 2, 77, 0, 0).View(1)
	for _, v := range []ring.View[int]{noted, ofConfig} {
		assert.ElementsMatch(t, []int64{0}, numbersIn(reflect.ValueOf(v)))
	}
	assert.False(t, reflect.DeepEqual(noted, ofConfig), "a view kept for comparison would give both away")
}

func TestDeepEqualOnTheViewsOfAStepIsRightAndNoted(t *testing.T) {
	deepEqual := func(a, b core.View[int]) bool { return reflect.DeepEqual(a, b) }
	sameSelf := func(a, b core.View[int]) bool { return a.Self() == b.Self() }
	for _, right := range []int{3, 4} {
		var reads core.Reads
		size := core.NewSize(5, &reads)
		before, after := core.NewView(new(1), new(2), new(3), 0, size), core.NewView(new(1), new(2), &right, 0, size)
		assert.True(t, core.Relates(before, after, sameSelf))
		assert.False(t, reads.Right)
		assert.Equal(t, right == 3, core.Relates(before, after, deepEqual))
		assert.True(t, reads.Right)

		first, second := core.NewConfig([]int{1, 2, 3}, nil).Open(), core.NewConfig([]int{1, 2, right}, nil).Open()
		assert.Equal(t, right == 3, deepEqual(first.View(1), second.View(1)))
	}
}

func TestACrossoverPassesOnReadsAndRoles(t *testing.T) {
	var reads core.Reads
	type pair = ring.Pair[int, int]
	v := ring.View[pair](core.NewView(&pair{}, &pair{}, &pair{Weak: 7}, 0, core.NewSize(9, &reads)))
	assert.True(t, ring.OnWeak[int](func(v ring.View[int]) bool { return v.Right() == 7 && v.NMod(4) == 1 })(v))
	assert.Equal(t, core.Reads{Right: true, Modulus: 4}, reads)

	goesByPlace := func(weak, strong func(index, n int) int) bool {
		role := ring.Crossover(ring.Protocol[int]{Role: weak}, ring.Protocol[int]{Role: strong}).Role
		for index := range 5 {
			w, s := core.SplitRoles(role(index, 5))
			assert.Equal(t, []int{weak(index, 5), strong(index, 5)}, []int{w, s})
		}
		return core.GoesByPlace(role, ring.Rooted, ring.Ends)
	}
	assert.True(t, goesByPlace(ring.Rooted, ring.Ends))
	assert.False(t, goesByPlace(ring.Rooted, func(index, n int) int { return ring.Ends(index, n) * (n / 1000) }))
}
