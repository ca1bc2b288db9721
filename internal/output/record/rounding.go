package record

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Tools that hold every number as a float64, such as jq 1.6 and JavaScript, round
// the wide ones. A counterexample would then seem to be mended.
const (
	widestExact = 1 << 53
	// canary is the first integer that such a tool changes.
	canary = widestExact + 1
)

var errRounded = errors.New("a tool such as jq 1.6 or JavaScript has rounded the numbers past 2^53: restore the original file")

// stored is a document as its file has it.
type stored struct {
	Document
	// Unrounded is the canary, in a file whose states have wide values.
	Unrounded int64 `json:"unrounded,omitzero"`
}

// CanaryFor returns the "unrounded" key that a file with some number needs, or 0.
func CanaryFor(n uint64) int64 {
	if n < widestExact {
		return 0
	}
	return canary
}

// CheckCanary refuses an "unrounded" key that has changed. 0 stands for none.
func CheckCanary(unrounded int64) error {
	if unrounded != 0 && unrounded != canary {
		return fmt.Errorf("unrounded: %d should be %d: %w", unrounded, int64(canary), errRounded)
	}
	return nil
}

// hasWideValue reports whether rounding could change some state.
func (d *Document) hasWideValue() bool {
	if d.Network != nil { // its values are in many places, so its domains decide
		return slices.ContainsFunc(slices.Concat(d.Variables, d.Network.Message), func(x Variable) bool {
			return x.Unsigned || x.Max >= widestExact || x.Min <= -widestExact
		})
	}
	isWide := func(s State) bool {
		for i, value := range s {
			if value >= widestExact || value <= -widestExact || value < 0 && d.Variables[i].Unsigned {
				return true
			}
		}
		return false
	}
	inStep := func(s Step) bool { return slices.ContainsFunc(s.Moves, func(m Move) bool { return isWide(m.State) }) }
	inNode := func(n Node) bool { return slices.ContainsFunc(n.States, isWide) }
	return slices.ContainsFunc(d.Start.States, isWide) || slices.ContainsFunc(d.Steps, inStep) || slices.ContainsFunc(d.Trap, inNode)
}

// isRoundedFloat recognizes a wide integer that rounding has given an exponent, or
// pushed just past its type.
func isRoundedFloat(number string) bool {
	x, _ := strconv.ParseFloat(number, 64)
	size := math.Abs(x)
	if strings.ContainsAny(number, "eE") {
		return widestExact <= size && size <= 1<<64
	}
	return size >= 1<<63 && size <= 1<<64 && strconv.FormatFloat(x, 'f', -1, 64) == number
}
