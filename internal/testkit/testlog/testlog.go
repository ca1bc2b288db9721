// Package testlog runs a test that is meant to fail, and keeps what it says.
package testlog

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// Run runs test under a name, on a goroutine of its own. Only the methods for
// logging, failing and cleaning up may be called on its argument.
func Run(name string, test func(testing.TB)) (log string, failed bool) {
	t := &recorder{name: name}
	done := make(chan struct{})
	go func() {
		defer close(done)
		test(t)
	}()
	<-done
	for _, do := range slices.Backward(t.cleanups) {
		do()
	}
	return t.log.String(), t.failed
}

type recorder struct {
	testing.TB
	name   string
	log    strings.Builder
	failed bool

	cleanups []func()
}

func (r *recorder) Cleanup(do func()) { r.cleanups = append(r.cleanups, do) }

func (r *recorder) Helper()      {}
func (r *recorder) Name() string { return r.name }
func (r *recorder) Failed() bool { return r.failed }
func (r *recorder) Fail()        { r.failed = true }
func (r *recorder) FailNow()     { r.Fail(); runtime.Goexit() }

func (r *recorder) Log(args ...any)   { fmt.Fprintln(&r.log, args...) }
func (r *recorder) Error(args ...any) { r.Log(args...); r.Fail() }
func (r *recorder) Fatal(args ...any) { r.Log(args...); r.FailNow() }

func (r *recorder) Logf(format string, args ...any)   { r.Log(fmt.Sprintf(format, args...)) }
func (r *recorder) Errorf(format string, args ...any) { r.Error(fmt.Sprintf(format, args...)) }
func (r *recorder) Fatalf(format string, args ...any) { r.Fatal(fmt.Sprintf(format, args...)) }
