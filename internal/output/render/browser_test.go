//go:build browser

package render

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/output/record"
)

// ringText is what the viewer's ring shows for a small configuration.
const ringText = ".ring .values"

// pageTests run in both browsers, and layoutTests in Chromium alone, which is faster.
var (
	pageTests = map[string]func(*testing.T, *browser){
		"stepping":            testStepping,
		"scrolling":           testScrolling,
		"picking coins":       testPickingCoins,
		"coin buttons":        testCoinButtons,
		"chosen actions":      testChosenActions,
		"lead-in":             testLeadIn,
		"network":             testNetwork,
		"links":               testLinks,
		"bad addresses":       testBadAddresses,
		"going back":          testGoingBack,
		"small window":        testSmallWindow,
		"phone":               testPhone,
		"crowded ring":        testCrowdedRing,
		"report":              testReportPage,
		"hostile names":       testHostileNames,
		"problems are caught": testProblemsAreCaught,
	}
	layoutTests = map[string]func(*testing.T, *browser){
		"large trap":    testLargeTrap,
		"large ring":    testLargeRing,
		"several marks": testSeveralMarks,
		"moments":       testMoments,
		"every page":    testEveryPage,
	}
)

func TestChromium(t *testing.T) { testIn(t, "chromium", launchChromium, pageTests, layoutTests) }

func TestFirefox(t *testing.T) { testIn(t, "firefox", launchFirefox, pageTests) }

func testIn(t *testing.T, name string, launch func(*browser) driver, groups ...map[string]func(*testing.T, *browser)) {
	t.Parallel()
	b := &browser{t: t, name: name}
	b.driver = launch(b)
	for _, tests := range groups {
		for name, test := range tests {
			t.Run(name, func(t *testing.T) {
				b.t = t
				b.resize(1280, 900)
				test(t, b)
				assert.Empty(t, b.problems())
			})
		}
	}
}

func (b *browser) view(d *record.Document) { b.open("page.html", drawn(b.t, drawers["html"], d)) }

func testStepping(t *testing.T, b *browser) {
	b.view(shared()["trace"])
	expect := func(position, ring string, acting int) {
		t.Helper()
		assert.Equal(t, position, b.text(".position"))
		assert.Equal(t, ring, b.text(ringText))
		assert.Len(t, b.texts(".ring .acts"), acting)
		assert.Len(t, b.texts(".diagram .current .acts"), acting)
	}
	expect("before step 1", "0 0 0", 3)
	b.press("ArrowRight")
	expect("before step 2", "1 1 1", 2)
	b.click(".last", 0.5)
	b.press("ArrowRight")
	expect("end", "1 0 1", 0)
	b.press("ArrowLeft")
	expect("before step 3", "1 0 0", 1)
	b.click(".first", 0.5)
	b.press("ArrowLeft")
	expect("before step 1", "0 0 0", 3)
	b.click(".slider", 0.66)
	expect("before step 3", "1 0 0", 1)
	b.press("ArrowLeft") // once, though the slider has the focus
	expect("before step 2", "1 1 1", 2)
	b.click(".forward", 0.5)
	expect("before step 3", "1 0 0", 1)
	b.click(`[data-step="0"] th`, 0.5)
	expect("before step 1", "0 0 0", 3)
}

func testScrolling(t *testing.T, b *browser) {
	for _, key := range []string{"PageDown", "End"} {
		b.open("page.html", written(t, simulation(5, 8).WriteHTML))
		// A busy browser drops a key that comes before the page is first drawn.
		const scrolledSoon = "new Promise((done) => setTimeout(() => done(window.scrollY > 0), 300))"
		for range 20 {
			b.press(key)
			if evaluate[bool](b, scrolledSoon) {
				break
			}
		}
		b.await("window.scrollY > 300")
		assert.Equal(t, []string{"before step 1", "before step 1"}, b.texts(".position"), key)
	}
}

func assertAtNode(t *testing.T, b *browser, d *record.Document, node int) {
	t.Helper()
	assert.Equal(t, "at "+fmt.Sprint("n", node), b.text(".position"))
	assert.Equal(t, fmt.Sprint("n", node), b.text(".graph .acts + text"))
	if d.Size < 10 && len(d.Variables) == 1 {
		assert.Equal(t, strings.NewReplacer("[", "", "]", "").Replace(fmt.Sprint(d.Trap[node].States)), b.text(ringText))
	}
}

