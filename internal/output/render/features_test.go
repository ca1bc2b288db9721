package render

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/output/record"
)

// lossyTrap passes a message once, and then loses each copy of the next. It
// uses every field that the second version of the format adds.
func lossyTrap() *record.Document {
	const empty, full = 0, 1
	deliverable := ActionMark("deliver")
	d := &record.Document{
		Format: record.Format, Version: record.Version, Kind: record.Trap, Size: 3,
		Protocol: "lossy", Property: "circulates:token", Daemon: "fair-central", Reason: "p1 never gets the token mark",
		Variables: []record.Variable{
			{Name: "Seq", Min: -1, Max: 1},
			{Name: "Out", Max: full, Labels: map[int64]string{empty: "none", full: "msg"}},
		},
		Actions: []string{"send", "deliver", "lose"}, Overlap: true, FairActions: []string{"deliver"}, Assume: "some-token",
		Marks: []string{record.Enabled, "token", deliverable},
		Start: record.Configuration{
			States: []record.State{{-1, empty}, {-1, empty}, {0, empty}},
			Marks:  record.Marked{record.Enabled: {2}, "token": {2}},
		},
	}
	step := func(process int, action string, state record.State, toggled record.Marked) {
		d.Steps = append(d.Steps, record.Step{Moves: []record.Move{{Process: process, Action: action, State: state}}, Toggled: toggled.AsToggles()})
	}
	step(2, "send", record.State{0, full}, record.Marked{record.Enabled: {0}, deliverable: {0}})
	step(0, "deliver", record.State{0, empty}, record.Marked{"token": {0, 2}, deliverable: {0}})
	step(2, "lose", record.State{0, empty}, record.Marked{record.Enabled: {2}})
	pick := func(action string, to int) record.Pick {
		return record.Pick{Processes: []int{0}, Actions: []string{action}, Outcomes: []record.Outcome{{Coins: [][]int{{}}, Probability: 1, To: to}}}
	}
	d.Trap = []record.Node{{
		Configuration: record.Configuration{
			States: []record.State{{0, empty}, {-1, empty}, {0, empty}},
			Marks:  record.Marked{record.Enabled: {0}, "token": {0}},
		},
		Picks: []record.Pick{pick("send", 1)},
	}, {
		Configuration: record.Configuration{
			States: []record.State{{0, full}, {-1, empty}, {0, empty}},
			Marks:  record.Marked{record.Enabled: {0, 1}, "token": {0}, deliverable: {1}},
		},
		Picks: []record.Pick{pick("send", 1), pick("lose", 0)},
	}}
	return d
}

// farApart is a cycle in which a privilege waits opposite one that moves.
func farApart(size int) *record.Document {
	d := privileges(size).document(record.Trap, zeros(size))
	d.Property = "converges:one-privilege"
	holders := []int{0, size / 2}
	d.Start.Marks = record.Marked{record.Enabled: holders, "privilege": holders}
	stay := record.Outcome{Coins: [][]int{{0}}, Probability: 1}
	d.Trap = []record.Node{{
		Configuration: d.Start,
		Picks:         []record.Pick{{Processes: []int{0}, Actions: []string{"A"}, Outcomes: []record.Outcome{stay}}},
	}}
	return d
}

// simulation is a run with a fault, two recoveries and a violation at its end.
func simulation(size, steps int) Figure {
	return Figure{
		Document: layered(size).run(1, steps, steps/2),
		Captions: []string{"layered under the distributed daemon, seed 17", "reached   one-token 2 steps after step 0"},
		Moments: []Moment{
			{Recovery, 2, "reached one-token after step 2"},
			{Recovery, steps/2 + 3, "reached one-token again"},
			{Violation, steps, "the last step breaks a property whose name is long enough to need a second line of the margin"},
		},
		Counterexample: unfairTrace(3),
	}
}

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var b strings.Builder
	require.NoError(t, write(&b))
	return b.String()
}

// wholeDrawers leave nothing out.
var wholeDrawers = map[string]drawer{
	"svg":  func(w io.Writer, d *record.Document) error { return Figure{Document: d, Whole: true}.WriteSVG(w) },
	"html": func(w io.Writer, d *record.Document) error { return Figure{Document: d, Whole: true}.WriteHTML(w) },
	"report": func(w io.Writer, d *record.Document) error {
		return Report(w, []Row{{Counterexample: d, Whole: true}}, nil)
	},
}

