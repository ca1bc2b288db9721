package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ringcheck/ringcheck/internal/record"
)

// symbols tell marks apart without colour. Marks past the last are not drawn.
var symbols = strings.Split("●◆▲■▼★○◇△□▽☆αβγδεζηθλμξπστφχψω", "")

// markSet has bit 0 for record.Enabled, and bit i+1 for the mark of symbols[i].
type markSet uint32

func (m markSet) enabled() bool { return m&1 != 0 }

func (m markSet) has(mark int) bool { return m&(2<<mark) != 0 }

// picture is a valid document with what every kind of drawing derives from it.
type picture struct {
	*record.Document
	variables []string // as shown
	marks     []string // those with a symbol
	bits      map[string]markSet
	faults    int
	// coins is set if any are drawn; oneAction if naming moves would say nothing.
	coins, oneAction bool
	// entry is the node that the lead-in ends at, or -1.
	entry int
}

func newPicture(d *record.Document) (*picture, error) {
	if err := d.Validate(); err != nil {
		return nil, fmt.Errorf("cannot draw the document: %w", err)
	}
	p := &picture{Document: d, variables: variableNames(d.Variables), bits: map[string]markSet{record.Enabled: 1}}
	for i, name := range d.Marks[1:min(len(d.Marks), len(symbols)+1)] {
		p.marks, p.bits[name] = append(p.marks, shortName(name)), 2<<i
	}
	end := slices.Clone(d.Start.States)
	for _, step := range d.Steps {
		if step.Fault {
			p.faults++
		}
		for _, move := range step.Moves {
			end[move.Process] = move.State
			p.coins = p.coins || len(move.Coins) > 0
		}
	}
	p.entry = -1
	for i, node := range d.Trap {
		// Nodes may differ in their counts alone, and a lead-in starts with none.
		if (p.entry < 0 || len(d.Steps) == 0 && len(node.Counts) == 0) && slices.EqualFunc(node.States, end, slices.Equal) {
			p.entry = i
		}
		p.coins = p.coins || slices.ContainsFunc(node.Picks, func(pick record.Pick) bool { return len(pick.Outcomes) > 1 })
	}
	p.oneAction = len(d.Actions) == 1 && !p.coins
	return p, nil
}

// variableNames gives each variable the shortest end of its path that no other
// has: "Weak.T" is "T" unless there is also a "Strong.T".
func variableNames(variables []record.Variable) []string {
	const maxParts = 8
	suffixes := func(name string) (ends []string) {
		for i := len(name); i > 0 && len(ends) < maxParts; {
			i = strings.LastIndexByte(name[:i], '.')
			ends = append(ends, name[i+1:])
		}
		return ends
	}
	owners := map[string]int{}
	for _, v := range variables {
		for _, end := range suffixes(v.Name) {
			owners[end]++
		}
	}
	names := make([]string, len(variables))
	for i, v := range variables {
		name, ends := v.Name, suffixes(v.Name)
		if unique := slices.IndexFunc(ends, func(end string) bool { return owners[end] == 1 }); unique >= 0 {
			name = ends[unique]
		}
		names[i] = shortName(cmp.Or(name, v.Name, "state"))
	}
	return names
}

// value shows one variable of a state, through its label if it has one.
func (p *picture) value(state record.State, variable int) string {
	if label := p.Variables[variable].Labels[state[variable]]; label != "" {
		return shortName(label)
	}
	return strconv.FormatInt(state[variable], 10)
}

func (p *picture) values(state record.State) []string {
	values := make([]string, len(state))
	for i := range state {
		values[i] = p.value(state, i)
	}
	return values
}

func (p *picture) state(state record.State) string { return strings.Join(p.values(state), ",") }

// symbolsOf spells out a set of marks, without record.Enabled.
func (p *picture) symbolsOf(set markSet) string {
	var b strings.Builder
	for mark := range p.marks {
		if set.has(mark) {
			b.WriteString(symbols[mark])
		}
	}
	return b.String()
}

// toggle flips the listed marks in sets, which has an entry for each process.
func (p *picture) toggle(sets []markSet, marked record.Marked) []markSet {
	for name, processes := range marked {
		bit := p.bits[name]
		for _, process := range processes {
			sets[process] ^= bit
		}
	}
	return sets
}

// nodeOrder lists the trap breadth first from its entry, so that a cycle reads
// in order, and the first few nodes of a large trap are a neighbourhood.
func (p *picture) nodeOrder() []int {
	order, seen := make([]int, 0, len(p.Trap)), make([]bool, len(p.Trap))
	visit := func(node int) {
		if !seen[node] {
			order, seen[node] = append(order, node), true
		}
	}
	visit(max(p.entry, 0))
	for next, unseen := 0, 0; next < len(p.Trap); next++ {
		for ; next == len(order); unseen++ {
			visit(unseen)
		}
		for _, pick := range p.Trap[order[next]].Picks {
			for _, outcome := range pick.Outcomes {
				visit(outcome.To)
			}
		}
	}
	return order
}
