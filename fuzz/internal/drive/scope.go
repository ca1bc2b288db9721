package drive

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"sync"
	"testing"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/gotest"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
	"github.com/ringcheck/ringcheck/internal/output/record"
)

// testScope is what the suites of one running test have in common.
type testScope struct {
	protocol string
	// checks counts those that write a report.
	checks int
}

var scopes = struct {
	sync.Mutex
	byTest map[string]*testScope
}{byTest: map[string]*testScope{}}

// enter notes that a test checks a protocol, and returns its number of checks with
// those added. A second protocol ends the test: each would find the other's files.
func enter(t testing.TB, protocol string, checks int) int {
	t.Helper()
	scopes.Lock()
	defer scopes.Unlock()
	name := t.Name()
	v := scopes.byTest[name]
	if v == nil {
		v = &testScope{protocol: protocol}
		scopes.byTest[name] = v
		t.Cleanup(func() {
			scopes.Lock()
			defer scopes.Unlock()
			delete(scopes.byTest, name)
		})
	}
	if v.protocol != protocol {
		must(t, fmt.Errorf("%s checks both %s and %s, whose counterexamples would share one folder: give each a subtest with t.Run",
			name, v.protocol, protocol))
	}
	v.checks += checks
	return v.checks
}

// saveReport keeps the report of a test's check with a number, if asked to.
func saveReport(t testing.TB, number int, whole report.Report) {
	t.Helper()
	if dir := settings.Getenv(settings.Report); dir != "" {
		if err := saveReportIn(gotest.InPackage(dir), t.Name(), number, whole); err != nil {
			t.Errorf("ringcheck: %s", plainLines(err))
		}
	}
}

func saveReportIn(dir, test string, number int, whole report.Report) error {
	pkg := gotest.Package()
	key := fmt.Sprintf("%s.%s, suite %d", pkg, test, number)
	shard := ""
	for _, r := range whole.Results {
		if r.Share != nil {
			r.Share.Test = key
			shard = fmt.Sprintf(".%d-of-%d", r.Share.Index, r.Share.Count)
		}
	}
	data, err := json.MarshalIndent(whole, "", "  ")
	if err != nil {
		return err
	}
	// Two tests can have the same safe name, so add a hash.
	sum := sha256.Sum256([]byte(key))
	file := filepath.Join(dir, fmt.Sprintf("%s.%d.%x%s.json", record.SafeName(path.Base(pkg)+"."+test), number, sum[:6], shard))
	defer gotest.DependOn(file)
	return record.WriteFile(file, append(data, '\n'))
}
