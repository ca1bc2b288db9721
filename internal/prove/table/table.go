// Package table is a problem in the plain form that the walk and the symbolic prover
// read: for each view, its labels and the states that the process may move to.
// Probabilities are left out, since no verdict depends on them.
package table

import (
	"encoding/binary"
	"slices"

	"github.com/ringcheck/ringcheck/internal/prove/proof"
)

// Letter is a local state, or in a table with hidden variables what is left of one.
type Letter = uint16

// Labels is a set of atoms, by their bits in the problem, and [Enabled].
type Labels uint64

// Enabled labels the views in which a guard holds.
const Enabled Labels = 1 << enabledBit

const enabledBit = 32

// View is what a process sees. Class numbers its role.
type View struct {
	Class             int32
	Left, Self, Right Letter
}

// Row is what holds in a view, and what can happen there.
type Row struct {
	Labels Labels
	// Idle is set if the process is disabled. With hidden variables, it is set if
	// some of their values disable it, and Next is what the others allow.
	Idle bool
	// Next lists, ascending, every letter that some action and coins lead to.
	Next []Letter
	// Actions splits Next by the enabled action. It is nil with hidden variables.
	Actions [][]Letter
}

// Table gives the row of every view at one ring size. It is immutable.
type Table struct {
	// Class gives the class of each process, and so the size of the ring.
	Class   []int32
	Classes int
	Letters int
	// TwoWay is set if a row may depend on the right neighbour. On a ring of 2, that
	// is the left neighbour, and TwoWay is never set.
	TwoWay bool
	// Rows lists the distinct rows.
	Rows []Row

	cells     []int32 // by view, the place of its row
	variables []variable
}

// variable is a digit of a letter.
type variable struct{ stride, values int }

func (v variable) get(l Letter) int { return int(l) / v.stride % v.values }

func (v variable) set(l Letter, value int) Letter {
	return Letter(int(l) + (value-v.get(l))*v.stride)
}

// N returns the size of the ring.
func (t *Table) N() int { return len(t.Class) }

// RowIndex returns the place in Rows of a view's row.
func (t *Table) RowIndex(v View) int32 { return t.cells[t.cell(v)] }

// Row returns the row of a view.
func (t *Table) Row(v View) *Row { return &t.Rows[t.RowIndex(v)] }

func (t *Table) cell(v View) int {
	cell := (int(v.Class)*t.Letters+int(v.Left))*t.Letters + int(v.Self)
	if t.TwoWay {
		return cell*t.Letters + int(v.Right)
	}
	return cell
}

// rights is how many right neighbours the table tells apart.
func (t *Table) rights() int {
	if t.TwoWay {
		return t.Letters
	}
	return 1
}

func (t *Table) size() int { return t.Classes * t.Letters * t.Letters * t.rights() }

// views yields the view of each cell in turn. Where the right neighbour is not read,
// it is in the left one's state.
func (t *Table) views(yield func(cell int, v View) bool) {
	cell := 0
	for class := range int32(t.Classes) {
		for left := range Letter(t.Letters) {
			for self := range Letter(t.Letters) {
				for right := range Letter(t.rights()) {
					v := View{Class: class, Left: left, Self: self, Right: left}
					if t.TwoWay {
						v.Right = right
					}
					if !yield(cell, v) {
						return
					}
					cell++
				}
			}
		}
	}
}

// Renaming maps each letter to another.
type Renaming []Letter

// View renames the three letters of a view.
func (r Renaming) View(v View) View {
	return View{Class: v.Class, Left: r[v.Left], Self: r[v.Self], Right: r[v.Right]}
}

// Set returns the images of some letters, ascending and without repeats.
func (r Renaming) Set(letters []Letter) []Letter {
	images := make([]Letter, len(letters))
	for i, l := range letters {
		images[i] = r[l]
	}
	return sortedSet(images)
}

func (t *Table) renaming(image func(Letter) Letter) Renaming {
	r := make(Renaming, t.Letters)
	for l := range r {
		r[l] = image(Letter(l))
	}
	return r
}

func sortedSet(letters []Letter) []Letter {
	slices.Sort(letters)
	return slices.Compact(letters)
}

// What a table weighs.
const (
	cellBytes = 4
	rowBytes  = 160 // with its entry in a builder, but without its letters
	rowWork   = 12
)

// builder fills a table, storing equal rows once.
type builder struct {
	table *Table
	meter *proof.Meter
	known map[string]int32
	key   []byte
}

// newBuilder gives t its cells. It returns nil if they do not fit.
func newBuilder(t *Table, meter *proof.Meter) *builder {
	if !meter.Hold(cellBytes * int64(t.size())) {
		return nil
	}
	t.cells = make([]int32, t.size())
	return &builder{table: t, meter: meter, known: map[string]int32{}}
}

// add returns the place of a row, which the caller must not change afterwards.
func (b *builder) add(row Row) int32 {
	b.key = binary.AppendUvarint(b.key[:0], uint64(row.Labels))
	if row.Idle {
		b.key = append(b.key, 1)
	} else {
		b.key = append(b.key, 0)
	}
	b.key = appendLetters(b.key, row.Next)
	for _, outcomes := range row.Actions {
		b.key = appendLetters(b.key, outcomes)
	}
	b.meter.Spend(rowWork + len(b.key))
	index, ok := b.known[string(b.key)]
	if !ok {
		index = int32(len(b.table.Rows))
		b.known[string(b.key)] = index
		b.table.Rows = append(b.table.Rows, row)
		b.meter.Hold(rowBytes + 3*int64(len(b.key)))
	}
	return index
}

func appendLetters(key []byte, letters []Letter) []byte {
	key = binary.AppendUvarint(key, uint64(len(letters)))
	for _, l := range letters {
		key = binary.AppendUvarint(key, uint64(l))
	}
	return key
}
