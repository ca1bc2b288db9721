// Package settings holds what a suite is checked with, and the one table of what a
// user may change from outside: by a flag of the command, or by a variable under it
// and under go test.
package settings

import (
	"fmt"
	"time"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/ring"
)

// Settings are the fields of a fuzz.Suite that do not depend on the state type. They
// are documented there.
type Settings struct {
	Daemon     ring.Daemon
	Sizes      []int
	Seed       uint64
	Cases      int
	Effort     int
	Time       time.Duration
	Shard      report.Shard
	SearchOnly bool
	Memory     int64
	Progress   func(report.Progress)

	// AllSizes, which only the command prove sets, asks for every size that the protocol
	// supports, in place of Sizes.
	AllSizes bool
}

// MaxCases is the most cases that a suite may ask for at each size.
const MaxCases = 1_000_000_000

// Validate rejects values that mean nothing.
func (s Settings) Validate() error {
	names := [...]string{"Cases", "Effort", "Time", "Memory"}
	for i, value := range [...]int64{int64(s.Cases), int64(s.Effort), int64(s.Time), s.Memory} {
		if value < 0 {
			return fmt.Errorf("the suite's %s is negative", names[i])
		}
	}
	if s.Cases > MaxCases {
		return fmt.Errorf("%d cases are past the limit of %d", s.Cases, MaxCases)
	}
	return s.Shard.Validate()
}

// Sharded reports whether only a share of the cases is to run.
func (s Settings) Sharded() bool { return s.Shard != (report.Shard{}) }

// Tell passes on how the work is going, if anybody listens.
func (s Settings) Tell(p report.Progress) {
	if s.Progress != nil {
		s.Progress(p)
	}
}
