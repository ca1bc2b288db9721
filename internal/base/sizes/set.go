package sizes

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Run is the sizes From, From+Step, From+2*Step and so on.
type Run struct {
	From int `json:"from"`
	// To is the last size, or 0 if there is none.
	To   int `json:"to,omitempty"`
	Step int `json:"step"`
	// Except, unless 0, leaves out its multiples.
	Except int `json:"except_multiples_of,omitempty"`
}

// Has reports whether n is in the run.
func (r Run) Has(n int) bool {
	return r.Step > 0 && n >= r.From && (r.To == 0 || n <= r.To) && (n-r.From)%r.Step == 0 && !r.excepts(n)
}

func (r Run) excepts(n int) bool { return r.Except > 0 && n%r.Except == 0 }

// Set is a set of sizes that may go on for ever: those in any of its runs.
type Set []Run

// Of returns the set of some ascending sizes.
func Of(sizes ...int) Set { return Run{Step: 1}.compress(sizes) }

// Has reports whether n is in the set.
func (s Set) Has(n int) bool { return slices.ContainsFunc(s, func(r Run) bool { return r.Has(n) }) }

// Endless reports whether the set has no greatest size.
func (s Set) Endless() bool { return slices.ContainsFunc(s, func(r Run) bool { return r.To == 0 }) }

// compress covers ascending sizes with runs, which leave out what r does.
func (r Run) compress(sizes []int) (s Set) {
	for len(sizes) > 0 {
		run := Run{From: sizes[0], To: sizes[0], Step: r.Step, Except: r.Except}
		length := run.extend(sizes)
		if length == 1 && len(sizes) > 2 && sizes[2]-sizes[1] == sizes[1]-sizes[0] {
			run.Step, run.Except = sizes[1]-sizes[0], 0
			length = run.extend(sizes)
		}
		if length == 1 {
			run.Step, run.Except = 1, 0
		}
		s, sizes = append(s, run), sizes[length:]
	}
	return s
}

// extend takes in as many of the sizes as continue the run, and returns their number.
func (r *Run) extend(sizes []int) (length int) {
	for length = 1; length < len(sizes); length++ {
		next := r.To + r.Step
		if r.excepts(next) {
			next += r.Step
		}
		if sizes[length] != next {
			break
		}
		r.To = next
	}
	return length
}

// Limits on what [Run.Where] returns.
const (
	mostRuns      = 64
	longestPeriod = 1 << 16
)

// Where returns the sizes of an endless run that pass a test, or, if they are too
// irregular to describe, some of them. From the size from on, the test must repeat after
// every period steps of the run. With a period of 0, the sizes from there on are left out.
func (r Run) Where(test func(n int) bool, from, period int) Set {
	var head []int
	n := r.From
	for ; n < from; n += r.Step {
		if !r.excepts(n) && test(n) {
			head = append(head, n)
		}
	}
	s := r.compress(head)
	s = s[:min(len(s), mostRuns)]
	if period == 0 || period > longestPeriod {
		return s
	}
	if r.Except > 0 {
		period = LCM(period, LCM(r.Except, r.Step)/r.Step)
	}
	var tail Set
	except := 0 // the greatest number that divides every size which is left out
	for k := range period {
		if member := n + k*r.Step; !r.excepts(member) && test(member) {
			tail = append(tail, Run{From: member, Step: period * r.Step})
		} else {
			except = GCD(GCD(except, member), period*r.Step)
		}
	}
	whole := Run{Step: r.Step, Except: except}
	if len(tail) > 0 && !slices.ContainsFunc(tail, func(t Run) bool { return whole.excepts(t.From) }) {
		whole.From = tail[0].From
		tail = Set{whole}
	}
	return Union(s, tail[:min(len(tail), mostRuns)])
}

// Within returns the sizes that are in both sets or, if they are too irregular to describe,
// some of them.
func (s Set) Within(other Set) Set {
	var parts []Set
	for _, a := range s {
		for _, b := range other {
			parts = append(parts, a.within(b))
		}
	}
	return Union(parts...)
}

func (r Run) within(other Run) Set {
	if other.covers(r) {
		return Set{r}
	}
	if last := cmp.Or(min(r.To, other.To), r.To, other.To); last > 0 {
		return r.Where(other.Has, last+1, 0)
	}
	repeatsAfter := LCM(other.Step, max(1, other.Except))
	return r.Where(other.Has, other.From, repeatsAfter/GCD(repeatsAfter, r.Step))
}

// LCM returns the least common multiple of two positive numbers.
func LCM(a, b int) int { return a / GCD(a, b) * b }

// GCD returns their greatest common divisor.
func GCD(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// Union returns the sizes that are in any of the sets, in few runs.
func Union(sets ...Set) Set {
	s := slices.Concat(sets...)
	for merged := true; merged; {
		slices.SortFunc(s, func(a, b Run) int {
			return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.Step, b.Step), cmp.Compare(a.To, b.To), cmp.Compare(a.Except, b.Except))
		})
		s = slices.Compact(s)
		merged = s.beginEarlier() || s.fillExceptions() || s.interleave() || s.dropCovered()
	}
	return s
}

