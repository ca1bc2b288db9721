package scaffold

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/testkit/sample"
)

// fillCache fetches what the library requires, if the module cache lacks any of it.
var fillCache = sync.OnceFunc(func() {
	_ = exec.Command("go", "-C", clone, "mod", "download").Run() // a step that misses something says what
})

// shell runs a script as GitHub does, with no modules but those in the cache.
func shell(t *testing.T, script string) (string, error) {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil || testing.Short() {
		t.Skip("it needs a shell, and runs the go command")
	}
	fillCache()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Env = append(os.Environ(), "GOPROXY=off", "GOSUMDB=off", "GOFLAGS=-buildvcs=false")
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// follow takes the printed steps. In place of the test, which .ci/outside runs, it
// has the go command load every package that the test would compile.
func follow(t *testing.T, advice string) {
	t.Helper()
	_, steps, _ := strings.Cut(advice, "Run the test:\n\n")
	steps, _, found := strings.Cut(steps, "go test -v -run TestProtocol")
	require.True(t, found, advice)
	output, err := shell(t, steps+"go list -deps -test ./...")
	require.NoError(t, err, "%s\n%s", steps, output)
	assert.Contains(t, output, "\n"+libraryModule+"/fuzz\n")
	assert.Contains(t, output, "\n"+libraryModule+"/fuzz/ringcmd\n")
	assert.Contains(t, output, ".test\n")
}

func TestThePrintedStepsWork(t *testing.T) {
	file := func(lines ...string) []byte { return []byte(strings.Join(lines, "\n") + "\n") }
	goMod := func(lines ...string) []byte {
		return file("module example.com/m", "go 1.22", strings.Join(lines, "\n"))
	}
	const required = "require " + libraryModule + " v0.0.0"
	replaced := "replace " + libraryModule + ` => "` + filepath.ToSlash(clone) + `"`
	places := map[string]struct {
		files  tree
		dir    string
		copied bool
	}{
		"alone":                 {nil, "-p", true},
		"an ignored name":       {nil, "documentation", true},
		"a device's name":       {nil, "aux", true},
		"in a module":           {tree{"go.mod": goMod("// not yet " + libraryModule)}, "internal/p", true},
		"at its root":           {tree{"go.mod": goMod()}, ".", true},
		"vendored":              {tree{"go.mod": goMod(), "vendor/modules.txt": nil}, "p", true},
		"required and replaced": {tree{"go.mod": goMod(required, replaced)}, "p", false},
		"only replaced":         {tree{"go.mod": goMod(replaced)}, "p", false},
		"one version replaced":  {tree{"go.mod": goMod(strings.Replace(replaced, " =>", " v0.3.0 =>", 1))}, "p", false},
		"replaced by nothing":   {tree{"go.mod": goMod(required, "replace "+libraryModule+" => ./gone")}, "p", true},
		"replaced by an old copy": {tree{
			"go.mod": goMod(required, "replace "+libraryModule+" => ./old"), "old/go.mod": file("module " + libraryModule),
			"old/fuzz/doc.go": file("package fuzz"),
		}, "p", true},
		"under a workspace":   {tree{"go.work": file("go 1.22", "use ./m"), "m/go.mod": goMod()}, "p", true},
		"beside another copy": {tree{"go.work": file("go 1.26.0", "use ./m"), "m/go.mod": goMod(required, replaced)}, "p", true},
		"beside the clone": {tree{
			"go.work": file("go 1.26.0", "use ./m", `use "`+filepath.ToSlash(clone)+`"`), "m/go.mod": goMod(required, replaced),
		}, "p", true},
		"in an unlisted module": {tree{"go.work": file("go 1.22"), "m/go.mod": goMod()}, "m/p", true},
		"in a listed module": {tree{
			"go.work":  file("go 1.22", "use ./m", "use ./n"),
			"m/go.mod": goMod(), "m/m.go": file("package m", `import _ "example.com/n"`),
			"n/go.mod": file("module example.com/n"), "n/n.go": file("package n"),
		}, "m/p", true},
	}
	for _, name := range sample.SomeKeys(places) {
		t.Run(name, func(t *testing.T) {
			c := places[name]
			start(t, c.files)
			follow(t, mustCreate(t, c.dir, Options{}))
			assert.Equal(t, c.copied, exists(filepath.Join(c.dir, libraryCopy)))
		})
	}
}

func TestTheWorkspaceMayComeFromTheEnvironment(t *testing.T) {
	start(t, tree{"elsewhere/go.work": []byte("go 1.22\n")})
	goWork, err := filepath.Abs("elsewhere/go.work")
	require.NoError(t, err)
	t.Setenv("GOWORK", goWork)
	follow(t, mustCreate(t, "p", Options{}))
	t.Setenv("GOWORK", "off")
	assert.NotContains(t, mustCreate(t, "elsewhere/p", Options{}), "go work")
}

// fakeGo has the packages a and b, with the targets in $a and $b. FuzzBad fails.
const fakeGo = `go() {
	case $2 in
	./...) echo a b ;;
	-list) if [ "$4" = a ]; then printf '%s\n' $a; else printf '%s\n' $b; fi; echo "ok  	$4" ;;
	*) shift 4; printf 'fuzzed %s in %s, %s\n' "$1" "$6" "$3"; [ "$1" != '^FuzzBad$' ] ;;
	esac
}
`

func TestTheWorkflowFuzzesEveryTarget(t *testing.T) {
	start(t, nil)
	mustCreate(t, "p", Options{})
	_, script, _ := strings.Cut(string(snapshot(t)["p/"+workflowFile]), "run: |\n")
	script, _, _ = strings.Cut(script, "      - ")

	output, err := shell(t, fakeGo+"a='FuzzRing FuzzRingToo' b=FuzzOther\n"+script)
	require.NoError(t, err, output)
	assert.Equal(t, "fuzzed ^FuzzRing$ in a, 33333x\nfuzzed ^FuzzRingToo$ in a, 33333x\nfuzzed ^FuzzOther$ in b, 33333x\n3 fuzz targets, 0 failed\n", output)

	for targets, want := range map[string]string{"a= b=": "0 fuzz targets", "a=FuzzBad b=FuzzGood": "2 fuzz targets, 1 failed"} {
		output, err := shell(t, fakeGo+targets+"\n"+script)
		assert.Error(t, err)
		assert.Contains(t, output, want)
	}
}
