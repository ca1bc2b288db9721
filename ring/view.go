package ring

import (
	"fmt"

	"github.com/ringcheck/ringcheck/internal/base/core"
)

// View is all that a process can see: its state, its neighbours', and N.
// Its methods are the only way in, since ringcheck notes which of them a callback
// calls. Views cannot be compared with ==: key a table by the states that it needs.
// Package json sees nothing in one, and reflect.DeepEqual can compare only those that
// ringcheck gives to one call of a callback.
// A callback must not keep a view after it returns.
type View[S comparable] core.View[S]

// Left returns the state of the left neighbour.
func (v View[S]) Left() S { return core.View[S](v).Left() }

// Self returns the process's own state.
func (v View[S]) Self() S { return core.View[S](v).Self() }

// Right returns the state of the right neighbour. A protocol that never calls
// it is checked faster.
func (v View[S]) Right() S { return core.View[S](v).Right() }

// N returns the number of processes. A protocol that never calls it can be proved
// for every size at once; [View.SmallestNonDivisor] and [View.NMod] keep that possible.
func (v View[S]) N() int { return core.View[S](v).N() }

// SmallestNonDivisor returns the least integer from 2 up that does not divide N.
func (v View[S]) SmallestNonDivisor() int { return core.View[S](v).SmallestNonDivisor() }

// NMod returns N mod k. k must be at least 1.
func (v View[S]) NMod(k int) int { return core.View[S](v).Size().Mod(k) }

// Role returns what [Protocol.Role] gave the process: 0 on an anonymous ring.
func (v View[S]) Role() int { return core.View[S](v).Role() }

// String describes the view. That counts as calling [View.Right] and [View.N].
func (v View[S]) String() string { return core.View[S](v).String() }

// Format makes every verb of package fmt print what [View.String] returns.
func (v View[S]) Format(f fmt.State, verb rune) { formatText(f, verb, v.String()) }

//go:noinline
func formatText(f fmt.State, verb rune, text string) {
	if verb != 'q' {
		verb = 's'
	}
	_, _ = fmt.Fprintf(f, fmt.FormatString(f, verb), text)
}

// Config is a configuration: the state of every process. Make one with
// [Protocol.Config]. To reflect.DeepEqual, two are equal if their states are.
// A callback must not keep one after it returns.
type Config[S comparable] core.Config[S]

// N returns the number of processes.
func (c Config[S]) N() int { return len(core.Config[S](c).States()) }

// State returns the state of process p mod N.
func (c Config[S]) State(p int) S {
	inner := core.Config[S](c)
	return inner.States()[inner.Index(p)]
}

// States returns a copy of all the states, in process order.
func (c Config[S]) States() []S { return append([]S(nil), core.Config[S](c).States()...) }

// View returns what process p mod N sees.
func (c Config[S]) View(p int) View[S] { return View[S](core.Config[S](c).View(p)) }

// String describes the configuration, leaving out the tail of a large ring.
func (c Config[S]) String() string { return core.Config[S](c).String() }

// Coins is the only source of randomness that a statement may use. One run of
// a statement may draw up to 64 coins, which may fall in up to 65,536 ways.
type Coins core.Coins

// Flip tosses a fair coin.
func (c Coins) Flip() bool { return core.Coins(c).IntN(2) == 1 }

// IntN draws uniformly from 0..n-1. n must be at least 1.
func (c Coins) IntN(n int) int { return core.Coins(c).IntN(n) }

// Chance is true with probability num/den, where 0 ≤ num ≤ den and den ≥ 1.
func (c Coins) Chance(num, den int) bool { return core.Coins(c).Chance(num, den) }
