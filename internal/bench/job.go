package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/ringcheck/ringcheck/internal/search"
)

// envJob carries a job to a copy of this program.
const envJob = "RINGCHECK_BENCH_JOB"

// job is one measurement. Each gets a process of its own, so that it has its own
// cores, flags, heap and peak memory.
type job struct {
	// Kind is a key of workers.
	Kind    string
	Subject string
	Sizes   []int
	Seed    uint64
	// Cap is the time to find a failure, and Shrink the time to shrink it.
	Cap, Shrink time.Duration
	// Patience is that of the plain harness.
	Patience int
	Without  search.Technique
	// Scale is that of a task.
	Scale int
}

// outcome is what a job measured.
type outcome struct {
	// Found is set if a failure showed within the cap, After that long and that
	// many Cases. Size and Steps are its own after shrinking.
	Found       bool
	After       time.Duration
	Cases       int
	Size, Steps int
	// Answer is the result of any other job.
	Answer string

	Wall, CPU time.Duration
	// Memory is the peak in bytes, or 0 where the system does not say.
	Memory int64
}

func (o outcome) found() bool { return o.Found }

var workers = map[string]func(context.Context, job) (outcome, error){
	"ringcheck":   findBySuite,
	"search-only": findBySuite,
	"rapid":       findByRapid,
	"gopter":      findByGopter,
	"ablation":    findWithout,
	"task":        doTask,
}

// ServeJob does a job and exits, if this process was started for one.
func ServeJob() {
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
	if err := json.Unmarshal([]byte(spec), &j); err != nil || workers[j.Kind] == nil {
		return fmt.Errorf("%s holds no job: %s", envJob, spec)
	}
	o, err := workers[j.Kind](context.Background(), j)
	if err != nil {
		return err
	}
	o.Memory = peakMemory()
	return json.NewEncoder(os.Stdout).Encode(o)
}

func peakMemory() int64 {
	status, err := os.ReadFile("/proc/self/status")
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	if _, unread := fmt.Sscan(peak, &kibibytes); err != nil || unread != nil {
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
	cmd.Env = append(os.Environ(), envJob+"="+string(spec), fmt.Sprint("GOMAXPROCS=", cores))
	output, timing, err := timed(cmd)
	if err == nil {
		err = json.Unmarshal(output, &o)
	}
	if err != nil {
		return o, fmt.Errorf("%s, %s: %w", j.Kind, j.Subject, err)
	}
	o.Wall, o.CPU = timing.Wall, timing.CPU
	return o, nil
}

// timed runs a command, and returns its output and its times.
func timed(cmd *exec.Cmd) ([]byte, outcome, error) {
	var complaints strings.Builder
	cmd.Stderr = &complaints
	began := time.Now()
	output, err := cmd.Output()
	if err != nil {
		return nil, outcome{}, fmt.Errorf("%w\n%s%s", err, output, &complaints)
	}
	return output, outcome{Wall: time.Since(began), CPU: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}, nil
}

// trials runs a trial for each seed from 1, two at a time if there are the cores.
// A trial must keep to one.
func (b *bench) trials(trial func(seed uint64) (outcome, error)) ([]outcome, error) {
	var (
		outcomes, errs = make([]outcome, b.Seeds), make([]error, b.Seeds)
		cores          = make(chan struct{}, min(2, runtime.NumCPU()))
		running        sync.WaitGroup
	)
	for i := range b.Seeds {
		cores <- struct{}{}
		running.Go(func() {
			outcomes[i], errs[i] = trial(uint64(i + 1))
			<-cores
		})
	}
	running.Wait()
	return outcomes, errors.Join(errs...)
}
