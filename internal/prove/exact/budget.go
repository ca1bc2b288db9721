package exact

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync/atomic"

	"github.com/ringcheck/ringcheck/internal/prove/proof"
)

// TooLargeError says that a job does not fit its limits.
type TooLargeError struct {
	// Reason reads like "needs about 31 GiB, past the limit of 2 GiB".
	Reason string
}

func (e *TooLargeError) Error() string { return e.Reason }

func tooLarge(format string, args ...any) error {
	return &TooLargeError{Reason: fmt.Sprintf(format, args...)}
}

func isTooLarge(err error) bool {
	_, ok := errors.AsType[*TooLargeError](err)
	return ok
}

// maxIndex is the most codes, nodes, picks or edges that 32 bits, and an int, can number.
const maxIndex = min(math.MaxUint32, math.MaxInt) - 1

// What things weigh, in units of work.
const (
	tabledViewWork = 3    // one process of a configuration, from the tables
	directViewWork = 64   // the same by calling the user's code
	opaqueWork     = 12   // one process of a configuration, in a Where or Preserves
	pickWork       = 2    // a pick, besides its transitions
	rememberedWork = 12   // a transition between nodes with a past
	waveWork       = 2000 // setting the cores to work
)

// nodeBytes is what the solvers may hold for each node.
const nodeBytes = 64

// budget is what a job has used of its limits.
type budget struct {
	limits      proof.Limits
	work, bytes atomic.Int64
}

// check says whether the job can afford something more.
func (b *budget) check(work, bytes float64) error {
	work += float64(b.work.Load())
	bytes += float64(b.bytes.Load())
	switch {
	case bytes > float64(b.limits.Memory):
		return tooLarge("needs about %s, past the limit of %s", byteSize(bytes), byteSize(float64(b.limits.Memory)))
	case work > min(b.limits.Work, math.MaxInt64/2):
		return tooLarge("needs about %.3g units of work, past the limit of %.3g", work, b.limits.Work)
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
	if float64(b.work.Add(int64(work))) > b.limits.Work || b.bytes.Add(int64(bytes)) > b.limits.Memory {
		return tooLarge("needs more than the limit of %s or %.3g units of work", byteSize(float64(b.limits.Memory)), b.limits.Work)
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
