package sweep

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/testkit/modeltest"
	"github.com/ringcheck/ringcheck/internal/testkit/prooftest"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

type (
	state = modeltest.State
	view  = ring.View[state]
)

// lazyRing is a random one-way protocol that comes close to the premises. A is moved by
// lazy coins, and B schedules it as DTC does. A few views then get a flaw.
type lazyRing struct {
	values state
	// wishes gives, by left A and own A, the values that A can move to.
	wishes [][][]int
	// rests gives, by left B, the B that disables a process. Without it, a process is
	// enabled when A has a wish.
	rests []int
	flaws map[[2]state]flaw
	// overlap adds an action without the flaws, so that the daemon has a choice.
	overlap bool
}

type flaw struct {
	kind  flawKind
	other state
}

type flawKind int

const (
	sound    flawKind = iota
	eager             // no lazy outcome
	stuck             // only the lazy outcome
	disabled          // no outcome
	strays            // one more outcome
	lingers           // B stays as it is
	flawKinds
)

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func drawLazyRing(r *rand.Rand) *lazyRing {
	l := &lazyRing{values: oneOf(r, state{A: 2, B: 1}, state{A: 3, B: 1}, state{A: 4, B: 1}, state{A: 2, B: 2}, state{A: 2, B: 2}, state{A: 3, B: 2}, state{A: 2, B: 3})}
	l.overlap = r.IntN(4) == 0
	l.drawWishes(r)
	if l.values.B > 1 {
		for b := range l.values.B {
			l.rests = append(l.rests, (b+1)%l.values.B)
		}
	}
	l.flaws = map[[2]state]flaw{}
	anyState := func() state { return state{A: r.IntN(l.values.A), B: r.IntN(l.values.B)} }
	for range oneOf(r, 0, 0, 0, 1, 1, 2, 4) {
		l.flaws[[2]state{anyState(), anyState()}] = flaw{kind: 1 + flawKind(r.IntN(int(flawKinds-1))), other: anyState()}
	}
	return l
}

func (l *lazyRing) drawWishes(r *rand.Rand) {
	values := l.values.A
	family := oneOf(r, "tokens", "tokens", "colours", "colours", "greatest", "differences", "any")
	step := r.IntN(values)
	byDifference := make([][]int, values)
	for d := range byDifference {
		byDifference[d] = r.Perm(values)[:r.IntN(3)]
	}
	l.wishes = make([][][]int, values)
	for left := range values {
		for self := range values {
			var wishes []int
			switch {
			case family == "tokens":
				wishes = []int{(left + max(step, 1)) % values}
			case family == "colours" && left == self:
				wishes = r.Perm(values)[:max(step+1, 2)]
			case family == "greatest":
				wishes = []int{max(left, self)}
			case family == "differences":
				for _, d := range byDifference[(self-left+values)%values] {
					wishes = append(wishes, (left+d)%values)
				}
			case family == "any":
				wishes = r.Perm(values)[:r.IntN(3)]
			}
			l.wishes[left] = append(l.wishes[left], slices.DeleteFunc(wishes, func(a int) bool { return a == self }))
		}
	}
}

func (l *lazyRing) wishful(v view) bool { return len(l.wishes[v.Left().A][v.Self().A]) > 0 }

// outcomes is empty where the process is disabled.
func (l *lazyRing) outcomes(v view, flaws map[[2]state]flaw) []state {
	f := flaws[[2]state{v.Left(), v.Self()}]
	lazy := v.Self()
	enabled := l.wishful(v)
	if l.rests != nil {
		enabled = lazy.B != l.rests[v.Left().B]
		if f.kind != lingers {
			lazy.B = l.rests[v.Left().B]
		}
	}
	if !enabled || f.kind == disabled {
		return nil
	}
	outcomes := []state{lazy}
	for _, a := range l.wishes[v.Left().A][v.Self().A] {
		outcomes = append(outcomes, state{A: a, B: lazy.B})
	}
	switch f.kind {
	case eager:
		return outcomes[min(1, len(outcomes)-1):]
	case stuck:
		return outcomes[:1]
	case strays:
		return append(outcomes, f.other)
	default:
		return outcomes
	}
}

func (l *lazyRing) action(name string, flaws map[[2]state]flaw) ring.Action[state] {
	return ring.Action[state]{
		Name:  name,
		Guard: func(v view) bool { return len(l.outcomes(v, flaws)) > 0 },
		Do: func(v view, c ring.Coins) state {
			outcomes := l.outcomes(v, flaws)
			return outcomes[c.IntN(len(outcomes))]
		},
	}
}

func (l *lazyRing) protocol() ring.Protocol[state] {
	p := ring.Protocol[state]{
		Name:    fmt.Sprintf("lazy%v", *l),
		Max:     func(int) state { return state{A: l.values.A - 1, B: l.values.B - 1} },
		Overlap: l.overlap,
	}
	if l.overlap {
		p.Actions = append(p.Actions, l.action("sound", nil))
	}
	p.Actions = append(p.Actions, l.action("flawed", l.flaws))
	return p
}

