package catalog

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/names"
)

// kind is the part of a property's name before the colon.
type kind string

const (
	closed     kind = "closed"
	converges  kind = "converges"
	stabilizes kind = "stabilizes"
	attracts   kind = "attracts"
	always     kind = "always"
	within     kind = "within"
	fair       kind = "fair"
	unique     kind = "unique"
	circulates kind = "circulates"
	noDeadlock kind = "no-deadlock"
	// declared is any property that was written in Go.
	declared kind = ""
)

// form is a way to spell a property. A new one is a row of forms and a case of
// entry.build.
type form struct {
	kind kind
	// pattern shows what follows the colon. A form that has none needs no reader.
	pattern string
	// read fills in the recipe's argument, in the one spelling that files use.
	read func(p *Protocol, argument string) (recipe, error)
}

var forms = []form{
	{closed, "P", (*Protocol).readPredicate},
	{converges, "P", (*Protocol).readPredicate},
	{stabilizes, "P", (*Protocol).readPredicate},
	{attracts, "P-to-Q", (*Protocol).readFromTo},
	{always, "P-from-Q", (*Protocol).readToFrom},
	{within, "K[-UNIT][-to-P]", (*Protocol).readWithin},
	{fair, "K", (*Protocol).readBound},
	{unique, "MARK", (*Protocol).readMark},
	{circulates, "MARK", (*Protocol).readMark},
	{noDeadlock, "", nil},
}

var errNoForm = errors.New("the name has none of the forms")

func (k kind) with(argument string) string {
	if argument == "" {
		return string(k)
	}
	return string(k) + ":" + argument
}

// spellings lists the forms, for a message.
func spellings() string {
	all := make([]string, len(forms))
	for i, f := range forms {
		all[i] = f.kind.with(f.pattern)
	}
	last := len(all) - 1
	return strings.Join(all[:last], ", ") + " or " + all[last]
}

// BeginsLikeProperty reports whether a name starts with a kind of property, as that
// of a saved counterexample does.
func BeginsLikeProperty(name string) bool {
	lower := strings.ToLower(name)
	// Only Go can write a Preserves, so it has no form.
	return strings.HasPrefix(lower, "preserves") ||
		slices.ContainsFunc(forms, func(f form) bool { return strings.HasPrefix(lower, string(f.kind)) })
}

// spell reads a name by the grammar alone.
func (p *Protocol) spell(name string) (recipe, error) {
	word, argument, hasArgument := strings.Cut(name, ":")
	at := slices.IndexFunc(forms, func(f form) bool { return strings.EqualFold(string(f.kind), strings.TrimSpace(word)) })
	if at < 0 {
		return recipe{}, errNoForm
	}
	f := forms[at]
	var r recipe
	var err error
	switch {
	case f.read == nil && !hasArgument:
	case f.read == nil || strings.TrimSpace(argument) == "":
		err = errNoForm
	default:
		r, err = f.read(p, argument)
	}
	r.kind = f.kind
	r.name = f.kind.with(inUnit(r.argument, r.unit))
	return r, err
}

func (p *Protocol) readPredicate(argument string) (recipe, error) {
	to, err := p.Predicate(argument)
	if err != nil {
		return recipe{}, err
	}
	return recipe{argument: p.predicates[to], to: to}, nil
}

const (
	joinTo   = "-to-"
	joinFrom = "-from-"
)

// cuts returns every way to cut text at a separator, which may have any letter case.
// There may be several, since the name of a predicate can hold one too.
func cuts(text, separator string) [][2]string {
	var found [][2]string
	for at := 0; at+len(separator) <= len(text); at++ {
		end := at + len(separator)
		if strings.EqualFold(text[at:end], separator) {
			found = append(found, [2]string{text[:at], text[end:]})
		}
	}
	return found
}

// readPair reads two predicates with a separator between them, as from and to.
func (p *Protocol) readPair(argument, separator string) (recipe, error) {
	mistake := errNoForm
	for _, halves := range cuts(argument, separator) {
		from, badFrom := p.Predicate(halves[0])
		to, badTo := p.Predicate(halves[1])
		mistake = cmp.Or(badFrom, badTo)
		if mistake == nil {
			return recipe{argument: p.predicates[from] + separator + p.predicates[to], from: from, to: to}, nil
		}
	}
	return recipe{}, mistake
}

func (p *Protocol) readFromTo(argument string) (recipe, error) { return p.readPair(argument, joinTo) }

func (p *Protocol) readToFrom(argument string) (recipe, error) {
	r, err := p.readPair(argument, joinFrom)
	r.from, r.to = r.to, r.from
	return r, err
}

func (*Protocol) readBound(argument string) (recipe, error) {
	bound, err := ParseBound(strings.ToLower(strings.TrimSpace(argument)))
	return recipe{argument: bound.String(), bound: bound.At}, err
}

func (p *Protocol) readMark(argument string) (recipe, error) {
	if len(p.marks) == 0 {
		return recipe{}, errors.New("it marks no process")
	}
	at, err := names.Find("mark", argument, p.marks)
	if err != nil {
		return recipe{}, err
	}
	return recipe{argument: p.marks[at], mark: at}, nil
}
