//go:build bench

package catalogue

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/testkit/disguise"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
)

func prove(t *testing.T, c Claim, n int, d disguise.Disguise) fuzz.Verdict {
	t.Helper()
	report, err := c.Prove(t.Context(), Settings{Sizes: at(n), Disguise: d})
	require.NoError(t, err)
	return report.Verdict()
}

// No search runs here, so this tells nothing of how the held-out faults fare.
func TestTheAnswersOnSmallRingsAreRightInDisguiseToo(t *testing.T) {
	for i, e := range slices.Concat(Faults(), HeldOut()) {
		if strings.HasPrefix(e.Name, "wide-") {
			continue // too wide to exhaust
		}
		for _, n := range slices.Concat(e.Violated, e.Holds) {
			if n > 8 || n > 3 && !sample.Long() {
				continue
			}
			want := fuzz.Proved
			if slices.Contains(e.Violated, n) {
				want = fuzz.Violated
			}
			assert.Equal(t, want, prove(t, e.Claim, n, disguise.Disguise{}), "%s, N=%d", e.Name, n)
			if n == 2 || sample.Long() {
				assert.Equal(t, want, prove(t, e.Claim, n, disguise.Random(uint64(i))), "%s in disguise, N=%d", e.Name, n)
			}
		}
	}
}

func TestNoFaultShowsBelowItsFirstSize(t *testing.T) {
	for _, e := range slices.Concat(Faults(), HeldOut()) {
		if len(e.Violated) == 0 || e.Violated[0] == 2 || e.Violated[0] > 5 {
			continue
		}
		report, err := e.Claim.Prove(t.Context(), Settings{Sizes: sizes.Range(2, e.Violated[0])})
		require.NoError(t, err)
		require.NotNil(t, report.Results[0].Counterexample, e.Name)
		assert.Equal(t, e.Violated[0], report.Results[0].Counterexample.Size, e.Name)
	}
}

func TestTheWideFaultsDeadlock(t *testing.T) {
	// The root has one value, and every follower the other.
	for name, values := range map[string][2]uint32{
		"wide-ignores-ffff":      {0xffff, 0},
		"wide-sign-bit":          {1 << 31, 1<<31 - 1},
		"wide-compares-low-half": {1 << 16, 0},
	} {
		e, err := Named(name)
		require.NoError(t, err)
		p := e.Claim.(claim[uint32]).declared.Protocol
		for _, n := range slices.Concat(e.Violated, e.Large) {
			states := slices.Repeat(values[1:], n)
			states[0] = values[0]
			for process := range n {
				assert.False(t, p.Enabled(p.Config(states...).View(process)), "%s, N=%d", name, n)
			}
		}
	}
}

func TestAGeneratedTableCyclesOnlyOnALargeRing(t *testing.T) {
	for seed := range uint64(3) {
		table, start := generate(seed)
		assert.False(t, table.cyclesAt(5))
		assert.Equal(t, fuzz.Proved, prove(t, table.fallsSilent(), 4, disguise.Disguise{}))
		require.Len(t, start, table.FailsAt)

		// Its period divides N sweeps.
		next := table.lookup()
		states := slices.Clone(start)
		n := len(states)
		for move := range n * n {
			p := n - 1 - move%n
			states[p] = next[states[(p+n-1)%n]][states[p]]
			require.NotEqual(t, disabled, states[p])
		}
		assert.Equal(t, start, states)
	}
}

func TestTheGeneratorsExhaustionAgreesWithProve(t *testing.T) {
	seen := map[bool]int{}
	for turn := 1; turn < 7; turn++ {
		table := Table{Values: 7}
		require.True(t, table.plantWave([]int{0, 1, 2, 3, 4, 5, 6}, turn))
		table.Rules = table.Rules[:len(table.Rules)-turn]
		for _, n := range silentAt {
			cycles := table.cyclesAt(n)
			assert.Equal(t, prove(t, table.fallsSilent(), n, disguise.Disguise{}) == fuzz.Violated, cycles)
			assert.Equal(t, cycles, table.recurrent().cyclesAt(n))
			seen[cycles]++
		}
	}
	assert.Len(t, seen, 2)
}

func TestEachEntryHasANameOfItsOwn(t *testing.T) {
	mutant, err := Mutant(5)
	require.NoError(t, err)
	seen := map[string]bool{}
	for _, e := range slices.Concat(Faults(), HeldOut(), Correct(), Tables(7, 1), []Entry{mutant}) {
		found, err := Named(e.Name)
		require.NoError(t, err)
		assert.Equal(t, e.Large, found.Large, e.Name)
		assert.False(t, seen[e.Name], e.Name)
		seen[e.Name] = true
	}
	_, err = Named("table-x")
	assert.ErrorContains(t, err, `no "table-x"`)
}
