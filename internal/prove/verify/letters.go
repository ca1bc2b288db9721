package verify

import (
	"cmp"
	"slices"
)

// letterTable is a table in which one letter may stand for several states. The labels
// are exact. Every step of the protocol is a step here, where there may be more.
type letterTable struct {
	// shape numbers the views, and has nothing in them.
	shape *Table
	rows  []row
	// symmetries are permutations of the letters that change no row.
	symmetries [][]Letter
}

// row is what all the views with the same letters can do.
type row struct {
	labels uint32
	filled bool
	// idle is set if the process may be disabled.
	idle bool
	next []Letter
}

const rowBytes = 48

// cutToLetters gives each state its letter. With none given, each is a letter of its own.
func cutToLetters(t *Table, letterOf []Letter, budget Budget) (*letterTable, error) {
	if letterOf == nil {
		for state := range State(t.States) {
			letterOf = append(letterOf, state)
		}
	}
	if len(letterOf) != t.States || !areLetters(letterOf, t.States) {
		return nil, reject("not every state has a letter")
	}
	shape := &Table{States: int(slices.Max(letterOf)) + 1, Roles: t.Roles, TwoWay: t.TwoWay}
	if err := cmp.Or(budget.Fit(rowBytes*int64(shape.Views())), budget.Spend(4*t.Views())); err != nil {
		return nil, err
	}
	lt := &letterTable{shape: shape, rows: make([]row, shape.Views())}
	for index, rule := range t.Rule {
		r := lt.row(t.View(index).renamed(letterOf))
		if r.filled && r.labels != t.Labels[index] {
			return nil, reject("the letters do not determine the labels")
		}
		r.labels, r.filled = t.Labels[index], true
		r.idle = r.idle || len(t.Rules[rule]) == 0
		for _, action := range t.Rules[rule] {
			for _, next := range action.Next {
				if !slices.Contains(r.next, letterOf[next]) {
					r.next = append(r.next, letterOf[next])
				}
			}
		}
	}
	return lt, nil
}

func (lt *letterTable) row(v View) *row { return &lt.rows[lt.shape.Index(v)] }

func (v View) renamed(image []Letter) View {
	return View{Place: v.Place, Left: image[v.Left], Self: image[v.Self], Right: image[v.Right]}
}

// addSymmetry confirms that a renaming takes steps to steps with the same labels. It
// is a permutation, so its inverse is one of its powers, and does so too.
func (lt *letterTable) addSymmetry(image []Letter, budget Budget) error {
	if !isPermutation(image, lt.shape.States) {
		return reject("a symmetry is not a permutation of the letters")
	}
	for index := range lt.rows {
		from, to := &lt.rows[index], lt.row(lt.shape.View(index).renamed(image))
		if from.labels != to.labels {
			return reject("a symmetry changes a label")
		}
		if from.idle != to.idle {
			return reject("a symmetry changes whether a process is enabled")
		}
		if !mapsInto(image, from.next, to.next) {
			return reject("a symmetry changes a move")
		}
	}
	lt.symmetries = append(lt.symmetries, image)
	return budget.Spend(3 * len(lt.rows))
}

// lowers reports whether a symmetry takes a letter to a smaller one.
func (lt *letterTable) lowers(l Letter) bool {
	return slices.ContainsFunc(lt.symmetries, func(image []Letter) bool { return image[l] < l })
}

func inRange(i int32, length int) bool { return i >= 0 && int(i) < length }

// areLetters reports whether a list keeps to an alphabet of so many letters.
func areLetters(list []Letter, letters int) bool {
	return !slices.ContainsFunc(list, func(l Letter) bool { return !inRange(l, letters) })
}

func isPermutation(image []Letter, letters int) bool {
	for i, l := range slices.Sorted(slices.Values(image)) {
		if int(l) != i {
			return false
		}
	}
	return len(image) == letters
}

func mapsInto(image, from, to []Letter) bool {
	return !slices.ContainsFunc(from, func(l Letter) bool { return !slices.Contains(to, image[l]) })
}
