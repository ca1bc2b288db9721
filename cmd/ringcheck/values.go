package main

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/names"
	"github.com/ringcheck/ringcheck/internal/sizes"
	"github.com/ringcheck/ringcheck/ring"
)

// value is a flag's value, read by a function.
type value[T any] struct {
	target *T
	parse  func(string) (T, error)
}

func (v value[T]) Set(text string) (err error) {
	*v.target, err = v.parse(strings.TrimSpace(text))
	return err
}

func (value[T]) String() string { return "" }

func (value[T]) Type() string { return "value" }

var daemons = []string{
	string(ring.Distributed), string(ring.Central), string(ring.Synchronous),
	string(ring.LocallyCentral), string(ring.WeaklyFair), string(ring.Bounded(2)),
}

func parseDaemon(text string) (ring.Daemon, error) {
	lower := strings.ToLower(text)
	d, err := core.ParseDaemon(lower)
	if text == "" || err != nil && !strings.HasPrefix(lower, "bounded:") {
		return "", names.Unknown("daemon", text, daemons)
	}
	return ring.Daemon(d.String()), err
}

func parseSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a seed: a whole number from 0 to 2^64-1", text)
	}
	return seed, nil
}

func atLeast(least int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least {
			return 0, fmt.Errorf("%q is not a whole number from %d up", text, least)
		}
		return n, nil
	}
}

func parseSize(text string) (int, error) {
	all, err := sizes.Parse(text)
	if err != nil {
		return 0, err
	}
	if len(all) > 1 {
		return 0, fmt.Errorf("%q is several sizes: give one", text)
	}
	return all[0], nil
}

func parseTime(text string) (time.Duration, error) {
	if d, err := time.ParseDuration(strings.ToLower(text)); err == nil && d > 0 {
		return d, nil
	}
	return 0, fmt.Errorf("%q is not a length of time such as 90s or 10m", text)
}

var memoryPattern = regexp.MustCompile(`^(\d+(?:\.\d+)?) *([kmgt])i?b?$`)

// parseMemory reads an amount such as 512MiB or 1.5G. Units are powers of 1,024.
func parseMemory(text string) (int64, error) {
	if match := memoryPattern.FindStringSubmatch(strings.ToLower(text)); match != nil {
		amount, err := strconv.ParseFloat(match[1], 64)
		bytes := math.Ldexp(amount, 10*(1+strings.Index("kmgt", match[2])))
		if err == nil && bytes >= 1 && bytes < 1<<62 {
			return int64(bytes), nil
		}
	}
	return 0, fmt.Errorf("%q is not an amount of memory such as 512MiB or 4GiB", text)
}

// parseFault reads STEP or STEP:PROCESSES.
func parseFault(text string) (fuzz.Fault, error) {
	when, howMany, given := strings.Cut(text, ":")
	if !given {
		howMany = "1"
	}
	step, badStep := atLeast(0)(when)
	processes, badCount := atLeast(1)(howMany)
	if badStep != nil || badCount != nil {
		return fuzz.Fault{}, fmt.Errorf("%q is not a fault: write 200:3 to corrupt 3 processes after step 200", text)
	}
	return fuzz.Fault{Step: step, Processes: processes}, nil
}
