package render

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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
	d := shared()["run"]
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
