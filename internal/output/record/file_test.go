package record

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func filesIn(t *testing.T, dir string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	data, err := ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestSaveMakesFoldersAndReplaces(t *testing.T) {
	d, path := decoded(t, sample(t)), filepath.Join(t.TempDir(), "a", "b", "c.json")
	require.NoError(t, WriteFile(path, []byte("old")))
	require.NoError(t, Save(path, d))
	loaded, err := Load(path)
	require.NoError(t, err)
	assert.Equal(t, d, loaded)
	assert.Equal(t, []string{"c.json"}, filesIn(t, filepath.Dir(path)))
}

func TestAFailedSaveLeavesNothingBehind(t *testing.T) {
	dir := t.TempDir()
	kept := filepath.Join(dir, "folder", "kept.json")
	require.NoError(t, WriteFile(kept, []byte("kept")))

	assert.ErrorContains(t, WriteFile(filepath.Dir(kept), nil), "saving "+filepath.Dir(kept))
	assert.ErrorContains(t, Save(kept, &Document{}), "saving "+kept)
	_, err := SaveNew(kept, "x", decoded(t, sample(t)))
	assert.ErrorContains(t, err, "saving "+filepath.Join(kept, "x.json"))

	assert.Equal(t, []string{"folder"}, filesIn(t, dir))
	assert.Equal(t, "kept", contentOf(t, kept))
}

func TestLoadErrorsNameTheFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "x.json")
	_, err := Load(path)
	assert.ErrorIs(t, err, fs.ErrNotExist)
	assert.ErrorContains(t, err, path)

	_, err = Load(dir)
	assert.EqualError(t, err, dir+": is a folder, not a file")

	require.NoError(t, WriteFile(path, nil))
	_, err = Load(path)
	assert.EqualError(t, err, path+": the file is empty")

	require.NoError(t, os.Truncate(path, MaxFileSize+1))
	assert.Less(t, allocated(func() { _, err = Load(path) }), uint64(1<<20), "refused unread")
	assert.EqualError(t, err, path+": too large: the limit is 256 MiB")
}

func TestTooMuchDataIsRefused(t *testing.T) {
	_, err := Decode(make([]byte, MaxFileSize+1))
	assert.ErrorIs(t, err, ErrTooLarge)
}

func TestWritingStopsAtTheLimit(t *testing.T) {
	d := decoded(t, sample(t))
	assert.True(t, d.FitsIn(len(sample(t))))
	assert.False(t, d.FitsIn(len(sample(t))-1))
	assert.Equal(t, ErrTooLarge, d.write(io.Discard, 10))
}

func TestSaveNewNeverOverwrites(t *testing.T) {
	dir, d := t.TempDir(), decoded(t, sample(t))
	save := func() string {
		path, err := SaveNew(dir, "fair:n-2", d)
		require.NoError(t, err)
		assert.Equal(t, encoded(t, d), contentOf(t, path))
		return filepath.Base(path)
	}
	assert.Equal(t, "fair-n-2.json", save())
	assert.Equal(t, "fair-n-2.json", save())

	d.Reason = "another"
	second := save()
	assert.Regexp(t, `^fair-n-2-[0-9a-f]{8}\.json$`, second)
	assert.Equal(t, second, save())

	require.NoError(t, WriteFile(filepath.Join(dir, second), []byte("damaged")))
	assert.Regexp(t, `^fair-n-2-[0-9a-f]{32}\.json$`, save())
	assert.Equal(t, "damaged", contentOf(t, filepath.Join(dir, second)))
	assert.Equal(t, sample(t), contentOf(t, filepath.Join(dir, "fair-n-2.json")))
	assert.Len(t, filesIn(t, dir), 3)
}

func TestParallelSavesLoseNothing(t *testing.T) {
	const savers, contents = 24, 8
	for name, link := range map[string]func(from, to string) error{
		"with links":    os.Link,
		"without links": func(string, string) error { return errors.ErrUnsupported },
	} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "new")
			paths, errs := make([]string, savers), make([]error, savers)
			var group sync.WaitGroup
			for i := range savers {
				group.Go(func() { paths[i], errs[i] = saveNew(filepath.Join(dir, "x"), fmt.Append(nil, i%contents), link) })
			}
			group.Wait()
			require.NoError(t, errors.Join(errs...))
			for i, path := range paths {
				assert.Equal(t, fmt.Sprint(i%contents), contentOf(t, path))
			}
			assert.Len(t, slices.DeleteFunc(filesIn(t, dir), func(name string) bool { return name == lockName }), contents)
		})
	}
}

func TestSafeName(t *testing.T) {
	for name, want := range map[string]string{
		"fair:n-2":       "fair-n-2",
		"TestDTC":        "TestDTC",
		`../a\b: <c>?. `: "a-b-c",
		"--flag":         "flag",
		"NUL":            "NUL_",
		"com1":           "com1_",
		"..":             "unnamed",
	} {
		assert.Equal(t, want, SafeName(name))
	}
	long := strings.Repeat("x", 300)
	for _, names := range [][2]string{{long + "a", long + "b"}, {"Test選挙", "Test時計"}, {"α", "β"}} {
		assert.NotEqual(t, SafeName(names[0]), SafeName(names[1]))
		assert.Regexp(t, `^\w[\w-]{1,99}$`, SafeName(names[0]))
	}
}
