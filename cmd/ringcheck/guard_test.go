package main

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
}

// snapshot returns the content of every ordinary file, and "" for the other entries.
func snapshot(t *testing.T) map[string]string {
	t.Helper()
	files := map[string]string{}
	require.NoError(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		files[path] = ""
		if err == nil && entry.Type().IsRegular() {
			files[path] = readFile(t, path)
		}
		return err
	}))
	return files
}

func inUTF16(text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

// savedFiles fills a sandbox with what a user may have.
func savedFiles(t *testing.T) {
	t.Helper()
	sandbox(t)
	ringcheck(t, violated, "check dtc --sizes 3 --property fair:0,fair:1 --out g")
	ringcheck(t, success, "simulate dtc --size 3 --steps 2 --save run.json --svg old.svg --html old.html")
	write(t, "shards/1.json", ringcheck(t, success, "check dtc --sizes 3 --json --shard 1/2").stdout)
	write(t, "shards/2.json", ringcheck(t, success, "check dtc --sizes 3 --json --shard 2/2").stdout)
	saved := readFile(t, "g/fair-0.json")
	write(t, "renamed.html", saved)
	write(t, "windows.json", inUTF16(saved))
	write(t, "marked.json", "\uFEFF\r\n"+saved)
	write(t, "cut.json", saved[:len(saved)/2])
	write(t, "g/deep/note", "not JSON")
	require.NoError(t, os.Link("g/fair-0.json", "hard"))
	require.NoError(t, os.Link("old.svg", "twin.svg"))
	for link, target := range map[string]string{"soft": "g/fair-0.json", "deep": "g/deep", "dangling": "new", "loop": "loop/loop", "G2": "g"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
}

func TestNoOutputReplacesWhatMatters(t *testing.T) {
	savedFiles(t)
	before := snapshot(t)
	absolute, err := filepath.Abs("new")
	require.NoError(t, err)
	const (
		input          = "the input g/fair-0.json"
		counterexample = "a saved counterexample"
		simulate       = "simulate dtc --size 3 "
	)
	for line, victim := range map[string]string{
		"show --html g/fair-0.json g/fair-1.json":            counterexample, // from g/*.json
		"replay --html g/fair-0.json g/fair-1.json":          counterexample,
		"show g/fair-0.json --svg g/fair-0.json":             input,
		"show g/fair-0.json --svg ./g//../g/fair-0.json":     input,
		"show g/fair-0.json --svg soft":                      input,
		"show g/fair-0.json --svg hard":                      input,
		"show g/fair-0.json --svg deep/../fair-0.json":       input,
		"show g/fair-0.json --svg absent/../g/fair-0.json":   input,
		"shrink g/fair-0.json --html G2/fair-0.json":         input,
		"replay g/deep/note --html deep/note":                "the input g/deep/note",
		"merge shards/1.json shards/2.json --html hard":      counterexample,
		"merge shards --html shards/2.json":                  "the input " + filepath.Join("shards", "2.json"),
		"merge shards --html shards":                         "a folder",
		"check dtc --html shards/1.json":                     "a saved report",
		"prove dtc --sizes 3 --html renamed.html":            counterexample,
		"worst dtc --size 3 --save windows.json":             counterexample,
		simulate + "--save marked.json":                      counterexample,
		simulate + "--save cut.json":                         "JSON that may be a saved counterexample or report",
		simulate + "--html run.json":                         "a saved run",
		simulate + "--svg f --html f --save f":               "the output of --html f",
		simulate + "--svg new --save NEW":                    "the output of --save NEW",
		simulate + "--svg new --html dangling":               "the output of --html dangling",
		simulate + "--svg g/new --html G2/new":               "the output of --html G2/new",
		simulate + "--svg old.svg --html twin.svg":           "the output of --html twin.svg",
		simulate + "--svg new --html new/page.html":          "the folder of --html new/page.html",
		simulate + "--svg new --out new/":                    "the folder of --out new/",
		simulate + "--svg new --out new/found":               "the folder of --out new/found",
		simulate + "--save new/fair-0.json --out dangling":   "a counterexample that --out dangling may save",
		"check dtc --out g --html G2/No-Deadlock-1f2e.JSON":  "a counterexample that --out g may save",
		"check le --out new --html new/preserves-lemma.json": "a counterexample that --out new may save",
	} {
		o := ringcheck(t, failed, line)
		assert.Contains(t, o.stderr, " would replace "+victim+": name another file", line)
		assert.Empty(t, o.stdout, "no work is done for %s", line)
	}
	assert.Contains(t, execute(t.Context(), "show", "run.json", "--svg", absolute, "--html", "new").stderr, "would replace the output of --html new")
	assert.Equal(t, before, snapshot(t))
}

func TestNoOutputReplacesTheFileOfAStream(t *testing.T) {
	savedFiles(t)
	open := func(path string) *os.File {
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, f.Close()) })
		return f
	}
	for _, c := range []struct{ line, stdout, want string }{
		{"check dtc --sizes 3 --json --html ./new", "dangling", "--html ./new would replace the file that standard output goes to"},
		{"show g/fair-0.json", "hard", "standard output goes to g/fair-0.json, which is an input"},
		{"merge shards --json", "shards/all.json", "all.json, which is an input"},
	} {
		stdout := open(c.stdout)
		before := snapshot(t)
		var stderr strings.Builder
		assert.Equal(t, failed, program().Run(t.Context(), strings.Fields(c.line), stdout, &stderr))
		assert.Contains(t, stderr.String(), c.want)
		assert.Equal(t, before, snapshot(t))
	}
	assert.Equal(t, failed, program().Run(t.Context(), strings.Fields("show run.json --svg log"), io.Discard, open("log")))
	assert.Contains(t, readFile(t, "log"), "would replace the file that standard error goes to")
}

func TestPicturesAndRunsMayBeWrittenAgain(t *testing.T) {
	savedFiles(t)
	before := snapshot(t)
	ringcheck(t, success, "simulate dtc --size 4 --steps 2 --save run.json --svg old.svg --html old.html")
	for _, path := range []string{"run.json", "old.svg", "old.html"} {
		assert.NotEqual(t, before[path], readFile(t, path))
	}
	ringcheck(t, violated, "simulate dtc --size 5 --property fair:0 --out new --save new/run.json --html new/fair-0.html")
	ringcheck(t, success, "show run.json --svg "+os.DevNull+" --html "+os.DevNull)
	assert.Contains(t, ringcheck(t, success, "show run.json --svg /dev/stdout").stdout, "<svg")
	ringcheck(t, success, "merge shards --html shards/report.html")
	assert.NotContains(t, execute(t.Context(), "show", "run.json", "--svg", "loop").stderr, "would replace", "a loop of links ends")
}

func TestAFileSavedDuringTheWorkIsNotReplaced(t *testing.T) {
	savedFiles(t)
	saved := readFile(t, "g/fair-0.json")
	onFirstResult := writerFunc(func(p []byte) (int, error) {
		write(t, "late", saved)
		return len(p), nil
	})
	assert.Equal(t, failed, program().Run(t.Context(), strings.Fields("check dtc --sizes 3 --html late"), onFirstResult, io.Discard))
	assert.Equal(t, saved, readFile(t, "late"))
}
