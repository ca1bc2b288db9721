package fuzz

import "github.com/ringcheck/ringcheck/internal/jobs/settings"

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

// applyEnv is [Suite.WithEnv] in place.
func (e *erasedSuite) applyEnv() error {
	s := &e.settings
	return settings.ApplyEnvironment(settings.Fields{
		Seed: &s.Seed, Cases: &s.Cases, Effort: &s.Effort,
		Time: &s.Time, Sizes: &s.Sizes, Shard: (*settings.Share)(&s.Shard),
	})
}

// unusedVariables warns of those among some variables that are set, though a driver
// cannot use them. They are named without their RINGCHECK_.
func unusedVariables(driver string, variables []string) (warnings []string) {
	for _, name := range variables {
		if settings.Getenv(name) != "" {
			warnings = append(warnings, driver+" does not use RINGCHECK_"+name)
		}
	}
	return warnings
}
