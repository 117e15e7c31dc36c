package store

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

// Limit is the most bytes that the data may take. Zero stands for what is available.
type Limit int64

// room returns the bytes that the data may take, of which it already holds some.
func (l Limit) room(held int64) float64 {
	if l > 0 {
		return float64(l)
	}
	debug.FreeOSMemory() // earlier data that is garbage by now must not count
	return float64(machine.AvailableMemoryAfter(held))
}

// Fit refuses data that needs more than the limit. held is the memory of its present form, which will be freed.
func (l Limit) Fit(need float64, held int64) error {
	if l <= 0 && need < smallBytes {
		return nil
	}
	if room := l.room(held); need > room {
		return tooLarge("", need, room)
	}
	return nil
}

// Budget stops the reading of a file that will not fit.
type Budget struct {
	Limit Limit
	held  int64
	room  float64 // 0 until it matters
}

// Spend counts more bytes as held. done is the share of the file that is read, or 1 if that is unknown.
func (b *Budget) Spend(bytes int64, done float64) error {
	// A file is refused early once its start, of this much data, points to twice the memory.
	const sampleBytes = 128 << 20
	b.held += bytes
	if b.Limit <= 0 && b.held < smallBytes/4 {
		return nil
	}
	if b.room == 0 {
		b.room = b.Limit.room(b.held)
	}
	switch need := float64(b.held); {
	case need/done > 2*b.room && need > min(sampleBytes, b.room):
		return tooLarge("about ", need/done, b.room)
	case need > b.room:
		return tooLarge("more than ", need, b.room)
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

// Releaser returns a function that is told of each piece of a total that is let go. It
// hands memory back to the system, so that the old and the new form of the data are never both whole.
func Releaser(total int64) func(bytes int64) {
	var unreturned atomic.Int64
	return func(bytes int64) {
		sum := unreturned.Add(bytes)
		if sum > max(smallBytes/4, total/8) && unreturned.CompareAndSwap(sum, 0) {
			debug.FreeOSMemory()
		}
	}
}
