package levels

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// reason says what the first level of a certificate shows, or returns "" if that takes
// more than a line.
func (f *finder) reason(cert *verify.Levels, first level) string {
	sum := f.describe(first)
	coins := ""
	if cert.Coins != nil {
		coins = "with the right coins, "
	}
	switch {
	case sum == "":
		return ""
	case cert.Toll > 0:
		return "every move lowers " + sum
	case len(cert.Levels) == 1:
		return coins + "every step lowers " + sum
	}
	return fmt.Sprintf("%sno step raises %s; those that keep it are ruled out by %s", coins, sum, words.Count(len(cert.Levels)-1, "more level"))
}

// describe names a short level in the user's variables.
func (f *finder) describe(l level) string {
	const mostTerms = 6
	terms := l.terms()
	if l.family.tokens || l.family.victim || l.family.indexed || len(terms) == 0 {
		return ""
	}
	for _, c := range f.conditions(l.family) {
		if l.counts(c) || l.family.width == 2 && !l.family.places && l.countsRoundTheRing(c, f.Table.States) {
			return "the number of processes with " + c.text
		}
	}
	if len(terms) > mostTerms {
		return ""
	}
	var parts []string
	for _, t := range terms {
		parts = append(parts, fmt.Sprintf("%d if %s", t.Weight, f.patternText(t.Surroundings)))
	}
	return "the sum over processes of: " + strings.Join(parts, "; ")
}

// condition is something that a process may satisfy.
type condition struct {
	text  string
	holds func(w verify.Surroundings) bool
}

// counts reports whether the level is a multiple of the number of processes that satisfy a
// condition, but for a constant.
func (l level) counts(c condition) bool {
	byAnswer := map[bool]float64{}
	for j := 1; j < len(l.patterns); j++ {
		answer, weight := c.holds(l.patterns[j]), l.x[2*j]-l.x[2*j+1]
		if known, seen := byAnswer[answer]; seen && known != weight {
			return false
		}
		byAnswer[answer] = weight
	}
	return len(byAnswer) == 2 && byAnswer[true] > byAnswer[false]
}

// countsRoundTheRing is counts for a level on pairs, but for terms of the form
// g(self) - g(left), which cancel round a ring.
func (l level) countsRoundTheRing(c condition, states int) bool {
	pair := func(left, self verify.State) verify.Surroundings {
		return l.family.pattern(verify.Surroundings{Left: left, Self: self})
	}
	weights := map[verify.Surroundings]float64{}
	for j := 1; j < len(l.patterns); j++ {
		weights[l.patterns[j]] = l.x[2*j] - l.x[2*j+1]
	}
	weight := func(w verify.Surroundings) float64 { return weights[w] }
	count := func(w verify.Surroundings) float64 { return map[bool]float64{true: 1}[c.holds(w)] }
	// What is left of a function once such terms, and a constant, have made it 0 wherever left is.
	essence := func(f func(verify.Surroundings) float64, left, self verify.State) float64 {
		return f(pair(left, self)) - f(pair(0, self)) + f(pair(0, left)) - f(pair(0, 0))
	}
	ratio := 0.0
	for left := range verify.State(states) {
		for self := range verify.State(states) {
			w, n := essence(weight, left, self), essence(count, left, self)
			if ratio == 0 && n != 0 {
				ratio = w / n
			}
			if w != ratio*n || w == 0 && n != 0 {
				return false
			}
		}
	}
	return ratio > 0
}

// conditions lists the simple ones that a family can tell, each with its opposite.
func (f *finder) conditions(shape family) (list []condition) {
	add := func(left, right string, equal func(verify.Surroundings) bool) {
		list = append(list,
			condition{left + " == " + right, equal},
			condition{left + " != " + right, func(w verify.Surroundings) bool { return !equal(w) }})
	}
	if shape.width > 1 {
		add("self"+f.Field, "left"+f.Field, func(w verify.Surroundings) bool { return w.Self == w.Left })
	}
	for i := range f.Variables {
		v := &f.Variables[i]
		if shape.width > 1 {
			add(f.field("self", v), f.field("left", v), func(w verify.Surroundings) bool { return valueOf(v, w.Self) == valueOf(v, w.Left) })
		}
		for offset := range int64(v.Values) {
			add(f.field("self", v), valueText(v, v.Min+offset), func(w verify.Surroundings) bool { return valueOf(v, w.Self) == v.Min+offset })
		}
	}
	if shape.width < f.widest() {
		return list
	}
	for bit, name := range f.Atoms {
		has := func(w verify.Surroundings) bool {
			return f.Table.Labels[f.Table.Index(verify.View{Place: w.Place, Left: w.Left, Self: w.Self, Right: w.Right})]>>bit&1 == 1
		}
		list = append(list,
			condition{fmt.Sprintf("the mark %q", name), has},
			condition{fmt.Sprintf("no mark %q", name), func(w verify.Surroundings) bool { return !has(w) }})
	}
	return list
}

func valueOf(v *core.Variable, state verify.State) int64 { return v.Value(uint64(state)) }

// field names a variable of a process. A whole state that is one variable has no other name.
func (f *finder) field(process string, v *core.Variable) string {
	if len(f.Variables) == 1 && f.Field == "" {
		return process
	}
	return process + "." + v.Name
}

func (f *finder) patternText(w verify.Surroundings) string {
	var parts []string
	if w.Place != verify.Any {
		parts = append(parts, [...]string{verify.Middle: "0<p<N-1", verify.First: "p=0", verify.Last: "p=N-1"}[w.Place])
	}
	for i, state := range [...]verify.State{w.Left, w.Self, w.Right} {
		for j := 0; j < len(f.Variables) && state != verify.Any; j++ {
			v := &f.Variables[j]
			parts = append(parts, f.field([...]string{"left", "self", "right"}[i], v)+"="+valueText(v, valueOf(v, state)))
		}
	}
	return strings.Join(parts, ", ")
}

// valueText writes a value as the user would. A String method that panics is passed over.
func valueText(v *core.Variable, value int64) (text string) {
	defer func() { _ = recover() }()
	text = strconv.FormatInt(value, 10)
	if v.HasLabels() {
		return v.Label(value)
	}
	return text
}
