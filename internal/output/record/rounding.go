package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math"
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
	Unrounded int64 `json:"unrounded,omitempty"`
}

func toStore(d *Document) stored {
	file := stored{Document: *d}
	if d.hasWideValue() && !d.looksRounded {
		file.Unrounded = canary
	}
	return file
}

func (file stored) restore() (*Document, error) {
	if err := CheckCanary(file.Unrounded); err != nil {
		return nil, err
	}
	d := &file.Document
	d.looksRounded = file.Unrounded == 0 && d.hasWideValue() && d.survivesRounding()
	return d, nil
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

// BlameRounding returns err unless the file has no canary and every wide number in
// it is as rounding would leave it. Then it returns an error that says so, and
// that no longer matches err.
func (d *Document) BlameRounding(err error) error {
	if err == nil || !d.looksRounded {
		return err
	}
	return fmt.Errorf("it seems that %w, or delete this one if it is the original; as it stands, %s", errRounded, err.Error())
}

func isWide(n int64) bool { return n >= widestExact || n <= -widestExact }

func (d *Document) hasWideValue() bool {
	for value := range d.values() {
		if isWide(value) {
			return true
		}
	}
	return false
}

// survivesRounding reports whether a tool that rounds would leave the file as it is.
func (d *Document) survivesRounding() bool {
	survives := func(n int64) bool {
		return !isWide(n) || strconv.FormatFloat(float64(n), 'f', -1, 64) == strconv.FormatInt(n, 10)
	}
	for _, x := range d.Variables {
		if !survives(x.Min) || !survives(x.Max) {
			return false
		}
	}
	for value := range d.values() {
		if !survives(value) {
			return false
		}
	}
	return true
}

// values yields every value of every state.
func (d *Document) values() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		all := func(states ...State) bool {
			for _, state := range states {
				for _, value := range state {
					if !yield(value) {
						return false
					}
				}
			}
			return true
		}
		more := all(d.Start.States...)
		for _, step := range d.Steps {
			for _, move := range step.Moves {
				more = more && all(move.State)
			}
		}
		for _, node := range d.Trap {
			more = more && all(node.States...)
		}
	}
}

// isRoundedFloat recognizes a wide integer that rounding has given an exponent, or
// pushed just past its type.
func isRoundedFloat(number json.Number) bool {
	x, _ := number.Float64()
	size := math.Abs(x)
	if strings.ContainsAny(number.String(), "eE") {
		return widestExact <= size && size <= 1<<64
	}
	return size >= 1<<63 && size <= 1<<64 && strconv.FormatFloat(x, 'f', -1, 64) == number.String()
}
