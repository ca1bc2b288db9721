package scaffold

import (
	"go/format"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/mod/modfile"
)

// start moves to a new folder that holds some files.
func start(t *testing.T, files tree) {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("GOWORK", "")
	require.NoError(t, files.write("."))
}

func snapshot(t *testing.T) tree {
	t.Helper()
	files := tree{}
	require.NoError(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if files[filepath.ToSlash(path)] = nil; err == nil && !entry.IsDir() {
			files[filepath.ToSlash(path)], err = os.ReadFile(path)
		}
		return err
	}))
	return files
}

// clone is this checkout, found before any test leaves it.
var clone, _ = filepath.Abs("../../../..")

func mustCreate(t *testing.T, dir string, o Options) (advice string) {
	t.Helper()
	o.From = clone
	p, err := Create(dir, o)
	require.NoError(t, err)
	var text strings.Builder
	require.NoError(t, p.Explain(&text))
	return text.String()
}

func TestANewModuleStandsAlone(t *testing.T) {
	start(t, nil)
	advice := mustCreate(t, "My Ring", Options{})
	assert.Contains(t, advice, "cd 'My Ring'\n  go test")
	assert.NotContains(t, advice, "move ringcheck.yml")
	files := snapshot(t)
	assert.Contains(t, string(files["My Ring/go.mod"]), "module example.com/myring\n")
	assert.Contains(t, string(files["My Ring/go.mod"]), "golang.org/x/text ")
	assert.NotRegexp(t, "rapid|gopter|testify", string(files["My Ring/go.mod"]))
	assert.Contains(t, files, "My Ring/"+libraryCopy+"/fuzz/doc.go")
	for path := range files {
		assert.NotRegexp(t, `ringcheck/.*(_test\.go|testdata|bench$|/cmd$)`, path)
	}
	for _, name := range []string{"My Ring/protocol.go", "My Ring/suite.go", "My Ring/protocol_test.go", "My Ring/cmd/myring/main.go"} {
		formatted, err := format.Source(files[name])
		require.NoError(t, err)
		assert.Equal(t, string(formatted), string(files[name]))
	}
}

// The example's tests plant bugs in it, and so vouch for what init writes.
func TestANetworkProjectIsTheExample(t *testing.T) {
	start(t, nil)
	advice := mustCreate(t, "turns", Options{Network: true})
	assert.Contains(t, advice, "cd turns\n  go test -v -run TestNode\n")
	assert.NotContains(t, advice, "protocol.go")
	files := snapshot(t)
	for _, name := range []string{"node.go", "node_test.go"} {
		example, err := os.ReadFile(filepath.Join(clone, "examples", "turns", name))
		require.NoError(t, err)
		assert.Equal(t, string(example), string(files["turns/"+name]))
	}
	assert.NotContains(t, string(files["turns/node.go"]), libraryModule)
	assert.Contains(t, files, "turns/"+workflowFile)
	assert.NotContains(t, files, "turns/cmd")
}

func TestANetworkProjectNeedsALibraryThatHasNetworks(t *testing.T) {
	start(t, tree{
		"go.mod":                  []byte("module example.com/m\ngo 1.22\nreplace " + libraryModule + " => ./old\n"),
		"old/fuzz/ringcmd/doc.go": []byte("package ringcmd\n"),
	})
	mustCreate(t, "p", Options{})
	mustCreate(t, "n", Options{Network: true})
	assert.NoDirExists(t, filepath.Join("p", libraryCopy))
	assert.DirExists(t, filepath.Join("n", libraryCopy, "ring", "network"))
}

func TestInsideAModuleNothingElseChanges(t *testing.T) {
	start(t, tree{".git/HEAD": nil, "service/go.mod": []byte("module example.com/service\n\ngo 1.22\n")})
	before := snapshot(t)
	advice := mustCreate(t, "service/internal/token", Options{})
	after := snapshot(t)
	for path, content := range before {
		assert.Equal(t, content, after[path], path)
	}
	assert.NotContains(t, after, "service/internal/token/go.mod")
	workflow := string(after["service/internal/token/"+workflowFile])
	assert.Contains(t, workflow, `working-directory: "service/internal/token"`)
	assert.Contains(t, workflow, "run: go test -v ./...", "warnings show only with -v")
	assert.Contains(t, advice, "../../../.github/workflows")
}

