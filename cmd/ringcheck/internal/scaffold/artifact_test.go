package scaffold

import (
	"archive/zip"
	"bytes"
	"os"
	"os/exec"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// upload zips the files that a workflow's last step names. It follows upload-artifact,
// which names each entry from the folder before the first wildcard.
func upload(t *testing.T, workflow string, files tree) []byte {
	t.Helper()
	const key = "path: |\n"
	patterns := workflow[strings.LastIndex(workflow, key)+len(key):]
	var artifact bytes.Buffer
	zipped := zip.NewWriter(&artifact)
	for pattern := range strings.Lines(patterns) {
		root, folder, _ := strings.Cut(strings.TrimSpace(pattern), "**")
		for name, content := range files {
			if entry, inRoot := strings.CutPrefix(name, root); inRoot && strings.Contains("/"+entry, folder+"/") {
				w, err := zipped.Create(entry)
				require.NoError(t, err)
				_, err = w.Write(content)
				require.NoError(t, err)
			}
		}
	}
	require.NoError(t, zipped.Close())
	return artifact.Bytes()
}

func TestUnpackingAnArtifactPutsEachFileWhereTheJobSavedIt(t *testing.T) {
	if _, err := exec.LookPath("unzip"); err != nil {
		t.Skip("it needs unzip")
	}
	for _, dir := range []string{".", "service/My Ring"} {
		t.Run(dir, func(t *testing.T) {
			start(t, tree{".git/HEAD": nil})
			mustCreate(t, dir, Options{Module: "example.com/p"})
			workflow, err := os.ReadFile(path.Join(dir, workflowFile))
			require.NoError(t, err)

			older, unrelated := path.Join(dir, "testdata/ringcheck/TestProtocol/a.json"), path.Join(dir, "testdata/golden.txt")
			found := []string{older, path.Join(dir, "testdata/fuzz/FuzzProtocol/1f"), path.Join(dir, "more/testdata/ringcheck/TestMore/b.json")}
			onRunner := tree{unrelated: []byte("as committed")}
			for _, name := range found {
				onRunner[name] = []byte("found")
			}
			here := tree{"counterexamples.zip": upload(t, string(workflow), onRunner), older: []byte("stale"), unrelated: []byte("edited")}
			require.NoError(t, here.write("."))

			output, err := shell(t, regexp.MustCompile(`unzip .*`).FindString(string(workflow)))
			require.NoError(t, err, output)
			after := snapshot(t)
			for _, name := range found {
				assert.Equal(t, "found", string(after[name]), name)
			}
			assert.Equal(t, "edited", string(after[unrelated]))
		})
	}
}
