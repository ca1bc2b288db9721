package main

import (
	"go/types"
	"iter"
	"slices"
)

// same is [types.Identical] across two versions of the module. The members of the
// module's named types are compared later, once for each pair.
func (c *comparison) same(before, after types.Type) bool {
	after = types.Unalias(after)
	switch was := types.Unalias(before).(type) {
	case *types.Basic:
		return types.Identical(was, after)
	case *types.TypeParam:
		is, ok := after.(*types.TypeParam)
		return ok && was.Index() == is.Index()
	case *types.Named:
		is, ok := after.(*types.Named)
		return ok && c.sameNamed(was, is)
	case *types.Pointer:
		is, ok := after.(*types.Pointer)
		return ok && c.same(was.Elem(), is.Elem())
	case *types.Slice:
		is, ok := after.(*types.Slice)
		return ok && c.same(was.Elem(), is.Elem())
	case *types.Array:
		is, ok := after.(*types.Array)
		return ok && was.Len() == is.Len() && c.same(was.Elem(), is.Elem())
	case *types.Map:
		is, ok := after.(*types.Map)
		return ok && c.same(was.Key(), is.Key()) && c.same(was.Elem(), is.Elem())
	case *types.Chan:
		is, ok := after.(*types.Chan)
		return ok && was.Dir() == is.Dir() && c.same(was.Elem(), is.Elem())
	case *types.Struct:
		is, ok := after.(*types.Struct)
		return ok && pairwise(was.Fields(), is.Fields(), func(a, b *types.Var) bool { return c.sameMember(a, b) })
	case *types.Interface:
		is, ok := after.(*types.Interface)
		return ok && c.sameInterface(was, is)
	case *types.Signature:
		is, ok := after.(*types.Signature)
		return ok && c.sameSignature(was, is)
	}
	return before.String() == after.String()
}

func (c *comparison) sameNamed(was, is *types.Named) bool {
	if was.Obj().Pkg() == nil { // error or comparable
		return was == is
	}
	if !c.samePair(nameOf(was.Obj()), was.Origin(), is.Origin()) {
		return false
	}
	// A generic type has no arguments where it is declared, but has them in an alias.
	return was.TypeArgs() == nil || is.TypeArgs() == nil || pairwise(was.TypeArgs().Types(), is.TypeArgs().Types(), c.same)
}

func (c *comparison) sameMember(was, is types.Object) bool {
	return was.Name() == is.Name() && c.same(was.Type(), is.Type())
}

// sameInterface refuses a new method too, which users' types would lack.
func (c *comparison) sameInterface(was, is *types.Interface) bool {
	if was.IsComparable() != is.IsComparable() || !pairwise(was.Methods(), is.Methods(), func(a, b *types.Func) bool { return c.sameMember(a, b) }) {
		return false
	}
	return was.IsMethodSet() && is.IsMethodSet() || pairwise(was.EmbeddedTypes(), is.EmbeddedTypes(), c.same)
}

func (c *comparison) sameSignature(was, is *types.Signature) bool {
	sameType := func(a, b *types.Var) bool { return c.same(a.Type(), b.Type()) }
	return was.Variadic() == is.Variadic() &&
		c.sameConstraints(was.TypeParams(), is.TypeParams()) &&
		pairwise(was.Params().Variables(), is.Params().Variables(), sameType) &&
		pairwise(was.Results().Variables(), is.Results().Variables(), sameType)
}

func (c *comparison) sameConstraints(was, is *types.TypeParamList) bool {
	return pairwise(was.TypeParams(), is.TypeParams(), func(a, b *types.TypeParam) bool {
		return c.same(a.Constraint(), b.Constraint())
	})
}

func pairwise[T any](a, b iter.Seq[T], same func(T, T) bool) bool {
	return slices.EqualFunc(slices.Collect(a), slices.Collect(b), same)
}
