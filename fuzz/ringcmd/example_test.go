package ringcmd_test

import (
	"context"
	"fmt"
	"os"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/fuzz/ringcmd"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// maximum has each process copy a larger value from its left.
func maximum() fuzz.Suite[int] {
	return fuzz.Suite[int]{
		Protocol: ring.Protocol[int]{
			Name: "maximum",
			Max:  func(int) int { return 2 },
			Actions: []ring.Action[int]{{
				Name:  "copy",
				Guard: func(v ring.View[int]) bool { return v.Left() > v.Self() },
				Do:    func(v ring.View[int], _ ring.Coins) int { return v.Left() },
			}},
		},
		Properties: []properties.Property[int]{properties.Converges(agreed())},
		Sizes:      []int{3, 4, 5},
	}
}

func agreed() properties.Predicate[int] {
	return properties.All("agree", func(v ring.View[int]) bool { return v.Left() == v.Self() })
}

// This is the whole of a main function.
func ExampleMain() {
	ringcmd.Main(ringcmd.For(maximum(), agreed()))
}

func Example() {
	protocol := ringcmd.For(maximum(), agreed()).WithSummary("Agreement on the largest value")
	code := ringcmd.Run(context.Background(), []string{"maximum", "list"}, os.Stdout, os.Stderr, protocol)
	fmt.Println("exit", code)
	// Output:
	// maximum       Agreement on the largest value
	//   daemon      distributed
	//   states      3 (2 bits) at N=3, 3 (2 bits) at N=4, 3 (2 bits) at N=5
	//   claims      converges:all-agree
	//   predicates  all-agree
	//   marks       agree
	// exit 0
}
