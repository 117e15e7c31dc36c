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

// Batch is the rows of one chunk. A parser appends to Index and Value, sets Label, and then ends the row.
// Each goroutine fills one batch again and again.
type Batch struct {
	Options
	Index []uint32
	Value []float64 // NaN stands for a missing value
	// Scratch is room for the parser, which it keeps from chunk to chunk.
	Scratch []float64

	// The open row.
	RowStart int // in Index and Value
	Line     int // starts as that of the chunk, and the parser counts on
	Label    Label
	missing  int

	lengths []int32 // of the rows that are closed
	labels  labels
	summary summary // of all chunks so far

	// For sorting a row.
	order []uint64
	spare []float64
}

// Add appends a value to the open row, unless it is zero.
func (b *Batch) Add(index uint32, value float64) {
	if value != 0 {
		b.Index, b.Value = append(b.Index, index), append(b.Value, value)
	}
}

// AddMissing counts a missing value in the open row, and leaves room for the mean if that is to fill it.
func (b *Batch) AddMissing(index uint32) {
	b.missing++
	if b.Missing == MissingMean {
		b.Add(index, math.NaN())
	}
}

// Skip counts something that the parser passes over, such as a "comment line".
func (b *Batch) Skip(noun string) { b.summary.skipped[noun]++ }

// Label is a word, or a number if Word is nil.
type Label struct {
	Number float64
	Word   []byte
}

// EndRow closes the open row, which has ascending indices and no zeros. It takes
// the row back if it has a missing value, and such rows are to be dropped.
func (b *Batch) EndRow() {
	if b.missing > 0 && b.Missing == MissingDrop {
		b.Index, b.Value = b.Index[:b.RowStart], b.Value[:b.RowStart]
		b.summary.missing++
	} else {
		b.summary.missing += b.missing
		b.summary.widen(b.Index[b.RowStart:])
		b.labels.add(b.Label, b.Line)
		b.lengths = append(b.lengths, int32(len(b.Index)-b.RowStart))
	}
	b.RowStart, b.missing = len(b.Index), 0
}

// EndUnsortedRow is [Batch.EndRow] for a row in any order, which may hold zeros and NaN.
func (b *Batch) EndUnsortedRow() error {
	index, value := b.Index[b.RowStart:], b.Value[b.RowStart:]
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
	b.Index, b.Value = b.Index[:b.RowStart], b.Value[:b.RowStart]
	for k, v := range value {
		switch {
		case k+1 < len(index) && index[k] == index[k+1]:
			return fmt.Errorf("index %d is repeated", index[k])
		case math.IsNaN(v):
			b.AddMissing(index[k])
		default:
			b.Add(index[k], v)
		}
	}
	b.EndRow()
	return nil
}

// KnowsWord reports whether an earlier row of the batch has this word for its label.
func (b *Batch) KnowsWord(word []byte) bool {
	_, known := b.labels.codes[string(word)]
	return known
}

// remove takes out the values that unwanted picks.
func (b *Batch) remove(unwanted func(index uint32, value float64) bool) {
	index, value := b.Index, b.Value
	b.Index, b.Value = index[:0], value[:0]
	for row, length := range b.lengths {
		for k := range length {
			if unwanted(index[k], value[k]) {
				b.lengths[row]--
			} else {
				b.Add(index[k], value[k])
			}
		}
		index, value = index[length:], value[length:]
	}
}
