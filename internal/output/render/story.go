package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/output/record"
)

// Headline names what a document is about, such as "dtc: fair:n-2 under the
// distributed daemon".
func Headline(d *record.Document) string {
	subject := d.Protocol
	if d.Property != "" {
		subject += ": " + d.Property
	}
	if d.Network != nil {
		return words.Plain(subject + " on a network")
	}
	return words.Plain(fmt.Sprintf("%s under the %s daemon", subject, cmp.Or(d.Daemon, "distributed")))
}

// summary gives the size of the document, and what its minimality promises.
func (p *picture) summary() string {
	text := fmt.Sprintf("ring of %d, %s", p.Size, p.extent())
	if p.Assume != "" {
		text += "; assuming " + p.Assume
	}
	if p.Kind != record.Run {
		text += "; " + p.minimality()
	}
	return words.Printable(text)
}

func (p *picture) extent() string {
	steps := words.Count(len(p.Steps)-p.faults, p.stepNoun())
	trap := "a trap of " + words.Count(len(p.Trap), p.nodeNoun())
	switch {
	case p.faults > 0:
		return steps + ", " + words.Count(p.faults, "fault")
	case p.Kind != record.Trap:
		return steps
	case len(p.Steps) > 0:
		return steps + " into " + trap
	}
	return trap
}

// minimality speaks of a trap's ring alone, as nothing promises the fewest nodes.
func (p *picture) minimality() string {
	claim, atOneSize, doubt := "minimal", "minimal at this size", "not known to be minimal"
	if p.Kind == record.Trap {
		claim, atOneSize, doubt = "smallest ring", "the only ring size checked", "not known to be the smallest ring"
	}
	switch {
	case p.Minimal && p.Sizes == strconv.Itoa(p.Size):
		return atOneSize
	case p.Minimal && p.Sizes != "":
		return claim + " among sizes " + p.Sizes
	case p.Minimal:
		return claim
	case p.Open == record.MinimalWhenSaved:
		return claim + " when saved"
	case p.Open != "":
		return doubt + ": " + p.Open
	}
	return doubt
}

// explanation is the paragraphs that say why the document refutes its property.
// Each list in them has about limit items at most.
func (p *picture) explanation(limit int) (paragraphs []string) {
	if p.isNetwork() {
		paragraphs = append(paragraphs, p.linkSettings())
	}
	if p.Reason != "" {
		paragraphs = append(paragraphs, words.Printable(p.Reason))
	}
	switch {
	case p.Kind != record.Trap:
		return paragraphs
	case p.isTerminal():
		return append(paragraphs, "The trap is one terminal configuration: nobody is enabled, so the ring stays in it for ever.")
	case p.isNetwork():
		return append(paragraphs, p.networkStory())
	}
	return slices.Concat(paragraphs, []string{p.story(limit)}, p.fairness(limit))
}

func (p *picture) isTerminal() bool { return len(p.Trap) == 1 && len(p.Trap[0].Picks) == 0 }

// isCycle reports whether the trap is one loop that nothing branches from.
func (p *picture) isCycle() bool {
	node := 0
	for length := 1; length <= len(p.Trap); length++ {
		picks := p.Trap[node].Picks
		if len(picks) != 1 || len(picks[0].Outcomes) != 1 {
			return false
		}
		node = picks[0].Outcomes[0].To
		if node == 0 {
			return length == len(p.Trap)
		}
	}
	return false
}

// story tells a trap: what the daemon does, and why no coin escapes.
func (p *picture) story(limit int) string {
	if p.isCycle() {
		return fmt.Sprintf("The trap is a cycle of %s, which the daemon repeats for ever.%s No coin can change where a step leads.",
			words.Count(len(p.Trap), "step"), p.shunned(limit))
	}
	daemon := "At each node the daemon moves the processes shown"
	if p.Overlap {
		daemon += ", by the actions shown"
	}
	if p.trapRows() > len(p.Trap) {
		daemon += ", taking a node's picks in turn"
	}
	daemon += "." + p.shunned(limit)
	if !p.coins {
		return daemon + " Every pick leads to a node of the trap, so the ring never leaves."
	}
	outcomes := 0
	for _, node := range p.Trap {
		for _, pick := range node.Picks {
			outcomes += len(pick.Outcomes)
		}
	}
	return fmt.Sprintf("%s Every outcome of the coins (%d in all) is again a node of the trap, so no coin escapes.", daemon, outcomes)
}

// shunned has a sentence for the processes that the daemon never picks and,
// where it chooses them, one for the actions. Each begins with a space.
func (p *picture) shunned(limit int) (sentences string) {
	moved := make([]bool, p.Size)
	taken := map[string]bool{}
	for _, node := range p.Trap {
		for _, pick := range node.Picks {
			for i, process := range pick.Processes {
				moved[process] = true
				taken[pick.Actions[i]] = true
			}
		}
	}
	var processes []int
	for process := range moved {
		if !moved[process] {
			processes = append(processes, process)
		}
	}
	if len(processes) > 0 {
		sentences += " It never moves " + processList(processes, limit) + "."
	}
	var actions []string
	for _, action := range p.Actions {
		if p.Overlap && !taken[action] {
			actions = append(actions, shortName(action))
		}
	}
	if len(actions) > 0 {
		sentences += " It never takes " + strings.Join(atMost(actions, limit), ", ") + "."
	}
	return sentences
}
