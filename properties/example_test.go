package properties_test

import (
	"fmt"

	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// Mutual exclusion is one predicate and three properties.
func Example() {
	privileged := func(v ring.View[int]) bool { return v.Self() == v.Left() }
	one := properties.Exactly(1, "privilege", privileged)
	for _, p := range []properties.Property[int]{
		properties.Converges(one),
		properties.Closed(one),
		properties.Circulates("privilege", privileged),
	} {
		fmt.Println(p.Name())
	}
	// Output:
	// converges:one-privilege
	// closed:one-privilege
	// circulates:privilege
}

func ExampleAnd() {
	legitimate := properties.And(
		properties.Exactly(1, "leader", func(v ring.View[int]) bool { return v.Self() == 0 }),
		properties.All("rising", func(v ring.View[int]) bool { return v.Self() == (v.Left()+1)%v.N() }),
	).Named("legitimate")

	var p ring.Protocol[int]
	fmt.Println(legitimate.Holds(p.Config(2, 0, 1)), legitimate.Holds(p.Config(0, 2, 1)))
	// Output: true false
}

// If all its processes act at once, the greedy colouring of a ring of three goes
// back and forth for ever. The central daemon cannot play that trap.
func ExampleClaim_Confirm() {
	everyone := [][]int{{0, 1, 2}}
	trap := properties.Counterexample[int]{
		Start: []int{0, 0, 0},
		Trap: []properties.Node[int]{
			{States: []int{0, 0, 0}, Picks: everyone},
			{States: []int{1, 1, 1}, Picks: everyone},
		},
	}
	claim := properties.Claim[int]{
		Protocol: protocols.Colouring(),
		Property: properties.Converges(protocols.ColouringLegitimate()),
	}
	fmt.Println(claim.Confirm(trap))

	claim.Daemon = ring.Central
	fmt.Println(claim.Confirm(trap))
	// Output:
	// <nil>
	// at n0, picking p0 p1 p2: the central daemon may pick only one process
}
