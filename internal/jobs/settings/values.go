package settings

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/names"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/ring"
)

var (
	// plainDaemons take no parameter.
	plainDaemons = daemon.Names()
	daemons      = slices.Concat(plainDaemons, []string{string(ring.Bounded(2))})
)

// ParseDaemon reads a daemon's name, in any letter case.
func ParseDaemon(text string) (ring.Daemon, error) {
	lower := strings.ToLower(text)
	d, err := daemon.Parse(lower)
	if text == "" || err != nil && !strings.HasPrefix(lower, "bounded:") {
		return "", names.Unknown("daemon", text, daemons)
	}
	return ring.Daemon(d.String()), err
}

func formatDaemon(d ring.Daemon) string { return string(d) }

func parseSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a seed: a whole number from 0 to 2^64-1", text)
	}
	return seed, nil
}

func formatSeed(seed uint64) string { return strconv.FormatUint(seed, 10) }

// AtLeast returns a reader of whole numbers from least up.
func AtLeast(least int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least {
			return 0, fmt.Errorf("%q is not a whole number from %d up", text, least)
		}
		return n, nil
	}
}

// ParseSwitch reads 1, 0, true or false, in any letter case.
func ParseSwitch(text string) (bool, error) {
	on, err := strconv.ParseBool(strings.ToLower(text))
	if err != nil {
		return false, fmt.Errorf("%q is neither 1 nor 0", text)
	}
	return on, nil
}

func parseTime(text string) (time.Duration, error) {
	d, err := time.ParseDuration(strings.ToLower(text))
	if err != nil || d <= 0 {
		return 0, fmt.Errorf("%q is not a length of time such as 90s or 10m", text)
	}
	return d, nil
}

// parseShard reads a shard written as 2/4.
func parseShard(text string) (report.Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, badIndex := strconv.Atoi(strings.TrimSpace(before))
	count, badCount := strconv.Atoi(strings.TrimSpace(after))
	if badIndex != nil || badCount != nil || count < 1 {
		return report.Shard{}, fmt.Errorf("shard %q: write it as 2/4, the second of four", text)
	}
	shard := report.Shard{Index: index, Count: count}
	return shard, shard.Validate()
}

// memoryUnits are the powers of 1,024, from the first.
const memoryUnits = "KMGT"

var memoryPattern = regexp.MustCompile(`^(\d+(?:\.\d+)?) *([` + memoryUnits + `])I?B?$`)

// parseMemory reads an amount such as 512MiB or 1.5G.
func parseMemory(text string) (int64, error) {
	if match := memoryPattern.FindStringSubmatch(strings.ToUpper(text)); match != nil {
		amount, err := strconv.ParseFloat(match[1], 64)
		bytes := math.Ldexp(amount, 10*(1+strings.Index(memoryUnits, match[2])))
		if err == nil && bytes >= 1 && bytes < 1<<62 {
			return int64(bytes), nil
		}
	}
	return 0, fmt.Errorf("%q is not an amount of memory such as 512MiB or 4GiB", text)
}

func formatMemory(bytes int64) string { return fmt.Sprintf("%.6gMiB", float64(bytes)/(1<<20)) }
