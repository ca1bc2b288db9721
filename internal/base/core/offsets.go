package core

import "math"

// The arithmetic here takes a variable's domain as a circle, and is right up to 2^64 values.

// Counter returns a variable of no state, with the values 0..last.
func Counter(last uint64) Variable {
	v := Variable{Stride: 1}
	v.setRange(0, last)
	return v
}

func (v *Variable) setRange(low, high uint64) {
	v.Min = int64(low)
	v.Last = high - low
	v.Values = min(v.Last, math.MaxUint64-1) + 1
}

// Max returns the greatest value.
func (v *Variable) Max() int64 { return v.Min + int64(v.Last) }

// Unsigned reports whether the greatest value is past the greatest int64.
func (v *Variable) Unsigned() bool { return !v.signed && v.Max() < 0 }

// Range writes the domain as "least..greatest".
func (v *Variable) Range() string { return v.Text(v.Min) + ".." + v.Text(v.Max()) }

// Text writes a value as a number.
func (v *Variable) Text(value int64) string { return v.text(uint64(value)) }

// Has reports whether a value is in the domain. If unsigned, it holds the bits of a uint64.
func (v *Variable) Has(value int64, unsigned bool) bool {
	if value < 0 && unsigned == v.signed {
		return false
	}
	return uint64(value-v.Min) <= v.Last
}

// Wrap returns the offset of a value, modulo the size of the domain.
func (v *Variable) Wrap(value int64) uint64 {
	below := value < v.Min
	if v.Unsigned() {
		below = uint64(value) < uint64(v.Min)
	}
	if below {
		return v.Sub(0, uint64(v.Min-value))
	}
	return v.Mod(uint64(value - v.Min))
}

// Mod returns a number modulo the size of the domain.
func (v *Variable) Mod(number uint64) uint64 {
	if number <= v.Last {
		return number
	}
	return number % v.Values
}

// Add returns the offset that is some way after another.
func (v *Variable) Add(offset, by uint64) uint64 {
	by = v.Mod(by)
	if room := v.Last - offset; by > room {
		return by - room - 1
	}
	return offset + by
}

// Sub returns the offset that is some way before another.
func (v *Variable) Sub(offset, by uint64) uint64 {
	by = v.Mod(by)
	if by > offset {
		return v.Last - (by - offset - 1)
	}
	return offset - by
}

// Middle returns the offset that is half the domain away from the first.
func (v *Variable) Middle() uint64 { return v.Last - v.Last/2 }
