package fuzz

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"testing"

	"github.com/ringcheck/ringcheck/internal/record"
)

// visit is what the suites of one running test have in common.
type visit struct {
	protocol string
	// checks counts the calls of Suite.Test.
	checks int
}

var visits = struct {
	sync.Mutex
	byTest map[string]*visit
}{byTest: map[string]*visit{}}

// enter notes that a test checks a protocol, and returns its number of checks with
// those added. A second protocol ends the test: each would find the other's files.
func enter(t testing.TB, protocol string, checks int) int {
	t.Helper()
	visits.Lock()
	defer visits.Unlock()
	name := t.Name()
	v := visits.byTest[name]
	if v == nil {
		v = &visit{protocol: protocol}
		visits.byTest[name] = v
		t.Cleanup(func() {
			visits.Lock()
			defer visits.Unlock()
			delete(visits.byTest, name)
		})
	}
	if v.protocol != protocol {
		must(t, fmt.Errorf("%s checks both %s and %s, whose counterexamples would share one folder: give each a subtest with t.Run",
			name, v.protocol, protocol))
	}
	v.checks += checks
	return v.checks
}

// testedPackage returns the import path of the package under test, which is the
// same on every machine. A binary that does not know it gives its own name.
func testedPackage() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Path != "" {
		return strings.TrimSuffix(info.Path, ".test")
	}
	return filepath.Base(os.Args[0])
}

// saveReport keeps the report of a test's check number so-and-so, if asked to.
func saveReport(t testing.TB, check int, report Report) error {
	dir := getenv(envReport)
	if dir == "" {
		return nil
	}
	pkg := testedPackage()
	key, shard := fmt.Sprintf("%s.%s, suite %d", pkg, t.Name(), check), ""
	for _, r := range report.Results {
		if r.share != nil {
			r.share.Test, shard = key, fmt.Sprintf(".%d-of-%d", r.share.Index, r.share.Count)
		}
	}
	data, err := json.MarshalIndent(report, "", "  ")
	if err != nil {
		return err
	}
	// The hash keeps apart what a safe name blurs.
	sum := sha256.Sum256([]byte(key))
	name := fmt.Sprintf("%s.%d.%x%s.json", record.SafeName(path.Base(pkg)+"."+t.Name()), check, sum[:6], shard)
	return record.WriteFile(filepath.Join(dir, name), append(data, '\n'))
}
