package settings

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachSettingChangesItsOwnFieldAlone(t *testing.T) {
	// What is typed, and how help then shows it.
	values := map[*Setting][2]string{
		Daemon: {"Bounded:03", "bounded:3"}, Sizes: {"3-5", "3..5"}, Seed: {" 7\r", "7"}, Cases: {"30", "30"}, Effort: {"4", "4"},
		Time: {"1S", "1s"}, Shard: {"2/4", "2/4"}, SearchOnly: {"TRUE", "true"}, Memory: {"1.5g", "1536MiB"},
	}
	require.Len(t, values, len(all))
	for s, value := range values {
		suite := new(Settings)
		change, err := s.Parse(value[0])
		require.NoError(t, err)
		change(suite)
		for _, other := range all {
			want := other.Default
			if other == s {
				want = value[1]
			}
			assert.Equal(t, want, other.In(*suite), "%s after %s", other.Name, s.Name)
		}
		if s.InEnvironment {
			t.Run(s.Name, func(t *testing.T) {
				for _, name := range variables {
					t.Setenv(prefix+name, "")
				}
				t.Setenv(prefix+s.variable(), value[0])
				fromVariable := new(Settings)
				require.NoError(t, fromVariable.ApplyEnvironment())
				assert.Equal(t, suite, fromVariable, "a variable reads like its flag")
			})
		}
	}
}

func TestNearMissesAreRefused(t *testing.T) {
	for name := range strings.FieldsSeq("SIZE DAEMON daemon SEEDS CASE SHARDS TIMES EFORT SEDE SIZEZ SHRANK REPORTS seed Sizes EFF SIZESSS") {
		assert.Error(t, checkName(name), name)
	}
}

func TestAShardIsWrittenAsAFraction(t *testing.T) {
	shard, err := parseShard(" 2 / 4 ")
	require.NoError(t, err)
	assert.Equal(t, "2/4", shard.String())
	for _, text := range []string{"", "2", "0/0", "0/4", "5/4", "-1/4", "1/2/3", "a/b"} {
		_, err := parseShard(text)
		assert.ErrorContains(t, err, text)
	}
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
