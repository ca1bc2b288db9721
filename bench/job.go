//go:build bench

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/ringcheck/ringcheck/bench/internal/catalogue"
	"github.com/ringcheck/ringcheck/bench/internal/gofuzz"
	"github.com/ringcheck/ringcheck/bench/internal/tasks"
)

// envJob carries a job to a copy of this program.
const envJob = "BENCH_JOB"

// The kinds of job.
const (
	search      = "search" // Suite.Run with SearchOnly
	test        = "test"   // Suite.Run, which is Suite.Test without its files
	prove       = "prove"
	byRapid     = "rapid"
	byGopter    = "gopter"
	byFuzzer    = "fuzz"
	plainRapid  = "plain, rapid"
	plainGopter = "plain, gopter"
	plainFuzzer = "plain, go test -fuzz"
	estimate    = "worst"
	timedTask   = "task"
)

// job is one measurement. Each gets a process of its own, so that it has its own
// cores, flags, folder, heap and peak memory.
type job struct {
	Kind string
	// Subject names an entry of the catalogue, a worst case or a task.
	Subject  string
	Settings catalogue.Settings
	// Cap, if set, is the time to find a failure. Shrink is the time to shrink it.
	Cap, Shrink time.Duration
	// Patience is that of the plain harness.
	Patience int
	// Scale is that of a task.
	Scale int
}

// outcome is what a job measured.
type outcome struct {
	// Found is set if a failure showed, After that long, or if no verdict is a right
	// answer and the check was Inconclusive. Size and Steps are the failure's after shrinking.
	Found, Inconclusive bool
	After               time.Duration
	Size, Steps         int
	// Answer or Figure is the result of any other job.
	Answer string
	Figure float64

	TimedOut, FalseAlarm, Minimal, NotMinimal bool

	Wall, CPU time.Duration
	// Memory is the peak in bytes, or 0 where the system does not say.
	Memory int64
}

func (o outcome) found() bool { return o.Found }

// finders are the jobs on an entry of the catalogue, but for those of Go's fuzzer.
var finders = map[string]func(context.Context, job, catalogue.Entry) (outcome, error){
	search: findBySuite, test: findBySuite, prove: decide,
	byRapid: findByDriver, byGopter: findByDriver,
	plainRapid: plainByRapid, plainGopter: plainByGopter,
}

// serveJob does a job and exits, if this process was started for one.
func serveJob() {
	spec := os.Getenv(envJob)
	if spec == "" {
		return
	}
	if err := serve(spec); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func serve(spec string) error {
	var j job
	if err := json.Unmarshal([]byte(spec), &j); err != nil {
		return fmt.Errorf("%s: %w", envJob, err)
	}
	o, err := j.do(context.Background())
	if err != nil {
		return err
	}
	o.Memory = peakMemory()
	return json.NewEncoder(os.Stdout).Encode(o)
}

func (j job) do(ctx context.Context) (outcome, error) {
	switch j.Kind {
	case timedTask:
		return doTask(ctx, j)
	case estimate:
		steps, err := tasks.EstimateWorst(ctx, j.Subject, j.Settings.Seed, j.Settings.Disguise)
		return outcome{Figure: steps}, err
	}
	find := finders[j.Kind]
	if find == nil {
		return outcome{}, fmt.Errorf("there is no job %q", j.Kind)
	}
	e, err := catalogue.Named(j.Subject)
	if err != nil {
		return outcome{}, err
	}
	return find(ctx, j, e)
}

func peakMemory() int64 {
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return 0
	}
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	if _, err := fmt.Sscan(peak, &kibibytes); err != nil {
		return 0
	}
	return kibibytes << 10
}

// run does the job in a new process, on some cores.
func (j job) run(ctx context.Context, cores int) (o outcome, err error) {
	self, err := os.Executable()
	if err != nil {
		return o, err
	}
	spec, err := json.Marshal(j)
	if err != nil {
		return o, err
	}
	cmd := exec.CommandContext(ctx, self)
	cmd.Env = append(gofuzz.Environ(), envJob+"="+string(spec), fmt.Sprint("GOMAXPROCS=", cores))
	if cmd.Dir, err = os.MkdirTemp("", "ringcheck-job"); err != nil {
		return o, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(cmd.Dir)) }()

	var complaints strings.Builder
	cmd.Stderr = &complaints
	began := time.Now()
	output, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(output, &o)
	}
	o.Wall = time.Since(began)
	o.CPU = gofuzz.CPU(cmd)
	if err != nil {
		return o, fmt.Errorf("%s: %w\n%s%s", spec, err, output, &complaints)
	}
	return o, nil
}
