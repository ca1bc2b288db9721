package render

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/output/record"
)

// unlimited is the limit of a list that is given whole.
const unlimited = math.MaxInt

func processName(process int) string { return "p" + strconv.Itoa(process) }

// Name gives a predicate's or a mark's name for a sentence. One of several words is
// quoted, or it would read as part of the sentence.
func Name(name string) string {
	if strings.Contains(name, " ") {
		return `"` + name + `"`
	}
	return name
}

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
		runs = append(runs, run)
		rest = rest[length:]
	}
	return strings.Join(runs, ",")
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

// valuesKey says what the values in a cell are.
func (p *picture) valuesKey() string {
	const maxNames = 16
	if len(p.variables) == 0 {
		return "no variables"
	}
	return strings.Join(atMost(p.variables, maxNames), ",") + " shown"
}

// actsKey names the action if the moves will not.
func (p *picture) actsKey() string {
	switch {
	case p.isNetwork():
		return "handles the event, or is received"
	case p.oneAction:
		return "acts (" + shortName(p.Actions[0]) + ")"
	case p.Overlap:
		return "acts, by the action that the daemon chose"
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
	if p.isNetwork() && p.Kind == record.Trap {
		notes = append(notes, "c0, c1, …: the trap's configurations")
	}
	if slices.ContainsFunc(p.Trap, func(n record.Node) bool { return len(n.Counts) > 0 }) {
		notes = append(notes, "count(p,q): q's actions while p waits")
	}
	if hidden := len(p.Marks) - 1 - len(p.marks); hidden > 0 {
		notes = append(notes, words.Count(hidden, "more mark")+" not drawn")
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

// moveWords says who does what in a row and, if asked, with what result.
func (p *picture) moveWords(f *frame, limit int, results bool) []string {
	if f.event() != nil {
		return p.eventWords(f, limit)
	}
	return groups(f.movers, func(i int) string {
		deed := f.action(i)
		if f.step == nil {
			return deed
		}
		move := f.step.Moves[i]
		if len(move.Coins) > 0 {
			deed += coinList(move.Coins)
		}
		if results {
			deed += " → " + p.state(move.State)
		}
		return deed
	}, limit)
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
	const maxNumerator, maxDenominator, tolerance = 16, 4096, 1e-7
	for numerator := 1.0; numerator <= maxNumerator; numerator++ {
		exact := numerator / probability
		denominator := math.Round(exact)
		if denominator > numerator && denominator <= maxDenominator && math.Abs(exact-denominator) < tolerance {
			return fmt.Sprintf("%.0f/%.0f", numerator, denominator)
		}
	}
	return strconv.FormatFloat(probability, 'g', 3, 64)
}

func (p *picture) outcomeWords(outcomes []record.Outcome, limit int) []string {
	if len(outcomes) == 1 {
		return []string{"→ " + p.nodeName(outcomes[0].To)}
	}
	words := make([]string, len(outcomes))
	for i, outcome := range outcomes {
		words[i] = fmt.Sprintf("%s %s → %s", coinWords(outcome, limit), chance(outcome.Probability), p.nodeName(outcome.To))
	}
	return atMost(words, limit)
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
func (p *picture) remarks(f *frame, limit int, results bool) (remarks []string) {
	isFault := f.step != nil && f.step.Fault
	if !p.oneAction || isFault || results {
		remarks = p.moveWords(f, limit, results)
	}
	switch {
	case f.step != nil && f.step.Note != "":
		remarks = append(remarks, words.Printable(f.step.Note))
	case f.isEnd() && p.entry != noNode:
		remarks = append(remarks, "in the trap, at "+p.nodeName(p.entry))
	case f.isEnd() && p.Kind == record.Trap:
		remarks = append(remarks, "not a "+p.nodeNoun()+" of the trap")
	case f.pick != nil:
		remarks = append(remarks, p.outcomeWords(f.pick.Outcomes, limit)...)
	case f.node != nil:
		remarks = append(remarks, "terminal")
	}
	if f.node != nil && !f.laterPick {
		remarks = append(remarks, countWords(f.node.Counts, limit)...)
	}
	return remarks
}

// skippedWords says what was left out just before a frame, if anything.
func (p *picture) skippedWords(f *frame) string {
	switch {
	case f.skippedFaults > 0:
		return fmt.Sprintf("%s and %s not shown", words.Count(f.skippedSteps, p.stepNoun()), words.Count(f.skippedFaults, "fault"))
	case f.skippedSteps > 0:
		return words.Count(f.skippedSteps, p.stepNoun()) + " not shown"
	}
	return ""
}

// restOfTrap says what of the trap lies beyond the rows drawn, if anything.
func (p *picture) restOfTrap(drawn frames) string {
	nodes := len(p.Trap)
	rows := p.trapRows()
	for f := range drawn {
		rows--
		if !f.laterPick {
			nodes--
		}
	}
	switch {
	case nodes > 0:
		return words.Count(nodes, "more "+p.nodeNoun()) + " not shown"
	case rows > 0:
		return words.Count(rows, "more row") + " not shown"
	}
	return ""
}
