package properties

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/ring"
)

// checkTrap checks that the nodes form a trap that the daemon may play, and
// that contains entry. It returns the nodes and each one's successors.
func (k *checker[S]) checkTrap(trap []Node[S], entry position[S]) (nodes []position[S], edges [][]int, err error) {
	nodes, index, err := k.positions(trap)
	if err != nil {
		return nil, nil, err
	}
	if _, ok := index[k.key(entry)]; !ok {
		return nil, nil, errors.New("the trace does not end at a node of the trap")
	}
	edges = make([][]int, len(trap))
	taken := make([][]int, k.n) // actions, by process
	for i, node := range trap {
		if len(node.Picks) == 0 {
			if err := k.expectTerminal(nodes[i].config); err != nil {
				return nil, nil, core.Errorf("%s has no pick, but %w", k.nodeName(i), err)
			}
		}
		for j, pick := range node.Picks {
			choices, err := k.choices(nodes[i].config, node, j)
			if err == nil {
				edges[i], err = k.follow(edges[i], nodes[i], nil, choices, index)
			}
			if err != nil {
				return nil, nil, core.Errorf("at %s, picking %s: %w", k.nodeName(i), pickText(pick), err)
			}
			noteTaken(taken, choices)
		}
	}
	if !reachesAll(edges) || !reachesAll(reversed(edges)) {
		return nil, nil, errors.New("the trap is not strongly connected")
	}
	if k.daemon.fair {
		err = k.expectFair(nodes, taken)
	}
	if k.domain.Layout != nil {
		err = k.expectFairTraffic(trap, nodes)
	}
	return nodes, edges, err
}

func (k *checker[S]) nodeName(i int) string { return core.Numbering(k.domain).TrapNodeName(i) }

// pickText names processes as pictures do.
//
//go:noinline
func pickText(pick []int) string {
	names := make([]string, len(pick))
	for i, p := range pick {
		names[i] = fmt.Sprint("p", p)
	}
	return cmp.Or(strings.Join(names, " "), "nobody")
}

// positions checks each node on its own, and indexes them by key.
func (k *checker[S]) positions(trap []Node[S]) (nodes []position[S], index map[string]int, err error) {
	nodes = make([]position[S], len(trap))
	index = make(map[string]int, len(trap))
	for i, node := range trap {
		if nodes[i].config, err = k.config(node.States); err != nil {
			return nil, nil, core.Errorf("at %s: %w", k.nodeName(i), err)
		}
		nodes[i].counts = counts{}
		for _, c := range node.Counts {
			nodes[i].counts[wait{c.Waiter, c.Actor}] = c.Times
		}
		if len(nodes[i].counts) < len(node.Counts) {
			return nil, nil, core.Errorf("%s lists a count twice", k.nodeName(i))
		}
		key := k.key(nodes[i])
		if twin, ok := index[key]; ok {
			return nil, nil, core.Errorf("%s and %s are the same", k.nodeName(twin), k.nodeName(i))
		}
		index[key] = i
	}
	return nodes, index, nil
}

// choices lists, for each process of a node's j-th pick, one move for each state
// that its action can lead to.
func (k *checker[S]) choices(c ring.Config[S], node Node[S], j int) ([][]ring.Move, error) {
	pick := node.Picks[j]
	if len(node.Actions) > 0 && (len(node.Actions) != len(node.Picks) || len(node.Actions[j]) != len(pick)) {
		return nil, errors.New("the node's Actions do not match its Picks")
	}
	choices := make([][]ring.Move, len(pick))
	for i, p := range pick {
		outcomes, err := k.protocol.Outcomes(c.View(p))
		if err != nil {
			return nil, err
		}
		if len(outcomes) == 0 {
			return nil, core.Errorf("process %d is not enabled", p)
		}
		action := outcomes[0].Action
		if len(node.Actions) > 0 {
			action = node.Actions[j][i]
		} else if action != outcomes[len(outcomes)-1].Action {
			return nil, core.Errorf("process %d has several enabled actions, and the node names none", p)
		}
		seen := map[uint64]bool{}
		for _, o := range outcomes {
			if next, _ := k.domain.Encode(o.Next); o.Action == action && !seen[next] {
				seen[next] = true
				choices[i] = append(choices[i], ring.Move{Process: p, Action: action, Coins: o.Coins})
			}
		}
		if len(choices[i]) == 0 {
			return nil, core.Errorf("the chosen action is not enabled at process %d", p)
		}
	}
	return choices, nil
}

