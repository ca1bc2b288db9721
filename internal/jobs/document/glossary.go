package document

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/internal/output/render"
)

// Glossary says what a protocol does, what one of its properties claims, and what
// that property's predicates mean. For a run, which has no property, it explains
// the predicates that a ring may recover to.
func Glossary(p *engine.Program, property string) (terms []record.Term) {
	add := func(name, meaning string) {
		if meaning != "" && !slices.ContainsFunc(terms, func(t record.Term) bool { return t.Name == name }) {
			terms = append(terms, record.Term{Name: name, Meaning: meaning})
		}
	}
	define := func(predicates ...*engine.Predicate) {
		for _, predicate := range predicates {
			if predicate != nil {
				add(predicate.Name, "The configurations in which "+definition(predicate)+".")
			}
		}
	}
	add(p.Name, p.Description)
	for _, s := range slices.Concat([]*engine.Spec{p.Query}, p.Specs, p.Unchecked) {
		switch {
		case s == nil:
		case record.SameName(s.Name, property):
			add(s.Name, "The claim that "+claim(s)+".")
			define(s.From, s.To)
		case property == "":
			define(s.To)
		}
	}
	define(p.Assume)
	return terms
}

func claim(s *engine.Spec) string {
	switch s.Kind {
	case core.Closed:
		return "no step leaves " + render.Name(s.From.Name)
	case core.Preserves, core.PreservesEach:
		return "every step from " + render.Name(s.From.Name) + " meets a condition that the property's author wrote"
	case core.NeverGrows:
		return "no step from " + render.Name(s.From.Name) + " raises a sum over the processes"
	case core.Always:
		return fmt.Sprintf("a ring that starts in %s stays in %s", render.Name(s.From.Name), render.Name(s.To.Name))
	case core.NoDeadlock:
		return "some process is always enabled"
	case core.Converges:
		return "from any start the ring reaches " + render.Name(s.To.Name) + ", with probability 1"
	case core.Attracts:
		return fmt.Sprintf("from %s the ring reaches %s, with probability 1", render.Name(s.From.Name), render.Name(s.To.Name))
	case core.Stabilizes:
		return "from any start, with probability 1, the ring comes to stay in " + render.Name(s.To.Name)
	case core.EventuallyUnique:
		return "from some point on one process, always the same, is the only one with the mark " + render.Name(markName(s.Atom))
	case core.Circulates:
		return "every process gets the mark " + render.Name(markName(s.Atom)) + " again and again"
	case core.Fair:
		return "every process acts again and again, and between two of its actions no other acts more often than a bound"
	default:
		if s.To != nil && s.Bound != nil {
			return "from any start the ring reaches " + render.Name(s.To.Name) + " within a bound, whatever the coins"
		}
		return s.Name + " holds"
	}
}

// definition gives a predicate as a clause.
func definition(p *engine.Predicate) string {
	var parts []string
	for _, part := range p.Parts {
		if len(part.Parts) > 1 && part.Op != p.Op {
			parts = append(parts, "("+definition(part)+")")
		} else {
			parts = append(parts, definition(part))
		}
	}
	switch {
	case p.Op == core.OpCount:
		return howMany(p.Least, p.Most) + " the mark " + render.Name(p.Atom.Name)
	case p.Op == core.OpAll:
		return fmt.Sprintf("every process is %s (any other has the mark %s)", render.Name(p.Atom.Name), render.Name("not-"+p.Atom.Name))
	case p.Op == core.OpDistinct:
		return "no two processes have the same " + strings.TrimPrefix(p.Name, "distinct-")
	case p.Op == core.OpNot:
		return "it is false that " + parts[0]
	case p.Op == core.OpAnd && len(parts) == 0:
		return "anything may hold"
	case p.Op == core.OpAnd:
		return strings.Join(parts, ", and ")
	case p.Op == core.OpOr && len(parts) > 0:
		return strings.Join(parts, ", or ")
	}
	return "the author's own test " + render.Name(p.Name) + " holds"
}

func howMany(least, most int) string {
	processesHave := func(n int) string {
		if n == 1 {
			return "one process has"
		}
		return words.Grouped(n) + " processes have"
	}
	switch {
	case most == 0:
		return "no process has"
	case least == most:
		return "exactly " + processesHave(most)
	case most == core.NoMost:
		return "at least " + processesHave(least)
	}
	return "at most " + processesHave(most)
}
