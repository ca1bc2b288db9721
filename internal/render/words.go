package render

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ringcheck/ringcheck/internal/record"
)

// unlimited is the limit of a list that is given whole.
const unlimited = math.MaxInt

// Headline names what a document is about, such as "dtc: fair:n-2 under the
// distributed daemon".
func Headline(d *record.Document) string {
	subject := d.Protocol
	if d.Property != "" {
		subject += ": " + d.Property
	}
	return Plain(fmt.Sprintf("%s under the %s daemon", subject, cmp.Or(d.Daemon, "distributed")))
}

// Count writes a number with its noun: "1 step", "2 steps".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func processName(process int) string { return "p" + strconv.Itoa(process) }

func nodeName(index int) string { return "n" + strconv.Itoa(index) }

// atMost shortens a list to about limit items, saying how many are left out.
func atMost(items []string, limit int) []string {
	if len(items)-1 <= limit {
		return items
	}
	return append(items[:limit:limit], fmt.Sprintf("+%d more", len(items)-limit))
}

// processList names a set of processes in at most limit runs: "p0..p4,p7".
func processList(processes []int, limit int) string {
	var runs []string
	for rest := slices.Sorted(slices.Values(processes)); len(rest) > 0; {
		if len(runs) == limit {
			return fmt.Sprintf("%s +%d more", strings.Join(runs, ","), len(rest))
		}
		length := 1
		for length < len(rest) && rest[length] == rest[0]+length {
			length++
		}
		run := processName(rest[0])
		if length > 2 {
			run += ".." + processName(rest[length-1])
		} else {
			length = 1
		}
		runs, rest = append(runs, run), rest[length:]
	}
	return strings.Join(runs, ",")
}

// summary gives the size of the document, and what its minimality promises.
func (p *picture) summary() string {
	extent := Count(len(p.Steps)-p.faults, "step")
	if p.faults > 0 {
		extent += ", " + Count(p.faults, "fault")
	}
	if trap := "a trap of " + Count(len(p.Trap), "node"); p.Kind == record.Trap && len(p.Steps) > 0 {
		extent += " into " + trap
	} else if p.Kind == record.Trap {
		extent = trap
	}
	text := fmt.Sprintf("ring of %d, %s", p.Size, extent)
	switch {
	case p.Kind == record.Run:
	case p.Minimal && p.Sizes == fmt.Sprint(p.Size):
		text += "; minimal at this size"
	case p.Minimal && p.Sizes != "":
		text += "; minimal among sizes " + p.Sizes
	case p.Minimal:
		text += "; minimal"
	case p.Open == record.MinimalWhenSaved:
		text += "; minimal when saved"
	case p.Open != "":
		text += "; not known to be minimal: " + p.Open
	default:
		text += "; not known to be minimal"
	}
	return printable(text)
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
		if node = picks[0].Outcomes[0].To; node == 0 {
			return length == len(p.Trap)
		}
	}
	return false
}

// story tells a trap: what the daemon does, and why no coin escapes.
func (p *picture) story() string {
	if p.Kind != record.Trap {
		return ""
	}
	if p.isTerminal() {
		return "The trap is one terminal configuration: nobody is enabled, so the ring stays in it for ever."
	}
	outcomes, inTurn, moved := 0, "", make([]bool, p.Size)
	for _, node := range p.Trap {
		if len(node.Picks) > 1 {
			inTurn = ", taking a node's picks in turn"
		}
		for _, pick := range node.Picks {
			outcomes += len(pick.Outcomes)
			for _, process := range pick.Processes {
				moved[process] = true
			}
		}
	}
	var starved []int
	for process := range moved {
		if !moved[process] {
			starved = append(starved, process)
		}
	}
	never := ""
	if len(starved) > 0 {
		never = " It never moves " + processList(starved, 6) + "."
	}
	if p.isCycle() {
		return fmt.Sprintf("The trap is a cycle of %s, which the daemon repeats for ever.%s No coin can change where a step leads.",
			Count(len(p.Trap), "step"), never)
	}
	return fmt.Sprintf("At each node the daemon moves the processes shown%s.%s Every outcome of the coins (%d in all) is again a node of the trap, so no coin escapes.",
		inTurn, never, outcomes)
}

// valuesKey says what the values in a cell are.
func (p *picture) valuesKey() string {
	if len(p.variables) == 0 {
		return "no variables"
	}
	return strings.Join(atMost(p.variables, 16), ",") + " shown"
}

// actsKey names the action if the moves will not.
func (p *picture) actsKey() string {
	if p.oneAction {
		return "acts (" + shortName(p.Actions[0]) + ")"
	}
	return "acts"
}

// footnotes explain the notation of remarks.
func (p *picture) footnotes() (notes []string) {
	if p.coins && p.Kind == record.Trap {
		notes = append(notes, "(coin results) probability → next node")
	} else if p.coins {
		notes = append(notes, "(…) coin results")
	}
	if slices.ContainsFunc(p.Trap, func(n record.Node) bool { return len(n.Counts) > 0 }) {
		notes = append(notes, "count(p,q): q's actions while p waits")
	}
	if hidden := len(p.Marks) - 1 - len(p.marks); hidden > 0 {
		notes = append(notes, Count(hidden, "more mark")+" not drawn")
	}
	return notes
}

