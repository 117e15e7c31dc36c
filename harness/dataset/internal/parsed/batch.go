// Package parsed gathers the rows of a file from parsers on all cores, and holds them until they can be stored.
//
// A [Format] cuts its file into chunks, and parses each into a [Batch]. [Collect]
// packs the batches into blocks, and returns them as [Rows].
package parsed

import (
	"fmt"
	"math"
	"slices"
)

// Batch is the rows of one chunk. A parser appends to Index and Value, and then ends the row.
// Each goroutine fills one batch again and again.
type Batch struct {
	Options
	Index []uint32
	Value []float64 // NaN stands for a missing value
	// Scratch is room for the parser, which it keeps from chunk to chunk.
	Scratch []float64

	ends    []int32 // where each row ends in Index and Value
	labels  labels
	summary summary // of all chunks so far

	// For sorting a row.
	order []uint64
	spare []float64
}

// RowStart returns where the open row begins in Index and Value.
func (b *Batch) RowStart() int {
	if len(b.ends) == 0 {
		return 0
	}
	return int(b.ends[len(b.ends)-1])
}

// Add appends a value to the open row, unless it is zero.
func (b *Batch) Add(index uint32, value float64) {
	if value != 0 {
		b.Index, b.Value = append(b.Index, index), append(b.Value, value)
	}
}

// Skip counts something that the parser passes over, such as a "comment line".
func (b *Batch) Skip(noun string) { b.summary.skipped[noun]++ }

// Label is a word, or a number if Word is nil.
type Label struct {
	Number float64
	Word   []byte
}

// EndRow closes the open row, which has ascending indices, no zeros, and so many missing
// values. It takes the row back if those are to be dropped.
func (b *Batch) EndRow(label Label, line, missing int) {
	if missing > 0 && b.Missing == MissingDrop {
		b.Index, b.Value = b.Index[:b.RowStart()], b.Value[:b.RowStart()]
		b.summary.missing++
		return
	}
	b.summary.missing += missing
	b.summary.widen(b.Index[b.RowStart():])
	b.labels.add(label, line)
	b.ends = append(b.ends, int32(len(b.Index)))
}

// EndUnsortedRow is [Batch.EndRow] for a row in any order, which may hold zeros and NaN.
func (b *Batch) EndUnsortedRow(label Label, line int) error {
	start := b.RowStart()
	index, value := b.Index[start:], b.Value[start:]
	if !slices.IsSorted(index) {
		b.order, b.spare = b.order[:0], append(b.spare[:0], value...)
		for k, column := range index {
			b.order = append(b.order, uint64(column)<<32|uint64(k))
		}
		slices.Sort(b.order)
		for k, key := range b.order {
			index[k], value[k] = uint32(key>>32), b.spare[uint32(key)]
		}
	}
	b.summary.widen(index)
	b.Index, b.Value = b.Index[:start], b.Value[:start]
	previous, missing := int64(-1), 0
	for k, v := range value {
		if int64(index[k]) == previous {
			return fmt.Errorf("index %d is repeated", previous)
		}
		previous = int64(index[k])
		if math.IsNaN(v) {
			missing++
		}
		if !math.IsNaN(v) || b.Missing == MissingMean {
			b.Add(index[k], v)
		}
	}
	b.EndRow(label, line, missing)
	return nil
}

// KnowsWord reports whether an earlier row of the batch has this word for its label.
func (b *Batch) KnowsWord(word []byte) bool {
	_, known := b.labels.codes[string(word)]
	return known
}

// remove takes out the values that unwanted picks.
func (b *Batch) remove(unwanted func(index uint32, value float64) bool) {
	index, value, start := b.Index, b.Value, int32(0)
	b.Index, b.Value = index[:0], value[:0]
	for row, end := range b.ends {
		for k := start; k < end; k++ {
			if !unwanted(index[k], value[k]) {
				b.Add(index[k], value[k])
			}
		}
		start, b.ends[row] = end, int32(len(b.Index))
	}
}