// prose gives the words of each kind of picture, with lines joined.
func prose(t *testing.T, d *record.Document) map[string]string {
	t.Helper()
	_, _, svg := parseXML(t, drawn(t, drawers["svg"], d))
	all := map[string]string{"text": drawn(t, drawers["text"], d), "svg": svg, "html": drawn(t, drawers["html"], d)}
	for kind, text := range all {
		all[kind] = strings.Join(strings.Fields(text), " ")
	}
	return all
}

func TestAFairTrapSaysWhyItIsFair(t *testing.T) {
	for _, daemon := range fairDaemons {
		d := lossyTrap()
		d.Daemon = daemon
		for kind, text := range prose(t, d) {
			assert.Contains(t, text, "each process is picked or disabled somewhere in the trap. Picked: p0 at n0. Disabled: p1,p2 at n0.", kind)
			assert.Contains(t, text, "The fair action deliver is taken or disabled somewhere, at each process. Disabled: p0..p2 at n0.", kind)
		}
	}
	d := lossyTrap()
	d.Daemon = "central"
	assert.NotContains(t, drawn(t, drawers["text"], d), "fair")
}

func TestFairnessIsNotClaimedWithoutEvidence(t *testing.T) {
	says := func(want string, change func(*record.Document)) {
		t.Helper()
		d := lossyTrap()
		change(d)
		assert.Contains(t, prose(t, d)["text"], want)
	}
	says("This daemon is not fair: it leaves p1 enabled and never picked.", func(d *record.Document) {
		d.Trap[0].Marks[record.Enabled] = []int{0, 1}
	})
	says("not fair to the action deliver, which stays enabled at p1", func(d *record.Document) {
		d.Trap[0].Marks[ActionMark("deliver")] = []int{1}
	})
	says("The fair action lose is taken or disabled somewhere, at each process. Taken: p0 at n1. Disabled: p1,p2 at n0.", func(d *record.Document) {
		d.FairActions = []string{"lose"}
	})
	says("ack is owed fairness too. Disabled: p1,p2 at n0. The file does not say how that is met at p0.", func(d *record.Document) {
		d.Actions = append(d.Actions, "ack")
		d.FairActions = []string{"ack"}
	})
}

func TestPicturesNameTheChosenActionAndTheAssumption(t *testing.T) {
	for kind, text := range prose(t, lossyTrap()) {
		for _, want := range []string{"p2 send", "p0 deliver", "p0 send; → n1", "p0 lose; → n0", "It never takes deliver.", "assuming some-token", "-1,none"} {
			assert.Contains(t, text, want, kind)
		}
	}
}

func TestPanelsShadeFromTheLeastValue(t *testing.T) {
	for _, domain := range []record.Variable{{Min: -2, Max: 2}, {Min: -9, Max: -5}, {Min: math.MinInt64, Max: math.MaxInt64}} {
		p := &picture{Document: &record.Document{Variables: []record.Variable{domain}}, variables: []string{"x"}}
		panel := p.variablePanel(0)
		f := &frame{states: []record.State{{domain.Min}, {domain.Min + 1}, {domain.Max}}}
		assert.Equal(t, fmt.Sprintf("x, %d (blank) to %d", domain.Min, domain.Max), panel.title)
		assert.Zero(t, panel.shade(f, 0))
		assert.Contains(t, []int{1, 2}, panel.shade(f, 1))
		assert.Equal(t, shades, panel.shade(f, 2))
	}
}

func TestASymbolFollowsFromItsName(t *testing.T) {
	symbolOf := func(name string, names []string) string {
		marks := chooseMarks(names)
		return marks[slices.IndexFunc(marks, func(m mark) bool { return m.name == name })].symbol()
	}
	random := rand.New(rand.NewPCG(1, 0))
	for range 200 {
		names := slices.Clone(reservedNames)
		for _, i := range random.Perm(100)[:random.IntN(maxMarks-len(names)+1)] {
			names = append(names, fmt.Sprint("mark", i))
		}
		marks := chooseMarks(names)
		random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		assert.Equal(t, marks, chooseMarks(names), "the order has no say")
		assert.Len(t, slices.CompactFunc(marks, func(a, b mark) bool { return a.style == b.style }), len(names), "no two share a symbol")
		for _, name := range reservedNames {
			assert.Equal(t, symbolOf(name, []string{name}), symbolOf(name, names))
		}
	}
	assert.NotEqual(t, symbolOf("leader", []string{"leader"}), symbolOf("privilege", []string{"privilege"}))
	assert.Equal(t, symbolOf("peak", []string{"peak"}), symbolOf("peak", []string{"leader", "not-low", "peak"}))
}