func (l *lazyRing) drawAtom(r *rand.Rand) func(view) bool {
	value := r.IntN(l.values.A)
	listed := r.Uint64()
	return oneOf(r,
		l.wishful, l.wishful, l.wishful,
		func(v view) bool { return v.Self().A == value },
		func(v view) bool { return v.Self().A == value },
		func(v view) bool { return v.Self().A == v.Left().A },
		func(v view) bool { return listed>>(v.Left().A*l.values.A+v.Self().A)&1 == 1 },
		func(v view) bool { return l.wishful(v) && v.Self().B == 0 },
	)
}

func (l *lazyRing) drawPredicate(r *rand.Rand, n, depth int) properties.Predicate[state] {
	part := func() properties.Predicate[state] { return l.drawPredicate(r, n, depth-1) }
	switch r.IntN(5 + 3*depth) {
	case 0, 1:
		return properties.Exactly(oneOf(r, 0, 1, 1, 1, 2, n-1, n+1), "mark", l.drawAtom(r))
	case 2:
		return properties.All("marked", l.drawAtom(r))
	case 3:
		return properties.AtMost(oneOf(r, 1, 1, r.IntN(n)), "mark", l.drawAtom(r))
	case 4:
		return properties.AtLeast(oneOf(r, 1, 1+r.IntN(n)), "mark", l.drawAtom(r))
	case 5:
		return properties.Not(part())
	case 6:
		return properties.Or(part(), part())
	default:
		return properties.And(part(), part())
	}
}

// drawTarget leans towards what such a ring does reach: few wishes, or none.
func (l *lazyRing) drawTarget(r *rand.Rand, n int) properties.Predicate[state] {
	likely := oneOf(r, properties.AtMost(1, "wish", l.wishful), properties.Exactly(r.IntN(2), "wish", l.wishful))
	other := l.drawPredicate(r, n, 1)
	return oneOf(r, likely, properties.Or(likely, other), other)
}

// drawSize returns a ring that can be exhausted at once.
func (l *lazyRing) drawSize(r *rand.Rand, daemon ring.Daemon) int {
	n := oneOf(r, 3, 3, 3, 4, 5, 5, 6)
	if l.rests != nil && n%l.values.B == 0 && r.IntN(4) > 0 {
		n-- // or else B deadlocks
	}
	most := 1100.0
	if strings.HasPrefix(string(daemon), "bounded") {
		n = min(n, 4)
		most = 220
	}
	for math.Pow(float64(l.values.A*l.values.B), float64(n)) > most {
		n--
	}
	return max(n, 2)
}

func (l *lazyRing) drawProperty(r *rand.Rand, kind core.Kind, n int) properties.Property[state] {
	switch kind {
	case core.Attracts:
		return properties.Attracts(l.drawPredicate(r, n, 1), l.drawTarget(r, n))
	case core.Stabilizes:
		return properties.Stabilizes(l.drawTarget(r, n))
	case core.EventuallyUnique:
		return properties.EventuallyUnique("holder", l.drawAtom(r))
	case core.Circulates:
		return properties.Circulates("holder", l.drawAtom(r))
	case core.Fair:
		k := n - oneOf(r, 0, 1, 1, 2)
		return properties.Fair[state](fmt.Sprint(k), func(int) int { return k })
	default:
		return properties.Converges(l.drawTarget(r, n))
	}
}

// kinds are those that the prover covers.
var kinds = []core.Kind{core.Converges, core.Attracts, core.Stabilizes, core.EventuallyUnique, core.Circulates, core.Fair}

// lazyCase draws a claim about a lazy ring.
func lazyCase(r *rand.Rand, kind core.Kind, daemon ring.Daemon) prooftest.Case {
	l := drawLazyRing(r)
	if l.rests == nil && r.IntN(3) > 0 {
		daemon = oneOf(r, ring.Synchronous, ring.Bounded(1), ring.Bounded(2))
	}
	n := l.drawSize(r, daemon)
	return prooftest.Of(properties.Claim[state]{Protocol: l.protocol(), Daemon: daemon, Property: l.drawProperty(r, kind, n)}, n)
}

func TestSweepsAgreeWithExhaustion(t *testing.T) {
	prooftest.Comparison{
		New:    func() proof.Prover { return new(Prover) },
		Kinds:  kinds,
		More:   []prooftest.Generator{lazyCase, lazyCase, lazyCase, lazyCase},
		Sample: 25,
		Limits: small,
		Check: func(t *testing.T, r prooftest.Result) {
			// The search checks the premises too, so the checker never has to stop it.
			require.NotContains(t, r.Answer.Why, "bug", r.Case)
		},
	}.Run(t)
}
