//go:build bench

package tasks

import (
	"context"
	"fmt"
	"math"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// wideSuite is the K-state ring on two full uint64s. Its root never repeats a state.
func wideSuite() fuzz.Suite[[2]uint64] {
	type state = [2]uint64
	privileged := func(v ring.View[state]) bool { return (v.Self() == v.Left()) == (v.Role() == 1) }
	move := func(v ring.View[state], _ ring.Coins) state {
		if v.Role() == 1 {
			return state{v.Self()[0] + 1, v.Self()[1] - 1}
		}
		return v.Left()
	}
	return fuzz.Suite[state]{
		Protocol: ring.Protocol[state]{
			Name: "wide", Role: ring.Rooted,
			Max:     func(int) state { return state{math.MaxUint64, math.MaxUint64} },
			Actions: []ring.Action[state]{{Name: "move", Guard: privileged, Do: move}},
		},
		Properties: []properties.Property[state]{properties.Converges(properties.Exactly(1, "privilege", privileged))},
	}
}

// SimulateWide simulates a ring of 4 with wide states, and meets a new one every four steps.
func SimulateWide(ctx context.Context, steps int) (string, error) {
	sim, err := wideSuite().Simulate(ctx, fuzz.Scenario[[2]uint64]{Size: 4, Steps: steps, Check: true})
	return fmt.Sprint(sim.Steps, " steps"), err
}

// SearchWide checks that a ring of 16 with wide states converges, with some cases.
func SearchWide(ctx context.Context, cases int) (string, error) {
	suite := wideSuite()
	suite.Sizes = []int{16}
	suite.Cases = cases
	report, err := suite.Run(ctx)
	return string(report.Verdict()), err
}
