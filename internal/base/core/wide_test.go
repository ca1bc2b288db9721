package core

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// ranged returns a variable from low to high, which hold the bits of an int64 if signed.
func ranged(signed bool, low, high uint64) Variable {
	v := Variable{Name: "x", signed: signed}
	v.setRange(low, high)
	return v
}

const leastInt64 = 1 << 63

func twoCounters() Numbering {
	return numberDigits([]Variable{ranged(false, 0, math.MaxUint64), ranged(true, leastInt64, math.MaxInt64)})
}

func TestArithmeticOnOffsetsAgreesWithBigNumbers(t *testing.T) {
	edges := []uint64{0, 1, 2, 7, 1<<62 - 1, 1 << 62, 1<<63 - 1, 1 << 63, 1<<63 + 1, math.MaxUint64 - 1, math.MaxUint64}
	exact := func(bits uint64, signed bool) *big.Int {
		if signed {
			return big.NewInt(int64(bits))
		}
		return new(big.Int).SetUint64(bits)
	}
	check := func(v Variable) {
		size := new(big.Int).Add(exact(v.Last, false), big.NewInt(1))
		modulo := func(x *big.Int) uint64 { return x.Mod(x, size).Uint64() }
		least := exact(uint64(v.Min), v.signed)
		for _, x := range edges {
			value := exact(x, !v.Unsigned())
			require.Equal(t, modulo(value.Sub(value, least)), v.Wrap(int64(x)), "%d in %s", x, v.Range())
			for _, unsigned := range []bool{false, true} {
				offset := new(big.Int).Sub(exact(x, !unsigned), least)
				require.Equal(t, offset.Sign() >= 0 && offset.Cmp(size) < 0, v.Has(int64(x), unsigned), "%d in %s", x, v.Range())
			}
			for _, by := range edges {
				offset := v.Mod(x)
				require.Equal(t, modulo(new(big.Int).Add(exact(x, false), exact(by, false))), v.Add(offset, by))
				require.Equal(t, modulo(new(big.Int).Sub(exact(x, false), exact(by, false))), v.Sub(offset, by))
			}
		}
	}
	for _, signed := range []bool{false, true} {
		for _, low := range edges {
			for _, high := range edges {
				if v := ranged(signed, low, high); !v.less(high, low) {
					check(v)
				}
			}
		}
	}
}

func TestAWideNumberingAgreesWithItsNarrowTwin(t *testing.T) {
	narrow := numberDigits([]Variable{ranged(false, 0, 2), ranged(true, math.MaxUint64, 3), ranged(false, 5, 6)})
	smaller := numberDigits([]Variable{ranged(false, 1, 2), ranged(true, 0, 1), ranged(false, 5, 5)})
	wide := narrow.Widened()
	require.True(t, wide.Wide() && !narrow.Wide() && wide.Equal(narrow))
	twin := func(s uint64) uint64 { return wide.State(narrow.Offsets(s)) }
	assert.Zero(t, twin(0))
	for a := range narrow.States {
		require.Equal(t, narrow.Convert(a, smaller), wide.Convert(twin(a), smaller))
		for b := range narrow.States {
			require.Equal(t, narrow.Compare(a, b), wide.Compare(twin(a), twin(b)))
			require.Equal(t, a == b, twin(a) == twin(b))
			for i := range narrow.Variables {
				v, w := &narrow.Variables[i], &wide.Variables[i]
				require.Equal(t, twin(v.Set(a, v.Get(b))), w.Set(twin(a), w.Get(twin(b))))
			}
		}
	}
}

func TestAWideNumberDoesNotDependOnWhoMeetsItFirst(t *testing.T) {
	const states, goroutines = 500, 4
	var tables Tables
	numbers := make([][]uint64, goroutines)
	var all sync.WaitGroup
	for g := range numbers {
		numbers[g] = make([]uint64, states)
		all.Go(func() {
			d := tables.Share(twoCounters())
			for _, i := range rand.New(rand.NewPCG(uint64(g), 0)).Perm(states) {
				numbers[g][i] = d.State([]uint64{uint64(i), -uint64(i)})
			}
		})
	}
	all.Wait()
	later, alone := tables.Share(twoCounters()), twoCounters()
	for i := range uint64(states) {
		for _, met := range numbers {
			require.Equal(t, alone.State([]uint64{i, -i}), met[i])
		}
		require.Equal(t, []uint64{i, -i}, later.Offsets(numbers[0][i]))
	}
}

func TestStatesWithOneHashStayApart(t *testing.T) {
	d := twoCounters()
	first, second := []uint64{1, 2}, []uint64{3, 4}
	d.table.add(hashOffsets(second), first)
	number := d.State(second)
	assert.NotEqual(t, hashOffsets(second), number)
	assert.Equal(t, number, d.State(second))
	assert.Equal(t, second, d.Offsets(number))
	assert.Equal(t, first, d.Offsets(hashOffsets(second)))
}

func TestNeighbouringStatesHaveDifferentHashes(t *testing.T) {
	var hashes []uint64
	for _, base := range []uint64{0, 1 << 32, 1 << 63} {
		for i := range uint64(100 * 100) {
			hashes = append(hashes, hashOffsets([]uint64{base - 50 + i%100, base - 50 + i/100}))
		}
	}
	slices.Sort(hashes)
	assert.Len(t, slices.Compact(hashes), 3*100*100)
}

func TestAScratchNumberingHoldsOnlyWhatIsNeeded(t *testing.T) {
	lasting := twoCounters()
	old := lasting.State([]uint64{9, 9})
	scratch := lasting.Scratch()
	var states []uint64
	for i := range uint64(6) {
		states = append(states, scratch.Variables[0].Set(old, i))
	}
	scratch.Forget(2, states[4:5])
	assert.Equal(t, 3, scratch.Held())
	for _, i := range []uint64{0, 1, 4} {
		assert.Equal(t, []uint64{i, 9}, scratch.Offsets(states[i]))
	}
	assert.Panics(t, func() { scratch.Offsets(states[3]) })
	assert.Panics(t, func() { lasting.Offsets(states[4]) })
	assert.Equal(t, []uint64{4, 9}, lasting.Offsets(scratch.Keep(states[4])))

	lasting.Forget(0, nil)
	assert.Equal(t, []uint64{9, 9}, lasting.Offsets(old), "only a scratch numbering forgets")
}

func TestIntersectingDomains(t *testing.T) {
	of := func(low, high uint64) Numbering { return numberDigits([]Variable{ranged(false, low, high)}) }
	common, found := of(0, math.MaxUint64).Intersect(of(math.MaxUint64-2, math.MaxUint64))
	require.True(t, found)
	assert.EqualValues(t, 3, common.States)
	assert.EqualValues(t, 2, common.Variables[0].Get(2))
	assert.Equal(t, "18446744073709551613..18446744073709551615", common.Variables[0].Range())
	_, found = of(0, 5).Intersect(of(1<<63, math.MaxUint64))
	assert.False(t, found)
}
