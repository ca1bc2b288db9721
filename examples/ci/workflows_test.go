package ci

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// firstOnNode24 is the first major version of each action that does not need Node 20,
// which GitHub's runner has retired.
var firstOnNode24 = map[string]int{"checkout": 5, "setup-go": 6, "cache": 5, "upload-artifact": 6, "download-artifact": 7}

func TestWorkflowsHaveTimeoutsAndUseNothingOutdated(t *testing.T) {
	paths, err := filepath.Glob("../../.github/workflows/*.yml")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	uses := regexp.MustCompile(`uses: actions/([\w-]+)\S*@v(\d+)`)
	for _, path := range append(paths, "../../cmd/ringcheck/internal/scaffold/templates/workflow.yml.tmpl") {
		workflow, err := os.ReadFile(path)
		require.NoError(t, err)
		for _, match := range uses.FindAllStringSubmatch(string(workflow), -1) {
			version, err := strconv.Atoi(match[2])
			require.NoError(t, err)
			require.Contains(t, firstOnNode24, match[1], path)
			assert.GreaterOrEqual(t, version, firstOnNode24[match[1]], "%s: %s", path, match[0])
		}
		jobs := strings.Count(string(workflow), "\n    runs-on: ")
		assert.Equal(t, jobs, strings.Count(string(workflow), "\n    timeout-minutes: "), "%s: a job has no timeout", path)
		assert.NotContains(t, string(workflow), "go-version-file", "%s: go.mod would pin the first patch release", path)
	}
}
