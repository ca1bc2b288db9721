//go:build browser

package render

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/output/record"
)

// driver is what the tests need of one kind of browser, with one tab.
type driver interface {
	// navigate returns once the page has loaded.
	navigate(url string)
	// evaluate gives the value of an expression, or of its promise, as JSON.
	evaluate(expression string) json.RawMessage
	press(key string)
	clickAt(x, y int)
	resize(width, height int)
	screenshot(scheme string) []byte
	// problems returns the console messages and exceptions since it was last called.
	problems() []string
}

// browser is a driver, with the test that is using it.
type browser struct {
	driver
	t    *testing.T
	name string
	url  string
}

type object = map[string]any

// patience ends a wait for a browser that will never answer.
const patience = 2 * time.Minute

// stopAtEnd has a browser quit when the test ends, and kills it if it does not.
func stopAtEnd(t *testing.T, process *exec.Cmd, profile string, quit func()) {
	t.Cleanup(func() {
		timer := time.AfterFunc(20*time.Second, func() { _ = process.Process.Kill() })
		quit()
		_ = process.Wait()
		timer.Stop()
		_ = os.RemoveAll(profile)
	})
}

// open saves a file under the given name, and loads it from file://.
func (b *browser) open(name, content string) {
	path := filepath.Join(b.t.TempDir(), strings.ReplaceAll(name, " ", "-"))
	require.NoError(b.t, os.WriteFile(path, []byte(content), 0o644))
	b.load("file://"+path, "")
}

// load opens a page afresh, at a fragment.
func (b *browser) load(url, fragment string) {
	if url == b.url { // or only the fragment would change
		b.navigate("about:blank")
	}
	b.url = url
	b.navigate(url + fragment)
}

func evaluate[T any](b *browser, expression string) (value T) {
	b.t.Helper()
	require.NoError(b.t, json.Unmarshal(b.evaluate(expression), &value), expression)
	return value
}

// element is the expression for the first element that a selector matches.
func element(selector string) string { return "document.querySelector(`" + selector + "`)" }

// texts gives the text of every element that a selector matches.
func (b *browser) texts(selector string) []string {
	return evaluate[[]string](b, "[...document.querySelectorAll(`"+selector+"`)].map((e) => e.textContent)")
}

func (b *browser) text(selector string) string { return strings.Join(b.texts(selector), " ") }

// await waits until an expression is true, and fails if it stays false.
func (b *browser) await(expression string) {
	b.t.Helper()
	poll := "new Promise((done) => { let tries = 1000; const poll = () => (" + expression + ") ? done(true) : tries-- ? setTimeout(poll, 20) : done(false); poll() })"
	require.True(b.t, evaluate[bool](b, poll), expression)
}

func (b *browser) press(keys ...string) {
	for _, key := range keys {
		b.driver.press(key)
	}
}

type box struct{ Left, Top, Right, Bottom float64 }

func (b *browser) box(selector string) box {
	b.t.Helper()
	return evaluate[box](b, element(selector)+".getBoundingClientRect().toJSON()")
}

// inView reports whether all of an element is inside the window.
func (b *browser) inView(selector string) bool {
	b.t.Helper()
	e, window := b.box(selector), evaluate[[2]float64](b, "[window.innerWidth, window.innerHeight]")
	return e.Left >= 0 && e.Top >= 0 && e.Right <= window[0] && e.Bottom <= window[1]+1
}

func (b *browser) scrollTo(selector, block string) {
	b.evaluate("(" + element(selector) + ".scrollIntoView({block: '" + block + "'}), true)")
}

// click uses the mouse, a fraction of the way across an element.
func (b *browser) click(selector string, across float64) {
	b.t.Helper()
	b.scrollTo(selector, "nearest")
	e := b.box(selector)
	b.clickAt(int(e.Left+across*(e.Right-e.Left)), int((e.Top+e.Bottom)/2))
}

// typeOver replaces the text of an input.
func (b *browser) typeOver(selector, text string) {
	b.evaluate("(" + element(selector) + ".focus(), " + element(selector) + ".select(), true)")
	b.press(strings.Split(text, "")...)
}

// screenshot saves the page in the folder $RINGCHECK_SCREENSHOTS, if that is set.
func (b *browser) screenshot(name string) {
	dir := os.Getenv("RINGCHECK_SCREENSHOTS")
	if dir == "" {
		return
	}
	for _, scheme := range []string{"dark", "light"} {
		if image := b.driver.screenshot(scheme); image != nil {
			require.NoError(b.t, record.WriteFile(filepath.Join(dir, b.name, name+"-"+scheme+".png"), image))
		}
	}
}
