package settings

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/ring"
)

func newFields() Fields {
	return Fields{
		Daemon: new(ring.Daemon), Sizes: new([]int), Seed: new(uint64), Cases: new(int), Effort: new(int),
		Time: new(time.Duration), Shard: new(Share), SearchOnly: new(bool), Memory: new(int64),
	}
}

func TestEachSettingChangesItsOwnFieldAlone(t *testing.T) {
	// What is typed, and how help then shows it.
	values := map[*Setting][2]string{
		Daemon: {"Bounded:03", "bounded:3"}, Sizes: {"3-5", "3..5"}, Seed: {" 7\r", "7"}, Cases: {"30", "30"}, Effort: {"4", "4"},
		Time: {"1S", "1s"}, Shard: {"2/4", "2/4"}, SearchOnly: {"TRUE", "true"}, Memory: {"1.5g", "1536MiB"},
	}
	require.Len(t, values, len(all))
	for s, value := range values {
		suite := newFields()
		change, err := s.Parse(value[0])
		require.NoError(t, err)
		change(suite)
		for _, other := range all {
			want := other.Default
			if other == s {
				want = value[1]
			}
			assert.Equal(t, want, other.In(suite), "%s after %s", other.Name, s.Name)
		}
		if s.InEnvironment {
			t.Run(s.Name, func(t *testing.T) {
				for _, name := range variables {
					t.Setenv(prefix+name, "")
				}
				t.Setenv(prefix+s.variable(), value[0])
				fromVariable := newFields()
				require.NoError(t, ApplyEnvironment(fromVariable))
				assert.Equal(t, suite, fromVariable, "a variable reads like its flag")
			})
		}
	}
}

// TestGoHearsOfNearMisses reads the log from which go test learns what a result
// depends on. The test binary writes it when it runs this test again.
func TestGoHearsOfNearMisses(t *testing.T) {
	if flag.Arg(0) == "logged" {
		require.NoError(t, ApplyEnvironment(newFields()))
		return
	}
	log := filepath.Join(t.TempDir(), "log")
	output, err := exec.Command(os.Args[0], "-test.run=^TestGoHearsOfNearMisses$", "-test.testlogfile="+log, "logged").CombinedOutput()
	require.NoError(t, err, "%s", output)
	logged, err := os.ReadFile(log)
	require.NoError(t, err)
	for name := range strings.FieldsSeq("SIZE DAEMON daemon SEEDS CASE SHARDS TIMES EFORT SEDE SIZEZ SHRANK REPORTS seed Sizes EFF") {
		assert.Error(t, checkName(name), name)
		assert.True(t, strings.Contains(string(logged), "getenv RINGCHECK_"+name+"\n"), name)
	}
	// docs/command.md names this one as refused only outside the cache.
	assert.Error(t, checkName("SIZESSS"))
	assert.NotContains(t, string(logged), "RINGCHECK_SIZESSS")
}

func TestOtherNamesAreFree(t *testing.T) {
	for _, name := range []string{"LONG", "BENCH_JOB", "SCREENSHOTS", "RING_SIZES", "SEED"} {
		assert.NoError(t, checkName(name))
	}
}

func TestMemoryIsReadInPowersOf1024(t *testing.T) {
	for text, want := range map[string]int64{"512MiB": 512 << 20, "2G": 2 << 30, "1.5 gb": 3 << 29, "64k": 64 << 10} {
		got, err := parseMemory(text)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for _, text := range []string{"", "2", "0G", "-1G", "9999999999T", "lots"} {
		_, err := parseMemory(text)
		assert.ErrorContains(t, err, "not an amount of memory", text)
	}
}
