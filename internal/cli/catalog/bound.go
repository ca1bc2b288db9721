package catalog

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Polynomial is a number that depends on the ring size: its coefficients of 1, n
// and n^2.
type Polynomial [3]int

// maxCoefficient keeps the value on the largest ring within 64 bits.
const maxCoefficient = 1_000_000

var (
	powers = [...]string{"", "n", "n^2"}
	term   = regexp.MustCompile(`^([+-]?)(\d*)(n\^2|n|)`)
)

// ParseBound reads a sum such as 3, n-1 or 2n^2+n.
func ParseBound(text string) (p Polynomial, err error) {
	for rest, first := text, true; first || rest != ""; first = false {
		match := term.FindStringSubmatch(rest)
		sign, digits, power := match[1], match[2], match[3]
		if digits+power == "" || sign == "" && !first {
			return p, fmt.Errorf("%q is not a number such as 3, n-1 or 2n^2+n", text)
		}
		coefficient, err := strconv.ParseInt(sign+cmp.Or(digits, "1"), 10, 32)
		degree := (len(power) + 1) / 2
		p[degree] += int(coefficient)
		if err != nil || max(p[degree], -p[degree]) > maxCoefficient {
			return p, fmt.Errorf("%q has a coefficient past the limit of %d", text, maxCoefficient)
		}
		rest = rest[len(match[0]):]
	}
	return p, nil
}

// At returns the value on a ring of n.
func (p Polynomial) At(n int) int {
	value := (int64(p[2])*int64(n)+int64(p[1]))*int64(n) + int64(p[0])
	return int(max(math.MinInt, min(value, math.MaxInt))) // an int may have 32 bits
}

// String returns the one spelling that reports and files use.
func (p Polynomial) String() string {
	var text string
	for degree := len(p) - 1; degree >= 0; degree-- {
		coefficient := fmt.Sprintf("%+d", p[degree])
		if degree > 0 && (p[degree] == 1 || p[degree] == -1) {
			coefficient = coefficient[:1]
		}
		if p[degree] != 0 {
			text += coefficient + powers[degree]
		}
	}
	return cmp.Or(strings.TrimPrefix(text, "+"), "0")
}
