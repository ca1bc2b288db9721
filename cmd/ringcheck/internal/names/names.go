// Package names words the error for a name that is not known.
package names

import (
	"fmt"
	"strings"
)

// Unknown says that name is none of the known names of some kind of thing. It
// suggests the nearest, or else lists them.
func Unknown(kind, name string, known []string) error {
	if near := Nearest(name, known); near != "" {
		return fmt.Errorf("unknown %s %q: did you mean %s?", kind, name, near)
	}
	return fmt.Errorf("unknown %s %q: use one of %s", kind, name, strings.Join(known, ", "))
}

// Nearest returns the known name that name most likely stands for, or "".
func Nearest(name string, known []string) (nearest string) {
	name = strings.ToLower(name)
	least := 2 + len(name)/5
	for _, candidate := range known {
		if len(name) > 2*len(candidate) {
			continue
		}
		if d := distance(name, candidate); d < least {
			nearest, least = candidate, d
		}
	}
	for _, candidate := range known {
		if nearest == "" && len(name) >= 3 && strings.Contains(candidate, name) {
			nearest = candidate
		}
	}
	return nearest
}

// distance counts the insertions, deletions, changes and swaps of neighbours that
// turn a into b.
func distance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-2][j-2])
			default:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
