package engine

import "math/bits"

// Dice is a small seeded generator (Wang Yi's wyrand). Unlike math/rand it
// inlines into the step loop, and its stream, which gives saved fuzz inputs
// their meaning, is ours to keep fixed.
type Dice struct{ state uint64 }

// NewDice returns the generator that a list of seeds names.
func NewDice(seeds ...uint64) Dice {
	var d Dice
	for _, seed := range seeds {
		d.state ^= seed
		d.state = d.Uint64()
	}
	return d
}

// Uint64 returns 64 random bits.
func (d *Dice) Uint64() uint64 { return d.roll(1) }

// roll moves on by one number, or with 0 by none, and returns the number there.
func (d *Dice) roll(by uint64) uint64 {
	d.state += by * 0xa0761d6478bd642f
	hi, lo := bits.Mul64(d.state, d.state^0xe7037ed1a0b428db)
	return hi ^ lo
}

// peek returns what Uint64 would, and stays where it is.
func (d *Dice) peek() uint64 {
	ahead := *d
	return ahead.Uint64()
}

// Below returns a number in 0..n-1.
func (d *Dice) Below(n uint64) uint64 {
	hi, _ := bits.Mul64(d.Uint64(), n)
	return hi
}

// IntN returns a number in 0..n-1.
func (d *Dice) IntN(n int) int { return int(d.Below(uint64(n))) }

// Float64 returns a number from 0 up to, but not including, 1.
func (d *Dice) Float64() float64 { return float64(d.Uint64()>>11) / (1 << 53) }

// CoinMode is how coins fall. Only a safety property may be tested with any but
// FairCoins: its certificate is a finite trace, which has positive probability.
type CoinMode uint8

// The ways that coins can fall.
const (
	// FairCoins follows the true probabilities.
	FairCoins CoinMode = iota
	// EvenCoins treats a biased coin as a fair one.
	EvenCoins
	// LowCoins always gives a coin's lowest result.
	LowCoins
	// HighCoins always gives its highest.
	HighCoins
)
