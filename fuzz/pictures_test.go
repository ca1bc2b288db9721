package fuzz_test

import (
	"encoding/json"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

func drawing(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var b strings.Builder
	require.NoError(t, write(&b))
	return b.String()
}

// momentRows gives the row of each moment of a page's first viewer, by its link.
func momentRows(t *testing.T, transcript *fuzz.Transcript) map[string]int {
	t.Helper()
	embedded := regexp.MustCompile(`(?s)type="application/json">(.*?)</script>`).FindStringSubmatch(drawing(t, transcript.WriteHTML))
	var model struct {
		Moments []struct {
			ID  string
			Row int
		}
	}
	require.NoError(t, json.Unmarshal([]byte(embedded[1]), &model))
	rows := map[string]int{}
	for _, m := range model.Moments {
		rows[m.ID] = m.Row
	}
	return rows
}

func assertPicturesSay(t *testing.T, transcript *fuzz.Transcript, lines ...string) {
	t.Helper()
	for _, write := range []func(io.Writer) error{transcript.WriteHTML, transcript.WriteSVG} {
		picture := drawing(t, write)
		for _, line := range lines {
			assert.Contains(t, picture, line)
		}
	}
}

func TestPicturesOfASimulationSayWhatItsTextDoes(t *testing.T) {
	s := levelling(3)
	s.Seed = 17
	sim := simulate(t, s, fuzz.Scenario[int]{
		Start: []int{1, 1, 1, 1}, Steps: 100, Faults: []fuzz.Fault{{Step: 0, Processes: 1}, {Step: 50, Processes: 1}}, Check: true, Record: true,
	})
	assertPicturesSay(t, sim.Transcript, append(strings.Split(sim.String(), "\n"), "seed 17", "refutes no property")...)

	// The ring starts level, and rests whenever it is level again, so each fault follows a recovery.
	require.Len(t, sim.Recoveries, 3)
	second := 1 + sim.Recoveries[1].Steps
	third := second + 1 + sim.Recoveries[2].Steps
	assert.Equal(t, map[string]int{"recovery-1": 0, "fault-1": 0, "recovery-2": second, "fault-2": second, "recovery-3": third},
		momentRows(t, sim.Transcript))

	path := filepath.Join(t.TempDir(), "run.json")
	require.NoError(t, sim.Transcript.Save(path))
	assert.NotContains(t, read(t, path), "reached", "the file is as it always was")
}

func TestPicturesOfASimulationShowItsViolation(t *testing.T) {
	s := levelling(1)
	s.Properties = append(s.Properties, properties.Closed(properties.Exactly(2, "peak", is(1))))
	sim := simulate(t, s, fuzz.Scenario[int]{Start: []int{1, 0, 0, 0, 0}, Steps: 100, Check: true, Record: true})
	assertPicturesSay(t, sim.Transcript, "VIOLATED  spread: closed:two-peak", "shrunk counterexample", "step 2 breaks closed:two-peak")
	assert.Equal(t, map[string]int{"violation": 1, "unrecovered-1": 2}, momentRows(t, sim.Transcript))
	assert.Contains(t, drawing(t, sim.Transcript.WriteHTML), `id="counterexample"`)
}

func TestPicturesOfAWorstCaseGiveItsFigure(t *testing.T) {
	s := fuzz.Suite[int]{Protocol: protocols.Colouring(), Daemon: ring.Central, Seed: 17}
	w, err := s.Worst(t.Context(), 4, protocols.ColouringLegitimate())
	require.NoError(t, err)
	assertPicturesSay(t, w.Sample, "3 steps in the worst", "One run from the worst start, under the worst strategy: 3 steps.", "seed 17")
	assert.Equal(t, map[string]int{"start": 0, "recovery-1": 3}, momentRows(t, w.Sample))

	s.SearchOnly = true
	w, err = s.Worst(t.Context(), 4, protocols.ColouringLegitimate())
	require.NoError(t, err)
	assertPicturesSay(t, w.Sample, "a lower bound", "the slowest start found")
	assert.NotContains(t, drawing(t, w.Sample.WriteHTML), "the worst start")

	s.Daemon = ring.Synchronous
	w, err = s.Worst(t.Context(), 3, protocols.ColouringLegitimate())
	require.NoError(t, err)
	assertPicturesSay(t, w.Trap, "infinite", "seed 17")
}

func TestAFairTrapSaysWhereAFairActionIsDisabled(t *testing.T) {
	const idle, sent, delivered = 0, 1, 2
	action := func(name string, from, to int) ring.Action[int] {
		return ring.Action[int]{Name: name, Guard: is(from), Do: func(ring.View[int], ring.Coins) int { return to }}
	}
	deliver := action("deliver", sent, delivered)
	deliver.Fair = true
	s := fuzz.Suite[int]{
		Protocol: ring.Protocol[int]{
			Name: "lossy", Overlap: true, Max: func(int) int { return delivered },
			Actions: []ring.Action[int]{action("send", idle, sent), deliver, action("lose", sent, idle)},
		},
		Properties: []properties.Property[int]{properties.Converges(properties.All("delivered", is(delivered)))},
		Daemon:     ring.FairCentral,
		Sizes:      []int{2},
	}
	text := strings.Join(strings.Fields(refute(t, s).String()), " ")
	assert.Regexp(t, `p\d send; → n\d.*p\d lose; → n\d|p\d lose; → n\d.*p\d send; → n\d`, text)
	assert.Contains(t, text, "This daemon is fair")
	assert.Contains(t, text, "The fair action deliver is taken or disabled somewhere, at each process. Disabled: ")
}
