package baseline

import (
	"slices"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

const (
	cacheBytes = 128 << 10 // half of the smallest L2 cache in use
	// minRows are enough that most steps are on another row than the step before.
	minRows = 4
)

// fewRows returns rows of m that fit in the cache with their weights, repeated to fill the table.
// They are evenly spaced by length, so that a step on them is as much work as the mean step.
func fewRows[T simdsgd.Float](m simdsgd.Matrix[T]) *[256]int32 {
	type row struct{ number, indices int } // a dense row has no indices
	sample, read, indices := make([]row, min(m.Rows(), 1024)), m.RowReader(), 0
	for k := range sample {
		number := int(int64(k) * int64(m.Rows()) / int64(len(sample)))
		index, _ := read(number)
		sample[k] = row{number, len(index)}
		indices += len(index)
	}
	slices.SortStableFunc(sample, func(a, b row) int { return a.indices - b.indices })

	var table [256]int32
	rowBytes := m.Bytes() / int64(m.Rows())
	if 8*int64(m.Width()) > cacheBytes/2 { // the weights do not all fit, and each index can meet a line of its own
		rowBytes += abi.LineBytes * int64(indices) / int64(len(sample))
	}
	count := min(max(minRows, int(cacheBytes/max(1, rowBytes))), len(sample), len(table))
	for k := range table {
		table[k] = int32(sample[(2*(k%count)+1)*len(sample)/(2*count)].number)
	}
	return &table
}
