//go:build bench

package gofuzz

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/ringcheck/ringcheck/bench/internal/catalogue"
	"github.com/ringcheck/ringcheck/bench/internal/plain"
)

// This file does without testify: the fuzzer scans the coverage counters of all
// linked code after every input.

// target returns what [Fuzzer.Run] asked for or, under plain go test, a true claim.
func target(f *testing.F) (t Target, s catalogue.Drivers, asked bool) {
	t = Target{Subject: "dtc-n-2-fair-central", Settings: catalogue.Settings{Sizes: []int{3, 5, 7}}, Patience: plain.UsualPatience}
	spec := os.Getenv(envTarget)
	if spec != "" {
		must(f, json.Unmarshal([]byte(spec), &t))
	}
	e, err := catalogue.Named(t.Subject)
	must(f, err)
	return t, e.Drivers(), spec != ""
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func FuzzSuite(f *testing.F) {
	t, subject, _ := target(f)
	subject.Fuzz(f, t.Settings)
}

func FuzzPlain(f *testing.F) {
	target, subject, asked := target(f)
	harness := subject.Plain(target.Settings)
	limits := plain.Limits{Patience: target.Patience}
	if target.Time > 0 {
		limits.Deadline = time.Now().Add(target.Time)
	}
	note := func(t testing.TB, failure *plain.Failure) {
		if asked {
			journal, err := os.OpenFile(journalFile, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
			must(t, err)
			must(t, errors.Join(json.NewEncoder(journal).Encode(Event{time.Now(), failure}), journal.Close()))
		}
	}
	note(f, nil)

	// A seed that is long enough for a whole start and some picks. One that failed
	// would not be minimized, so it is passed as it stands.
	dice, seed := rand.New(rand.NewPCG(target.Settings.Seed, 0)), make([]byte, 6*slices.Max(target.Settings.Sizes))
	for i := range seed {
		seed[i] = byte(dice.Uint32())
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		if asked && slices.Equal(data, seed) {
			return
		}
		failure, err := harness(plain.Decode(data, target.Settings.Sizes), limits)
		must(t, err)
		if failure != nil {
			note(t, failure)
			t.Errorf("%+v", *failure)
		}
	})
}
