package mdd

import (
	"maps"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	letters = 3
	length  = 5
)

// plain is the twin of a node: its words, listed.
type plain map[[length]int]bool

type meter struct {
	work, bytes         int64
	mostWork, mostBytes int64
}

func ample() *meter { return &meter{mostWork: 1 << 50, mostBytes: 1 << 50} }

func (m *meter) Spend(work int) bool {
	m.work += int64(work)
	return m.within()
}

func (m *meter) Hold(bytes int64) bool {
	m.bytes += bytes
	return m.within()
}

func (m *meter) Stop(string) { m.mostWork = -1 }

func (m *meter) within() bool { return m.work <= m.mostWork && m.bytes <= m.mostBytes }

func randomSet(dice *rand.Rand) plain {
	set := plain{}
	for range dice.IntN(120) {
		var word [length]int
		for i := range word {
			word[i] = dice.IntN(letters)
		}
		set[word] = true
	}
	return set
}

func build(f *Forest, set plain) Node {
	var from func(word [length]int, at int) Node
	from = func(word [length]int, at int) Node {
		switch {
		case at == length && set[word]:
			return End
		case at == length:
			return Empty
		}
		draft := f.Draft()
		for letter := range draft {
			word[at] = letter
			draft[letter] = from(word, at+1)
		}
		return f.Make(draft)
	}
	return from([length]int{}, 0)
}

func list(f *Forest, x Node) plain {
	set := plain{}
	var visit func(x Node, word [length]int, at int)
	visit = func(x Node, word [length]int, at int) {
		switch x {
		case Empty:
		case End:
			set[word] = true
		default:
			for letter, child := range f.Children(x) {
				word[at] = letter
				visit(child, word, at+1)
			}
		}
	}
	visit(x, [length]int{}, 0)
	return set
}

func (p plain) where(keep func([length]int) bool) plain {
	kept := maps.Clone(p)
	maps.DeleteFunc(kept, func(word [length]int, _ bool) bool { return !keep(word) })
	return kept
}

func TestOperationsAgreeWithPlainSets(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 1))
	f := New(letters, ample())
	for range 200 {
		a, b := randomSet(dice), randomSet(dice)
		x, y := build(f, a), build(f, b)
		either := maps.Clone(a)
		maps.Copy(either, b)
		rotated := plain{}
		for word := range a {
			for i := range word {
				word[i] = (word[i] + 1) % letters
			}
			rotated[word] = true
		}
		odd := f.Ending(length, func(last int) bool { return last == 1 })

		// Equal sets are the same node, so this checks that too.
		require.Equal(t, a, list(f, x))
		require.Equal(t, build(f, either), f.Or(x, y))
		require.Equal(t, build(f, a.where(func(w [length]int) bool { return b[w] })), f.And(x, y))
		require.Equal(t, build(f, a.where(func(w [length]int) bool { return !b[w] })), f.Without(x, y))
		require.Equal(t, build(f, a.where(func(w [length]int) bool { return w[length-1] == 1 })), f.And(x, odd))
		require.Equal(t, build(f, rotated), f.Rename(x, func(letter int) int { return (letter + 1) % letters }))
		if x != Empty {
			require.True(t, a[[length]int(f.Word(x, dice.IntN))])
			first := [length]int(f.Word(x, func(int) int { return 0 }))
			require.Equal(t, plain{first: true}, list(f, f.Least(x)))
		}
	}
	assert.Greater(t, f.capacity, firstCapacity, "the forest never grew")
}

func TestTidyKeepsRootsAndOlderNodes(t *testing.T) {
	dice := rand.New(rand.NewPCG(2, 2))
	f := New(letters, ample())
	older := randomSet(dice)
	olderNode := build(f, older)
	scope := f.Scope(0)
	want, x := maps.Clone(older), olderNode
	for range 100 {
		added, removed := randomSet(dice), randomSet(dice)
		maps.Copy(want, added)
		want = want.where(func(w [length]int) bool { return !removed[w] })
		x = f.Without(f.Or(x, build(f, added)), build(f, removed))
		scope.Tidy(&x)
		require.Equal(t, want, list(f, x))
		require.Equal(t, x, build(f, want))
		require.Equal(t, older, list(f, olderNode))
	}
	scope.Tidy()
	assert.Equal(t, int(olderNode)+1, f.count)
}

func TestAForestDoesNotGrowPastItsMeter(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 3))
	m := ample()
	f := New(letters, m)
	m.mostBytes = m.bytes + 1000
	for range 100 {
		build(f, randomSet(dice))
	}
	assert.False(t, m.within())
	assert.Equal(t, firstCapacity, f.capacity)
}

func TestAForestDoesNotGrowPastItsNumbers(t *testing.T) {
	m := &meter{mostWork: math.MaxInt64, mostBytes: math.MaxInt64}
	f := New(letters, m)
	f.capacity = maxChildren / letters
	assert.False(t, f.grow())
	assert.False(t, m.within())
}
