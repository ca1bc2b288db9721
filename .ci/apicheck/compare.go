package main

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// An apiBreak is a change after which some program no longer compiles, or means
// something else.
type apiBreak struct {
	// name is a package's, or as in fuzz.Suite and fuzz.Suite.Run.
	name, what string
}

const removed = "is removed"

func (b apiBreak) String() string { return b.name + " " + b.what }

// A pair is one of the module's types before and after, whatever its name and package.
type pair struct {
	name          string
	before, after *types.Named
}

type comparison struct {
	// pairs grows as types are met.
	pairs  []pair
	breaks []apiBreak
}

// compare returns the breaks from one set of public packages to another.
func compare(before, after []*types.Package) []apiBreak {
	var c comparison
	var objects [][2]types.Object
	for _, was := range before {
		at := slices.IndexFunc(after, func(p *types.Package) bool { return p.Path() == was.Path() })
		if at < 0 {
			c.add(was.Name(), "is no longer a package")
			continue
		}
		for _, name := range was.Scope().Names() {
			if token.IsExported(name) {
				objects = append(objects, [2]types.Object{was.Scope().Lookup(name), after[at].Scope().Lookup(name)})
			}
		}
	}
	// Public names pair the types first, so that a swap of two is seen where it is made.
	for _, o := range objects {
		c.pairByName(o[0], o[1])
	}
	for _, o := range objects {
		c.compareObjects(nameOf(o[0]), o[0], o[1])
	}
	for i := 0; i < len(c.pairs); i++ {
		c.compareMembers(c.pairs[i])
	}
	slices.SortFunc(c.breaks, func(a, b apiBreak) int { return strings.Compare(a.String(), b.String()) })
	return slices.Compact(c.breaks)
}

func nameOf(o types.Object) string { return o.Pkg().Name() + "." + o.Name() }

func (c *comparison) add(name, what string) { c.breaks = append(c.breaks, apiBreak{name, what}) }

func (c *comparison) pairByName(before, after types.Object) {
	if _, isType := before.(*types.TypeName); !isType || after == nil {
		return
	}
	was, _ := types.Unalias(before.Type()).(*types.Named)
	is, _ := types.Unalias(after.Type()).(*types.Named)
	if was != nil && is != nil {
		c.samePair(nameOf(before), was.Origin(), is.Origin())
	}
}

// samePair pairs a type when it is first met, and holds it to that pair from then on.
func (c *comparison) samePair(name string, before, after *types.Named) bool {
	if p := before.Obj().Pkg(); p == nil || !inModule(p.Path()) {
		return before.String() == after.String()
	}
	for _, p := range c.pairs {
		if p.before == before {
			return p.after == after
		}
	}
	c.pairs = append(c.pairs, pair{name, before, after})
	return true
}

func (c *comparison) compareObjects(name string, before, after types.Object) {
	switch {
	case after == nil:
		c.add(name, removed)
	case reflect.TypeOf(before) != reflect.TypeOf(after) || !c.same(before.Type(), after.Type()):
		c.add(name, fmt.Sprintf("changed from %s to %s", describe(before), describe(after)))
	case !sameValue(before, after):
		c.add(name, "changed its value")
	}
}

func describe(o types.Object) string { return types.ObjectString(o, (*types.Package).Name) }

func sameValue(before, after types.Object) bool {
	was, isConstant := before.(*types.Const)
	return !isConstant || constant.Compare(was.Val(), token.EQL, after.(*types.Const).Val())
}

func (c *comparison) compareMembers(p pair) {
	if !c.sameConstraints(p.before.TypeParams(), p.after.TypeParams()) {
		c.add(p.name, "changed its type parameters")
	}
	if types.Comparable(p.before) && !types.Comparable(p.after) {
		c.add(p.name, "is no longer comparable")
	}
	was, wasStruct := p.before.Underlying().(*types.Struct)
	_, isStruct := p.after.Underlying().(*types.Struct)
	switch {
	case wasStruct && isStruct:
		for _, field := range exportedFields(was) {
			now, _, _ := types.LookupFieldOrMethod(p.after, true, nil, field.Name())
			c.compareObjects(p.name+"."+field.Name(), field, now)
		}
	case !c.same(p.before.Underlying(), p.after.Underlying()):
		c.add(p.name, "changed its underlying type")
	}
	c.compareMethods(p.name, p.before, p.after)
	c.compareMethods(p.name, types.NewPointer(p.before), types.NewPointer(p.after))
}

// exportedFields includes those that embedding promotes.
func exportedFields(s *types.Struct) []*types.Var {
	var fields []*types.Var
	for field := range s.Fields() {
		if field.Exported() {
			fields = append(fields, field)
		}
		if inner, ok := field.Type().Underlying().(*types.Struct); ok && field.Embedded() {
			fields = append(fields, exportedFields(inner)...)
		}
	}
	return fields
}

func (c *comparison) compareMethods(name string, before, after types.Type) {
	now := types.NewMethodSet(after)
	for selection := range types.NewMethodSet(before).Methods() {
		method := selection.Obj()
		if !method.Exported() {
			continue
		}
		var kept types.Object
		if found := now.Lookup(nil, method.Name()); found != nil {
			kept = found.Obj()
		}
		c.compareObjects(name+"."+method.Name(), method, kept)
	}
}
