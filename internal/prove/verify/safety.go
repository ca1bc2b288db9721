package verify

import (
	"cmp"
	"errors"
)

// Safety is the certificate of a claim about single steps or configurations. The graph
// of steps decides those exactly, so it holds only what makes that graph smaller.
type Safety struct {
	// LetterOf, if set, gives each state a letter, from which the labels can be told.
	LetterOf []Letter `json:"letter_of,omitempty"`
	// Symmetries are permutations of the letters that no move or label can tell apart.
	Symmetries [][]Letter `json:"symmetries,omitempty"`
	// WithinPremise says, for [Always], that the set which no step leaves is the part of
	// Target that lies in Premise. Otherwise it is Target.
	WithinPremise bool `json:"within_premise,omitempty"`
}

func (c *checker) checkSafety(cert *Safety) error {
	premise, target := c.claim.Premise, c.claim.Target
	if c.claim.Test != nil && cert.LetterOf != nil {
		return reject("the property's test needs whole states, not letters")
	}
	if c.claim.Kind == NeverGrows {
		return c.checkNeverGrows()
	}
	if err := c.useLetters(cert); err != nil {
		return err
	}
	switch c.claim.Kind {
	case NoDeadlock:
		return c.checkNone(question{terminal: true}, "a configuration is terminal")
	case Closed:
		return c.checkClosed(premise)
	case PreservesEach:
		return c.checkEach(cert)
	case Always:
		if err := c.checkNone(question{before: premise.And(target.Not())}, "a run starts outside the predicate"); err != nil {
			return err
		}
		if cert.WithinPremise {
			target = target.And(premise)
		}
		return c.checkClosed(target)
	default:
		return reject("the property is not one of single steps")
	}
}

func (c *checker) useLetters(cert *Safety) (err error) {
	if c.letters, err = cutToLetters(c.table, cert.LetterOf, c.budget); err != nil {
		return err
	}
	for _, image := range cert.Symmetries {
		if err := c.letters.addSymmetry(image, c.budget); err != nil {
			return err
		}
	}
	return nil
}

// checkNone confirms that at the certificate's sizes nothing answers a question.
func (c *checker) checkNone(q question, reason string) error {
	g, err := c.graphOf(q)
	if err != nil {
		return err
	}
	return c.checkNoPath(g, reason)
}

func (c *checker) checkNoPath(g *graph, reason string) error {
	lengths, err := g.lengths(c.budget)
	return cmp.Or(err, c.rejectAt(lengths, reason))
}

func (c *checker) checkClosed(f Formula) error {
	return c.checkNone(question{before: f, step: true, after: f.Not()}, "a step leaves a set that must be closed")
}

// checkNoArc confirms that no step from a formula has an arc that passes a test.
func (c *checker) checkNoArc(from Formula, test func(arc) bool, reason string) error {
	g, err := c.graphOf(question{before: from, step: true, windows: true})
	if err != nil {
		return err
	}
	if g, err = g.through(c.budget, test); err != nil {
		return err
	}
	return c.checkNoPath(g, reason)
}

// checkEach confirms a PreservesEach. A one-way graph makes up the right neighbours, so
// if the test reads one, it starts again with a two-way table.
func (c *checker) checkEach(cert *Safety) error {
	test := &eachTest{checker: c, known: map[[2]int]bool{}}
	err := c.checkNoArc(c.claim.Premise, test.breaks, "a step fails the property's test")
	if fault := cmp.Or(c.claim.Test.Err(), test.err); fault != nil {
		return fault
	}
	ranOut := err != nil && !errors.Is(err, ErrRejected)
	if ranOut || !c.claim.Test.ReadRight() || c.table.TwoWay {
		return err
	}
	if c.table, err = c.table.twoWay(c.budget); err != nil {
		return err
	}
	return c.checkSafety(cert)
}

// eachTest applies the test of a PreservesEach to arcs. The test need not have the table's
// symmetries, so an arc breaks it if any of its images does.
type eachTest struct {
	*checker
	// known says, by the numbers of the views before and after, whether they break the test.
	known map[[2]int]bool
	err   error
}

func (t *eachTest) breaks(a arc) bool {
	step := [2]int{a.before.view(), a.after.view()}
	if _, known := t.known[step]; !known && t.err == nil {
		t.err = t.judgeImages(step)
	}
	return t.known[step]
}

// judgeImages notes one answer for a pair of views and all its images.
func (t *eachTest) judgeImages(step [2]int) error {
	shape := t.letters.shape
	images, broken := [][2]int{step}, false
	t.known[step] = false
	for i := 0; i < len(images); i++ {
		before, after := shape.View(images[i][0]), shape.View(images[i][1])
		allowed := t.claim.Test.Allows(before, after)
		if t.claim.Test.Allows(before, after) != allowed {
			return ImpureError{View: before}
		}
		broken = broken || !allowed
		for _, image := range t.letters.symmetries {
			next := [2]int{shape.Index(before.renamed(image)), shape.Index(after.renamed(image))}
			if _, seen := t.known[next]; !seen {
				t.known[next] = false
				images = append(images, next)
			}
		}
		if err := t.budget.Spend(3 * CallWork); err != nil {
			return err
		}
	}
	for _, image := range images {
		t.known[image] = broken
	}
	return nil
}

// checkNeverGrows confirms that no path raises the sum of the weights.
func (c *checker) checkNeverGrows() error {
	table, weights, err := evaluate(c.table, c.claim.Test, c.budget, c.claim.Test.Weight)
	if err != nil {
		return err
	}
	for _, weight := range weights {
		if weight > MostWeight || weight < -MostWeight {
			return reject("a weight is too large")
		}
	}
	c.table = table
	if err := c.useLetters(&Safety{}); err != nil {
		return err
	}
	g, err := c.stepsOf(c.claim.Premise, Formula{})
	if err != nil {
		return err
	}
	_, err = c.withoutRise(g, func(a arc) int64 { return int64(weights[a.after.view()]) - int64(weights[a.before.view()]) })
	return err
}
