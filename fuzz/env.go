package fuzz

import (
	"github.com/ringcheck/ringcheck/internal/names"
	"github.com/ringcheck/ringcheck/internal/settings"
)

// The variables that only tests read, without their RINGCHECK_.
const (
	envShrink = settings.Shrink
	envReport = settings.Report
)

// WithEnv returns the suite with the fields that the environment sets:
//
//	RINGCHECK_SEED=7  RINGCHECK_CASES=1000  RINGCHECK_EFFORT=4
//	RINGCHECK_TIME=10m  RINGCHECK_SIZES=3..9  RINGCHECK_SHARD=2/4
//
// A near miss of one of these names is an error. [Suite.Test] calls it.
// [Suite.Run] does not.
func (s Suite[S]) WithEnv() (Suite[S], error) {
	err := settings.ApplyEnvironment(settings.Fields{
		Seed: &s.Seed, Cases: &s.Cases, Effort: &s.Effort,
		Time: &s.Time, Sizes: &s.Sizes, Shard: (*settings.Share)(&s.Shard),
	})
	return s, err
}

// envPrefix returns the settings in force, as they go before a shell command.
func envPrefix() string { return settings.Assignments() }

func shellQuoted(word string) string { return names.ShellQuoted(word) }

func getenv(name string) string { return settings.Getenv(name) }

func fromEnv[T any](name string, field *T, parse func(string) (T, error)) error {
	return settings.Read(name, field, parse)
}

func parseSwitch(text string) (bool, error) { return settings.ParseSwitch(text) }