func TestAModuleOfItsOwnInsideAnother(t *testing.T) {
	start(t, tree{"outer/go.mod": []byte("module example.com/outer\n"), "clone/go.mod": []byte("module " + libraryModule + "\n")})
	mustCreate(t, "outer/inner", Options{Module: "example.com/inner"})
	mustCreate(t, "clone/first", Options{})
	files := snapshot(t)
	assert.Equal(t, "example.com/inner", modfile.ModulePath(files["outer/inner/go.mod"]))
	assert.Equal(t, "example.com/first", modfile.ModulePath(files["clone/first/go.mod"]))
}

func TestNothingIsWrittenUnlessAllCanBe(t *testing.T) {
	for present, complaint := range map[string]string{
		"p/protocol.go":                "protocol.go is already there",
		"p/" + workflowFile:            "ringcheck.yml is already there",
		"p/" + libraryCopy + "/readme": "ringcheck is already there",
		"p/cmd/p/other.go":             "already holds a Go package",
		"p/main.go":                    "already holds a Go package",
		"p":                            "p is a file",
		"p/third_party":                "nothing was written",
	} {
		t.Run(present, func(t *testing.T) {
			start(t, tree{present: []byte("mine")})
			before := snapshot(t)
			_, err := Create("p", Options{From: clone})
			require.ErrorContains(t, err, complaint)
			assert.Equal(t, before, snapshot(t))
		})
	}
}

func TestBadOptions(t *testing.T) {
	start(t, tree{"bare/go.mod": []byte("module " + libraryModule + "\n")})
	for complaint, o := range map[string]Options{
		"absent is not a clone":         {From: "absent"},
		"copying the library from bare": {From: "bare"},
		"cannot be the module's path":   {From: clone, Module: "two words"},
	} {
		_, err := Create("p", o)
		require.ErrorContains(t, err, complaint)
		assert.NoDirExists(t, "p")
	}
}

func TestTheEnclosingCloneIsFound(t *testing.T) {
	found, err := findClone("")
	require.NoError(t, err)
	assert.Equal(t, clone, found)
}

func TestNames(t *testing.T) {
	for _, c := range []struct{ folder, protocol, pkg string }{
		{"Token-Ring", "tokenring", "tokenring"},
		{"fmt", "fmt", "fmt"},
		{"环", "protocol", "protocol"},
		{"3state", "3state", "protocol"},
	} {
		assert.Equal(t, c.protocol, protocolName(c.folder))
		assert.Equal(t, c.pkg, packageName(c.protocol))
	}
	for _, name := range strings.Fields("go main init documentation testdata vendor aux nul com1 lpt9 v0 v1") {
		assert.Equal(t, "protocol", packageName(name), name)
	}
}

func TestAPathThatWouldNotBuildIsRefused(t *testing.T) {
	start(t, tree{
		"m/go.mod": []byte("module example.com/m\n"), "broken/go.mod": []byte("module a\nrequire (\n"), "blank/go.mod": nil,
		"work/go.work": []byte("use ../m\n"),
	})
	before := snapshot(t)
	for _, path := range []string{
		"a.", "a//b", "/a", "a/", "-a", "a/../b", "é", "a@v1", "a/aux", "a/Con.txt", "a/b~1", "a/v1", "a/vendor", "a/vendor/b",
		"fmt", "Net/http", "std", "cmd", "go", "C", libraryModule, libraryModule + "/fuzz", "golang.org/x/text",
	} {
		_, err := Create("p", Options{From: clone, Module: path})
		assert.ErrorContains(t, err, "cannot be the module's path", path)
	}
	for dir, complaint := range map[string]string{
		"m/My Ring":    "cannot be a package of the module",
		"m/aux":        "cannot be a package of the module",
		"m/vendor/p":   "cannot be a package of the module",
		"m/_p":         "ignores a folder called _p",
		"m/.p":         "ignores a folder called .p",
		"m/testdata/p": "ignores a folder called testdata",
		"work/m":       "already has a module example.com/m",
		"broken/p":     "go.mod:",
		"blank/p":      "go.mod has no module line",
	} {
		_, err := Create(dir, Options{From: clone})
		assert.ErrorContains(t, err, complaint, dir)
	}
	assert.Equal(t, before, snapshot(t))
}
