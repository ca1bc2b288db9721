package fuzz_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ringcheck/ringcheck/internal/jobs/settings"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// The checker refuses the picks of a daemon that it was not told about.
func TestTheCheckerKnowsEveryDaemon(t *testing.T) {
	leavesZero := doing(1, func(view, ring.Coins) int { return 1 })
	for _, daemon := range settings.Daemon.Choices {
		s := suiteOf(leavesZero, []int{3}, properties.Closed(properties.All("zero", is(0))))
		s.Daemon = ring.Daemon(daemon)
		assert.Equal(t, 1, refute(t, s).Steps, daemon)
	}
}
