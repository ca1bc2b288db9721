package exact

import (
	"fmt"
	"math"
	"runtime"
	"sync/atomic"
)

// Limits bounds an exhaustive job. Both are counted, never measured, so that
// what fits is the same on every machine.
type Limits struct {
	// Work is the most that the job may do. The unit is one transition read from
	// the tables; nodes, counts and calls to user code weigh more.
	Work float64
	// Memory is the most bytes that it may hold.
	Memory int64
}

// TooLargeError says that a job does not fit its limits.
type TooLargeError struct {
	// Reason reads like "needs about 31 GiB, past the limit of 2 GiB".
	Reason string
	// Refuted is set if the goal is false, and only its trace is too long to keep.
	Refuted bool
}

func (e *TooLargeError) Error() string { return e.Reason }

func tooLarge(format string, args ...any) error {
	return &TooLargeError{Reason: fmt.Sprintf(format, args...)}
}

const (
	// maxProcesses is the width of a group.
	maxProcesses = 32
	// maxIndex is the most codes, nodes, picks or edges that 32 bits can number.
	maxIndex = math.MaxUint32 - 1
)

// What things weigh, in units of work.
const (
	tabledViewWork = 3    // one process of a configuration, from the tables
	directViewWork = 64   // the same by calling the user's code
	opaqueWork     = 12   // one process of a configuration, in a Where or Preserves
	pickWork       = 2    // a pick, besides its transitions
	countedWork    = 12   // a transition that has counts
	roundWork      = 2000 // setting the cores to work
)

// nodeBytes is what the solvers may hold for each node.
const nodeBytes = 64

// budget is what a job has used of its limits.
type budget struct {
	Limits
	work, bytes atomic.Int64
}

// check says whether the job can afford something more.
func (b *budget) check(work, bytes float64) error {
	work, bytes = work+float64(b.work.Load()), bytes+float64(b.bytes.Load())
	switch {
	case bytes > float64(b.Memory):
		return tooLarge("needs about %s, past the limit of %s", byteSize(bytes), byteSize(float64(b.Memory)))
	case work > min(b.Work, math.MaxInt64/2):
		return tooLarge("needs about %.3g units of work, past the limit of %.3g", work, b.Work)
	}
	return nil
}

// reserve pays in advance, or not at all.
func (b *budget) reserve(work, bytes float64) error {
	err := b.check(work, bytes)
	if err == nil {
		b.work.Add(int64(work))
		b.bytes.Add(int64(bytes))
	}
	return err
}

// spend pays as work goes on, from any goroutine. Its error names no amount,
// which would depend on timing.
func (b *budget) spend(work, bytes int) error {
	if float64(b.work.Add(int64(work))) > b.Work || b.bytes.Add(int64(bytes)) > b.Memory {
		return tooLarge("needs more than the limit of %s or %.3g units of work", byteSize(float64(b.Memory)), b.Work)
	}
	return nil
}

// releaseAll notes that nothing held so far is needed any more.
func (b *budget) releaseAll() { b.releaseTo(0) }

// releaseTo notes that what was taken since the job held some bytes is garbage.
func (b *budget) releaseTo(bytes int64) {
	// The collector would otherwise let the heap double first.
	if b.bytes.Swap(bytes)-bytes > 1<<26 {
		runtime.GC()
	}
}

func byteSize(bytes float64) string {
	units := []string{"bytes", "KiB", "MiB", "GiB", "TiB"}
	for len(units) > 1 && bytes >= 1000 {
		bytes, units = bytes/1024, units[1:]
	}
	return fmt.Sprintf("%.3g %s", bytes, units[0])
}
