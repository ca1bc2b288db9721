package core

import (
	"fmt"
	"math"
	"reflect"
	"slices"
)

// RoleByPlace returns the Role that gives one value to process 0, one to process N-1
// and one to all between.
//
//go:noinline
func RoleByPlace(first, middle, last int) func(index, n int) int {
	return func(index, n int) int {
		switch index {
		case 0:
			return first
		case n - 1:
			return last
		}
		return middle
	}
}

// GoesByPlace reports whether a Role is known to give the same three values on every
// ring: to process 0, to process N-1, and to all between. No test of a function's results
// can show that, so it must be nil, come from RoleByPlace, or be one of known.
func GoesByPlace(role func(index, n int) int, known ...func(index, n int) int) bool {
	hasSameCode := func(other func(index, n int) int) bool {
		return reflect.ValueOf(role).Pointer() == reflect.ValueOf(other).Pointer()
	}
	return role == nil || hasSameCode(RoleByPlace(0, 0, 0)) || slices.ContainsFunc(known, hasSameCode)
}

// JoinRoles packs the roles of a cross-over's two parts into one, by Szudzik's
// pairing, which keeps small roles small and so lets cross-overs nest.
func JoinRoles(weak, strong int) int {
	a, b := zigzag(weak), zigzag(strong)
	if top := max(a, b); top > 1<<31 || top*top+2*top > math.MaxInt {
		panic(fmt.Sprintf("roles %d and %d are too large for a cross-over", weak, strong))
	}
	if a < b {
		return int(b*b + a)
	}
	return int(a*a + a + b)
}

// SplitRoles undoes JoinRoles.
func SplitRoles(role int) (weak, strong int) {
	if role <= 0 {
		return 0, 0
	}
	z := uint64(role)
	root := uint64(math.Sqrt(float64(z)))
	for root*root > z {
		root--
	}
	for (root+1)*(root+1) <= z {
		root++
	}
	rest := z - root*root
	if rest < root {
		return unzigzag(rest), unzigzag(root)
	}
	return unzigzag(root), unzigzag(rest - root)
}

func zigzag(i int) uint64   { return uint64(int64(i)<<1 ^ int64(i)>>63) }
func unzigzag(u uint64) int { return int(int64(u>>1) ^ -int64(u&1)) }
