package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/output/record"
)

// daemonMeanings has the daemons by the part of their name before any colon.
var daemonMeanings = map[string]string{
	"distributed":     "moves any non-empty set of enabled processes in a step",
	"central":         "moves one enabled process in a step",
	"synchronous":     "moves every enabled process in each step",
	"locally-central": "moves any non-empty set of enabled processes in a step, but never two neighbours",
	"weakly-fair":     "moves any non-empty set of enabled processes in a step, and in the end each one that stays enabled",
	"fair-central":    "moves one enabled process in a step, and in the end each one that stays enabled",
	"bounded":         "moves any non-empty set of enabled processes in a step, but while one waits, no other acts more often than the bound",
}

// glossary explains a page's words to a reader who does not know the protocol:
// the terms that came with the document, and then those that its file implies.
func (p *picture) glossary() []record.Term {
	terms := slices.Clone(p.Glossary)
	add := func(name, meaning string) { terms = append(terms, record.Term{Name: name, Meaning: meaning}) }
	if strings.Contains(p.Property, "legitimate") && len(terms) == 0 {
		add("legitimate", "The configurations in which the ring works as it should, as the protocol's author defines them.")
	}
	daemon := cmp.Or(p.Daemon, "distributed")
	if kind, _, _ := strings.Cut(daemon, ":"); daemonMeanings[kind] != "" {
		add(daemon+" daemon", "The scheduler. It "+daemonMeanings[kind]+". A process is enabled if the guard of one of its actions holds.")
	}
	if p.isNetwork() {
		add("event", "One thing that happens: a node's timer ticks, a message is delivered, or one is lost. "+
			"An adversary picks the events, and at the start the value of every field and the messages in every link.")
		add("p0, p1, …", "The nodes. Their fields are "+ranges(p.Variables, p.variables)+".")
		add("{…}", "A message. Its fields are "+ranges(p.Network.Message, nil)+".")
	} else {
		add(strings.TrimSuffix(p.valuesKey(), " shown"), "What a cell shows of a process: "+ranges(p.Variables, p.variables)+".")
		if name, meaning := p.exampleMove(); name != "" {
			add(name, meaning)
		}
	}
	if len(p.marks) > 0 {
		var keys []string
		for _, m := range p.marks {
			keys = append(keys, m.key())
		}
		add(strings.Join(keys, ", "), "Marks: conditions on one process, which the properties speak of. A process shows those that it meets.")
	}
	for i, term := range terms {
		terms[i] = record.Term{Name: words.Printable(term.Name), Meaning: words.Printable(term.Meaning)}
	}
	return terms
}

// ranges lists the domains of some variables, under their own names if none are given.
func ranges(variables []record.Variable, names []string) string {
	const maxRanges = 16
	var ranges []string
	for i, x := range variables {
		name := shortName(x.Name)
		if names != nil {
			name = names[i]
		}
		if len(x.Labels) == 0 { // the numbers behind labels are nowhere shown
			name += fmt.Sprintf(" from %s to %s", x.Text(x.Min), x.Text(x.Max))
		}
		ranges = append(ranges, name)
	}
	return cmp.Or(strings.Join(atMost(ranges, maxRanges), ", "), "none")
}

// exampleMove spells out one of the document's own moves, with as much of the
// notation as any early move has.
func (p *picture) exampleMove() (name, meaning string) {
	const rows = 200
	var best record.Move
	notation := func(m record.Move) int {
		return min(len(m.Action), 1) + min(len(m.Coins), 1) + min(strings.Count(m.Action, "+"), 1)
	}
	consider := func(m record.Move) {
		if notation(m) > notation(best) {
			best = m
		}
	}
	for _, step := range p.Steps[:min(len(p.Steps), rows)] {
		for _, m := range step.Moves {
			consider(m)
		}
	}
	for _, node := range p.Trap[:min(len(p.Trap), rows)] {
		for _, pick := range node.Picks {
			for i, process := range pick.Processes {
				consider(record.Move{Process: process, Action: pick.Actions[i], Coins: pick.Outcomes[0].Coins[i]})
			}
		}
	}
	if best.Action == "" {
		return "", ""
	}
	action := shortName(best.Action)
	name = processName(best.Process) + " " + action
	meaning = fmt.Sprintf("Process %d takes the action %s.", best.Process, action)
	if strings.Contains(action, "+") {
		meaning += " In a cross-over of two protocols, + joins an action of the weak one with one of the strong one, taken at once."
	}
	if len(best.Coins) > 0 {
		name += coinList(best.Coins)
		meaning += " The brackets hold the results of the coins that it tossed, where 0 is false and 1 is true."
	}
	return name, meaning
}