func testPickingCoins(t *testing.T, b *browser) {
	d := shared()["trap"]
	b.view(d)
	assert.Len(t, b.texts(".graph [data-node]"), min(len(d.Trap), 12))
	node := 0
	for i, coin := range []int{0, 1, 1, 1, 0, 1} {
		node = d.Trap[node].Picks[0].Outcomes[coin].To
		switch i % 3 {
		case 0:
			b.press(fmt.Sprint(coin))
		case 1:
			b.click(fmt.Sprintf(`.picks [data-to="%d"]`, node), 0.5)
		default:
			b.click(fmt.Sprintf(`.graph [data-node="%d"]`, node), 0.5)
		}
		assertAtNode(t, b, d, node)
	}
	b.press("ArrowRight", "ArrowRight")
	assert.Contains(t, b.text(".tally"), "Still in the trap after 8 steps")
	b.click(".first", 0.5)
	b.press("1") // another choice replaces the rest of the walk
	b.click(".last", 0.5)
	assertAtNode(t, b, d, d.Trap[0].Picks[0].Outcomes[1].To)
}

func testCoinButtons(t *testing.T, b *browser) {
	d := shared()["trap"]
	b.view(d)
	assert.Equal(t, []string{"no state changes", "p0 sets T to 2; ● privilege moves from p0 to p1"}, b.texts(".picks .effects"))
	assert.Equal(t, []string{"0", "1"}, b.texts(".picks kbd"))
	b.click(`.picks [data-key="1"]`, 0.5)
	b.press("Enter", "Enter") // on the same button at each new node
	assertAtNode(t, b, d, 3)

	b.view(privileges(3).trap(zeros(3), func(enabled []int) [][]int { return [][]int{enabled} }))
	assert.Equal(t, "a b c d e f g h", b.text(".picks kbd"), "no digit is the result of three coins")
}

func testChosenActions(t *testing.T, b *browser) {
	d := lossyTrap()
	b.view(d)
	assert.Equal(t, "send deliver lose send", b.text(".diagram .action"))
	assert.Equal(t, "send", b.text(".ring .action"))
	b.press("]", "ArrowRight")
	assert.Equal(t, []string{"p0 send", "p0 lose"}, b.texts(".picks .action"))
	b.screenshot("chosen-actions")
	b.click(`.picks [data-to="0"]`, 0.5)
	assertAtNode(t, b, d, 0)
	assert.Equal(t, "send deliver lose send lose send", b.text(".diagram .action"))
}

func testLeadIn(t *testing.T, b *browser) {
	d := shared()["trap-lead-in"]
	b.view(d)
	assert.Equal(t, "before step 1", b.text(".position"))
	b.click(".picks button", 0.5)
	assertAtNode(t, b, d, 0)
	assert.Equal(t, "enters the trap at n0", b.text(".diagram .current strong"))
	first := b.text(".next")
	b.press("0") // a lost toss stays at the node, where the next pick is due
	assertAtNode(t, b, d, 0)
	assert.NotEqual(t, first, b.text(".next"))
	b.screenshot("lead-in")
}

func testNetwork(t *testing.T, b *browser) {
	b.view(networkTrap())
	const wide = "{kind=pass seq=18446744073709551615}"
	assert.Equal(t, []string{"{kind=pass seq=7}", wide, "{kind=ack seq=4}"}, b.texts(".ring .message title"))
	b.press("ArrowRight")
	assert.Equal(t, "before event 2", b.text(".position"))
	assert.Equal(t, wide+" →", b.text(".current .message.received"))
	assert.Equal(t, wide, b.text(".ring .received title"))
	b.screenshot("network")
	b.press("ArrowRight")
	assert.Equal(t, "← {kind=ack seq=0}", b.text(".links .lost"))
	assert.Contains(t, b.text(".next"), "{kind=ack seq=0} is lost on its way to p0 from p1")
	b.press("]")
	assert.Equal(t, "at c1", b.text(".position"), "the links tell the two configurations apart")
	b.click(`.picks [data-to="0"]`, 0.5)
	assert.Empty(t, b.texts(".ring .message"))
	b.await(`location.hash === "#c0"`)
	b.load(b.url, "#c0")
	assert.Equal(t, "at c0", b.text(".position"))

	b.view(networkTrace(hostile))
	assert.Contains(t, b.text(".links"), "<b>")
	assert.Empty(t, b.texts("b"))
}

