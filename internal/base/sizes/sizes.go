// Package sizes reads and writes lists of ring sizes, such as "2..9, 15".
package sizes

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/core"
)

// MaxCount is the most sizes in a list.
const MaxCount = 10_000

// Range returns the sizes from low to high.
func Range(low, high int) []int {
	sizes := make([]int, 0, max(0, high-low+1))
	for n := low; n <= high; n++ {
		sizes = append(sizes, n)
	}
	return sizes
}

// Clean returns the sizes ascending and without repeats, or says which is out of
// range.
func Clean(sizes []int) ([]int, error) {
	sizes = slices.Compact(slices.Sorted(slices.Values(sizes)))
	for _, n := range sizes {
		if err := check(n); err != nil {
			return nil, err
		}
	}
	if len(sizes) > MaxCount {
		return nil, errTooMany
	}
	return sizes, nil
}

var errTooMany = fmt.Errorf("there are more sizes than the limit of %d", MaxCount)

func check(n int) error {
	switch {
	case n < 2:
		return fmt.Errorf("size %d is below 2, the smallest ring", n)
	case n > core.MaxSize:
		return fmt.Errorf("size %d is past the limit of %d", n, core.MaxSize)
	}
	return nil
}

var (
	dash      = regexp.MustCompile(`\s*(\.\.+|[-–—…])\s*`)
	separator = regexp.MustCompile(`[\s,;]+`)
	item      = regexp.MustCompile(`^(\d+)(?:-(\d+))?$`)
)

// Parse reads sizes and ranges, written 3..9 or 3-9, between commas or spaces.
func Parse(text string) ([]int, error) {
	var sizes []int
	for _, field := range separator.Split(dash.ReplaceAllString(text, "-"), -1) {
		if field == "" {
			continue
		}
		low, high, err := parseRange(field)
		if err == nil && len(sizes)+high-low >= MaxCount {
			err = errTooMany
		}
		if err != nil {
			return nil, fmt.Errorf("sizes %q: %w", text, err)
		}
		sizes = append(sizes, Range(low, high)...)
	}
	if len(sizes) == 0 {
		return nil, fmt.Errorf("sizes %q: %w", text, errSyntax)
	}
	return Clean(sizes)
}

var errSyntax = errors.New("write sizes as 5, as 3..9 or 3-9, or as 3,5,7")

func parseRange(field string) (low, high int, err error) {
	match := item.FindStringSubmatch(field)
	if match == nil {
		return 0, 0, errSyntax
	}
	if match[2] == "" {
		match[2] = match[1]
	}
	var ends [2]int
	for i, digits := range match[1:] {
		if ends[i], err = strconv.Atoi(digits); err != nil {
			return 0, 0, fmt.Errorf("size %s is past the limit of %d", digits, core.MaxSize)
		}
		if err := check(ends[i]); err != nil {
			return 0, 0, err
		}
	}
	if ends[0] > ends[1] {
		return 0, 0, fmt.Errorf("the range %d..%d runs backwards", ends[0], ends[1])
	}
	return ends[0], ends[1], nil
}

// Format writes ascending sizes as Parse reads them.
func Format(sizes []int) string {
	var items []string
	for i := 0; i < len(sizes); i++ {
		end := i
		for end+1 < len(sizes) && sizes[end+1] == sizes[end]+1 {
			end++
		}
		if end-i >= 2 {
			items, i = append(items, fmt.Sprintf("%d..%d", sizes[i], sizes[end])), end
		} else {
			items = append(items, strconv.Itoa(sizes[i]))
		}
	}
	return strings.Join(items, ", ")
}

// Without returns the sizes that are not in the ascending list of others.
func Without(sizes, others []int) []int {
	return slices.DeleteFunc(slices.Clone(sizes), func(n int) bool {
		_, found := slices.BinarySearch(others, n)
		return found
	})
}
