package catalog

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/names"
	"github.com/ringcheck/ringcheck/ring"
)

// recipe says how to build a property. Each kind uses only some of the fields.
type recipe struct {
	kind kind
	// name is the property's, and argument its part between the colon and any unit.
	name, argument string
	from, to       Predicate
	mark           int
	bound          func(n int) int
	// unit is "" unless the name has one.
	unit ring.Unit
	// index is the place of a declared property.
	index int
}

func (p *Protocol) declaredAt(i int) recipe {
	return recipe{kind: declared, name: p.declared[i], index: i}
}

// readList reads one property, whose name may hold commas, or else several between
// commas.
func (p *Protocol) readList(list string) ([]recipe, error) {
	if list == "" {
		return nil, nil
	}
	whole, err := p.read(list)
	if err == nil {
		return []recipe{whole}, nil
	}
	items, badList := csv.NewReader(strings.NewReader(list)).Read()
	if badList != nil {
		return nil, err
	}
	recipes := make([]recipe, len(items))
	for i, item := range items {
		recipes[i], err = p.read(item)
		if err != nil {
			return nil, err
		}
	}
	return recipes, nil
}

// read reads a property's name, in any letter case. Reading the name of the result
// gives the same property, which is how a saved file finds its own.
func (p *Protocol) read(name string) (recipe, error) {
	if at := slices.Index(p.declared, name); at >= 0 {
		return p.declaredAt(at), nil
	}
	spelt, err := p.spell(name)
	if err == nil && spelt.bound == nil {
		// The name is made of predicates and marks, where letter case may tell two apart.
		if at := slices.Index(p.declared, spelt.name); at >= 0 {
			return p.declaredAt(at), nil
		}
		return spelt, nil
	}
	if r, ok := p.declaredLike(name); ok {
		return r, nil
	}
	if err != nil {
		return recipe{}, p.noProperty(name, err)
	}
	if r, ok := p.declaredLike(spelt.name); ok {
		return r, nil
	}
	return spelt, nil
}

func (p *Protocol) declaredLike(name string) (recipe, bool) {
	at, err := names.Find("property", name, p.declared)
	if err != nil {
		return recipe{}, false
	}
	return p.declaredAt(at), true
}

func (p *Protocol) noProperty(name string, why error) error {
	if errors.Is(why, errNoForm) {
		if near := names.Nearest(strings.TrimSpace(name), p.Properties()); near != "" {
			why = fmt.Errorf("did you mean %s?", near)
		} else {
			why = fmt.Errorf("write %s, or a name that the list command shows", spellings())
		}
	}
	return fmt.Errorf("%s has no property %q: %w", p.Name, name, why)
}