// follow completes a step with every joint outcome of the choices left, and
// appends the nodes that they lead to.
func (k *checker[S]) follow(successors []int, from position[S], step ring.Step, choices [][]ring.Move, index map[string]int) (_ []int, err error) {
	if len(choices) > 0 {
		for _, move := range choices[0] {
			if successors, err = k.follow(successors, from, append(step, move), choices[1:], index); err != nil {
				return nil, err
			}
		}
		return successors, nil
	}
	to, err := k.step(from, step)
	if err != nil {
		return nil, err
	}
	node, ok := index[k.key(to)]
	if !ok {
		return nil, core.Errorf("a step can leave the trap, for %v", to.config)
	}
	return append(successors, node), nil
}

//go:noinline
func noteTaken(taken [][]int, choices [][]ring.Move) {
	for _, moves := range choices {
		if m := moves[0]; !slices.Contains(taken[m.Process], m.Action) {
			taken[m.Process] = append(taken[m.Process], m.Action)
		}
	}
}

// judgeTrap checks that the property fails inside the trap.
func (k *checker[S]) judgeTrap(trap []Node[S], nodes []position[S], edges [][]int) (err error) {
	switch k.spec.Kind {
	case core.Converges, core.Attracts, core.ConvergesIn:
		for i, node := range nodes {
			if err := expect(k.spec.To, node.config, false); err != nil {
				return core.Errorf("at %s: %w", k.nodeName(i), err)
			}
		}
		return nil
	case core.Stabilizes:
		for _, node := range nodes {
			if holds, err := k.spec.To.Holds(core.Config[S](node.config)); err != nil || !holds {
				return err
			}
		}
		return core.Errorf("every node of the trap satisfies %s", k.spec.To.Name)
	case core.Fair:
		var picks [][]int
		for _, node := range trap {
			picks = append(picks, node.Picks...)
		}
		if listsEveryone(picks, k.n) {
			return errors.New("every process acts in the trap")
		}
		return nil
	case core.EventuallyUnique, core.Circulates:
		holders := make([][]int, len(nodes))
		for i, node := range nodes {
			if holders[i], err = k.spec.Atom.Holders(core.Config[S](node.config)); err != nil {
				return err
			}
		}
		if k.spec.Kind == core.EventuallyUnique {
			return expectNoFixedLeader(k.spec.Atom.Name, holders, edges)
		}
		if listsEveryone(holders, k.n) {
			return core.Errorf("every process is %q somewhere in the trap", k.spec.Atom.Name)
		}
		return nil
	case core.Closed, core.Preserves, core.PreservesEach, core.NeverGrows, core.Always, core.NoDeadlock, core.ConvergesWithin:
		return core.Errorf("only a trace can refute %s", k.spec.Name)
	}
	return unknownKind(k.spec.Name)
}

func expectNoFixedLeader(name string, holders, edges [][]int) error {
	for i := range holders {
		changes := func(to int) bool { return !slices.Equal(holders[i], holders[to]) }
		if len(holders[i]) != 1 || slices.ContainsFunc(edges[i], changes) {
			return nil
		}
	}
	return core.Errorf("process %d is the only %q throughout the trap", holders[0][0], name)
}

//go:noinline
func listsEveryone(lists [][]int, n int) bool {
	listed := make([]bool, n)
	for _, p := range slices.Concat(lists...) {
		listed[p] = true
	}
	return !slices.Contains(listed, false)
}

// key is equal for equal positions only. fmt prints a map in key order.
func (k *checker[S]) key(at position[S]) string {
	var key []byte
	for p := range k.n {
		number, _ := k.domain.Encode(at.config.State(p))
		key = binary.AppendUvarint(key, number)
	}
	return string(fmt.Append(key, at.counts))
}

//go:noinline
func reachesAll(edges [][]int) bool {
	seen := map[int]bool{0: true}
	queue := []int{0}
	for i := 0; i < len(queue); i++ {
		for _, to := range edges[queue[i]] {
			if !seen[to] {
				seen[to] = true
				queue = append(queue, to)
			}
		}
	}
	return len(queue) == len(edges)
}

//go:noinline
func reversed(edges [][]int) [][]int {
	back := make([][]int, len(edges))
	for from, successors := range edges {
		for _, to := range successors {
			back[to] = append(back[to], from)
		}
	}
	return back
}
