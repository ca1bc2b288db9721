package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/names"
	"github.com/ringcheck/ringcheck/ring"
)

var units = []string{string(ring.Steps), string(ring.Moves), string(ring.Rounds)}

// Units lists the names of the units of time.
func Units() []string { return slices.Clone(units) }

// ParseUnit reads a unit of time, in any letter case.
func ParseUnit(text string) (ring.Unit, error) {
	at, err := names.Find("unit", text, units)
	if err != nil {
		return "", err
	}
	return ring.Unit(units[at]), nil
}

// inUnit ends a name with a unit, if there is one, as properties.ConvergesIn does.
func inUnit(name string, unit ring.Unit) string {
	if unit == "" {
		return name
	}
	return name + "-" + string(unit)
}

// cutUnit undoes inUnit.
func cutUnit(name string) (string, ring.Unit) {
	dash := strings.LastIndexByte(name, '-')
	unit, err := ParseUnit(name[dash+1:])
	if dash < 0 || err != nil {
		return name, ""
	}
	return name[:dash], unit
}

// readWithin reads a bound, with or without a unit and a target. People write the
// unit after the bound, and the property's own name has it last.
func (p *Protocol) readWithin(argument string) (recipe, error) {
	halves := [2]string{argument, p.Target()}
	if all := cuts(argument, joinTo); len(all) > 0 {
		halves = all[0]
	}
	bound, unit := cutUnit(halves[0])
	r, err := p.readBound(bound)
	if err != nil {
		return recipe{}, fmt.Errorf("%w; -steps, -moves or -rounds may follow it", err)
	}
	r.unit = unit
	r.to, err = p.Predicate(halves[1])
	if err != nil && unit == "" {
		target, lastUnit := cutUnit(halves[1])
		if to, unknown := p.Predicate(target); unknown == nil {
			r.to = to
			r.unit = lastUnit
			err = nil
		}
	}
	if err != nil {
		return recipe{}, err
	}
	return p.withTarget(r)
}

// withTarget adds the target to a bound's name. It leaves out legitimate, unless the
// name would then be that of a declared property with another target.
func (p *Protocol) withTarget(r recipe) (recipe, error) {
	target := p.predicates[r.to]
	namesake, taken := p.declaredLike(within.with(inUnit(r.argument, r.unit)))
	if target == Legitimate && (!taken || p.targets[namesake.index] == Legitimate) {
		return r, nil
	}
	r.argument += joinTo + target
	if other, err := p.Predicate(inUnit(target, r.unit)); err == nil && other != r.to {
		return recipe{}, fmt.Errorf("its name, %s, would be read as a bound on the steps to %s: rename one of the two predicates",
			within.with(inUnit(r.argument, r.unit)), p.predicates[other])
	}
	return r, nil
}