func testLargeTrap(t *testing.T, b *browser) {
	d := shared()["trap-wide"]
	require.Greater(t, len(d.Trap), 2000)
	b.view(d)
	b.press("1")
	assertAtNode(t, b, d, d.Trap[0].Picks[0].Outcomes[1].To)
	assert.Len(t, b.texts(".graph [data-node]"), 12)
	assert.Contains(t, b.text(".scope"), fmt.Sprintf("12 of %d nodes", len(d.Trap)))
	b.load(b.url, "#n2000")
	assertAtNode(t, b, d, 2000)
}

func testLargeRing(t *testing.T, b *browser) {
	for _, size := range []int{200, 5000} {
		b.view(farApart(size))
		far := processName(size / 2)
		inDiagram := func(process string) bool { return len(b.texts(`.diagram td[title^="`+process+`:"]`)) > 0 }
		assert.Equal(t, "● ●", b.text(".ring .mark"))
		assert.Contains(t, b.text(".census"), fmt.Sprint("privilege: 2 of ", size))
		assert.False(t, inDiagram(far))

		b.click(".census button:last-of-type", 0.5)
		b.press("ArrowRight") // the window no longer follows the action
		assert.True(t, inDiagram(far))
		assert.Equal(t, far+": T = 0, enabled, ● privilege", b.text(".inspector"))
		b.screenshot(fmt.Sprint("large-ring-", size))

		b.typeOver(".process", "61")
		assert.Equal(t, "p61: T = 0", b.text(".inspector"))
		assert.Equal(t, fmt.Sprint("p29..p92 of ", size), b.text(".window"))
		b.click(".pan-left", 0.5)
		assert.Equal(t, fmt.Sprintf("p%d..p60 of %d", size-3, size), b.text(".window"))
	}
}

func testSeveralMarks(t *testing.T, b *browser) {
	for _, size := range []int{5, 63} {
		d := layered(size).run(3, 1)
		b.view(d)
		for _, m := range chooseMarks(d.Marks[1:]) {
			for _, view := range []string{".ring .mark", ".diagram .current .cell"} {
				assert.Equal(t, len(d.Start.Marks[m.name]), strings.Count(b.text(view), m.symbol()), "%s in %s", m.name, view)
			}
		}
	}
}

func testMoments(t *testing.T, b *browser) {
	for _, size := range []int{5, 12, 64, 200} {
		b.open("page.html", written(t, simulation(size, 40).WriteHTML))
		assert.Contains(t, b.text(".captions"), "seed 17")
		for id, position := range map[string]string{
			"recovery-1": "before step 3", "fault-1": "before a fault", "recovery-2": "before step 23", "violation": "before step 40",
		} {
			link := `.moments [href="#` + id + `"]`
			b.click(link, 0.5)
			assert.Equal(t, position, b.texts(".position")[0])
			assert.Equal(t, b.text(link), b.text(".diagram .current[data-kind] strong"))
			assert.NotEqual(t, "rgba(0, 0, 0, 0)", evaluate[string](b, `getComputedStyle(document.querySelector(".current")).backgroundColor`))
			assert.Zero(t, evaluate[int](b, `((e) => e.scrollWidth - e.clientWidth)(document.querySelector(".diagram").parentNode)`),
				"the note of %s is cut off on a ring of %d", id, size)
		}
		b.click(`.moments [href="#fault-1"]`, 0.5)
		b.screenshot(fmt.Sprint("moments-", size))
	}
	b.press("]")
	assert.Equal(t, "before step 23", b.texts(".position")[0])
	b.press("[", "[")
	assert.Equal(t, "before step 3", b.texts(".position")[0])
}

