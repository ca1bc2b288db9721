package fuzz_test

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/output/record"
	"github.com/ringcheck/ringcheck/internal/testkit/sample"
)

func named(name string, body func(testing.TB)) *fakeTest { return (&fakeTest{name: name}).run(body) }

// fileOf returns the file that a failing test says it has saved or replayed.
func fileOf(t *testing.T, test *fakeTest, verb string) string {
	t.Helper()
	match := regexp.MustCompile(`(?m)^` + verb + ` +(.*)$`).FindStringSubmatch(test.log)
	require.NotNil(t, match, "%s: %s", test.name, test.log)
	return match[1]
}

func TestNoTwoTestsShareAFolder(t *testing.T) {
	sample.SkipUnlessWhole(t)
	inEmptyFolder(t)
	long := strings.Repeat("x", 300)
	tests := []string{"TestDTC", "TestDtc", "TestÉ", "TestÈ", "Test" + long, "Test" + long + "y"}
	for _, subtest := range []string{
		"K=n-1", "K=n+1", "K-n-1", "k-n-1", "k<2", "k>2", "k-2", "k-2#01", "k-2-01", "a", "A", "a.", "a/b", "a/B", "a-b",
		"", "<", "..", "unnamed", "con", "CON", "con_", "nul.json", "é", record.SafeName("é"), long, long + "y", record.SafeName(long),
	} {
		tests = append(tests, "TestUser/"+subtest)
	}
	owners := map[string]string{}
	files := map[string]string{}
	for _, name := range tests {
		s := unfairDTC(3)
		s.Protocol.Name = name
		files[name] = fileOf(t, named(name, s.Test), "saved")
		dir := strings.ToLower(path.Dir(files[name]))
		assert.Empty(t, owners[dir], "%s has its folder", name)
		owners[dir] = name
		assert.Regexp(t, `^([\w-]{1,100}(\.\w{12})?/)+$`, dir+"/")
		assert.NotRegexp(t, `/(con|nul)[./]`, dir+"/")
	}
	for _, name := range tests {
		s := unfairDTC(3)
		s.Protocol.Name = name
		assert.Equal(t, files[name], fileOf(t, named(name, s.Test), "replayed"))
		correct := fairDTC(3)
		correct.Protocol.Name = name
		assert.False(t, named(name, correct.Test).failed, name)
	}
	assert.Equal(t, "testdata/ringcheck/TestDTC/fair-n-2.json", files["TestDTC"])
	assert.Equal(t, saved+"k-2/fair-n-2.json", files["TestUser/k-2"])

	require.NoError(t, os.RemoveAll("testdata/ringcheck/TestDTC"))
	s := unfairDTC(3)
	s.Protocol.Name = "TestDtc"
	assert.Equal(t, files["TestDtc"], fileOf(t, named("TestDtc", s.Test), "replayed"), "a folder outlives its twin")
}

func TestAFolderOfTheFirstReleaseReplaysAndBlamesNoOtherTest(t *testing.T) {
	inEmptyFolder(t)
	const file = saved + "K-n-1/converges-one-privilege.json"
	require.NoError(t, refute(t, trappedCTC(4)).Save(file))
	assert.Equal(t, file, fileOf(t, named("TestUser/K=n-1", trappedCTC(3, 4).Test), "replayed"))
	assert.Equal(t, file, fileOf(t, named("TestUser/K-n-1", trappedCTC(3).Test), "replayed"), "a longer run found it")

	for _, name := range []string{"TestUser/K=n+1", "TestUser/K-n-1"} {
		test := named(name, fairDTC(3).Test)
		assert.False(t, test.failed, test.log)
		assert.Contains(t, test.log, file+": not replayed: it is for protocol ctc")
	}
	test := named("TestUser/K<n-1", trappedCTC(2, 3).Test)
	assert.False(t, test.failed, test.log)
	assert.Contains(t, test.log, "not replayed: it is for a ring of 4, which counts only in "+saved+"K-n-1.")
	assert.Equal(t, []string{"K-n-1"}, filesIn(t, saved))
}

func TestAProofAmongSavedFilesIsPassedOver(t *testing.T) {
	inEmptyFolder(t)
	suite := fairDTC(3)
	proved, err := suite.Prove(t.Context())
	require.NoError(t, err)
	require.NoError(t, proved.SaveProofs(saved))
	test := named("TestUser", suite.Test)
	assert.False(t, test.failed, test.log)
	assert.Contains(t, test.log, "not replayed: it is a proof")
}

func TestFilesStayWithThePackageWhenATestMoves(t *testing.T) {
	inEmptyFolder(t)
	home, err := os.Getwd()
	require.NoError(t, err)
	t.Setenv("RINGCHECK_REPORT", "reports")
	t.Chdir(t.TempDir())
	file := filepath.ToSlash(filepath.Join(home, saved, "fair-n-2.json"))
	assert.Equal(t, file, fileOf(t, asTest(unfairDTC(3).Test), "saved"))
	assert.Equal(t, file, fileOf(t, asTest(unfairDTC(3).Test), "replayed"))
	assert.Len(t, filesIn(t, filepath.Join(home, "reports")), 1)
	assert.Empty(t, filesIn(t, "."))

	write(t, saved+"moved.json", read(t, file))
	require.NoError(t, os.Remove(file))
	assert.Equal(t, saved+"moved.json", fileOf(t, asTest(unfairDTC(3).Test), "replayed"), "the first release saved it there")
}
