package engine

import "math/bits"

// Weight applies the function of a NeverGrows to one process.
func (c *Caller) Weight(s *Spec, v View) int {
	return callOpaque(c, nameKey{s.Name, true},
		func() int { return c.code.Weight(s.ID, v) },
		func() string { return c.code.ViewText(v) })
}

// raisesSum reports whether a step raises the sum of a NeverGrows. It adds in 128 bits, so
// that no weights can overflow.
func (c *Caller) raisesSum(s *Spec, before, after []State) bool {
	var high int64
	var low, carry uint64
	for p := range before {
		was, is := c.model.ViewOf(before, p), c.model.ViewOf(after, p)
		if was == is {
			continue
		}
		gained, lost := int64(c.Weight(s, is)), int64(c.Weight(s, was))
		low, carry = bits.Add64(low, uint64(gained), 0)
		high += gained>>63 + int64(carry)
		low, carry = bits.Sub64(low, uint64(lost), 0)
		high -= lost>>63 + int64(carry)
	}
	return c.err == nil && (high > 0 || high == 0 && low > 0)
}
