package ringrapid_test

import (
	"fmt"
	"log"
	"testing"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/fuzz/ringrapid"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
)

var suite = fuzz.Suite[protocols.Token]{
	Protocol:   protocols.DTC(),
	Properties: []properties.Property[protocols.Token]{properties.NoDeadlock[protocols.Token]()},
	Sizes:      []int{5},
}

func TestDTC(t *testing.T) { ringrapid.Check(t, suite) }

// In a test, draw with cases.Draw(t, "case") inside rapid.Check.
func ExampleCases() {
	cases := ringrapid.Cases(suite)
	c := cases.Example(1)
	c.Steps = 10
	run, err := suite.Try(c)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("ring of %d, %d steps, violated: %t\n", len(c.Start), len(run.Steps), run.Violated != "")
	// Output: ring of 5, 10 steps, violated: false
}
