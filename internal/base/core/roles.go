package core

import (
	"fmt"
	"math"
)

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
