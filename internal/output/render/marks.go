package render

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/output/record"
)

// A mark's symbol follows from its name, so that it is the same in every
// picture. The field's own words have symbols that no other name gets.
var (
	reservedNames = []string{"privilege", "leader", "token"}
	symbols       = strings.Split("●★◆"+"▲■▼○◇△□▽◐◑◈▣◎◢◣"+"αβγδεζηθλμξπ", "")
)

const (
	// shapes is how many symbols, after the reserved ones, a name may hash to.
	// The letters after them are for names whose shape is taken.
	shapes      = 15
	maxMarks    = 27 // as many as the symbols that are not reserved
	markColours = 4
)

// mark is a local predicate that pictures show.
type mark struct {
	name string // as in the document
	// style is an index into symbols.
	style int
	bit   markSet
}

func (m mark) symbol() string { return symbols[m.style] }

func (m mark) colour() int { return m.style % markColours }

func (m mark) key() string { return m.symbol() + " " + shortName(m.name) }

// markSet says which marks hold at a process.
type markSet uint32

const enabledBit markSet = 1

func (s markSet) enabled() bool { return s&enabledBit != 0 }

func (s markSet) has(m mark) bool { return s&m.bit != 0 }

// chooseMarks gives symbols to the first maxMarks names. The order of the names
// has no say, as it varies from one property of a suite to the next.
func chooseMarks(names []string) (marks []mark) {
	taken := make([]bool, len(symbols))
	for _, name := range slices.Sorted(slices.Values(names[:min(len(names), maxMarks)])) {
		style := slices.Index(reservedNames, name)
		if style < 0 {
			style = len(reservedNames) + int(crc32.ChecksumIEEE([]byte(name))%shapes)
		}
		for taken[style] {
			style = max((style+1)%len(symbols), len(reservedNames))
		}
		taken[style] = true
		marks = append(marks, mark{name: name, style: style, bit: enabledBit << (1 + style)})
	}
	slices.SortFunc(marks, func(a, b mark) int { return cmp.Compare(a.style, b.style) })
	return marks
}

// symbolsOf spells out a set of marks, without record.Enabled.
func (p *picture) symbolsOf(set markSet) (held []string) {
	for _, m := range p.marks {
		if set.has(m) {
			held = append(held, m.symbol())
		}
	}
	return held
}

// toggle flips the listed marks in sets, which has an entry for each process.
func (p *picture) toggle(sets []markSet, toggles record.Toggles) {
	for _, t := range toggles {
		bit := p.bits[t.Mark]
		for _, process := range t.Processes {
			sets[process] ^= bit
		}
	}
}

// markSets gives the marks of each process of a configuration.
func (p *picture) markSets(c record.Configuration) []markSet {
	sets := make([]markSet, p.Size)
	p.toggle(sets, c.Marks.AsToggles())
	return sets
}
