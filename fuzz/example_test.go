package fuzz_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// A process that has its left neighbour's colour takes the next one. If the daemon
// may move all of them at once, that never ends.
func Example() {
	clash := func(v ring.View[int]) bool { return v.Self() == v.Left() }
	suite := fuzz.Suite[int]{
		Protocol: ring.Protocol[int]{
			Name: "colouring",
			Max:  func(int) int { return 2 },
			Actions: []ring.Action[int]{{
				Name:  "next",
				Guard: clash,
				Do:    func(v ring.View[int], _ ring.Coins) int { return (v.Self() + 1) % 3 },
			}},
		},
		Properties: []properties.Property[int]{properties.Converges(properties.Exactly(0, "clash", clash))},
	}
	report, err := suite.Run(context.Background()) // in a test: suite.Test(t)
	if err != nil {
		log.Fatal(err)
	}
	cx := report.Results[0].Counterexample
	fmt.Printf("%s: a %s of %d configurations on a ring of %d; minimal: %t\n", report.Verdict(), cx.Kind, cx.Nodes, cx.Size, cx.Minimal)
	// Output: violated: a trap of 3 configurations on a ring of 2; minimal: true
}

func ExampleSuite_Prove() {
	suite := fuzz.Suite[int]{
		Protocol:   protocols.KState(),
		Properties: []properties.Property[int]{properties.Converges(protocols.KStateOnePrivilege())},
		Sizes:      []int{3, 4, 5},
	}
	report, err := suite.Prove(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(report.Results[0])
	// Output:
	// proved    kstate: converges:one-privilege under the distributed daemon
	//           - proved at N=3..5 by exhaustion
	//           - no proof for all sizes: the domains change with N
}

func ExampleSuite_Worst() {
	suite := fuzz.Suite[protocols.Privilege]{Protocol: protocols.CTC(), Daemon: ring.Bounded(1)}
	worst, err := suite.Worst(context.Background(), 5, protocols.CTCOnePrivilege())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f expected steps; exact: %t\n", worst.Expected, worst.Exact)
	// Output: 12.2578 expected steps; exact: true
}

func ExampleSuite_LeastProbability() {
	suite := fuzz.Suite[protocols.Privilege]{Protocol: protocols.CTC(), Daemon: ring.Bounded(1)}
	anywhere := properties.And[protocols.Privilege]()
	fmt.Println(suite.LeastProbability(context.Background(), 3, anywhere, protocols.CTCOnePrivilege(), 2))
	// Output: 0.75 <nil>
}

// A case spells out a start and the first picks. The run is there for your own
// assertions.
func ExampleSuite_Try() {
	suite := fuzz.Suite[int]{
		Protocol:   protocols.KState(),
		Properties: []properties.Property[int]{properties.Closed(protocols.KStateOnePrivilege())},
	}
	run, err := suite.Try(fuzz.Case[int]{
		Start:    []int{0, 2, 1},
		Picks:    [][]int{{2}},
		Strategy: fuzz.Strategy{Tactic: fuzz.Everyone},
		Steps:    3,
	})
	if err != nil {
		log.Fatal(err)
	}
	for step, c := range run.Configs() {
		fmt.Println(step, c.States())
	}
	// Output:
	// 0 [0 2 1]
	// 1 [0 2 2]
	// 2 [0 0 2]
	// 3 [0 0 0]
}

func ExampleSuite_Simulate() {
	suite := fuzz.Suite[int]{
		Protocol:   protocols.KState(),
		Properties: []properties.Property[int]{properties.Converges(protocols.KStateOnePrivilege())},
	}
	sim, err := suite.Simulate(context.Background(), fuzz.Scenario[int]{
		Size: 9, Steps: 400, Check: true, Faults: []fuzz.Fault{{Step: 200, Processes: 3}},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range sim.Recoveries {
		fmt.Printf("after step %d, %s is reached: %t\n", r.From, r.Predicate, r.Reached)
	}
	// Output:
	// after step 0, one-privilege is reached: true
	// after step 200, one-privilege is reached: true
}

// Closure alone does not notice a ring that stands still.
func ExampleSuite_Mutate() {
	suite := fuzz.Suite[protocols.Privilege]{
		Protocol:   protocols.CTC(),
		Properties: []properties.Property[protocols.Privilege]{properties.Closed(protocols.CTCOnePrivilege())},
		Sizes:      []int{2, 3, 4},
	}
	mutation, err := suite.Mutate(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mutation.Survivors()[0].Change)
	// Output: action A is dropped
}

func ExampleDiff() {
	before := protocols.KState()
	after := protocols.KState()
	after.Actions[0].Do = func(ring.View[int], ring.Coins) int { return 1 }
	difference, err := fuzz.Diff(context.Background(), before, after, 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(difference.Views[0])
	// Output:
	// view (N=2, left=1, self=1, right=1, role=1)
	//   before: increment gives 0 with probability 1
	//   after:  increment gives 1 with probability 1
}

// Each shard would run on a machine of its own, and send its report as JSON.
func ExampleMerge() {
	suite := fuzz.Suite[protocols.Token]{
		Protocol:   protocols.DTC(),
		Properties: []properties.Property[protocols.Token]{properties.NoDeadlock[protocols.Token]()},
		Sizes:      []int{41},
		Cases:      100,
		SearchOnly: true, // a proof would leave the shards nothing to share out
	}
	var reports []fuzz.Report
	for i := range 2 {
		suite.Shard = fuzz.Shard{Index: i + 1, Count: 2}
		report, err := suite.Run(context.Background())
		if err != nil {
			log.Fatal(err)
		}
		reports = append(reports, report)
	}
	merged, err := fuzz.Merge(reports...)
	fmt.Println(merged.Verdict(), merged.Results[0].Cases, err)

	_, err = fuzz.Merge(reports[0])
	fmt.Println(err)
	// Output:
	// passed 100 <nil>
	// dtc: no-deadlock under the distributed daemon: shard 2/2 is missing
}
