package scratch

import (
	"context"
	"fmt"
	"log"
	"testing"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Self-stabilization is convergence and closure. Left to itself a suite checks
// rings of 2 to 64, under the distributed daemon.
var suite = fuzz.Suite[State]{
	Protocol: Protocol(),
	Properties: []properties.Property[State]{
		properties.Converges(Legitimate()),
		properties.Closed(Legitimate()),
	},
	Sizes: []int{2, 3, 4, 5, 6, 7, 8, 31, 64},
	Cases: 100,
}

// go test -v says which sizes were proved, and how much was tried on the rest.
func TestHeads(t *testing.T) { suite.Test(t) }

// go test -fuzz FuzzHeads lets Go's fuzzer steer the same cases.
func FuzzHeads(f *testing.F) { suite.Fuzz(f) }

// The first draft had no coin, and this is what ringcheck made of it. A test
// would also save the counterexample, and replay it from then on.
func Example_withoutTheCoin() {
	draft := suite
	draft.Protocol = Protocol()
	draft.Protocol.Actions[1].Do = func(view, ring.Coins) State { return State{Head: false} }

	report, err := draft.Run(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	result := report.Results[0]
	cx := result.Counterexample // printing it draws it
	fmt.Printf("%s is %s: a %s of %d configurations on a ring of %d\n", result.Property, result.Verdict, cx.Kind, cx.Nodes, cx.Size)
	// Output: converges:legitimate is violated: a trap of 2 configurations on a ring of 2
}
