package fuzz

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/ringcheck/ringcheck/internal/names"
	"github.com/ringcheck/ringcheck/internal/sizes"
)

// The variables that only tests read, without their RINGCHECK_.
const (
	envShrink = "SHRINK"
	envReport = "REPORT"
)

// WithEnv returns the suite with the fields that the environment sets:
//
//	RINGCHECK_SEED=7  RINGCHECK_CASES=1000  RINGCHECK_EFFORT=4
//	RINGCHECK_TIME=10m  RINGCHECK_SIZES=3..9  RINGCHECK_SHARD=2/4
//
// A near miss of one of these names is an error. [Suite.Test] calls it.
// [Suite.Run] does not.
func (s Suite[S]) WithEnv() (Suite[S], error) {
	err := errors.Join(
		names.CheckEnvironment(),
		fromEnv("SEED", &s.Seed, parseSeed),
		fromEnv("CASES", &s.Cases, parseCount),
		fromEnv("EFFORT", &s.Effort, parseCount),
		fromEnv("TIME", &s.Time, parseTime),
		fromEnv("SIZES", &s.Sizes, sizes.Parse),
		fromEnv("SHARD", &s.Shard, ParseShard),
	)
	return s, err
}

// envPrefix returns the settings in force, as they go before a shell command.
func envPrefix() (prefix string) {
	for _, name := range [...]string{"SEED", "CASES", "EFFORT", "TIME", "SIZES", "SHARD"} {
		if value := getenv(name); value != "" {
			prefix += fmt.Sprintf("RINGCHECK_%s=%s ", name, shellQuoted(value))
		}
	}
	return prefix
}

func shellQuoted(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

func getenv(name string) string { return strings.TrimSpace(os.Getenv("RINGCHECK_" + name)) }

func fromEnv[T any](name string, field *T, parse func(string) (T, error)) (err error) {
	if text := getenv(name); text != "" {
		if *field, err = parse(text); err != nil {
			return fmt.Errorf("RINGCHECK_%s: %w", name, err)
		}
	}
	return nil
}

func parseSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number from 0 to 2^64-1", text)
	}
	return seed, nil
}

func parseCount(text string) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 {
		return 0, fmt.Errorf("%q is not a whole number from 1 up", text)
	}
	return count, nil
}

func parseSwitch(text string) (bool, error) {
	on, err := strconv.ParseBool(text)
	if err != nil {
		return false, fmt.Errorf("%q is neither 1 nor 0", text)
	}
	return on, nil
}

func parseTime(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return 0, fmt.Errorf("%q is not a length of time such as 90s or 10m", text)
	}
	return d, nil
}
