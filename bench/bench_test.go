//go:build bench

package main

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/bench/internal/catalogue"
	"github.com/ringcheck/ringcheck/bench/internal/plain"
	"github.com/ringcheck/ringcheck/fuzz"
)

func TestMain(m *testing.M) {
	serveJob()
	os.Exit(m.Run())
}

func TestEveryFinderFindsAndShrinksAnEasyFault(t *testing.T) {
	for _, kind := range []string{search, test, byRapid, byGopter, plainRapid, plainGopter} {
		j := job{Kind: kind, Subject: "ssctc-m-fixed-at-2", Cap: time.Hour, Shrink: time.Hour, Patience: plain.UsualPatience}
		j.Settings.Sizes = []int{3, 4, 5}
		o, err := j.run(t.Context(), 1)
		require.NoError(t, err)
		assert.Equal(t, []any{true, 4}, []any{o.Found, o.Size}, kind)
	}
}

func TestEveryRivalStopsAtTheCap(t *testing.T) {
	for _, kind := range []string{search, test, plainRapid, plainGopter} {
		j := job{Kind: kind, Subject: "dtc-n-2-fair-central", Cap: 10 * time.Millisecond, Patience: plain.UsualPatience}
		j.Settings.Sizes = []int{31}
		o, err := j.run(t.Context(), 1)
		require.NoError(t, err)
		assert.False(t, o.Found, kind)
	}
}

func TestACellCountsFindsMinimaAndFalseAlarmsApart(t *testing.T) {
	r := row{entries: []catalogue.Entry{{Holds: []int{2}}}, minimum: &fuzz.Transcript{Size: 3, Kind: fuzz.Trace, Steps: 1}}
	outcomes := []outcome{
		{CPU: time.Second},
		{Found: true, Size: 2},
		{Found: true, Size: 3, Steps: 1, CPU: time.Second},
		{Found: true, Size: 3, Steps: 5},
		{Found: true, Size: 4, Steps: 1},
	}
	r.judge(outcomes)
	assert.Equal(t, "3/5, 2.0 s, 1 minimal, 2 not minimal, 1 false", tally(outcomes))
}

func TestFindPrintsTheChosenCells(t *testing.T) {
	var out strings.Builder
	require.NoError(t, runCommand(t.Context(), &out, "-seeds=2", "-only=^ctc-increments$", "-sizes=2..3", "-disguise=none,mirror", "find"))
	assert.Regexp(t, `search, none \| search, mirror \|\n.*\n\| ctc-increments \| 2.*3 \| 2/2, .* \| 2/2, `, out.String())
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

func TestTheProofJobsAreRightOnARingOfThree(t *testing.T) {
	answers := map[string]bool{}
	for _, task := range append(proofTasks, closure) {
		if task.scale == 0 { // it is for all sizes
			continue
		}
		o, err := task.run(t.Context(), 3, 1)
		require.NoError(t, err)
		answers[o.Answer] = true
	}
	want := map[string]bool{
		"14 of 14 proved": true, "7 of 7 proved": true, "5 of 5 proved": true, "proved by exhaustion": true,
		"2.0000": true, "1.3333": true,
	}
	assert.Equal(t, want, answers)
}

func TestBadOptionsAreNamed(t *testing.T) {
	var out strings.Builder
	assert.ErrorContains(t, runCommand(t.Context(), &out, "speed"), `no section "speed"`)
	assert.ErrorContains(t, runCommand(t.Context(), &out, "-seeds=0"), "must be positive")
	assert.Empty(t, out.String())
	assert.ErrorContains(t, runCommand(t.Context(), &out, "-driver=quick", "find"), `no driver "quick"`)
}
