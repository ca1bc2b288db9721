//go:build browser

package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/record"
)

// ringText is what the viewer's ring shows for a small configuration.
const ringText = "#ring g > text:first-of-type"

func TestBrowser(t *testing.T) {
	b := launch(t)
	for name, test := range map[string]func(*testing.T, *browser){
		"stepping":            testStepping,
		"picking coins":       testPickingCoins,
		"lead-in":             testLeadIn,
		"large trap":          testLargeTrap,
		"hostile names":       testHostileNames,
		"every page":          testEveryPage,
		"problems are caught": testProblemsAreCaught,
	} {
		t.Run(name, func(t *testing.T) {
			b.t, b.problems = t, nil
			test(t, b)
			assert.Empty(t, b.problems)
		})
	}
}

func testStepping(t *testing.T, b *browser) {
	b.open("trace.html", drawn(t, HTML, shared()["trace"]))
	expect := func(position, ring string, acting int) {
		t.Helper()
		assert.Equal(t, position, b.text("#position"))
		assert.Equal(t, ring, b.text(ringText))
		assert.Len(t, b.texts("#ring .acts"), acting)
		assert.Len(t, b.texts("#diagram .current .acts"), acting)
	}
	expect("before step 1", "0 0 0", 3)
	b.press("ArrowRight")
	expect("before step 2", "1 1 1", 2)
	b.press("End", "ArrowRight")
	expect("end", "1 0 1", 0)
	b.press("ArrowLeft")
	expect("before step 3", "1 0 0", 1)
	b.press("Home", "ArrowLeft")
	expect("before step 1", "0 0 0", 3)
	b.click("#slider", 0.66)
	expect("before step 3", "1 0 0", 1)
	b.press("ArrowLeft") // once, though the slider has the focus
	expect("before step 2", "1 1 1", 2)
	b.click("#forward", 0.5)
	expect("before step 3", "1 0 0", 1)
	b.click(`[data-step="0"] th`, 0.5)
	expect("before step 1", "0 0 0", 3)
}

func assertAtNode(t *testing.T, b *browser, d *record.Document, node int) {
	t.Helper()
	assert.Equal(t, "at "+nodeName(node), b.text("#position"))
	assert.Equal(t, nodeName(node), b.text("#graph .acts + text"))
	if d.Size < 10 {
		assert.Equal(t, strings.NewReplacer("[", "", "]", "").Replace(fmt.Sprint(d.Trap[node].States)), b.text(ringText))
	}
}

func testPickingCoins(t *testing.T, b *browser) {
	d := shared()["trap"]
	b.open("trap.html", drawn(t, HTML, d))
	assert.Len(t, b.texts("#graph [data-node]"), min(len(d.Trap), 12))
	node := 0
	for i, coin := range []int{0, 1, 1, 0, 1, 1} {
		node = d.Trap[node].Picks[0].Outcomes[coin].To
		switch i % 3 {
		case 0:
			b.press(fmt.Sprint(coin + 1))
		case 1:
			b.click(fmt.Sprintf(`#picks [data-to="%d"]`, node), 0.5)
		default:
			b.click(fmt.Sprintf(`#graph [data-node="%d"]`, node), 0.5)
		}
		assertAtNode(t, b, d, node)
	}
	b.press("ArrowRight", "ArrowRight")
	assert.Contains(t, b.text("#tally"), "Still in the trap after 8 steps")
	b.press("Home", "2", "End") // another choice replaces the rest of the walk
	assertAtNode(t, b, d, d.Trap[0].Picks[0].Outcomes[1].To)
}

func testLeadIn(t *testing.T, b *browser) {
	d := shared()["trap-lead-in"]
	b.open("trap.html", drawn(t, HTML, d))
	assert.Equal(t, "before step 1", b.text("#position"))
	b.click("#picks button", 0.5)
	assertAtNode(t, b, d, 0)
	first := b.text("#next")
	b.press("1") // a lost toss stays at the node, where the next pick is due
	assertAtNode(t, b, d, 0)
	assert.NotEqual(t, first, b.text("#next"))
}

func testLargeTrap(t *testing.T, b *browser) {
	d := shared()["trap-wide"]
	require.Greater(t, len(d.Trap), 2000)
	b.open("trap.html", drawn(t, HTML, d))
	b.press("2")
	assertAtNode(t, b, d, d.Trap[0].Picks[0].Outcomes[1].To)
	assert.Len(t, b.texts("#graph [data-node]"), 12)
	assert.Contains(t, b.text("#scope"), fmt.Sprintf("12 of %d nodes", len(d.Trap)))
}

func testHostileNames(t *testing.T, b *browser) {
	b.open("hostile.html", drawn(t, HTML, shared()["hostile"]))
	b.press("End", "1")
	assert.Equal(t, printable(hostile), b.text("#reason"))
	assert.Contains(t, b.text("#legend"), "</script><script>")
	assert.Contains(t, b.text("#diagram"), "<b>")
	assert.Len(t, b.texts("script"), 2)
	assert.Empty(t, b.texts("b"))

	var report strings.Builder
	require.NoError(t, sampleReport(&report))
	b.open("report.html", report.String())
	assert.Contains(t, b.texts("li"), printable(hostile))
	assert.Empty(t, b.texts("script"))
	b.screenshot("report")
}

func testEveryPage(t *testing.T, b *browser) {
	documents := oddDocuments()
	maps.Copy(documents, shared())
	for name, d := range documents {
		b.open(name+".html", drawn(t, HTML, d))
		b.press("End", "ArrowRight", "2", "Home", "PageDown", "ArrowLeft")
		assert.Len(t, b.texts("#ring [data-process]"), min(d.Size, 96), name)
		if d.Size <= 32 {
			withRole := slices.DeleteFunc(slices.Clone(d.Roles), func(role int) bool { return role == 0 })
			assert.Len(t, b.texts("#ring .role"), len(withRole), name)
		}
		assert.Positive(t, evaluate[int](b, "document.images[0].naturalWidth"), name)
		if shared()[name] == nil {
			continue
		}
		b.screenshot(name + "-html")
		b.open(name+".svg", drawn(t, SVG, d))
		assert.Empty(t, evaluate[[]string](b, `{
			const card = document.querySelector(".card").getBoundingClientRect();
			[...document.querySelectorAll("text")].filter((e) => e.getBoundingClientRect().right > card.right).map((e) => e.textContent)
		}`), "%s: text runs off the picture", name)
		b.screenshot(name + "-svg")
	}
}

func testProblemsAreCaught(t *testing.T, b *browser) {
	page := drawn(t, HTML, shared()["trace"])
	b.open("planted.html", strings.Replace(page, "<body>", `<body><script>document.title = "ran"</script>`, 1))
	assert.NotEqual(t, "ran", b.text("title"))
	assert.Contains(t, fmt.Sprint(b.problems), "Content Security Policy")
	b.open("planted.html", `<img src="absent.png"><script>absent()</script>`)
	assert.Contains(t, fmt.Sprint(b.problems), "Runtime.exceptionThrown")
	assert.Regexp(t, `request for file:\S+absent.png`, fmt.Sprint(b.problems))
	b.problems = nil
}
