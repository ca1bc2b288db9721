//go:build browser

package render

import (
	"bufio"
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
)

// chromium drives one tab of headless Chromium by the DevTools protocol, over
// pipes, which takes no dependency and no port.
type chromium struct {
	b        *browser
	commands *os.File
	pipe     *os.File
	replies  *bufio.Reader
	session  string
	lastID   int
	loaded   bool
	// seen has each console message, exception and request for another file.
	seen []string
}

// launchChromium starts $CHROMIUM, or else the chromium on the PATH.
func launchChromium(b *browser) driver {
	t := b.t
	profile, err := os.MkdirTemp("", "ringcheck-chromium")
	require.NoError(t, err)
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--remote-debugging-pipe", "--user-data-dir=" + profile,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium refuses to start as root otherwise
	}
	theirCommands, commands, err := os.Pipe()
	require.NoError(t, err)
	replies, theirReplies, err := os.Pipe()
	require.NoError(t, err)
	process := exec.Command(cmp.Or(os.Getenv("CHROMIUM"), "chromium"), append(args, "about:blank")...)
	process.ExtraFiles = []*os.File{theirCommands, theirReplies}
	require.NoError(t, process.Start(), "install Chromium, or set CHROMIUM to its path")
	require.NoError(t, cmp.Or(theirCommands.Close(), theirReplies.Close()))
	t.Cleanup(func() { _ = replies.Close() })
	stopAtEnd(t, process, profile, func() { _ = commands.Close() })

	c := &chromium{b: b, commands: commands, pipe: replies, replies: bufio.NewReader(replies)}
	target := c.call("Target.createTarget", object{"url": "about:blank"})
	c.session = c.call("Target.attachToTarget", object{"targetId": target.TargetID, "flatten": true}).SessionID
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		c.call(domain+".enable", object{})
	}
	return c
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

func (c *chromium) receive() (m message) {
	require.NoError(c.b.t, c.pipe.SetReadDeadline(time.Now().Add(patience)))
	data, err := c.replies.ReadBytes(0)
	require.NoError(c.b.t, err)
	require.NoError(c.b.t, json.Unmarshal(data[:len(data)-1], &m))
	switch m.Method {
	case "Page.loadEventFired":
		c.loaded = true
	case "Page.javascriptDialogOpening":
		c.b.t.Fatalf("a dialog opened: %s", m.Params)
	case "Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded":
		c.seen = append(c.seen, m.Method+string(m.Params))
	case "Network.requestWillBeSent":
		var params struct{ Request struct{ URL string } }
		require.NoError(c.b.t, json.Unmarshal(m.Params, &params))
		if url := params.Request.URL; url != c.b.url && !strings.HasPrefix(url, "data:") {
			c.seen = append(c.seen, "request for "+url)
		}
	}
	return m
}

func (c *chromium) call(method string, params object) result {
	c.b.t.Helper()
	c.lastID++
	command := object{"id": c.lastID, "method": method, "params": params}
	if c.session != "" {
		command["sessionId"] = c.session
	}
	data, err := json.Marshal(command)
	require.NoError(c.b.t, err)
	_, err = c.commands.Write(append(data, 0))
	require.NoError(c.b.t, err)
	for {
		if m := c.receive(); m.ID == c.lastID {
			require.Empty(c.b.t, string(m.Error), method)
			return m.Result
		}
	}
}

func (c *chromium) navigate(url string) {
	c.loaded = false
	c.call("Page.navigate", object{"url": url})
	for !c.loaded {
		c.receive()
	}
}

func (c *chromium) evaluate(expression string) json.RawMessage {
	reply := c.call("Runtime.evaluate", object{"expression": expression, "returnByValue": true, "awaitPromise": true})
	require.Empty(c.b.t, string(reply.ExceptionDetails), expression)
	return reply.Result.Value
}

// chromiumKeys has what the browser needs to act on a key that is not a character.
var chromiumKeys = map[string]object{
	"Enter":    {"windowsVirtualKeyCode": 13, "text": "\r"},
	"PageDown": {"windowsVirtualKeyCode": 34},
	"End":      {"windowsVirtualKeyCode": 35},
}

func (c *chromium) press(key string) {
	down := object{"type": "keyDown", "key": key}
	if len(key) == 1 {
		down["text"] = key
	}
	maps.Copy(down, chromiumKeys[key])
	c.call("Input.dispatchKeyEvent", down)
	c.call("Input.dispatchKeyEvent", object{"type": "keyUp", "key": key})
}

func (c *chromium) clickAt(x, y int) {
	for _, event := range []string{"mousePressed", "mouseReleased"} {
		c.call("Input.dispatchMouseEvent", object{"type": event, "x": x, "y": y, "button": "left", "clickCount": 1})
	}
}

func (c *chromium) resize(width, height int) {
	c.call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false})
}

func (c *chromium) screenshot(scheme string) []byte {
	c.call("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": scheme}}})
	return c.call("Page.captureScreenshot", object{"captureBeyondViewport": true}).Data
}

func (c *chromium) problems() []string {
	seen := c.seen
	c.seen = nil
	return seen
}
