package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/output/record"
)

// fairDaemons promise that whatever stays enabled is picked in the end.
var fairDaemons = []string{"weakly-fair", "fair-central"}

// ActionMark names the mark that holds where an action is enabled. A trap that
// has it for a fair action can say at which node that action is disabled.
func ActionMark(action string) string { return record.Enabled + ":" + action }

// fairness says why a fair daemon may stay in the trap for ever: a paragraph
// for the processes, and one for each fair action.
func (p *picture) fairness(limit int) []string {
	if !slices.Contains(fairDaemons, p.Daemon) {
		return nil
	}
	paragraphs := []string{p.fairToProcesses(limit)}
	for _, action := range p.FairActions[:min(len(p.FairActions), limit)] {
		paragraphs = append(paragraphs, p.fairToAction(action, limit))
	}
	if rest := len(p.FairActions) - limit; rest > 0 {
		paragraphs = append(paragraphs, words.Count(rest, "more fair action")+" not shown.")
	}
	return paragraphs
}

func (p *picture) fairToProcesses(limit int) string {
	e := p.newEvidence()
	e.gather("Picked", limit, func(node *record.Node) []int {
		return pickedFor(node, func(string) bool { return true })
	})
	e.gather("Disabled", limit, func(node *record.Node) []int { return p.lacking(node, record.Enabled) })
	if rest := e.unexplained(); len(rest) > 0 {
		return "This daemon is not fair: it leaves " + processList(rest, limit) + " enabled and never picked."
	}
	return "This daemon is fair, as each process is picked or disabled somewhere in the trap. " + e.String()
}

func (p *picture) fairToAction(action string, limit int) string {
	mark := ActionMark(action)
	recorded := slices.Contains(p.Marks, mark)
	e := p.newEvidence()
	e.gather("Taken", limit, func(node *record.Node) []int {
		return pickedFor(node, func(taken string) bool { return taken == action })
	})
	e.gather("Disabled", limit, func(node *record.Node) []int {
		if recorded {
			return p.lacking(node, mark)
		}
		return p.lacking(node, record.Enabled)
	})
	name := shortName(action)
	rest := e.unexplained()
	switch {
	case len(rest) > 0 && recorded:
		return fmt.Sprintf("It is not fair to the action %s, which stays enabled at %s and is never taken.", name, processList(rest, limit))
	case len(rest) > 0: // in a crossover, taking another action may keep the promise
		e.sentences = append(e.sentences, "The file does not say how that is met at "+processList(rest, limit)+".")
		return fmt.Sprintf("The action %s is owed fairness too. %s", name, e)
	}
	return fmt.Sprintf("The fair action %s is taken or disabled somewhere, at each process. %s", name, e)
}

// pickedFor lists the processes that a node picks for some wanted action.
func pickedFor(node *record.Node, wanted func(action string) bool) (processes []int) {
	for _, pick := range node.Picks {
		for i, process := range pick.Processes {
			if wanted(pick.Actions[i]) {
				processes = append(processes, process)
			}
		}
	}
	return processes
}

// lacking lists the processes of a node at which a mark does not hold.
func (p *picture) lacking(node *record.Node, mark string) (processes []int) {
	for process := range p.Size {
		if _, holds := slices.BinarySearch(node.Marks[mark], process); !holds {
			processes = append(processes, process)
		}
	}
	return processes
}

// evidence names, for each process, one node at which the daemon keeps a promise to it.
type evidence struct {
	p         *picture
	order     []int
	explained []bool // by process
	sentences []string
}

func (p *picture) newEvidence() *evidence {
	return &evidence{p: p, order: p.nodeOrder(), explained: make([]bool, p.Size)}
}

// gather adds a sentence such as "Picked: p0 at n0; p1,p2 at n3.", for the
// processes that some node lists and no earlier sentence has.
func (e *evidence) gather(how string, limit int, listed func(*record.Node) []int) {
	var places []string
	for _, node := range e.order {
		var fresh []int
		for _, process := range listed(&e.p.Trap[node]) {
			if !e.explained[process] {
				e.explained[process] = true
				fresh = append(fresh, process)
			}
		}
		if len(fresh) > 0 {
			places = append(places, processList(fresh, limit)+" at "+e.p.nodeName(node))
		}
	}
	if len(places) > 0 {
		e.sentences = append(e.sentences, how+": "+strings.Join(atMost(places, limit), "; ")+".")
	}
}

func (e *evidence) unexplained() (processes []int) {
	for process, explained := range e.explained {
		if !explained {
			processes = append(processes, process)
		}
	}
	return processes
}

func (e *evidence) String() string { return strings.Join(e.sentences, " ") }
