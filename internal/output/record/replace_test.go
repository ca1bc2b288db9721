//go:build unix

package record

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func fileWithMode(t *testing.T, mode fs.FileMode) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "out")
	require.NoError(t, WriteFile(path, []byte("old")))
	require.NoError(t, os.Chmod(path, mode))
	return path
}

func TestAReplacedFileKeepsItsModeAndOwner(t *testing.T) {
	for _, mode := range []fs.FileMode{0o600, 0o666, 0o750} {
		path := fileWithMode(t, mode)
		_ = os.Chown(path, 12, 34) // only root may
		before, err := os.Stat(path)
		require.NoError(t, err)
		require.NoError(t, WriteFile(path, []byte("new")))
		after, err := os.Stat(path)
		require.NoError(t, err)
		assert.Equal(t, mode, after.Mode())
		assert.Equal(t, before.Sys().(*syscall.Stat_t).Uid, after.Sys().(*syscall.Stat_t).Uid)
		assert.Equal(t, before.Sys().(*syscall.Stat_t).Gid, after.Sys().(*syscall.Stat_t).Gid)
		assert.Equal(t, "new", contentOf(t, path))
	}
}

func TestAReadOnlyFileIsRefused(t *testing.T) {
	path := fileWithMode(t, 0o444)
	assert.EqualError(t, CheckWritable(path), "cannot write "+path+": the file is read-only")
	assert.EqualError(t, WriteFile(path, []byte("new")), "saving "+path+": the file is read-only")
	assert.ErrorContains(t, Save(path, decoded(t, sample(t))), "read-only")
	assert.Equal(t, "old", contentOf(t, path))
}

func TestLinksAreFollowedEvenIfTheyDangle(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("real/deep", 0o755))
	for link, target := range map[string]string{"first": "short/second", "short": "real/deep", "real/deep/second": "../new/target", "loop": "loop"} {
		require.NoError(t, os.Symlink(target, link))
	}
	for _, content := range []string{"made", "replaced"} {
		require.NoError(t, CheckWritable("first"))
		require.NoError(t, WriteFile("first", []byte(content)))
		assert.Equal(t, content, contentOf(t, "real/new/target"))
		assert.Equal(t, content, contentOf(t, "first"))
	}
	assert.ErrorIs(t, CheckWritable("loop"), syscall.ELOOP)
	assert.ErrorIs(t, WriteFile("loop", nil), syscall.ELOOP)
}

func TestCheckWritableAgreesWithWriteFile(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, WriteFile("file", nil))
	require.NoError(t, os.Symlink("absent", "dangling"))
	for path, writable := range map[string]bool{
		"file": true, "new": true, "a/b/new": true, os.DevNull: true,
		"": false, ".": false, "file/new": false, "folder/": false, "dangling/new": false,
	} {
		before := filesIn(t, ".")
		assert.Equal(t, writable, CheckWritable(path) == nil, path)
		assert.Equal(t, before, filesIn(t, "."), path)
		assert.Equal(t, writable, WriteFile(path, nil) == nil, path)
	}
}