func testLinks(t *testing.T, b *browser) {
	b.open("page.html", written(t, simulation(5, 8).WriteHTML))
	for fragment, positions := range map[string]string{
		"#fault-1":                  "before a fault before step 1",
		"#step-6":                   "before step 6 before step 1",
		"#end":                      "end before step 1",
		"#counterexample":           "before step 1 before step 1",
		"#counterexample/violation": "before step 1 before step 3",
	} {
		b.load(b.url, fragment)
		assert.Equal(t, positions, b.text(".position"), fragment)
		assert.Empty(t, b.text(".notice:not([hidden])"), fragment)
	}
	b.load(b.url, "#step-6/p2")
	assert.Contains(t, b.text(".inspector"), "p2: DT = ")
	b.press("ArrowRight")
	b.await(`location.hash === "#recovery-2/p2"`)
}

// visit changes the address as a reader would, without loading the page again.
func (b *browser) visit(fragment string) {
	b.evaluate("new Promise((done) => { window.addEventListener('hashchange', () => done(true)); location.hash = '" + fragment + "' })")
}

func testBadAddresses(t *testing.T, b *browser) {
	const notice = ".notice:not([hidden])"
	b.view(shared()["trap-lead-in"])
	b.load(b.url, "#step-99")
	assert.Regexp(t, `^This page has no #step-99: it has step-1 to step-2, end, n0 to n\d+, trap.$`, b.text(notice))
	assert.True(t, b.inView(notice))
	for _, fragment := range []string{"#n999", "#step-2/p4", "#step-2/x", "#end/p1/p2", "#counterexample-2/end"} {
		b.visit(fragment)
		assert.Contains(t, b.text(notice), "This page has no "+fragment+": ")
		assert.Equal(t, "before step 1", b.text(".position"), fragment)
	}
	b.press("ArrowRight")
	assert.Empty(t, b.text(notice))
	b.typeOver(".process", "4")
	assert.Equal(t, "There is no such process: the ring has p0 to p3.", b.text(".inspector"))
}

func testGoingBack(t *testing.T, b *browser) {
	b.open("page.html", written(t, simulation(5, 8).WriteHTML))
	move := func(way string) []string {
		b.evaluate("new Promise((done) => { window.addEventListener('popstate', () => done(true)); history." + way + "() })")
		return b.texts(".position")
	}
	b.click(`.moments [href="#fault-1"]`, 0.5)
	b.press("ArrowRight")
	b.click(`.moments [href="#counterexample/violation"]`, 0.5)
	assert.Equal(t, []string{"before step 5", "before step 1"}, move("back"))
	assert.Equal(t, []string{"before step 1", "before step 1"}, move("back"))
	assert.Empty(t, evaluate[string](b, "location.hash"))
	move("forward")
	assert.Equal(t, []string{"before step 5", "before step 3"}, move("forward"))
}

func testSmallWindow(t *testing.T, b *browser) {
	b.resize(1366, 650)
	b.open("page.html", written(t, simulation(12, 40).WriteHTML))
	b.click(`.moments [href="#violation"]`, 0.5)
	assert.True(t, b.inView(".current"), "after a click")
	b.load(b.url, "#violation")
	assert.True(t, b.inView(".current"), "from the address")
	b.press("[", "[", "[", "]", "]", "]")
	assert.True(t, b.inView(".current"), "by keys")
	assert.Greater(t, b.box(".current").Top, b.box(".controls").Bottom)
}

func testPhone(t *testing.T, b *browser) {
	b.resize(390, 800)
	b.open("report.html", written(t, sampleReport))
	for _, selector := range []string{`.verdicts a[href="#counterexample-2"]`, ".verdicts .summary"} {
		b.evaluate("(window.scrollTo(0, window.scrollY + " + element(selector) + ".getBoundingClientRect().top - 10), true)")
		assert.True(t, b.inView(selector), selector)
	}
	assert.Zero(t, evaluate[int](b, "((e) => e.scrollWidth - e.clientWidth)(document.documentElement)"))
	b.screenshot("phone")
}

func testCrowdedRing(t *testing.T, b *browser) {
	for _, size := range []int{12, 24, 40, 64} {
		b.view(layered(size).run(1, 2))
		assert.Len(t, b.texts(ringText), size)
		pixels := evaluate[float64](b, "((e) => parseFloat(e.style.fontSize) * e.ownerSVGElement.clientWidth / 490)("+element(ringText)+")")
		assert.GreaterOrEqual(t, pixels, 9.0, size)
		b.screenshot(fmt.Sprint("crowded-", size))
	}
	b.view(layered(200).run(1, 2))
	assert.Contains(t, b.text(".census"), "The values do not fit here")
}

