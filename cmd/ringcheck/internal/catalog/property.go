package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/names"
	"github.com/ringcheck/ringcheck/properties"
)

const noDeadlock = "no-deadlock"

var errNoForm = errors.New("write closed:P, converges:P, attracts:P-to-Q, within:STEPS-to-P, fair:K, " +
	"unique:MARK, circulates:MARK or no-deadlock, or a name that ringcheck list shows")

// property reads a property's name, in any letter case. Reading the name of the
// result gives the same property, which is how a saved file finds its own.
func (e *entry[S]) property(name string) (properties.Property[S], error) {
	lower := strings.ToLower(strings.TrimSpace(name))
	if p, ok := byName(slices.Concat(e.claims, e.others), lower); ok {
		return p, nil
	}
	p, err := e.spell(lower)
	if errors.Is(err, errNoForm) {
		d, _ := e.Describe(nil) // only a size can fail
		if near := names.Nearest(lower, d.Properties()); near != "" {
			err = fmt.Errorf("did you mean %s?", near)
		}
	}
	if err != nil {
		return p, fmt.Errorf("%s has no property %q: %w", e.Name(), name, err)
	}
	return p, nil
}

// spell builds a property from the grammar. With an error the property is useless.
func (e *entry[S]) spell(name string) (properties.Property[S], error) {
	if name == noDeadlock {
		return properties.NoDeadlock[S](), nil
	}
	kind, argument, _ := strings.Cut(name, ":")
	first, second, hasSecond := strings.Cut(argument, "-to-")
	switch {
	case argument == "":
	case kind == "closed":
		p, err := e.predicate(argument)
		return properties.Closed(p), err
	case kind == "converges":
		p, err := e.predicate(argument)
		return properties.Converges(p), err
	case kind == "attracts" && hasSecond:
		from, badFrom := e.predicate(first)
		to, badTo := e.predicate(second)
		return properties.Attracts(from, to), cmp.Or(badFrom, badTo)
	case kind == "within":
		if !hasSecond {
			second = Legitimate
		}
		steps, badSteps := parseBound(first)
		to, badTo := e.predicate(second)
		name := strings.TrimSuffix(steps.String()+"-to-"+to.Name(), "-to-"+Legitimate)
		return properties.ConvergesWithin(name, to, steps.at), cmp.Or(badSteps, badTo)
	case kind == "fair":
		k, err := parseBound(argument)
		return properties.Fair[S](k.String(), k.at), err
	case kind == "unique":
		m, err := e.markNamed(argument)
		return properties.EventuallyUnique(m.name, m.holds), err
	case kind == "circulates":
		m, err := e.markNamed(argument)
		return properties.Circulates(m.name, m.holds), err
	}
	return properties.Property[S]{}, errNoForm
}

func (e *entry[S]) predicate(name string) (properties.Predicate[S], error) {
	p, ok := byName(e.predicates, strings.ToLower(strings.TrimSpace(name)))
	if !ok {
		return p, names.Unknown("predicate", name, namesOf(e.predicates))
	}
	return p, nil
}

func (e *entry[S]) markNamed(name string) (mark[S], error) {
	m, ok := byName(e.marks, name)
	switch {
	case len(e.marks) == 0:
		return m, errors.New("it marks no process")
	case !ok:
		return m, names.Unknown("mark", name, namesOf(e.marks))
	}
	return m, nil
}