func coinList(coins []int) string {
	results := make([]string, len(coins))
	for i, result := range coins {
		results[i] = strconv.Itoa(result)
	}
	return "(" + strings.Join(results, ",") + ")"
}

// groups names processes together when they do the same: "p0,p2 A(1)".
func groups(processes []int, deed func(i int) string, limit int) []string {
	var deeds []string
	doers := map[string][]int{}
	for i, process := range processes {
		d := deed(i)
		if doers[d] == nil {
			deeds = append(deeds, d)
		}
		doers[d] = append(doers[d], process)
	}
	for i, d := range deeds {
		deeds[i] = processList(doers[d], limit) + " " + d
	}
	return atMost(deeds, limit)
}

// moveWords says who does what in a step and, if asked, with what result.
func (p *picture) moveWords(step *record.Step, limit int, results bool) []string {
	return groups(moversOf(step), func(i int) string {
		move := step.Moves[i]
		deed := shortName(move.Action)
		if step.Fault {
			deed = "corrupted"
		}
		if len(move.Coins) > 0 {
			deed += coinList(move.Coins)
		}
		if results {
			deed += " → " + p.state(move.State)
		}
		return deed
	}, limit)
}

func pickWords(pick *record.Pick, limit int) []string {
	return groups(pick.Processes, func(i int) string { return shortName(pick.Actions[i]) }, limit)
}

// coinWords gives an outcome's coin results, a bracket for each process.
func coinWords(outcome record.Outcome, limit int) string {
	lists := make([]string, len(outcome.Coins))
	for i, coins := range outcome.Coins {
		lists[i] = coinList(coins)
	}
	if len(lists) > limit {
		lists = append(lists[:limit], "…")
	}
	return strings.Join(lists, "")
}

// chance writes a probability as a fraction where it is a simple one.
func chance(probability float64) string {
	for numerator := 1.0; numerator <= 16; numerator++ {
		exact := numerator / probability
		if denominator := math.Round(exact); denominator > numerator && denominator <= 4096 && math.Abs(exact-denominator) < 1e-7 {
			return fmt.Sprintf("%.0f/%.0f", numerator, denominator)
		}
	}
	return strconv.FormatFloat(probability, 'g', 3, 64)
}

func countWords(counts []record.Count, limit int) []string {
	words := make([]string, len(counts))
	for i, c := range counts {
		words[i] = fmt.Sprintf("count(p%d,p%d)=%d", c.Waiter, c.Actor, c.Times)
	}
	return atMost(words, limit)
}

// remarks are the phrases beside a row. Each list in them has about limit
// items at most. With results, they hold every move and its new state.
func (p *picture) remarks(f *frame, limit int, results bool) (words []string) {
	switch {
	case f.step != nil:
		if !p.oneAction || f.step.Fault || results {
			words = p.moveWords(f.step, limit, results)
		}
		if f.step.Note != "" {
			words = append(words, printable(f.step.Note))
		}
		return words
	case f.node == nil && p.entry >= 0:
		return []string{"in the trap, at " + nodeName(p.entry)}
	case f.node == nil && p.Kind == record.Trap:
		return []string{"not a node of the trap"}
	case f.node == nil:
		return nil
	case f.pick == nil:
		words = []string{"terminal"}
	case p.oneAction && !results:
		words = outcomeWords(f.pick.Outcomes, limit)
	default:
		words = append(pickWords(f.pick, limit), outcomeWords(f.pick.Outcomes, limit)...)
	}
	if !f.again {
		words = append(words, countWords(f.node.Counts, limit)...)
	}
	return words
}

func outcomeWords(outcomes []record.Outcome, limit int) []string {
	if len(outcomes) == 1 {
		return []string{"→ " + nodeName(outcomes[0].To)}
	}
	words := make([]string, len(outcomes))
	for i, outcome := range outcomes {
		words[i] = fmt.Sprintf("%s %s → %s", coinWords(outcome, limit), chance(outcome.Probability), nodeName(outcome.To))
	}
	return atMost(words, limit)
}

// skippedWords says what was left out just before a frame, if anything.
func skippedWords(f *frame) string {
	switch {
	case f.skippedFaults > 0:
		return fmt.Sprintf("%s and %s not shown", Count(f.skipped, "step"), Count(f.skippedFaults, "fault"))
	case f.skipped > 0:
		return Count(f.skipped, "step") + " not shown"
	}
	return ""
}

// restOfTrap says what of the trap lies beyond the frames, if anything.
func (p *picture) restOfTrap(frames iter.Seq[*frame]) string {
	nodes, picks := len(p.Trap), 0
	for _, node := range p.Trap {
		picks += len(node.Picks)
	}
	for f := range frames {
		if !f.again {
			nodes--
		}
		if f.pick != nil {
			picks--
		}
	}
	switch {
	case nodes > 0:
		return Count(nodes, "more node") + " not shown"
	case picks > 0:
		return Count(picks, "more pick") + " not shown"
	}
	return ""
}

// windowWords says which processes are drawn, unless all of them are.
func (p *picture) windowWords(window []int) string {
	if len(window) == p.Size {
		return ""
	}
	return fmt.Sprintf("only p%d..p%d of %d processes are drawn", window[0], window[len(window)-1], p.Size)
}
