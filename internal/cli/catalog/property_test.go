package catalog

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/erase"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

func isZero(v ring.View[int]) bool { return v.Self() == 0 }

func double(n int) int { return 2 * n }

// oddlyNamed has names that clash with the grammar, and with each other but for case.
func oddlyNamed() *Protocol {
	zero := func(name string) properties.Predicate[int] { return properties.Exactly(1, name, isZero).Named(name) }
	suite := fuzz.Suite[int]{Protocol: protocols.KState(), Properties: []properties.Property[int]{
		properties.Converges(zero("Calm")),
		properties.ConvergesWithin("2N", zero("Calm"), double),
		properties.Fair[int](`max(a,"b")`, double),
		properties.ConvergesIn("n", zero("Calm"), ring.Moves, double),
	}}
	var predicates []properties.Predicate[int]
	for _, name := range []string{"calm", Legitimate, "up-to-date", "a,b", "x:y", " Größe ", "K<2", "no-moves", "far-from-it"} {
		predicates = append(predicates, zero(name))
	}
	return New(suite, predicates)
}

// built returns the properties that a protocol makes of some lists of names.
func built(t *testing.T, p *Protocol, lists ...string) []properties.Property[int] {
	t.Helper()
	suite, err := p.Suite(lists...)
	require.NoError(t, err)
	var all []properties.Property[int]
	for _, spec := range suite.Program.Specs {
		all = append(all, erase.Property[int](suite.Program, spec))
	}
	return all
}

// outline says what a property states, as far as text can.
func outline(p properties.Property[int]) string {
	spec := *core.SpecOf(core.Property[int](p))
	text := fmt.Sprintln(spec.Name, spec.Kind, spec.Unit, core.NewPredicate(spec.From).Formula().Name, core.NewPredicate(spec.To).Formula().Name)
	if spec.Bound != nil {
		text += fmt.Sprint(spec.Bound(2), spec.Bound(3), spec.Bound(core.MaxSize))
	}
	return text
}

func TestBounds(t *testing.T) {
	for text, want := range map[string]string{
		"3": "3 = 3", "0": "0 = 0", "n": "n = 10", "n-1": "n-1 = 9", "-1+n": "n-1 = 9", "007": "7 = 7",
		"n+n-n^2+200": "-n^2+2n+200 = 120", "n-n": "0 = 0", "+1n^2": "n^2 = 100",
	} {
		p, err := ParseBound(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, fmt.Sprint(p, " = ", p.At(10)))
	}
	for _, text := range []string{"", "-", "n-", "nn", "n2", "n^3", "n/2", "1.5", "n--1", "1000001", "600000+600000", "99999999999999999999"} {
		_, err := ParseBound(text)
		assert.Error(t, err, text)
	}
}

func TestWhatIsTypedFindsItsProperty(t *testing.T) {
	p := oddlyNamed()
	for typed, want := range map[string][]string{
		"":                                        {"converges:Calm", "within:2N", `fair:max(a,"b")`, "within:n-moves"},
		"CONVERGES:Calm":                          {"converges:Calm"},
		"CONVERGES:calm":                          {"converges:calm"},
		"closed:größe":                            {"closed: Größe "},
		"closed:A,B":                              {"closed:a,b"},
		`FAIR:MAX(A,"B")`:                         {`fair:max(a,"b")`},
		`no-deadlock, closed:x:y`:                 {"no-deadlock", "closed:x:y"},
		`"closed:a,b",fair:n+n,fair:2n`:           {"closed:a,b", "fair:2n"},
		"attracts:up-to-date-TO-up-to-date":       {"attracts:up-to-date-to-up-to-date"},
		"within:3-to-up-to-date":                  {"within:3-to-up-to-date"},
		"within:3-to-legitimate":                  {"within:3"},
		"within:2n":                               {"within:2N"},
		"Always:calm-FROM-up-to-date":             {"always:calm-from-up-to-date"},
		"stabilizes:K<2":                          {"stabilizes:K<2"},
		"within:2N-3-Rounds":                      {"within:2n-3-rounds"},
		"within:3n-moves,within:5-steps,within:5": {"within:3n-moves", "within:5-steps", "within:5"},
		"within:2n-3-rounds-to-legitimate":        {"within:2n-3-rounds"},
		"within:2n-3-rounds-to-up-to-date":        {"within:2n-3-to-up-to-date-rounds"},
		"within:2n-3-to-up-to-date-rounds":        {"within:2n-3-to-up-to-date-rounds"},
		"within:3-to-no-moves":                    {"within:3-to-no-moves"},
		"within:3-moves-to-no-moves":              {"within:3-to-no-moves-moves"},
		"within:n-moves-to-legitimate":            {"within:n-to-legitimate-moves"},
		// The short name is that of a claim about another predicate.
		"within:2n-to-legitimate": {"within:2n-to-legitimate"},
	} {
		var got []string
		for _, property := range built(t, p, typed) {
			got = append(got, property.Name())
		}
		assert.Equal(t, want, got, typed)
	}
	_, err := p.Suite("closed:CALM")
	assert.ErrorContains(t, err, `the predicate "CALM" could be any of ["calm" "Calm"]`)
}

