package bench

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/bench/plain"
	"github.com/ringcheck/ringcheck/internal/bench/subjects"
)

func TestMain(m *testing.M) {
	ServeJob()
	os.Exit(m.Run())
}

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("under the race detector each process takes a second to exit")
	}
}

var inProcessFinders = []string{"ringcheck", "search-only", "rapid", "gopter"}

func TestEveryFinderFindsAndShrinksAnEasyFault(t *testing.T) {
	for _, kind := range inProcessFinders {
		j := job{Kind: kind, Subject: "ssctc-m-fixed-at-2", Sizes: []int{3, 4, 5}, Seed: 1, Cap: time.Hour, Shrink: time.Hour, Patience: plain.UsualPatience}
		o, err := j.run(t.Context(), 1)
		require.NoError(t, err)
		assert.Equal(t, []any{true, 4}, []any{o.Found, o.Size}, kind)
	}
}

func TestEveryFinderStopsAtTheCap(t *testing.T) {
	skipIfShort(t)
	for _, kind := range inProcessFinders {
		j := job{Kind: kind, Subject: "dtc-n-2-fair-central", Sizes: []int{31}, Seed: 1, Cap: 10 * time.Millisecond, Patience: plain.UsualPatience}
		o, err := j.run(t.Context(), 1)
		require.NoError(t, err)
		assert.False(t, o.Found, kind)
	}
}

func TestACellCountsFindsMinimaAndFalseAlarms(t *testing.T) {
	c := contest{Subject: subjects.Subject{Holds: []int{2}}, sizes: []int{2, 3, 4}}
	outcomes := []outcome{
		{},
		{Found: true, After: time.Second, Size: 2},
		{Found: true, After: time.Millisecond, Size: 3, Steps: 1},
		{Found: true, After: 2 * time.Millisecond, Size: 3, Steps: 5},
		{Found: true, After: time.Second, Size: 4, Steps: 1},
	}
	assert.Equal(t, "3/5, 2 ms, N=3, 1 minimal; 1 false", c.summary(outcomes, &fuzz.Transcript{Size: 3, Kind: fuzz.Trace, Steps: 1}))
	assert.Equal(t, "0/1", c.summary(outcomes[:1], nil))
}

func TestTheAblationHasACellForEachTechnique(t *testing.T) {
	skipIfShort(t)
	var out strings.Builder
	require.NoError(t, Run(t.Context(), &out, Options{Seeds: 2, Cap: time.Hour, Only: "fixed-at-2"}, "ablation"))
	assert.Equal(t, len(techniques), strings.Count(out.String(), "| 2/2, "), out.String())
}

func TestTheScaleTasksDoTheirJobs(t *testing.T) {
	var answers []string
	for _, task := range scaleTasks[:4] {
		answer, err := task.do(t.Context(), 17)
		require.NoError(t, err, task.name)
		answers = append(answers, answer)
	}
	assert.Regexp(t, `^1700 steps; \d+ nodes; violated; passed$`, strings.Join(answers, "; "))
}

func TestThePeersJobsAreRightOnARingOfThree(t *testing.T) {
	skipIfShort(t)
	var answers []string
	for _, task := range peerTasks {
		o, err := task.run(t.Context(), 3, 1)
		require.NoError(t, err)
		answers = append(answers, o.Answer)
	}
	assert.Equal(t, []string{"proved", "proved", "proved", "proved", "15.000000", "proved"}, answers)
}

func TestBadOptionsAreNamed(t *testing.T) {
	var out strings.Builder
	assert.ErrorContains(t, Run(t.Context(), &out, Options{Seeds: 1, Cap: 1}, "speed"), `no section "speed"`)
	assert.ErrorContains(t, Run(t.Context(), &out, Options{Cap: 1}), "must be positive")
	assert.Empty(t, out.String())
}
