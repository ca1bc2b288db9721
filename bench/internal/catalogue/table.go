//go:build bench

package catalogue

import (
	_ "embed" // for the samples
	"encoding/json"
	"fmt"

	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Table is a protocol that should fall silent under the central daemon, and does
// on rings of 3 to 5.
type Table struct {
	Values int `json:"values"`
	// FailsAt is a size with a livelock. Smaller ones from 6 on may have one too.
	FailsAt int `json:"fails_at"`
	// Rules are (left, self, next). Each enables a process in just that view.
	Rules [][3]int `json:"rules"`
}

// silentAt lists the sizes at which every table falls silent.
var silentAt = at(3, 4, 5)

// abc is from the tests of Alex Klinkhamer's Protocon. It cycles at N=9, 12, 15...
var abc = Table{Values: 14, FailsAt: 9, Rules: [][3]int{
	{0, 10, 3}, {0, 12, 1}, {1, 13, 2}, {2, 9, 0}, {3, 11, 2}, {4, 0, 6}, {4, 1, 5}, {5, 2, 4}, {6, 3, 7},
	{7, 2, 8}, {8, 0, 4}, {9, 5, 10}, {9, 7, 12}, {10, 4, 11}, {11, 6, 9}, {12, 8, 13}, {13, 4, 9},
}}

//go:embed testdata/livelocks.json
var samplesJSON []byte

func samples() (tables []Table) {
	if err := json.Unmarshal(samplesJSON, &tables); err != nil {
		panic(err) // the file is compiled in
	}
	return tables
}

// Tables returns the entries of [Generate] for some seeds in a row.
func Tables(first uint64, count int) (all []Entry) {
	for seed := first; len(all) < count; seed++ {
		all = append(all, Generate(seed).entry(fmt.Sprint("table-", seed)))
	}
	return all
}

func (t Table) entry(name string) Entry {
	return Entry{Name: name, Holds: silentAt, Large: at(t.FailsAt), Claim: t.fallsSilent()}
}

// disabled stands for the next value in a view without a rule.
const disabled = -1

// lookup returns the next value by left and self.
func (t Table) lookup() [][]int {
	next := make([][]int, t.Values)
	for left := range next {
		for range t.Values {
			next[left] = append(next[left], disabled)
		}
	}
	for _, rule := range t.Rules {
		next[rule[0]][rule[1]] = rule[2]
	}
	return next
}

func (t Table) protocol() ring.Protocol[int] {
	next := t.lookup()
	return ring.Protocol[int]{
		Name:     "table",
		Max:      func(int) int { return t.Values - 1 },
		Supports: func(n int) bool { return n >= 3 },
		Actions: []ring.Action[int]{{
			Name:  "rule",
			Guard: func(v ring.View[int]) bool { return next[v.Left()][v.Self()] != disabled },
			Do:    func(v ring.View[int], _ ring.Coins) int { return next[v.Left()][v.Self()] },
		}},
	}
}

func (t Table) fallsSilent() Claim {
	p := t.protocol()
	return converges(p, ring.Central, properties.Exactly(0, "enabled", p.Enabled))
}
