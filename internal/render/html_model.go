package render

import (
	"maps"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/record"
)

// model is a document as the viewer's script wants it. Values are already
// text, since JavaScript's numbers cannot hold them all.
type model struct {
	Size      int      `json:"size"`
	Variables string   `json:"variables"`
	Marks     []string `json:"marks"`
	Symbols   []string `json:"symbols"`
	Footnotes []string `json:"footnotes"`
	Roles     []int    `json:"roles"`
	// Texts holds each distinct local state once; the rest refer to it by index.
	Texts []string    `json:"texts"`
	Start modelRing   `json:"start"`
	Steps []modelStep `json:"steps"`
	Nodes []modelNode `json:"nodes"`
	Entry int         `json:"entry"`
}

type modelRing struct {
	States []int     `json:"states"`
	Marks  []markSet `json:"marks"`
}

type modelStep struct {
	Label  string `json:"label"`
	Movers []int  `json:"movers"`
	// Changes lists processes, each with what to XOR into its state and marks.
	// Doing so twice undoes it, which is how the viewer steps back.
	Changes [][3]int `json:"changes"`
	Words   string   `json:"words"`
	Fault   bool     `json:"fault,omitempty"`
}

type modelNode struct {
	modelRing
	Counts string      `json:"counts,omitempty"`
	Picks  []modelPick `json:"picks"`
}

type modelPick struct {
	Movers   []int          `json:"movers"`
	Words    string         `json:"words"`
	Outcomes []modelOutcome `json:"outcomes"`
}

type modelOutcome struct {
	Coins       string  `json:"coins"`
	Chance      string  `json:"chance"`
	Probability float64 `json:"probability"`
	To          int     `json:"to"`
}

// modelLimit bounds each list in the viewer's remarks.
const modelLimit = 16

func (p *picture) model() model {
	m := model{
		Size: p.Size, Variables: p.valuesKey(), Marks: append([]string{}, p.marks...), Symbols: symbols[:len(p.marks)],
		Footnotes: append([]string{}, p.footnotes()...), Roles: p.Roles, Entry: p.entry,
		Steps: []modelStep{}, Nodes: []modelNode{},
	}
	indices := map[string]int{}
	indexOf := func(state record.State) int {
		text := p.state(state)
		if _, known := indices[text]; !known {
			indices[text], m.Texts = len(m.Texts), append(m.Texts, text)
		}
		return indices[text]
	}
	ringOf := func(c record.Configuration) modelRing {
		ring := modelRing{Marks: p.toggle(make([]markSet, p.Size), c.Marks)}
		for _, state := range c.States {
			ring.States = append(ring.States, indexOf(state))
		}
		return ring
	}
	m.Start = ringOf(p.Start)
	for f := range p.stepFrames(unlimited) {
		if f.step != nil {
			m.Steps = append(m.Steps, p.modelStep(f, indexOf))
		}
	}
	for _, node := range p.Trap {
		m.Nodes = append(m.Nodes, modelNode{
			modelRing: ringOf(node.Configuration),
			Counts:    strings.Join(countWords(node.Counts, modelLimit), "; "),
			Picks:     modelPicks(node.Picks),
		})
	}
	return m
}

func (p *picture) modelStep(f *frame, indexOf func(record.State) int) modelStep {
	words := p.moveWords(f.step, modelLimit, false)
	if f.step.Note != "" {
		words = append(words, printable(f.step.Note))
	}
	step := modelStep{Label: f.label, Movers: f.movers, Words: strings.Join(words, "; "), Fault: f.step.Fault}
	for _, move := range f.step.Moves {
		step.Changes = append(step.Changes, [3]int{move.Process, indexOf(f.states[move.Process]) ^ indexOf(move.State), 0})
	}
	for _, name := range slices.Sorted(maps.Keys(f.step.Toggled)) {
		for _, process := range f.step.Toggled[name] {
			step.Changes = append(step.Changes, [3]int{process, 0, int(p.bits[name])})
		}
	}
	return step
}

func modelPicks(picks []record.Pick) []modelPick {
	result := make([]modelPick, len(picks))
	for i, pick := range picks {
		result[i] = modelPick{Movers: pick.Processes, Words: strings.Join(pickWords(&pick, modelLimit), "; ")}
		for _, outcome := range pick.Outcomes {
			coins := "any coins"
			if len(pick.Outcomes) > 1 {
				coins = coinWords(outcome, modelLimit)
			}
			result[i].Outcomes = append(result[i].Outcomes, modelOutcome{coins, chance(outcome.Probability), outcome.Probability, outcome.To})
		}
	}
	return result
}
