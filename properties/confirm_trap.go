package properties

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/ring"
)

// checkTrap checks that the nodes form a trap that the daemon may play, and
// that contains entry. It returns the nodes and each one's successors.
func (k checker[S]) checkTrap(trap []Node[S], entry position[S]) (nodes []position[S], edges [][]int, err error) {
	nodes, edges = make([]position[S], len(trap)), make([][]int, len(trap))
	index := make(map[string]int, len(trap))
	for i, node := range trap {
		if nodes[i].config, err = k.config(node.States); err != nil {
			return nil, nil, fmt.Errorf("node %d: %w", i, err)
		}
		nodes[i].counts = map[wait]int{}
		for _, c := range node.Counts {
			nodes[i].counts[wait{c.Waiter, c.Actor}] = c.Times
		}
		if len(nodes[i].counts) < len(node.Counts) {
			return nil, nil, fmt.Errorf("node %d lists a count twice", i)
		}
		key := k.key(nodes[i])
		if twin, ok := index[key]; ok {
			return nil, nil, fmt.Errorf("nodes %d and %d are the same", twin, i)
		}
		index[key] = i
	}
	if _, ok := index[k.key(entry)]; !ok {
		return nil, nil, errors.New("the trace does not end at a node of the trap")
	}
	for i, node := range trap {
		if len(node.Picks) == 0 {
			if err := k.expectTerminal(nodes[i].config); err != nil {
				return nil, nil, fmt.Errorf("node %d has no pick, but %w", i, err)
			}
		}
		for _, pick := range node.Picks {
			successors, err := k.successors(nodes[i], pick, index)
			if err != nil {
				return nil, nil, fmt.Errorf("node %d, pick %v: %w", i, pick, err)
			}
			edges[i] = append(edges[i], successors...)
		}
	}
	if !reachesAll(edges) || !reachesAll(reversed(edges)) {
		return nil, nil, errors.New("the trap is not strongly connected")
	}
	if k.daemon.Kind == core.WeaklyFair {
		err = k.expectWeaklyFair(trap, nodes)
	}
	return nodes, edges, err
}

// successors takes a pick with every joint outcome of its coins.
func (k checker[S]) successors(from position[S], pick []int, index map[string]int) (successors []int, err error) {
	choices := make([][]ring.Move, len(pick))
	for i, p := range pick {
		if choices[i], err = k.moves(from.config, p); err != nil {
			return nil, err
		}
	}
	step := make(ring.Step, len(pick))
	var choose func(i int) error
	choose = func(i int) error {
		if i < len(step) {
			for _, step[i] = range choices[i] {
				if err := choose(i + 1); err != nil {
					return err
				}
			}
			return nil
		}
		to, err := k.step(from, step)
		if err != nil {
			return err
		}
		node, ok := index[k.key(to)]
		if !ok {
			return fmt.Errorf("a step can leave the trap, for %v", to.config)
		}
		successors = append(successors, node)
		return nil
	}
	err = choose(0)
	return successors, err
}

// moves lists one move of process p for each state that it can move to.
func (k checker[S]) moves(c ring.Config[S], p int) (moves []ring.Move, err error) {
	outcomes, err := k.protocol.Outcomes(c.View(p))
	if err == nil && len(outcomes) == 0 {
		err = fmt.Errorf("process %d is not enabled", p)
	}
	seen := map[S]bool{}
	for _, o := range outcomes {
		if !seen[o.Next] {
			seen[o.Next] = true
			moves = append(moves, ring.Move{Process: p, Action: o.Action, Coins: o.Coins})
		}
	}
	return moves, err
}

// judgeTrap checks that the property fails inside the trap.
func (k checker[S]) judgeTrap(trap []Node[S], nodes []position[S], edges [][]int) error {
	switch k.spec.Kind {
	case core.Converges, core.Attracts:
		for i, node := range nodes {
			if err := expect(k.spec.To, node.config, false); err != nil {
				return fmt.Errorf("node %d: %w", i, err)
			}
		}
		return nil
	case core.Fair:
		if !slices.Contains(k.actors(trap), false) {
			return errors.New("every process acts in the trap")
		}
		return nil
	case core.EventuallyUnique, core.Circulates:
		return k.judgeHolders(nodes, edges)
	}
	return fmt.Errorf("only a trace can refute %s", k.spec.Name)
}

func (k checker[S]) judgeHolders(nodes []position[S], edges [][]int) (err error) {
	holders, everHolds := make([][]int, len(nodes)), map[int]bool{}
	for i, node := range nodes {
		if holders[i], err = k.spec.Atom.Holders(core.Config[S](node.config)); err != nil {
			return err
		}
		for _, p := range holders[i] {
			everHolds[p] = true
		}
	}
	if k.spec.Kind == core.Circulates {
		if len(everHolds) == k.n {
			return fmt.Errorf("every process is %q somewhere in the trap", k.spec.Atom.Name)
		}
		return nil
	}
	for i := range nodes {
		changes := func(to int) bool { return !slices.Equal(holders[i], holders[to]) }
		if len(holders[i]) != 1 || slices.ContainsFunc(edges[i], changes) {
			return nil
		}
	}
	return fmt.Errorf("process %d is the only %q throughout the trap", holders[0][0], k.spec.Atom.Name)
}

// actors says which processes are picked somewhere in the trap.
func (k checker[S]) actors(trap []Node[S]) []bool {
	acts := make([]bool, k.n)
	for _, node := range trap {
		for _, p := range slices.Concat(node.Picks...) {
			acts[p] = true
		}
	}
	return acts
}

// key is equal for equal positions only. fmt prints a map in key order.
func (k checker[S]) key(at position[S]) string {
	var key []byte
	for p := range k.n {
		number, _ := k.domain.Encode(at.config.State(p))
		key = binary.AppendUvarint(key, number)
	}
	return string(fmt.Append(key, at.counts))
}

func reachesAll(edges [][]int) bool {
	seen, queue := map[int]bool{0: true}, []int{0}
	for i := 0; i < len(queue); i++ {
		for _, to := range edges[queue[i]] {
			if !seen[to] {
				seen[to], queue = true, append(queue, to)
			}
		}
	}
	return len(queue) == len(edges)
}

func reversed(edges [][]int) [][]int {
	back := make([][]int, len(edges))
	for from, successors := range edges {
		for _, to := range successors {
			back[to] = append(back[to], from)
		}
	}
	return back
}