func testReportPage(t *testing.T, b *browser) {
	b.open("report.html", written(t, sampleReport))
	b.screenshot("report")
	look := func(verdict string) string {
		return evaluate[string](b, "((s) => s.backgroundColor + s.borderTopStyle)(window.getComputedStyle("+element("[data-verdict="+verdict+"]")+"))")
	}
	assert.NotEqual(t, look("proved"), look("passed"))
	b.click(`a[href="#counterexample-2"]`, 0.5)
	b.press("1")
	assert.Equal(t, []string{"before step 1", "at n1"}, b.texts(".position"), "the keys go to the viewer in view")
	b.click("#counterexample-1 .moments a", 0.5)
	assert.Equal(t, []string{"before step 3", "at n1"}, b.texts(".position"))
	b.scrollTo("#counterexample-2", "start")
	b.press("ArrowLeft")
	assert.Equal(t, []string{"before step 3", "at n0"}, b.texts(".position"), "and not to the one last clicked")
	b.click("#counterexample-2 .glossary summary", 0.1)
	assert.True(t, b.inView("#counterexample-2 .glossary dd"))
}

func testHostileNames(t *testing.T, b *browser) {
	figure := Figure{Document: shared()["hostile"], Captions: []string{hostile}, Moments: []Moment{{Start, 0, hostile}}}
	b.open("hostile.html", written(t, figure.WriteHTML))
	b.press("]", "1")
	for _, selector := range []string{".explanation", ".captions", ".moments"} {
		assert.Contains(t, b.text(selector), words.Printable(hostile))
	}
	assert.Contains(t, b.text(".legend"), "</script><script>")
	assert.Contains(t, b.text(".diagram"), "<b>")
	assert.Len(t, b.texts("script"), 2)
	assert.Empty(t, b.texts("b"))

	b.open("report.html", written(t, sampleReport))
	assert.Contains(t, b.texts("li"), words.Printable(hostile))
	assert.Len(t, b.texts("script"), 3)
	b.open("empty.html", written(t, func(w io.Writer) error { return Report(w, nil, nil) }))
	b.press("ArrowRight")
}

func testEveryPage(t *testing.T, b *browser) {
	documents := oddDocuments()
	maps.Copy(documents, shared())
	for name, d := range documents {
		b.view(d)
		b.press("]", "ArrowRight", "1", "ArrowLeft")
		if d.Size <= 256 {
			assert.Len(t, b.texts(".ring [data-process]"), d.Size, name)
			withRole := slices.DeleteFunc(slices.Clone(d.Roles), func(role int) bool { return role == 0 })
			assert.Len(t, b.texts(".ring .role"), len(withRole), name)
		}
		assert.Positive(t, evaluate[int](b, "document.images[0].naturalWidth"), name)
		if shared()[name] == nil {
			continue
		}
		b.screenshot(name + "-html")
		b.open(name+".svg", drawn(t, drawers["svg"], d))
		assert.Empty(t, evaluate[[]string](b, `(() => {
			const card = document.querySelector(".card").getBoundingClientRect();
			return [...document.querySelectorAll("text")].filter((e) => e.getBoundingClientRect().right > card.right).map((e) => e.textContent)
		})()`), "%s: text runs off the picture", name)
		b.screenshot(name + "-svg")
	}
}

func testProblemsAreCaught(t *testing.T, b *browser) {
	page := drawn(t, drawers["html"], shared()["trace"])
	b.open("planted.html", strings.Replace(page, "<body>", `<body><script>document.title = "ran"</script>`, 1))
	assert.NotEqual(t, "ran", b.text("title"))
	assert.Regexp(t, "Content.Security.Policy", fmt.Sprint(b.problems()))
	b.open("planted.html", `<!DOCTYPE html><meta charset="utf-8"><img src="absent.png"><script>absent()</script>`)
	problems := fmt.Sprint(b.problems())
	assert.Contains(t, problems, "absent is not defined")
	if b.name == "chromium" {
		assert.Regexp(t, `request for file:\S+absent.png`, problems)
	}
}
