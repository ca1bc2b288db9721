package verify

import "slices"

const (
	pairBytes = 96 // a pair, with a few moves
	viewWork  = 3  // reading one view into its pair
)

// pair is what all the views with the same two letters have in common.
type pair struct {
	labels uint32
	// sure lists the other letters that are an outcome whenever the process is picked, and
	// possible those that it can have after a step, its own included.
	sure, possible []Letter

	labelled bool // some view has given the labels
	narrowed bool // some view has given a first list of sure letters
}

func (c *sweepChecker) pair(left, self Letter) *pair {
	return &c.pairs[int(left)*c.cert.Letters+int(self)]
}

// readPairs cuts the table down to letters. It confirms that they determine the labels,
// and that every action is lazy.
func (c *sweepChecker) readPairs() error {
	letters := c.cert.Letters
	if letters > c.table.States || len(c.cert.LetterOf) != c.table.States || !areLetters(c.cert.LetterOf, letters) {
		return reject("not every state has a letter")
	}
	if err := c.budget.Fit(pairBytes * int64(letters*letters)); err != nil {
		return err
	}
	c.pairs = make([]pair, letters*letters)
	for i := range c.pairs {
		c.pairs[i].possible = []Letter{Letter(i % letters)}
	}
	for left := range c.table.States {
		work := 0
		for self := range c.table.States {
			if err := c.readView(left, self); err != nil {
				return err
			}
			work += viewWork + len(c.pair(c.cert.LetterOf[left], c.cert.LetterOf[self]).possible)
		}
		if err := c.budget.Spend(work); err != nil {
			return err
		}
	}
	return nil
}

func (c *sweepChecker) readView(left, self int) error {
	letterOf := c.cert.LetterOf
	p := c.pair(letterOf[left], letterOf[self])
	labels := c.table.Labels[left*c.table.States+self]
	if p.labelled && p.labels != labels {
		return reject("the letters do not determine the labels")
	}
	p.labels = labels
	p.labelled = true

	actions := c.actions(left, self)
	if len(actions) == 0 && c.cert.Service == ByDaemon {
		p.narrow(nil) // the daemon owes a disabled process nothing
	}
	for _, action := range actions {
		outcomes := make([]Letter, 0, 8)
		for _, next := range action.Next {
			outcomes = append(outcomes, letterOf[next])
			if !slices.Contains(p.possible, letterOf[next]) {
				p.possible = append(p.possible, letterOf[next])
			}
		}
		if !slices.Contains(outcomes, letterOf[self]) {
			return reject("action %s is not lazy", action.Name)
		}
		p.narrow(slices.DeleteFunc(outcomes, func(l Letter) bool { return l == letterOf[self] }))
	}
	return nil
}

// narrow keeps the sure letters that are among the outcomes.
func (p *pair) narrow(outcomes []Letter) {
	if !p.narrowed {
		p.sure = append(p.sure, outcomes...)
		p.narrowed = true
	}
	p.sure = slices.DeleteFunc(p.sure, func(l Letter) bool { return !slices.Contains(outcomes, l) })
}

// checkSymmetries confirms that each symmetry is a permutation that keeps labels, sure
// moves and possible ones. The image of a trap's words is then as good as they are.
func (c *sweepChecker) checkSymmetries() error {
	letters := Letter(c.cert.Letters)
	for _, image := range c.cert.Symmetries {
		if !isPermutation(image, c.cert.Letters) {
			return reject("a symmetry is not a permutation of the letters")
		}
		for left := range letters {
			for self := range letters {
				from := c.pair(left, self)
				to := c.pair(image[left], image[self])
				if from.labels != to.labels {
					return reject("a symmetry changes a label")
				}
				if !mapsInto(image, from.sure, to.sure) {
					return reject("a symmetry changes a sure move")
				}
				if !mapsInto(image, from.possible, to.possible) {
					return reject("a symmetry changes a possible move")
				}
			}
			if err := c.budget.Spend(viewWork * c.cert.Letters); err != nil {
				return err
			}
		}
	}
	return nil
}

// findNormalForms composes, for each first letter, the symmetries that lower it.
func (c *sweepChecker) findNormalForms() {
	letters := Letter(c.cert.Letters)
	c.normal = make([][]Letter, letters)
	for first := range letters {
		lowers := slices.IndexFunc(c.cert.Symmetries, func(image []Letter) bool { return image[first] < first })
		c.normal[first] = make([]Letter, letters)
		for l := range letters {
			c.normal[first][l] = l
			if lowers >= 0 {
				image := c.cert.Symmetries[lowers]
				c.normal[first][l] = c.normal[image[first]][image[l]]
			}
		}
	}
}

// allWords returns the set of all words in normal form.
func (c *sweepChecker) allWords() *Automaton {
	all := &Automaton{Accepts: []bool{false, true}, Edges: make([][]Edge, 2)}
	for l := range Letter(c.cert.Letters) {
		if c.normal[l][l] == l {
			all.Edges[0] = append(all.Edges[0], Edge{Letter: l, To: 1})
		}
		all.Edges[1] = append(all.Edges[1], Edge{Letter: l, To: 1})
	}
	return all
}
