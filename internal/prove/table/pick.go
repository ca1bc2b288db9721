package table

// Daemon says which sets of enabled processes may act in one step. Fairness and bounds
// are left out: they forbid no first step, and otherwise only take runs away.
type Daemon struct {
	// Single allows one process, Apart no two neighbours, and Everyone no fewer than all.
	Single, Apart, Everyone bool
}

// Pick is what a daemon's rule must know of a step that is chosen process by process,
// from process 0 on. The zero value is the pick before process 0.
type Pick uint8

const (
	begun Pick = 1 << iota
	anyMoved
	firstMoved
	lastMoved
)

// Stay extends a pick by a process that does not act, if that is legal.
func (d Daemon) Stay(p Pick, row *Row) (extended Pick, legal bool) {
	return p&^lastMoved | begun, row.Idle || !d.Everyone
}

// Move extends a pick by a process that acts, if that is legal.
func (d Daemon) Move(p Pick, row *Row) (extended Pick, legal bool) {
	if len(row.Next) == 0 || d.Single && p&anyMoved != 0 || d.Apart && p&lastMoved != 0 {
		return p, false
	}
	if d.Apart && p&begun == 0 {
		p |= firstMoved
	}
	return p | begun | anyMoved | lastMoved, true
}

// Complete reports whether a pick that has been round the ring is a legal step.
func (p Pick) Complete() bool {
	const acrossTheSeam = firstMoved | lastMoved
	return p&anyMoved != 0 && p&acrossTheSeam != acrossTheSeam
}

// AnyMoved reports whether some process so far acts.
func (p Pick) AnyMoved() bool { return p&anyMoved != 0 }

// LastMoved reports whether the latest process acts.
func (p Pick) LastMoved() bool { return p&lastMoved != 0 }

// Essential drops what the daemon's rule will not ask, so that more picks are equal.
func (d Daemon) Essential(p Pick) Pick {
	if d.Apart {
		return p
	}
	return p &^ lastMoved
}
