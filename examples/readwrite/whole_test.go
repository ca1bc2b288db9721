//go:build whole

package readwrite

import "testing"

// These take seconds, so they run only with go test -tags whole.

func TestEnoughValuesOnARingOfEight(t *testing.T) { suite(enough, 8).Test(t) }

func TestTooFewValuesCycleOnARingOfEight(t *testing.T) { requireCycle(t, 8, enough(8)-1) }
