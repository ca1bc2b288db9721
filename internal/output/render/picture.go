package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/output/record"
)

const noNode = -1

// picture is a valid document with what every kind of drawing derives from it.
type picture struct {
	*record.Document
	captions  []string
	moments   []moment // by row
	variables []string // as shown
	marks     []mark   // those with a symbol
	bits      map[string]markSet
	faults    int
	// coins is set if any are drawn; oneAction if naming moves would say nothing.
	coins, oneAction bool
	// entry is the node that the lead-in ends at, or noNode.
	entry int
}

func newPicture(f Figure) (*picture, error) {
	d := f.Document
	if err := d.Validate(); err != nil {
		return nil, fmt.Errorf("cannot draw the document: %w", err)
	}
	p := &picture{
		Document:  d,
		captions:  allPrintable(f.Captions),
		variables: variableNames(d.Variables),
		marks:     chooseMarks(d.Marks[1:]),
		bits:      map[string]markSet{record.Enabled: enabledBit},
		coins:     drawsCoins(d),
	}
	for _, m := range p.marks {
		p.bits[m.name] = m.bit
	}
	for _, step := range d.Steps {
		if step.Fault {
			p.faults++
		}
	}
	if p.isNetwork() { // its fields have the names that the user chose for them
		for i, x := range d.Variables {
			p.variables[i] = shortName(x.Name)
		}
	}
	p.oneAction = len(d.Actions) == 1 && !p.coins
	p.entry = p.findEntry()
	return p, p.placeMoments(f.Moments)
}

func drawsCoins(d *record.Document) bool {
	for _, step := range d.Steps {
		if slices.ContainsFunc(step.Moves, func(m record.Move) bool { return len(m.Coins) > 0 }) {
			return true
		}
	}
	for _, node := range d.Trap {
		if slices.ContainsFunc(node.Picks, func(pick record.Pick) bool { return len(pick.Outcomes) > 1 }) {
			return true
		}
	}
	return false
}

// findEntry gives the node at which the steps end.
func (p *picture) findEntry() int {
	if p.Kind != record.Trap {
		return noNode
	}
	var end *frame
	for f := range p.stepFrames(0) {
		end = f
	}
	var candidates []int
	for i, node := range p.Trap {
		if slices.EqualFunc(node.States, end.states, slices.Equal) && p.trafficOf(node.Configuration).Equal(end.traffic) {
			candidates = append(candidates, i)
		}
	}
	if len(candidates) == 0 {
		return noNode
	}
	if len(candidates) > 1 { // they differ in a bounded daemon's counts
		counts := p.finalCounts()
		for _, i := range candidates {
			if sameCounts(p.Trap[i].Counts, counts) {
				return i
			}
		}
	}
	return candidates[0]
}

// waiting is a process that waits, and one that acts meanwhile.
type waiting struct{ waiter, actor int }

// finalCounts gives a bounded daemon's counts after the steps.
func (p *picture) finalCounts() map[waiting]int {
	counts := map[waiting]int{}
	for f := range p.stepFrames(unlimited) {
		maps.DeleteFunc(counts, func(w waiting, _ int) bool { return f.status(w.waiter) != waits })
		for waiter := range p.Size {
			if f.status(waiter) != waits {
				continue
			}
			for _, actor := range f.movers {
				counts[waiting{waiter, actor}]++
			}
		}
	}
	return counts
}

func sameCounts(listed []record.Count, counts map[waiting]int) bool {
	differs := func(c record.Count) bool { return counts[waiting{c.Waiter, c.Actor}] != c.Times }
	return len(listed) == len(counts) && !slices.ContainsFunc(listed, differs)
}

// variableNames gives each variable the shortest end of its path that no other
// has: "Weak.T" is "T" unless there is also a "Strong.T".
func variableNames(variables []record.Variable) []string {
	owners := map[string]int{}
	for _, v := range variables {
		for _, end := range pathEnds(v.Name) {
			owners[end]++
		}
	}
	names := make([]string, len(variables))
	for i, v := range variables {
		name := v.Name
		ends := pathEnds(v.Name)
		if unique := slices.IndexFunc(ends, func(end string) bool { return owners[end] == 1 }); unique >= 0 {
			name = ends[unique]
		}
		names[i] = shortName(cmp.Or(name, v.Name, "state"))
	}
	return names
}

// pathEnds gives "C", "B.C" and "A.B.C" for "A.B.C".
func pathEnds(path string) (ends []string) {
	const maxParts = 8
	for i := len(path); i > 0 && len(ends) < maxParts; {
		i = strings.LastIndexByte(path[:i], '.')
		ends = append(ends, path[i+1:])
	}
	return ends
}

// valueText shows a value of a variable, through its label if it has one.
func valueText(x record.Variable, value int64) string {
	if label := x.Labels[value]; label != "" {
		return shortName(label)
	}
	return x.Text(value)
}

func (p *picture) value(variable int, value int64) string {
	return valueText(p.Variables[variable], value)
}

// trafficOf is nil unless the document is a network's.
func (p *picture) trafficOf(c record.Configuration) record.Traffic {
	if !p.isNetwork() {
		return nil
	}
	return record.TrafficOf(p.Size, c.Links)
}

func (p *picture) values(state record.State) []string {
	values := make([]string, len(state))
	for variable, value := range state {
		values[variable] = p.value(variable, value)
	}
	return values
}

func (p *picture) state(state record.State) string { return strings.Join(p.values(state), ",") }

// nodeOrder lists the trap breadth first from its entry, so that a cycle reads
// in order, and the first few nodes of a large trap are a neighbourhood.
func (p *picture) nodeOrder() []int {
	order := make([]int, 0, len(p.Trap))
	seen := make([]bool, len(p.Trap))
	visit := func(node int) {
		if !seen[node] {
			seen[node] = true
			order = append(order, node)
		}
	}
	visit(max(p.entry, 0))
	unreached := 0
	for next := range p.Trap {
		for next == len(order) { // only an edited trap falls into parts
			visit(unreached)
			unreached++
		}
		for _, pick := range p.Trap[order[next]].Picks {
			for _, outcome := range pick.Outcomes {
				visit(outcome.To)
			}
		}
	}
	return order
}
