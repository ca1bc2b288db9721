package scaffold

import (
	"go/format"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// start moves to a new folder that holds some files.
func start(t *testing.T, files tree) {
	t.Helper()
	t.Chdir(t.TempDir())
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

// offline runs a script with no modules to be had.
func offline(t *testing.T, script string) (string, error) {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil || testing.Short() {
		t.Skip("it compiles the library, through a shell")
	}
	const quickly = "GOFLAGS=-vet=off -buildvcs=false '-gcflags=" + libraryModule + "/...=-N -l -dwarf=false'"
	cmd := exec.Command("sh", "-ec", script)
	for _, entry := range os.Environ() {
		if !strings.HasPrefix(entry, "RINGCHECK_") && !strings.HasPrefix(entry, "GITHUB_") {
			cmd.Env = append(cmd.Env, entry)
		}
	}
	cmd.Env = append(cmd.Env, "GOPROXY=off", "GOWORK=off", quickly, "GOMODCACHE="+t.TempDir(), "RINGCHECK_SIZES=2..5")
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func TestANewModuleStandsAlone(t *testing.T) {
	start(t, nil)
	advice := mustCreate(t, "My Ring", Options{})
	assert.Contains(t, advice, "cd 'My Ring'\n  go test")
	assert.NotContains(t, advice, "move ringcheck.yml")
	files := snapshot(t)
	assert.Contains(t, string(files["My Ring/go.mod"]), "module example.com/myring\n")
	assert.Contains(t, string(files["My Ring/"+workflowFile]), `go-version-file: "go.mod"`)
	assert.NotContains(t, string(files["My Ring/"+libraryCopy+"/go.mod"]), "require")
	assert.Contains(t, files, "My Ring/"+libraryCopy+"/fuzz/doc.go")
	for path := range files {
		assert.NotRegexp(t, `ringcheck/.*(_test\.go|testdata|bench$|cmd$)`, path)
	}
	for _, name := range []string{"My Ring/protocol.go", "My Ring/protocol_test.go"} {
		formatted, err := format.Source(files[name])
		require.NoError(t, err)
		assert.Equal(t, string(formatted), string(files[name]))
	}
}

func TestInsideAModuleThePrintedStepsWork(t *testing.T) {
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
	assert.Contains(t, workflow, `go-version-file: "service/go.mod"`)
	assert.Contains(t, workflow, "run: go test -v ./...", "warnings show only with -v")
	assert.Contains(t, advice, "../../../.github/workflows")

	_, steps, _ := strings.Cut(advice, "Run the test:\n\n")
	steps, _, _ = strings.Cut(steps, "\n\n")
	output, err := offline(t, steps)
	require.NoError(t, err, output)
	assert.Contains(t, output, "proved    token: converges:one-privilege")

	assert.NotContains(t, mustCreate(t, "service/second", Options{}), "go mod")
	assert.NoDirExists(t, "service/second/third_party", "the module has the library by now")
}

func TestAModuleOfItsOwnInsideAnother(t *testing.T) {
	start(t, tree{"outer/go.mod": []byte("module example.com/outer\n"), "clone/go.mod": []byte("module " + libraryModule + "\n")})
	mustCreate(t, "outer/inner", Options{Module: "example.com/inner"})
	assert.Equal(t, "example.com/inner", directive("outer/inner", "module"))
	mustCreate(t, "clone/first", Options{})
	assert.Equal(t, "example.com/first", directive("clone/first", "module"))
}

func TestNothingIsWrittenUnlessAllCanBe(t *testing.T) {
	for present, complaint := range map[string]string{
		"p/protocol.go":                "protocol.go is already there",
		"p/" + workflowFile:            "ringcheck.yml is already there",
		"p/" + libraryCopy + "/readme": "ringcheck is already there",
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

func TestPackageNames(t *testing.T) {
	for folder, want := range map[string]string{"Token-Ring": "tokenring", "3state": "protocol", "go": "protocol", "main": "protocol", "环": "protocol"} {
		assert.Equal(t, want, packageName(folder))
	}
}