func TestAStripShowsEveryMarkOfAProcess(t *testing.T) {
	for seed := range uint64(10) {
		p, err := newPicture(Figure{Document: layered(40).run(seed, 5, 2)})
		require.NoError(t, err)
		s := newScreen(p, TextOptions{Width: defaultWidth}, unlimited)
		require.Equal(t, "token", s.implied.name)
		for f := range s.steps {
			var lines []string
			s.yield = func(line string) bool {
				lines = append(lines, line)
				return true
			}
			s.strip(f, nil)
			for process := range p.Size {
				column := ""
				for _, line := range lines {
					column += string([]rune(line)[s.labelWidth+columnGap+process])
				}
				column = strings.Replace(column, "*", s.implied.symbol(), 1)
				for _, m := range p.marks {
					assert.Equal(t, f.marks[process].has(m), strings.Contains(column, m.symbol()))
				}
			}
		}
	}
}

func TestMarksOutsideTheWindowAreNamed(t *testing.T) {
	all := prose(t, farApart(200))
	assert.Contains(t, all["text"], "also ● p100")
	assert.Contains(t, all["svg"], "also ● p100")
}

func TestWholePicturesLeaveNothingOut(t *testing.T) {
	cells := func(draw drawer, d *record.Document) int {
		_, classes, _ := parseXML(t, drawn(t, draw, d))
		const inLegend = 2
		return classes["idle"] + classes["waits"] + classes["acts"] - inLegend
	}
	trap := privileges(10).keptApart(1)
	require.Greater(t, len(trap.Trap), usualLimits.trapRows)
	assert.Equal(t, usualLimits.trapRows*10, cells(drawers["svg"], trap))
	assert.Equal(t, len(trap.Trap)*10, cells(wholeDrawers["svg"], trap))
	assert.Equal(t, 200, cells(wholeDrawers["svg"], farApart(200)))
	assert.Equal(t, 301*5, cells(wholeDrawers["svg"], layered(5).run(1, 300)))

	huge := sparseTrace(1000, 300)
	for _, page := range []string{"html", "report"} {
		assert.Contains(t, drawn(t, drawers[page], trap), "The whole diagram", page)
		assert.NotContains(t, drawn(t, drawers[page], huge), "The whole diagram", page)
		assert.Contains(t, drawn(t, wholeDrawers[page], huge), "The whole diagram", page)
	}
}

func TestSVGHasCaptionsAndMoments(t *testing.T) {
	for _, steps := range []int{8, 400} { // as cells, and as panels
		file := written(t, simulation(5, steps).WriteSVG)
		_, _, text := parseXML(t, file)
		for _, want := range []string{"seed 17", "reached one-token again", fmt.Sprint("fault after step ", steps/2), "the margin"} {
			assert.Contains(t, text, want)
		}
		for _, id := range []string{"recovery-1", "fault-1", "recovery-2", "violation"} {
			assert.Equal(t, 1, strings.Count(file, `id="`+id+`"`), id)
		}
	}
	assert.Contains(t, drawn(t, drawers["svg"], unfairTrace(3)), "step 3 breaks the property")
	assert.Contains(t, drawn(t, drawers["svg"], lossyTrap()), "enters the trap at n0")
}

func TestAMomentMustBeInTheDocument(t *testing.T) {
	f := Figure{Document: unfairTrace(3), Moments: []Moment{{Recovery, 4, "late"}}}
	assert.ErrorContains(t, f.WriteSVG(io.Discard), `"late" is at row 4, outside 0..3`)
}

func TestTheEntryHasTheCountsOfTheLeadIn(t *testing.T) {
	d := leadInTrap() // p1 and then p3 act, while p0 and p2 wait
	twin := d.Trap[0]
	twin.Counts = []record.Count{
		{Waiter: 0, Actor: 1, Times: 1}, {Waiter: 0, Actor: 3, Times: 1}, {Waiter: 2, Actor: 1, Times: 1}, {Waiter: 2, Actor: 3, Times: 1},
	}
	d.Trap = append(d.Trap, twin)
	assert.Contains(t, drawn(t, drawers["text"], d), fmt.Sprint("in the trap, at n", len(d.Trap)-1))
}

func TestWidth(t *testing.T) {
	for text, want := range map[string]int{"token": 5, "環": 2, "ＡＢ": 4, "ｶ": 1, "e\u0301": 1, "✅": 2, "👍🏽": 2, strings.Join(symbols, ""): len(symbols)} {
		assert.Equal(t, want, width(text), text)
	}
	assert.Equal(t, "環…", clip("環環環", 4))
	assert.Equal(t, []string{"a b", "環環", "環 c"}, wrap("a b 環環環 c", 4))
}
