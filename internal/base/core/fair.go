package core

// Compound is embedded in ring.Action, where users cannot see it. In a cross-over
// it names the fair actions that the action is made of, and the cross-over itself.
type Compound struct {
	fairParts []string
	crossover *Crossover
}

func (c Compound) parts() []string { return c.fairParts }

// Action is a ring.Action of any state type.
type Action interface {
	parts() []string
	origin() *Crossover
}

// Join returns the compound of a cross-over's action, given the promises that its
// two parts keep.
//
//go:noinline
func Join(weak, strong []string) (c Compound) {
	for _, name := range weak {
		c.fairParts = append(c.fairParts, "w"+name)
	}
	for _, name := range strong {
		c.fairParts = append(c.fairParts, "s"+name)
	}
	return c
}

// Promises names the promises of a fair daemon that taking an action keeps.
//
//go:noinline
func Promises(a Action, name string, fair bool) []string {
	if !fair {
		return nil
	}
	if parts := a.parts(); parts != nil {
		return parts
	}
	return []string{"=" + name}
}

// FairActions turns the promises of each action into the actions of each promise.
// If some action of a list is always enabled at a process, a fair daemon takes one
// of them there in the end. A list has one action, or in a cross-over all those that
// include the same fair action of a part.
//
//go:noinline
func FairActions(promises [][]string) (lists [][]int) {
	place := map[string]int{}
	for action, names := range promises {
		for _, name := range names {
			if _, known := place[name]; !known {
				place[name] = len(lists)
				lists = append(lists, nil)
			}
			lists[place[name]] = append(lists[place[name]], action)
		}
	}
	return lists
}
