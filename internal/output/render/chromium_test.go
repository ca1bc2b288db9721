//go:build browser

package render

import (
	"bufio"
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/output/record"
)

// browser drives one tab of headless Chromium by the DevTools protocol, over
// pipes, which takes no dependency and no port.
type browser struct {
	t        *testing.T
	commands *os.File
	pipe     *os.File
	replies  *bufio.Reader
	session  string
	lastID   int
	loaded   bool
	// problems has each console message, exception, dialog and outside request.
	problems []string
	url      string
}

type object = map[string]any

// launch starts $CHROMIUM, or else the chromium on the PATH.
func launch(t *testing.T) *browser {
	t.Helper()
	profile, err := os.MkdirTemp("", "ringcheck-chromium")
	require.NoError(t, err)
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--user-data-dir=" + profile,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium refuses to start as root otherwise
	}
	theirCommands, commands, err := os.Pipe()
	require.NoError(t, err)
	replies, theirReplies, err := os.Pipe()
	require.NoError(t, err)
	chromium := exec.Command(cmp.Or(os.Getenv("CHROMIUM"), "chromium"), append(args, "about:blank")...)
	chromium.ExtraFiles = []*os.File{theirCommands, theirReplies}
	require.NoError(t, chromium.Start(), "install Chromium, or set CHROMIUM to its path")
	require.NoError(t, cmp.Or(theirCommands.Close(), theirReplies.Close()))
	t.Cleanup(func() {
		_ = commands.Close() // which tells Chromium to quit
		timer := time.AfterFunc(10*time.Second, func() { _ = chromium.Process.Kill() })
		_ = chromium.Wait()
		timer.Stop()
		_, _ = replies.Close(), os.RemoveAll(profile)
	})

	b := &browser{t: t, commands: commands, pipe: replies, replies: bufio.NewReader(replies)}
	target := b.call("Target.createTarget", object{"url": "about:blank"})
	b.session = b.call("Target.attachToTarget", object{"targetId": target.TargetID, "flatten": true}).SessionID
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		b.call(domain+".enable", object{})
	}
	b.call("Emulation.setDeviceMetricsOverride", object{"width": 1280, "height": 900, "deviceScaleFactor": 1, "mobile": false})
	return b
}

// result has the fields that the tests read from any reply.
type result struct {
	TargetID, SessionID string
	Data                []byte
	Result              struct{ Value json.RawMessage }
	ExceptionDetails    json.RawMessage
}

type message struct {
	ID            int
	Method        string
	Params, Error json.RawMessage
	Result        result
}

func (b *browser) receive() (m message) {
	require.NoError(b.t, b.pipe.SetReadDeadline(time.Now().Add(2*time.Minute)))
	data, err := b.replies.ReadBytes(0)
	require.NoError(b.t, err)
	require.NoError(b.t, json.Unmarshal(data[:len(data)-1], &m))
	switch m.Method {
	case "Page.loadEventFired":
		b.loaded = true
	case "Page.javascriptDialogOpening":
		b.t.Fatalf("a dialog opened: %s", m.Params)
	case "Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded":
		b.problems = append(b.problems, m.Method+string(m.Params))
	case "Network.requestWillBeSent":
		var params struct{ Request struct{ URL string } }
		require.NoError(b.t, json.Unmarshal(m.Params, &params))
		if url := params.Request.URL; url != b.url && !strings.HasPrefix(url, "data:") {
			b.problems = append(b.problems, "request for "+url)
		}
	}
	return m
}

func (b *browser) call(method string, params object) result {
	b.t.Helper()
	b.lastID++
	command := object{"id": b.lastID, "method": method, "params": params}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	data, err := json.Marshal(command)
	require.NoError(b.t, err)
	_, err = b.commands.Write(append(data, 0))
	require.NoError(b.t, err)
	for {
		if m := b.receive(); m.ID == b.lastID {
			require.Empty(b.t, string(m.Error), method)
			return m.Result
		}
	}
}

// open saves a file under the given name, and loads it.
func (b *browser) open(name, content string) {
	path := filepath.Join(b.t.TempDir(), strings.ReplaceAll(name, " ", "-"))
	require.NoError(b.t, record.WriteFile(path, []byte(content)))
	b.load("file://"+path, "")
}

// load opens a page afresh, at a fragment.
func (b *browser) load(url, fragment string) {
	if url == b.url { // or only the fragment would change
		b.load("about:blank", "")
	}
	b.loaded = false
	b.url = url
	b.call("Page.navigate", object{"url": url + fragment})
	for !b.loaded {
		b.receive()
	}
}

func evaluate[T any](b *browser, expression string) (value T) {
	b.t.Helper()
	reply := b.call("Runtime.evaluate", object{"expression": expression, "returnByValue": true, "awaitPromise": true})
	require.Empty(b.t, string(reply.ExceptionDetails), expression)
	require.NoError(b.t, json.Unmarshal(reply.Result.Value, &value), expression)
	return value
}

// texts gives the text of every element that a selector matches.
func (b *browser) texts(selector string) []string {
	return evaluate[[]string](b, "[...document.querySelectorAll(`"+selector+"`)].map((e) => e.textContent)")
}

func (b *browser) text(selector string) string { return strings.Join(b.texts(selector), " ") }

// await waits until an expression is true. The pipe's deadline ends a wait in vain.
func (b *browser) await(expression string) {
	b.t.Helper()
	evaluate[bool](b, "new Promise((done) => { const poll = () => ("+expression+") ? done(true) : setTimeout(poll, 20); poll() })")
}

// nativeKeys has what the browser needs to act on a key itself.
var nativeKeys = map[string]object{
	"Enter":    {"windowsVirtualKeyCode": 13, "text": "\r"},
	"PageDown": {"windowsVirtualKeyCode": 34},
	"End":      {"windowsVirtualKeyCode": 35},
}

func (b *browser) press(keys ...string) {
	for _, key := range keys {
		down := object{"type": "keyDown", "key": key}
		maps.Copy(down, nativeKeys[key])
		b.call("Input.dispatchKeyEvent", down)
		b.call("Input.dispatchKeyEvent", object{"type": "keyUp", "key": key})
	}
}

// click uses the mouse, a fraction of the way across an element.
func (b *browser) click(selector string, across float64) {
	b.t.Helper()
	box := evaluate[struct{ X, Y, Width, Height float64 }](b,
		"{ const e = document.querySelector(`"+selector+"`); e.scrollIntoView({block: 'nearest'}); e.getBoundingClientRect().toJSON() }")
	for _, event := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", object{"type": event, "x": box.X + across*box.Width, "y": box.Y + box.Height/2, "button": "left", "clickCount": 1})
	}
}

// screenshot saves the page in the folder $RINGCHECK_SCREENSHOTS, if that is set.
func (b *browser) screenshot(name string) {
	dir := os.Getenv("RINGCHECK_SCREENSHOTS")
	if dir == "" {
		return
	}
	for _, scheme := range []string{"dark", "light"} {
		b.call("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": scheme}}})
		image := b.call("Page.captureScreenshot", object{"captureBeyondViewport": true}).Data
		require.NoError(b.t, record.WriteFile(filepath.Join(dir, name+"-"+scheme+".png"), image))
	}
}
