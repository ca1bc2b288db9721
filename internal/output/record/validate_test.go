package record

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestValidateNamesEachDisagreement(t *testing.T) {
	pick := func(d *Document) *Pick { return &d.Trap[0].Picks[0] }
	for want, damage := range map[string]func(d *Document){
		`version: there is no format version 0`:                         func(d *Document) { d.Version = 0 },
		`kind: "loop" is not trace, trap or run`:                        func(d *Document) { d.Kind = "loop" },
		`trap: the kind is trace, which has no nodes`:                   func(d *Document) { d.Kind = Trace },
		`trap: the kind is trap, but there are no nodes`:                func(d *Document) { d.Trap = nil },
		`protocol: the name is empty`:                                   func(d *Document) { d.Protocol = "" },
		`property: a trap must name the property that it breaks`:        func(d *Document) { d.Property = "" },
		`size: a ring has at least 2 processes, not 1`:                  func(d *Document) { d.Size = 1 },
		`roles: has length 1, but the size is 2`:                        func(d *Document) { d.Roles = []int{1} },
		`variables[1]: duplicate name "Weak.T"`:                         func(d *Document) { d.Variables[1].Name = "Weak.T" },
		`variables[1].labels: 2 is above 1, the max of variable "Lamp"`: func(d *Document) { d.Variables[1].Labels[2] = "dim" },
		`actions[1]: duplicate name "A"`:                                func(d *Document) { d.Actions[1] = "A" },
		`marks: the first must be "enabled"`:                            func(d *Document) { d.Marks = nil },
		`marks[1]: duplicate name "enabled"`:                            func(d *Document) { d.Marks[1] = Enabled },

		`start.states: has length 2, but the size is 3`:                            func(d *Document) { d.Size = 3 },
		`start.states[1]: has length 1, but "variables" has length 2`:              func(d *Document) { d.Start.States[1] = State{0} },
		`start.marks: unknown mark "leader": "marks" does not list it`:             func(d *Document) { d.Start.Marks["leader"] = []int{0} },
		`start.marks.token[0]: process -1 is outside 0..1`:                         func(d *Document) { d.Start.Marks["token"] = []int{-1} },
		`steps[0].toggled.token[1]: process 0 follows 0, but the list must ascend`: func(d *Document) { d.Steps[0].Toggled = Toggles{{"token", []int{0, 0}}} },

		`steps[0].moves: a step needs at least one move`:                              func(d *Document) { d.Steps[0].Moves = nil },
		`steps[0].fault: only a run may have faults, not a trap`:                      func(d *Document) { d.Steps[0].Fault = true },
		`steps[0].moves[0]: a fault has no action and no coins`:                       func(d *Document) { d.Kind, d.Trap, d.Steps[0].Fault = Run, nil, true },
		`steps[0].moves[1].process: process 2 is outside 0..1`:                        func(d *Document) { d.Steps[0].Moves[1].Process = 2 },
		`steps[0].moves[1].process: process 0 moves twice in one step`:                func(d *Document) { d.Steps[0].Moves[1].Process = 0 },
		`steps[0].moves[1].action: the action is missing`:                             func(d *Document) { d.Steps[0].Moves[1].Action = "" },
		`steps[0].moves[1].action: unknown action "C": "actions" does not list it`:    func(d *Document) { d.Steps[0].Moves[1].Action = "C" },
		`steps[0].moves[0].coins[0]: a coin cannot give -1`:                           func(d *Document) { d.Steps[0].Moves[0].Coins[0] = -1 },
		`steps[0].moves[0].state[1]: 2 is above 1, the max of variable "Lamp"`:        func(d *Document) { d.Steps[0].Moves[0].State = State{0, 2} },
		`trap[1].states: has length 1, but the size is 2`:                             func(d *Document) { d.Trap[1].States = d.Trap[1].States[:1] },
		`trap[1].counts[0]: process 1 cannot wait for itself`:                         func(d *Document) { d.Trap[1].Counts[0].Actor = 1 },
		`trap[1].counts[0].actor: process 5 is outside 0..1`:                          func(d *Document) { d.Trap[1].Counts[0].Actor = 5 },
		`trap[1].counts[0].times: a listed count is at least 1, not 0`:                func(d *Document) { d.Trap[1].Counts[0].Times = 0 },
		`trap[1].counts[1]: duplicate count for waiter 1 and actor 0`:                 func(d *Document) { d.Trap[1].Counts = []Count{{1, 0, 1}, {1, 0, 2}} },
		`trap[1].picks[0].processes[1]: process 0 moves twice in one step`:            func(d *Document) { d.Trap[1].Picks[0].Processes[1] = 0 },
		`trap[0].picks[0].processes: a pick needs at least one process`:               func(d *Document) { pick(d).Processes = nil },
		`trap[0].picks[0].actions: has length 0, but "processes" has length 1`:        func(d *Document) { pick(d).Actions = nil },
		`trap[0].picks[0].actions[0]: unknown action "C": "actions" does not list it`: func(d *Document) { pick(d).Actions[0] = "C" },

		`trap[0].picks[0].outcomes: the probabilities sum to 0.25, not 1: an outcome is missing`: func(d *Document) { pick(d).Outcomes = pick(d).Outcomes[:1] },
		`trap[0].picks[0].outcomes: the probabilities sum to 1.25, not 1`:                        func(d *Document) { pick(d).Outcomes[0].Probability = 0.5 },
		`trap[0].picks[0].outcomes[0].probability: NaN is not above 0 and at most 1`:             func(d *Document) { pick(d).Outcomes[0].Probability = math.NaN() },
		`trap[0].picks[0].outcomes[1].to: node 2 is outside the trap's 0..1`:                     func(d *Document) { pick(d).Outcomes[1].To = 2 },
		`trap[0].picks[0].outcomes[1].to: an earlier outcome already leads to node 0`:            func(d *Document) { pick(d).Outcomes[1].To = 0 },
		`trap[0].picks[0].outcomes[1].coins: has length 0, but "processes" has length 1`:         func(d *Document) { pick(d).Outcomes[1].Coins = nil },
		`trap[0].picks[0].outcomes[1].coins[0][0]: a coin cannot give -2`:                        func(d *Document) { pick(d).Outcomes[1].Coins[0][0] = -2 },
	} {
		d := decoded(t, sample(t))
		damage(d)
		assert.EqualError(t, d.Validate(), want)
	}
}

func TestARunNeedsNoProperty(t *testing.T) {
	d := decoded(t, sample(t))
	d.Kind, d.Property, d.Trap = Run, "", nil
	assert.NoError(t, d.Validate())
}
