// Package names finds the name that a user typed, suggests one for a near miss,
// and quotes one for a shell.
package names

import (
	"fmt"
	"slices"
	"strings"
)

// Find returns the place of a name among the known names of some kind of thing.
// Letter case and the space around a name count only where they tell two apart.
func Find(kind, name string, known []string) (int, error) {
	if at := slices.Index(known, name); at >= 0 {
		return at, nil
	}
	var alike []string
	for _, candidate := range known {
		if strings.EqualFold(strings.TrimSpace(candidate), strings.TrimSpace(name)) {
			alike = append(alike, candidate)
		}
	}
	switch len(alike) {
	case 0:
		return 0, Unknown(kind, name, known)
	case 1:
		return slices.Index(known, alike[0]), nil
	}
	return 0, fmt.Errorf("the %s %q could be any of %q: write it exactly", kind, name, alike)
}

// Unknown says that name is none of the known names of some kind of thing. It
// suggests the nearest, or else lists them.
func Unknown(kind, name string, known []string) error {
	if len(known) == 0 {
		return fmt.Errorf("unknown %s %q: there is none", kind, name)
	}
	if near := Nearest(name, known); near != "" {
		return fmt.Errorf("unknown %s %q: did you mean %s?", kind, name, near)
	}
	return fmt.Errorf("unknown %s %q: use one of %s", kind, name, strings.Join(known, ", "))
}

// Nearest returns the known names that name most likely stands for, joined by
// "or", or "" if none is near.
func Nearest(name string, known []string) string {
	name = strings.ToLower(name)
	var nearest, longer []string
	least := 1 + len(name)/5
	for _, candidate := range known {
		if len(name) > 2*len(candidate) {
			continue
		}
		lower := strings.ToLower(candidate)
		d := distance(name, lower)
		switch {
		case d < least:
			nearest = []string{candidate}
			least = d
		case d == least:
			nearest = append(nearest, candidate)
		case len(name) >= 3 && strings.Contains(lower, name):
			longer = append(longer, candidate)
		}
	}
	if len(nearest) == 0 {
		nearest = longer
	}
	return strings.Join(nearest, " or ")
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
