package drive

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/gotest"
	"github.com/ringcheck/ringcheck/internal/output/record"
)

// savedRoot holds a folder for each test, as docs/formats.md lays down.
var savedRoot = filepath.Join("testdata", "ringcheck")

// folder is a place from which a test replays counterexamples.
type folder struct {
	path string
	// otherProtocols is set if the first release may have saved another test's files
	// here. otherSizes is set if the folder is not even named as the test is, so that
	// it is no more this test's than another's.
	otherProtocols, otherSizes bool
}

// foldersOf returns the test's own folder, and then those in which the first release
// kept its files: under a name that other tests can have, in the working directory.
func foldersOf(test string) []folder {
	var safe []string
	for part := range strings.SplitSeq(test, "/") {
		safe = append(safe, record.SafeName(part))
	}
	own := folder{path: ownFolder(test), otherProtocols: len(safe) > 1}
	folders := []folder{own}

	old := filepath.Join(savedRoot, filepath.Join(safe...))
	blurred := strings.Join(safe, "/") != test || hasTwin(safe[0])
	for _, path := range []string{gotest.InPackage(old), old} {
		if !slices.ContainsFunc(folders, func(f folder) bool { return sameFolder(f.path, path) }) {
			folders = append(folders, folder{path: path, otherProtocols: true, otherSizes: blurred})
		}
	}
	return folders
}

func sameFolder(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return a == b || errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// ownFolder returns where a test saves counterexamples. No other test has the same,
// even on a file system that ignores letter case.
func ownFolder(test string) string {
	parts := strings.Split(test, "/")
	for i, part := range parts {
		plain := record.SafeName(part) == part
		if i == 0 {
			// Every test function has capitals, so those count only once they clash.
			plain = plain && !hasTwin(part) && !slices.Contains(testFolders(), hashedName(part))
		} else {
			plain = plain && strings.ToLower(part) == part
		}
		if !plain {
			parts[i] = hashedName(part)
		}
	}
	return gotest.InPackage(filepath.Join(savedRoot, filepath.Join(parts...)))
}

// hashedName has a dot, which no safe name has.
func hashedName(name string) string {
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s.%x", record.SafeName(name), sum[:6])
}

// hasTwin reports whether a test function's folder is taken by one whose name differs
// only in letter case.
func hasTwin(name string) bool {
	taken := testFolders()
	return !slices.Contains(taken, name) && slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(other, name) })
}

func testFolders() (names []string) {
	entries, _ := os.ReadDir(gotest.InPackage(savedRoot)) // replaying and saving report a fault
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// claimingFolder keeps two parallel tests from taking twin names at once.
var claimingFolder sync.Mutex

// saveFor saves a result's counterexample in a test's own folder.
func saveFor(test string, r report.Result) error {
	claimingFolder.Lock()
	defer claimingFolder.Unlock()
	return report.Report{Results: []report.Result{r}}.SaveCounterexamples(ownFolder(test))
}
