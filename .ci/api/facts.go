package main

import (
	"fmt"
	"go/types"
	"strings"
)

// facts lists what a package promises. A compatible change only adds to the list.
func facts(pkg *types.Package) (all []string) {
	for _, name := range pkg.Scope().Names() {
		object, subject := pkg.Scope().Lookup(name), pkg.Name()+"."+name
		if !object.Exported() {
			continue
		}
		switch object := object.(type) {
		case *types.Const:
			all = append(all, fmt.Sprintf("%s const %s = %s", subject, spell(object.Type()), object.Val().ExactString()))
		case *types.Var:
			all = append(all, subject+" var "+spell(object.Type()))
		case *types.Func:
			all = append(all, subject+" "+spell(object.Type()))
		case *types.TypeName:
			all = append(all, typeFacts(subject, object.Type())...)
		}
	}
	return all
}

func typeFacts(subject string, t types.Type) (all []string) {
	named, ok := t.(*types.Named)
	if !ok {
		return []string{subject + " type = " + spell(types.Unalias(t))}
	}
	// An interface is one fact, because a new method breaks those who implement it.
	shape := spell(named.Underlying())
	if structure, ok := named.Underlying().(*types.Struct); ok {
		shape = "struct"
		for field := range structure.Fields() {
			if field.Exported() {
				all = append(all, fmt.Sprintf("%s.%s field %s", subject, field.Name(), spell(field.Type())))
			}
		}
	}
	all = append(all, fmt.Sprintf("%s type%s %s", subject, typeParameters(named.TypeParams()), shape))
	if types.Comparable(named) {
		all = append(all, subject+" is comparable")
	}
	onValue := types.NewMethodSet(named)
	for method := range types.NewMethodSet(types.NewPointer(named)).Methods() {
		m, receiver := method.Obj(), "method"
		if onValue.Lookup(m.Pkg(), m.Name()) == nil {
			receiver = "pointer method"
		}
		if m.Exported() {
			all = append(all, fmt.Sprintf("%s.%s %s %s", subject, m.Name(), receiver, spell(m.Type())))
		}
	}
	return all
}

// spell writes a type without the names of parameters, which are free to change.
func spell(t types.Type) string {
	signature, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, (*types.Package).Name)
	}
	parameters, results := spellAll(signature.Params()), spellAll(signature.Results())
	if last := len(parameters) - 1; signature.Variadic() {
		parameters[last] = "..." + strings.TrimPrefix(parameters[last], "[]")
	}
	text := fmt.Sprintf("func%s(%s)", typeParameters(signature.TypeParams()), strings.Join(parameters, ", "))
	if len(results) > 1 {
		return text + " (" + strings.Join(results, ", ") + ")"
	}
	return strings.Join(append([]string{text}, results...), " ")
}

func spellAll(tuple *types.Tuple) (all []string) {
	for v := range tuple.Variables() {
		all = append(all, spell(v.Type()))
	}
	return all
}

func typeParameters(list *types.TypeParamList) string {
	var all []string
	for p := range list.TypeParams() {
		all = append(all, spell(p)+" "+spell(p.Constraint()))
	}
	if len(all) == 0 {
		return ""
	}
	return "[" + strings.Join(all, ", ") + "]"
}
