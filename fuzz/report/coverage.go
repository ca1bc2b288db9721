package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/base/words"
)

// SizeSet is a set of ring sizes that may go on for ever. Its method Has says whether a size
// is in it, and String puts it in words.
type SizeSet = sizes.Set

// Coverage is what is proved of a property on whole classes of sizes, whether or not the
// suite asked for them.
type Coverage struct {
	// Sizes are all at which the property is proved, and Text is the same in words. They are
	// empty if no class is proved.
	Sizes SizeSet `json:"sizes,omitempty"`
	Text  string  `json:"text,omitempty"`
	// ComparedUpTo is the size up to which Max, Min, Supports and the property's bound were
	// called. Beyond it, Sizes carries on the pattern that they showed.
	ComparedUpTo int `json:"compared_up_to,omitempty"`
	// Methods names those that found the certificates, and Argument says why the property
	// holds, if that takes no more than a line.
	Methods  []string `json:"methods,omitempty"`
	Argument string   `json:"argument,omitempty"`
	// MostMoves, such as "3N", bounds the moves before the property's predicate holds. If that
	// is proved for only some of the Sizes, MostMovesFor names them.
	MostMoves    string `json:"most_moves,omitempty"`
	MostMovesFor string `json:"most_moves_for,omitempty"`
	// Obstacle says what kept some supported sizes out of every class that is proved.
	Obstacle string `json:"obstacle,omitempty"`
}

// Covers reports whether the property is proved on a ring of n, whether or not the suite
// asked for n.
func (r Result) Covers(n int) bool {
	return slices.Contains(r.ProvedSizes, n) || r.Coverage != nil && r.Coverage.Sizes.Has(n)
}

// proved says what is proved, in lines that lead a result's details.
func (c *Coverage) proved() (lines []string) {
	if c == nil || len(c.Sizes) == 0 {
		return nil
	}
	lines = append(lines, fmt.Sprintf("proved for %v, by %s; domains were compared up to N=%s",
		c.Sizes, strings.Join(c.Methods, " and "), words.Grouped(c.ComparedUpTo)))
	var why []string
	if c.MostMoves != "" {
		why = append(why, strings.TrimSuffix("at most "+c.MostMoves+" moves for "+c.MostMovesFor, " for "))
	}
	if c.Argument != "" {
		why = append(why, c.Argument)
	}
	if why != nil {
		lines = append(lines, strings.Join(why, ": "))
	}
	return lines
}

// inTheWay says, in a line if at all, why no more is proved.
func (c *Coverage) inTheWay() []string {
	switch {
	case c == nil || c.Obstacle == "":
		return nil
	case len(c.Sizes) == 0:
		return []string{"no proof for all sizes: " + c.Obstacle}
	}
	return []string{"no proof for other sizes: " + c.Obstacle}
}

func (c *Coverage) validate() error {
	if c == nil {
		return nil
	}
	return validateSet("coverage.sizes", c.Sizes)
}

func validateSet(key string, set SizeSet) error {
	for i, r := range set {
		if r.From < 2 || r.Step < 1 || r.Except < 0 || r.To != 0 && (r.To < r.From || r.To > core.MaxSize) {
			return fmt.Errorf(`"%s[%d]" is not a run of ring sizes`, key, i)
		}
	}
	return nil
}