// beginEarlier lets each run begin as early as the set allows.
func (s Set) beginEarlier() (changed bool) {
	for i := range s {
		r := &s[i]
		for n := r.From - r.Step; r.From != r.To && n >= 2 && (r.excepts(n) || s.Has(n)); n -= r.Step {
			if !r.excepts(n) {
				r.From, changed = n, true
			}
		}
	}
	return changed
}

// fillExceptions joins an endless run to one that has the multiples which it leaves out.
func (s *Set) fillExceptions() bool {
	for i, a := range *s {
		for j, b := range *s {
			fills := a.Except == b.Step && b.From%b.Step == 0 && a.From%a.Step == 0 && b.Step%a.Step == 0 &&
				b.Except%b.Step == 0 && a.From-a.Step <= b.From && b.From-b.Step < a.From
			if i != j && a.To == 0 && b.To == 0 && fills {
				(*s)[i].From, (*s)[i].Except = min(a.From, b.From), b.Except
				*s = slices.Delete(*s, j, j+1)
				return true
			}
		}
	}
	return false
}

// interleave joins endless runs of one step that are evenly spaced.
func (s *Set) interleave() bool {
	for i, a := range *s {
		for _, b := range (*s)[i+1:] {
			gap := b.From - a.From
			if a.To != 0 || a.Except != 0 || gap == 0 || gap >= a.Step || a.Step%gap != 0 || a.Step/gap > len(*s) {
				continue
			}
			isPart := func(r Run) bool {
				return r == Run{From: r.From, Step: a.Step} && r.From >= a.From && r.From < a.From+a.Step && (r.From-a.From)%gap == 0
			}
			if rest := slices.DeleteFunc(slices.Clone(*s), isPart); len(*s)-len(rest) == a.Step/gap {
				*s = append(rest, Run{From: a.From, Step: gap})
				return true
			}
		}
	}
	return false
}

// dropCovered drops the runs that lie within another.
func (s *Set) dropCovered() (changed bool) {
	for i := 0; i < len(*s); i++ {
		for j, outer := range *s {
			if i != j && outer.covers((*s)[i]) {
				*s = slices.Delete(*s, i, i+1)
				i, changed = i-1, true
				break
			}
		}
	}
	return changed
}

// covers reports whether all of inner is in the run. It may miss that of an endless one.
func (r Run) covers(inner Run) bool {
	if inner.To == 0 {
		return r.To == 0 && r.Except == 0 && r.Has(inner.From) && inner.Step%r.Step == 0
	}
	for n := inner.From; n <= inner.To; n += inner.Step {
		if !inner.excepts(n) && !r.Has(n) {
			return false
		}
	}
	return true
}

// String describes the set in words: "N=2 and every odd N from 5".
func (s Set) String() string {
	var finite, phrases []string
	for _, r := range s {
		if r.To == 0 {
			phrases = append(phrases, r.endlessText())
		} else {
			finite = append(finite, r.finiteText())
		}
	}
	if len(finite) > 0 {
		phrases = slices.Insert(phrases, 0, "N="+strings.Join(finite, ", "))
	}
	if len(phrases) < 2 {
		return cmp.Or(strings.Join(phrases, ""), "no N")
	}
	return strings.Join(phrases[:len(phrases)-1], ", ") + " and " + phrases[len(phrases)-1]
}

func (r Run) finiteText() string {
	switch {
	case r.From == r.To:
		return strconv.Itoa(r.From)
	case r.From+r.Step == r.To:
		return fmt.Sprintf("%d, %d", r.From, r.To)
	}
	text := fmt.Sprintf("%d..%d", r.From, r.To)
	if r.Step > 1 {
		text += fmt.Sprintf(" in steps of %d", r.Step)
	}
	if r.Except > 0 && r.To/r.Except > r.From/r.Except {
		text += " but for multiples of " + grouped(r.Except)
	}
	return text
}

func (r Run) endlessText() string {
	if r.Step == 1 && r.Except == 2 {
		r = Run{From: r.From, Step: 2}
	}
	text := "N"
	switch residue := r.From % r.Step; {
	case r.Step == 1:
	case r.Step == 2:
		text = [...]string{"even N", "odd N"}[residue]
	case residue == 0:
		text = "multiple of " + grouped(r.Step)
	default:
		text = fmt.Sprintf("N with N mod %d = %d", r.Step, residue)
	}
	if r.From-r.Step >= 2 {
		text += " from " + grouped(r.From)
	}
	if r.Except > 0 {
		return "any " + text + " that is not a multiple of " + grouped(r.Except)
	}
	return "every " + text
}

// grouped writes a number with commas between its thousands.
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}
