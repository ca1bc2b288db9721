package render

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"html"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
)

// parseXML counts a file's elements by name and by class, and gathers its text.
func parseXML(t *testing.T, file string) (names, classes map[string]int, text string) {
	t.Helper()
	names, classes = map[string]int{}, map[string]int{}
	var b strings.Builder
	for decoder := xml.NewDecoder(strings.NewReader(file)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return names, classes, b.String()
		}
		require.NoError(t, err)
		switch token := token.(type) {
		case xml.StartElement:
			names[token.Name.Local]++
			for _, attribute := range token.Attr {
				if attribute.Name.Local == "class" {
					classes[attribute.Value]++
				}
			}
		case xml.CharData:
			b.Write(token)
		}
	}
}

func TestSVGIsSmallWellFormedXML(t *testing.T) {
	documents := oddDocuments()
	maps.Copy(documents, shared())
	for name, d := range documents {
		file := drawn(t, drawers["svg"], d)
		names, _, text := parseXML(t, file)
		for element := range names {
			assert.Contains(t, []string{"svg", "title", "desc", "style", "g", "rect", "path", "text"}, element, name)
		}
		assert.Contains(t, text, Headline(d), name)
		assert.NotContains(t, file, "var(", "few renderers but browsers know CSS variables")
		assert.Less(t, len(file), 2<<20, name)
	}
}

func TestSVGDrawsEveryMoveOutcomeAndFault(t *testing.T) {
	classes := func(name string) map[string]int {
		_, classes, _ := parseXML(t, drawn(t, drawers["svg"], shared()[name]))
		return classes
	}
	assert.Equal(t, 3+2+1, classes("trace")["arrow"])
	assert.Equal(t, 2*len(shared()["trap"].Trap), classes("trap")["outcome"])
	assert.Equal(t, 2, classes("run-long")["alarm-line"])
	golden(t, "trace.svg", drawn(t, drawers["svg"], shared()["trace"]))
}

func TestPagesAreSelfContained(t *testing.T) {
	for _, draw := range []drawer{drawers["html"], oneRowReport} {
		page := drawn(t, draw, shared()["hostile"])
		assert.Contains(t, page, "default-src &#39;none&#39;")
		assert.NotRegexp(t, `https?:|@import|<script>alert|<b>|<!--|ZgotmplZ`, page)
		for _, link := range regexp.MustCompile(`(?:src|href)="([^"]*)"`).FindAllStringSubmatch(page, -1) {
			assert.Regexp(t, `^(data:|#)`, link[1])
		}
	}
}

func TestViewerModelReplaysToTheSameRing(t *testing.T) {
	assertModelReplays(t, shared()["run"])
	assertModelReplays(t, shared()["network-trap"])
}

func assertModelReplays(t *testing.T, d *record.Document) {
	embedded := regexp.MustCompile(`(?s)type="application/json">(.*?)</script>`).FindStringSubmatch(drawn(t, drawers["html"], d))
	var m model
	require.NoError(t, json.Unmarshal([]byte(embedded[1]), &m))
	p, err := newPicture(Figure{Document: d})
	require.NoError(t, err)
	require.Len(t, m.Steps, len(d.Steps))
	for f := range p.stepFrames(unlimited) {
		assert.Equal(t, f.marks, m.Start.Marks)
		for process, state := range f.states {
			assert.Equal(t, p.values(state), m.Values[m.Start.States[process]])
			for side := 0; side < 2 && p.isNetwork(); side++ {
				assert.Equal(t, p.messageTexts(f.traffic[process][side]), m.Links[m.Start.States[process]][side])
			}
		}
		if f.step != nil {
			for _, change := range m.Steps[0].Changes {
				m.Start.States[change[0]] ^= change[1]
				m.Start.Marks[change[0]] ^= markSet(change[2])
			}
			m.Steps = m.Steps[1:]
		}
	}
}

func sampleReport(w io.Writer) error {
	return Report(w, []Row{
		{Protocol: "dtc", Property: "no-deadlock", Daemon: "distributed", Verdict: "proved", Summary: "sizes 2..9"},
		{Protocol: "ctc", Property: "closed:one-privilege", Daemon: "bounded:2", Verdict: "passed", Summary: "6,300 cases", Details: []string{"proved at 2..6", hostile}},
		{Protocol: "dtc", Property: "fair:n-2", Daemon: "distributed", Verdict: "violated", Summary: "3 steps", Counterexample: shared()["trace"]},
		{Protocol: "ctc", Property: "converges:one-privilege", Daemon: "distributed", Verdict: "violated", Summary: "a trap", Counterexample: shared()["trap"]},
		{Protocol: hostile, Property: hostile, Daemon: hostile, Verdict: hostile, Summary: hostile},
	}, []string{"action A2 never fired", hostile})
}

