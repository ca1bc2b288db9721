//go:build browser

package render

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
)

// firefox drives headless Firefox by Marionette, its own form of WebDriver, which
// takes no dependency.
type firefox struct {
	b          *browser
	connection net.Conn
	replies    *bufio.Reader
}

// firefoxPreferences have it choose a free port, stay off the network and start few processes.
const firefoxPreferences = `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("general.smoothScroll", false);
user_pref("fission.autostart", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("dom.ipc.keepProcessesAlive.file", 1);
user_pref("dom.ipc.keepProcessesAlive.web", 1);
`

// launchFirefox starts $FIREFOX, or else the firefox-esr on the PATH.
func launchFirefox(b *browser) driver {
	t := b.t
	profile, err := os.MkdirTemp("", "ringcheck-firefox")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o644))
	// Only Firefox's own context can read the console.
	process := exec.Command(cmp.Or(os.Getenv("FIREFOX"), "firefox-esr"),
		"--headless", "--no-remote", "--marionette", "--remote-allow-system-access", "--profile", profile)
	process.Env = append(os.Environ(), "HOME="+profile)
	require.NoError(t, process.Start(), "install Firefox, or set FIREFOX to its path")
	f := &firefox{b: b}
	stopAtEnd(t, process, profile, func() {
		if f.connection != nil {
			_ = f.send("Marionette:Quit", object{})
			_, _ = io.Copy(io.Discard, f.replies)
			_ = f.connection.Close()
		}
	})

	var port []byte
	require.Eventually(t, func() bool {
		port, _ = os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		return len(port) > 0
	}, patience, 50*time.Millisecond, "Firefox did not start")
	f.connection, err = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
	require.NoError(t, err)
	f.replies = bufio.NewReader(f.connection)
	f.receive() // the greeting
	f.call("WebDriver:NewSession", object{})
	return f
}

// Each message is its length, a colon, and JSON.
func (f *firefox) send(command string, parameters object) error {
	data, err := json.Marshal([]any{0, 1, command, parameters})
	if err == nil {
		_, err = fmt.Fprintf(f.connection, "%d:%s", len(data), data)
	}
	return err
}

func (f *firefox) receive() []byte {
	require.NoError(f.b.t, f.connection.SetReadDeadline(time.Now().Add(patience)))
	var length int
	_, err := fmt.Fscanf(f.replies, "%d:", &length)
	require.NoError(f.b.t, err)
	data := make([]byte, length)
	_, err = io.ReadFull(f.replies, data)
	require.NoError(f.b.t, err)
	return data
}

func (f *firefox) call(command string, parameters object) json.RawMessage {
	t := f.b.t
	t.Helper()
	require.NoError(t, f.send(command, parameters))
	var kind, id int
	var failure any
	var result struct{ Value json.RawMessage }
	require.NoError(t, json.Unmarshal(f.receive(), &[]any{&kind, &id, &failure, &result}))
	require.Nil(t, failure, "%s %v", command, parameters)
	return result.Value
}

func (f *firefox) navigate(url string) { f.call("WebDriver:Navigate", object{"url": url}) }

func (f *firefox) evaluate(expression string) json.RawMessage {
	return f.call("WebDriver:ExecuteScript", object{"script": "return (" + expression + ")"})
}

func (f *firefox) perform(device string, actions ...object) {
	f.call("WebDriver:PerformActions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}})
}

// firefoxKeys has WebDriver's codes for the keys that are not characters.
var firefoxKeys = map[string]string{"Enter": "\uE006", "PageDown": "\uE00F", "End": "\uE010", "ArrowLeft": "\uE012", "ArrowRight": "\uE014"}

func (f *firefox) press(key string) {
	value := cmp.Or(firefoxKeys[key], key)
	f.perform("key", object{"type": "keyDown", "value": value}, object{"type": "keyUp", "value": value})
}

func (f *firefox) clickAt(x, y int) {
	f.perform("pointer", object{"type": "pointerMove", "x": x, "y": y}, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

// resize cannot make a window narrower than about 500 pixels.
func (f *firefox) resize(width, height int) {
	toolbars := evaluate[int](f.b, "window.outerHeight - window.innerHeight")
	f.call("WebDriver:SetWindowRect", object{"width": width, "height": height + toolbars})
}

func (f *firefox) screenshot(scheme string) (image []byte) {
	if scheme == "light" {
		require.NoError(f.b.t, json.Unmarshal(f.call("WebDriver:TakeScreenshot", object{"full": true}), &image))
	}
	return image
}

func (f *firefox) problems() []string {
	f.call("Marionette:SetContext", object{"value": "chrome"})
	defer f.call("Marionette:SetContext", object{"value": "content"})
	return evaluate[[]string](f.b, `(() => {
		const errors = Services.console.getMessageArray().filter((m) => m instanceof Ci.nsIScriptError && m.sourceName.startsWith("file:"));
		Services.console.reset();
		return errors.filter((m) => !(m.flags & Ci.nsIScriptError.warningFlag)).map((m) => m.message);
	})()`)
}