func TestMistakesInABoundAreNamed(t *testing.T) {
	calm := properties.All("calm", isZero)
	p := New(fuzz.Suite[int]{Protocol: protocols.KState()}, []properties.Predicate[int]{calm.Named("no"), calm.Named("no-moves")})
	for typed, want := range map[string]string{
		"within:3-seconds":            `"3-seconds" is not a number such as 3, n-1 or 2n^2+n; -steps, -moves or -rounds may follow it`,
		"within:rounds":               `"rounds" is not a number`,
		"within:3-rounds-to-no-steps": `unknown predicate "no-steps"`,
		"within:3-to-yes-rounds":      `unknown predicate "yes-rounds"`,
		"within:3-moves-to-no":        `its name, within:3-to-no-moves, would be read as a bound on the steps to no-moves`,
		"always:no":                   "always:P-from-Q",
	} {
		_, err := p.Suite(typed)
		assert.ErrorContains(t, err, want, typed)
	}
}

func TestRandomPropertiesReadBackFromTheirNames(t *testing.T) {
	p := oddlyNamed()
	predicates := p.typed.(*entry[int]).predicates
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		from := predicates[random.IntN(len(predicates))]
		to := predicates[random.IntN(len(predicates))]
		mark := p.marks[random.IntN(len(p.marks))]
		bound := Polynomial{random.IntN(20) + 1, random.IntN(5) - 2, random.IntN(3)}
		steps := strings.TrimSuffix(bound.String()+"-to-"+to.Name(), "-to-legitimate")
		for _, want := range []properties.Property[int]{
			properties.Closed(from), properties.Converges(to), properties.Attracts(from, to),
			properties.ConvergesWithin(steps, to, bound.At), properties.Fair[int](bound.String(), bound.At),
			properties.EventuallyUnique(mark, isZero), properties.Circulates(mark, isZero), properties.NoDeadlock[int](),
			properties.Stabilizes(to), properties.Always(from, to),
			properties.ConvergesIn(steps, to, ring.Unit(units[random.IntN(len(units))]), bound.At),
		} {
			got := built(t, p, want.Name())
			require.Len(t, got, 1)
			require.Equal(t, outline(want), outline(got[0]))
		}
	}
}

func FuzzProperty(f *testing.F) {
	p := oddlyNamed()
	for _, name := range append(p.Properties(), "", "Within:2N^2-n+07-to-K<2", "attracts:legitimate-to-a,b", "fair:", "within:n+n", "within:n-moves-to-no-moves", "always:far-from-it-from-calm") {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		r, err := p.read(name)
		if err != nil {
			require.ErrorContains(t, err, fmt.Sprintf("kstate has no property %q", name))
			return
		}
		property := p.typed.(*entry[int]).build(r)
		require.Equal(t, r.name, property.Name())
		require.Equal(t, outline(property), outline(built(t, p, r.name)[0]))
	})
}