func TestReport(t *testing.T) {
	var b strings.Builder
	require.NoError(t, sampleReport(&b))
	page := b.String()
	for _, want := range []string{"1 proved", "2 violated", "action A2 never fired", "proved at 2..6", `href="#counterexample-2"`, `id="counterexample-2"`, "no coin escapes", "evidence, not proof", "No counterexample exists"} {
		assert.Contains(t, page, want)
	}
	assert.Equal(t, 2, strings.Count(page, "<img "))
	order := regexp.MustCompile(`<td><span class="verdict" data-verdict="([a-z]+)"`).FindAllStringSubmatch(page, -1)
	require.Len(t, order, 4)
	for i, want := range []string{"violated", "violated", "passed", "proved"} {
		assert.Equal(t, want, order[i][1])
	}
	assertHarmless(t, page)

	b.Reset()
	require.NoError(t, Report(&b, nil, nil))
	assert.Contains(t, b.String(), "Nothing was checked.")
}

func TestAPageExplainsItsWords(t *testing.T) {
	d := layered(5).run(1, 3)
	d.Property, d.Daemon, d.Actions = "converges:legitimate", "bounded:2", []string{"A", "A+A"}
	d.Steps[1].Moves[0] = record.Move{Process: d.Steps[1].Moves[0].Process, Action: "A+A", Coins: []int{1}, State: d.Steps[1].Moves[0].State}
	page := html.UnescapeString(drawn(t, drawers["html"], d))
	for _, want := range []string{
		"<dt>legitimate</dt>", "<dt>bounded:2 daemon</dt>", " A+A(1)</dt>", "+ joins an action of the weak one", "the results of the coins", "DT from 0 to 1",
	} {
		assert.Contains(t, page, want)
	}
	d.Glossary = []record.Term{{Name: "layered", Meaning: hostile}}
	page = drawn(t, drawers["html"], d)
	assert.Contains(t, page, "<dt>layered</dt><dd>::error")
	assertHarmless(t, page)
}

func TestATrapsLabelSpeaksOfTheRing(t *testing.T) {
	d := privileges(4).keptApart(1)
	assert.Contains(t, drawn(t, drawers["text"], d), "; not known to be the smallest ring\n")
	d.Minimal, d.Sizes = true, "2..9"
	assert.Contains(t, drawn(t, drawers["text"], d), "; smallest ring among sizes 2..9\n")
}

func TestLargeDocumentsAreDrawnWithinLimits(t *testing.T) {
	sample.SkipUnlessWhole(t)
	long := sparseTrace(4, 120_000)
	picture := drawn(t, drawers["svg"], long)
	assert.Contains(t, picture, "one step in 2 is drawn")

	large := sparseTrace(4, 2000)
	large.Steps[1000].Note = strings.Repeat("x", maxSteppedFile)
	large.Steps[999].Note = "takes the room in the margin"
	page := drawn(t, drawers["html"], large)
	assert.Less(t, len(page), 1<<20)
	assert.Contains(t, page, "too large to step through: a page does that for a file of up to 32 MiB")
	assert.NotContains(t, page, `class="model"`)

	trap := farApart(5000)
	trap.Trap = slices.Repeat(trap.Trap[:1], 200)
	assert.ErrorIs(t, Figure{Document: trap, Whole: true}.WriteSVG(io.Discard), errTooLarge)
	assert.NoError(t, drawers["svg"](io.Discard, trap))
}

func TestEveryPictureOfANetworkTellsItsEvents(t *testing.T) {
	for kind, text := range prose(t, networkTrap()) {
		for _, want := range []string{
			"links: capacity 2, both ways, lossy, duplicating, reordering, ticks at any time",
			"sends {kind=pass seq=18446744073709551615} to p1, but the full link drops it",
			"p1 receives {kind=pass seq=18446744073709551615} from p0, ahead of 1 older message",
			"seq: 4 → 0", "holding: false → true", "sends {kind=ack seq=0} to p0", "◆ token begins at p1",
			"{kind=ack seq=0} is lost on its way to p0 from p1",
			"p1 receives {kind=ack seq=4} from p2, and a copy stays in the link",
			"all nodes tick", "→ c1",
		} {
			assert.Contains(t, text, want, kind)
		}
	}
	_, classes, _ := parseXML(t, drawn(t, drawers["svg"], networkTrace("")))
	assert.Equal(t, 1+2, classes["hit"], "the legend's box, and each lost message")
}
