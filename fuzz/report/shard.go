package report

import (
	"fmt"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
)

// Shard is share number Index, from 1, of Count. The zero value is the whole.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// String writes the second shard of four as 2/4.
func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Validate rejects a shard that does not exist.
func (s Shard) Validate() error {
	if s != (Shard{}) && (s.Index < 1 || s.Index > s.Count) {
		return fmt.Errorf("shard %v does not exist: shards count from 1 up to their number", s)
	}
	return nil
}

// Share is what the result of a shard carries for a merge.
type Share struct {
	Shard
	// Test tells apart suites that have the same names.
	Test string `json:"test,omitempty"`
	// Plan is nil in the reports of earlier releases, which have only its Label.
	Plan  *Plan  `json:"settings,omitempty"`
	Label string `json:"plan"`
	Gaps
}

// Plan is what all the shards of one run have in common.
type Plan struct {
	Seed       uint64 `json:"seed"`
	Sizes      []int  `json:"sizes"`
	Cases      int    `json:"cases"`
	Effort     int    `json:"effort"`
	SearchOnly bool   `json:"search_only"`
	// Driver names the library that drew the cases, if one did. Unseeded is set if it
	// chose a seed of its own, so that no other shard drew the same cases.
	Driver   string `json:"driver,omitempty"`
	Unseeded bool   `json:"unseeded,omitempty"`
	// Behaviour is a hash of what the protocol and the property do in sampled views.
	// It is empty if the shard was interrupted before it had that.
	Behaviour string `json:"behaviour,omitempty"`
}

// String returns the plan's label.
func (p Plan) String() string {
	behaviour := p.Behaviour
	if behaviour == "" {
		behaviour = "unknown, as the shard was interrupted"
	}
	label := fmt.Sprintf("seed %d, sizes %s, cases %d, effort %d, search only %t, behaviour %s",
		p.Seed, sizes.Format(p.Sizes), p.Cases, p.Effort, p.SearchOnly, behaviour)
	if p.Driver != "" {
		label += ", by " + p.Driver
	}
	return label
}

// Gaps is where the check of a property ended, and what it left open. Any gap keeps
// the property from passing.
type Gaps struct {
	// Batch numbers the batch of cases that found the violation; 0 is before the search.
	Batch int `json:"batch"`
	// Stalls lists the batches with a run that even a random strategy did not finish.
	Stalls []Stall `json:"stalls,omitempty"`
	// Untested lists the unproved sizes at which no case tested the property.
	// PremiseMissed is set if cases ran there, and none met its premise.
	Untested      []int `json:"untested,omitempty"`
	PremiseMissed bool  `json:"premise_missed,omitempty"`
	// CutShort is set if the check was interrupted.
	CutShort bool `json:"cut_short,omitempty"`
	// TooLong is a size at which the property fails by a trace past the limit.
	TooLong int `json:"too_long,omitempty"`
	// Unlisted says what a prover found, if that refutes the property but is too large
	// to be a certificate.
	Unlisted string `json:"unlisted,omitempty"`
	// Unclosed is set if a step can leave the assumption, on which all else rests.
	Unclosed bool `json:"unclosed,omitempty"`
	// TrapSearchLimited lists the unproved sizes at which traps are too large to follow.
	TrapSearchLimited []int `json:"cramped,omitempty"`
	// Other gives any other reason, such as why a proof that was asked for is missing.
	Other string `json:"-"`
}

// Stall is a batch of cases with a run that even a random strategy did not finish.
type Stall struct {
	Batch int `json:"batch"`
	Size  int `json:"size"`
	// TooLong is set if the run broke the property's bound, or could not reach it,
	// within the moves that a trace may have.
	TooLong bool `json:"too_long,omitempty"`
	// Spiral, unless "", describes what was found instead: a round of a network's events that
	// fails again and again while a counter rises.
	Spiral string `json:"spiral,omitempty"`
}
