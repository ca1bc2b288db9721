package core

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestStatesAreNumberedInLexicographicOrder(t *testing.T) {
	type state struct {
		a int8
		B [2]bool
		c struct{ d uint64 }
		E uint16
	}
	most := state{a: 2, E: 299}
	most.c.d = 1
	d, err := domainUpTo(most)
	require.NoError(t, err)
	require.EqualValues(t, 3*2*2*2*300, d.States)
	var names []string
	for _, v := range d.Variables {
		names = append(names, v.Name)
	}
	assert.Equal(t, []string{"a", "B[0]", "B[1]", "c.d", "E"}, names)
	assert.Equal(t, state{E: 1}, d.Decode(1))
	assert.Equal(t, state{a: 1, B: [2]bool{false, true}}, d.Decode(2400+600))
	for number := range d.States {
		back, ok := d.Encode(d.Decode(number))
		require.True(t, ok && back == number, number)
		require.EqualValues(t, 1, d.Decode(d.Variables[3].Set(number, 1)).c.d)
	}
	for want, s := range map[string]state{"a = -128, outside 0..2 (Max)": {a: -128}, "E = 300, outside 0..299 (Max)": {E: 300}} {
		_, ok := d.Encode(s)
		assert.False(t, ok)
		assert.EqualError(t, d.Check(s), want)
	}
}

func TestDomainsReachTheirLimitExactly(t *testing.T) {
	d, err := domainUpTo(uint64(MaxStates - 1))
	require.NoError(t, err)
	assert.EqualValues(t, uint64(MaxStates), d.States)
	assert.False(t, Numbering(d).Wide())
	d, err = domainUpTo(uint64(MaxStates))
	require.NoError(t, err)
	assert.True(t, Numbering(d).Wide())
	_, err = domainUpTo([MaxVariables]uint8{})
	assert.NoError(t, err)
}

type mood int

func (m *mood) String() string { return [...]string{"calm"}[*m] }

func TestALabelComesFromAStringMethodOnAPointer(t *testing.T) {
	d, err := domainUpTo(mood(1))
	require.NoError(t, err)
	require.True(t, d.Variables[0].HasLabels())
	assert.Equal(t, "calm", d.Variables[0].Label(0))
}

func statement(c Coins) {
	if c.Chance(1, 5) {
		c.IntN(3)
	}
	c.IntN(2)
}

// A table of outcomes and a direct call must agree on what a random point means.
func TestSamplingAgreesWithEnumeration(t *testing.T) {
	var listed, sampled Tape
	var total, evenTotal float64
	for coins, more := listed.First(), true; more; coins, more = listed.Next() {
		statement(coins)
		fair, even := listed.From()
		assert.InDelta(t, total, float64(fair)/float64(Span), 1e-12)
		assert.InDelta(t, evenTotal, float64(even)/float64(Span), 1e-12)
		total, evenTotal = total+listed.Probability(), evenTotal+[]float64{1.0 / 4, 1.0 / 12}[listed.Results()[0]]
		for evenly, point := range map[bool]uint64{false: fair, true: even} {
			statement(sampled.Sample(func() uint64 { return point }, evenly))
			assert.Equal(t, listed.Results(), sampled.Results())
			if point > 0 {
				statement(sampled.Sample(func() uint64 { return point - 1 }, evenly))
				assert.NotEqual(t, listed.Results(), sampled.Results())
			}
		}
	}
	assert.InDelta(t, 1, total, 1e-12)
}

func TestAStuckCoinHasOneResult(t *testing.T) {
	for high, want := range map[bool]int{false: 0, true: 4} {
		var (
			tape Tape
			got  [][2]int
		)
		for coins, more := tape.First(), true; more; coins, more = tape.Next() {
			stuck := coins.Stuck(1, high)
			got = append(got, [2]int{stuck.IntN(2), stuck.IntN(5)})
			assert.Equal(t, 0.5, tape.Probability())
		}
		assert.Equal(t, [][2]int{{0, want}, {1, want}}, got)
	}
}

func TestCoinsOutsideAStatementSaySo(t *testing.T) {
	assert.PanicsWithValue(t, "ring.Coins used outside a statement", func() { Coins{}.IntN(2) })
}

func TestRolesSplitAsTheyWereJoined(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 0))
	for range 10_000 {
		limit := 1 << dice.IntN(int(math.Log2(math.MaxInt))/2-1)
		weak, strong := dice.IntN(2*limit)-limit, dice.IntN(2*limit)-limit
		w, s := SplitRoles(JoinRoles(weak, strong))
		require.Equal(t, [2]int{weak, strong}, [2]int{w, s})
	}
	assert.Zero(t, JoinRoles(0, 0))
	assert.Panics(t, func() { JoinRoles(math.MaxInt, 0) })
}

func domainUpTo[S comparable](most S) (Domain[S], error) {
	return NewDomain(nil, func(int) S { return most }, 2)
}
