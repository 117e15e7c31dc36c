package dataset

import (
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"github.com/simdsgd/simdsgd/internal/machine"
)

// ErrTooLarge is in the chain of every refusal for want of memory.
var ErrTooLarge = errors.New("not enough memory")

// smallBytes is a size that needs no care: it fits, and is not worth a garbage collection.
const smallBytes = 16 << 20

// room returns the bytes that the data may take, of which it already holds some.
func (j *job) room(held int64) float64 {
	if j.MemoryLimit > 0 {
		return float64(j.MemoryLimit)
	}
	debug.FreeOSMemory() // earlier data that is garbage by now must not count
	return float64(machine.AvailableMemoryAfter(held))
}

// fit refuses data that needs more memory than there is.
func (j *job) fit(need float64, held int64) error {
	if j.MemoryLimit <= 0 && need < smallBytes {
		return nil
	}
	if room := j.room(held); need > room {
		return tooLarge("", need, room)
	}
	return nil
}

func tooLarge(qualifier string, need, room float64) error {
	return fmt.Errorf("%w: the data needs %s%s, and %s is available", ErrTooLarge, qualifier, inBytes(need), inBytes(room))
}

func inBytes(n float64) string {
	value, prefix := humanize.ComputeSI(n)
	return fmt.Sprintf("%.3g %sB", value, prefix)
}

// releaser hands memory back to the system as a total is let go piece by piece,
// so that the old and the new form of the data are never both whole.
type releaser struct {
	total int64
	loose atomic.Int64
}

func (r *releaser) release(bytes int64) {
	if loose := r.loose.Add(bytes); loose > max(smallBytes/4, r.total/8) && r.loose.CompareAndSwap(loose, 0) {
		debug.FreeOSMemory()
	}
}
