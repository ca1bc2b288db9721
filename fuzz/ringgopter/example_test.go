package ringgopter_test

import (
	"fmt"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/prop"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/fuzz/ringgopter"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
)

var suite = fuzz.Suite[protocols.Token]{
	Protocol:   protocols.DTC(),
	Properties: []properties.Property[protocols.Token]{properties.NoDeadlock[protocols.Token]()},
	Sizes:      []int{3, 4, 5, 6, 7},
	Cases:      100,
}

func TestDTC(t *testing.T) { ringgopter.Check(t, suite) }

// A false belief, that one process moves at a time, shrinks to the smallest ring.
func ExampleCases() {
	oneAtATime := prop.ForAll(func(c fuzz.Case[protocols.Token]) (bool, error) {
		run, err := suite.Try(c)
		for _, step := range run.Steps {
			if len(step) > 1 {
				return false, err
			}
		}
		return true, err
	}, ringgopter.Cases(suite))

	result := oneAtATime.Check(gopter.DefaultTestParametersWithSeed(1))
	fmt.Println(result.Status, "on a ring of", len(result.Args[0].Arg.(fuzz.Case[protocols.Token]).Start))
	// Output: FAILED on a ring of 3
}
