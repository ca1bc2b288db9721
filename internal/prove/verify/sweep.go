package verify

import "fmt"

// sweepChecker is a checker at work on a [Sweep].
type sweepChecker struct {
	*checker
	cert *Sweep

	// pairs is what the table says of two letters, by left*Letters + self.
	pairs []pair
	// normal gives, by a word's first letter, the map that puts it in normal form.
	normal [][]Letter
}

// checkSweep confirms a proof by sweeps. It holds whatever sets the daemon picks, and
// without the assumption.
func (c *checker) checkSweep(cert *Sweep) (Bound, error) {
	if err := c.checkService(cert.Service); err != nil {
		return Bound{}, err
	}
	if c.claim.Kind == Fair {
		return c.checkFair(cert.Service)
	}
	return Bound{}, (&sweepChecker{checker: c, cert: cert}).checkPasses()
}

// checkPasses follows the passes from the set of all words, and reads the claim off the last.
func (c *sweepChecker) checkPasses() error {
	if err := c.readPairs(); err != nil {
		return err
	}
	if err := c.checkSymmetries(); err != nil {
		return err
	}
	c.findNormalForms()
	set := c.allWords()
	for i := range c.cert.Passes {
		pass := &c.cert.Passes[i]
		if err := c.checkPass(set, pass); err != nil {
			return fmt.Errorf("pass %d: %w", i+1, err)
		}
		set = &pass.Into
	}
	return c.conclude(set)
}

// conclude reads the claim off a set that every trap meets. The nodes of a trap all
// reach each other, so if no step leaves the set, the trap lies within it.
func (c *sweepChecker) conclude(set *Automaton) error {
	switch c.claim.Kind {
	case Converges, Attracts:
		return c.checkWithin(set, c.claim.Target)
	case Circulates:
		// Were there a trap that starves any process, its rotation would starve process 0.
		return c.checkFirstHolds(set)
	case Stabilizes:
		if err := c.checkWithin(set, c.claim.Target); err != nil {
			return err
		}
		return c.checkClosed(set, 0)
	case Unique:
		if err := c.checkWithin(set, c.claim.Legitimate()); err != nil {
			return err
		}
		return c.checkClosed(set, 1<<c.claim.Atom)
	default:
		return reject("sweeps do not prove this kind of claim")
	}
}
