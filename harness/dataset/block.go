package dataset

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/simdsgd/simdsgd"
)

// batch is rows as a reader collects them. Each goroutine fills one again and again.
type batch[T simdsgd.Float] struct {
	ends  []int32 // where each row ends in index and value
	index []uint32
	value []T // NaN stands for a missing value
	// labels holds the label column, or two while it is not known which it is.
	labels [2]labelColumn[T]
	extent
}

// extent is what a reader has seen beyond the nonzeros that it keeps.
type extent struct {
	highest   uint32 // index
	zeroBased bool
	missing   int // cells, or rows left out for them
}

func (e *extent) merge(other extent) {
	*e = extent{max(e.highest, other.highest), e.zeroBased || other.zeroBased, e.missing + other.missing}
}

func (b *batch[T]) reset() {
	*b = batch[T]{ends: b.ends[:0], index: b.index[:0], value: b.value[:0], labels: b.labels}
	for k := range b.labels {
		b.labels[k] = labelColumn[T]{numbers: b.labels[k].numbers[:0]}
	}
}

// add appends a value to the open row, unless it is zero.
func (b *batch[T]) add(index uint32, value T) {
	if value != 0 {
		b.index, b.value = append(b.index, index), append(b.value, value)
	}
}

// endRow closes the open row, whose indices must ascend.
func (b *batch[T]) endRow() { b.ends = append(b.ends, int32(len(b.index))) }

// block is a batch packed tight, to wait until all rows are read.
type block[T simdsgd.Float] struct {
	ends []int32
	// gaps holds each index less the one before it in its row, in gapBytes bytes.
	// Dense rows need just one, which keeps a block little larger than its values.
	gaps     []byte
	gapBytes int
	value    []T
	labels   [2]labelColumn[T]
	extent
}

// pack returns the rows of b, whose indices it destroys.
func (b *batch[T]) pack() *block[T] {
	var all uint32
	start := int32(0)
	for _, end := range b.ends {
		row, previous := b.index[start:end], uint32(0)
		for k, index := range row {
			row[k], previous = index-previous, index
			all |= row[k]
		}
		b.highest, start = max(b.highest, previous), end
	}
	size := (bits.Len32(all|1) + 7) / 8
	gaps := make([]byte, len(b.index)*size+4)
	for k, gap := range b.index {
		binary.LittleEndian.PutUint32(gaps[k*size:k*size+4], gap)
	}
	packed := &block[T]{slices.Clone(b.ends), gaps, size, slices.Clone(b.value), b.labels, b.extent}
	for k := range packed.labels {
		packed.labels[k].numbers = slices.Clone(b.labels[k].numbers)
	}
	return packed
}

func (b *block[T]) bytes() int64 {
	numbers := len(b.value) + len(b.labels[0].numbers) + len(b.labels[1].numbers)
	return int64(4*len(b.ends)+len(b.gaps)+b.labels[0].wordBytes()+b.labels[1].wordBytes()) + int64(numbers)*int64(bitsOf[T]()/8)
}

// visit shows the rows of b, numbered from first. It unpacks their indices into scratch.
func (b *block[T]) visit(first int, scratch *[]uint32, visit visitor[T]) {
	gaps, size, mask := b.gaps, b.gapBytes, ^uint32(0)>>(32-8*b.gapBytes)
	start, at := int32(0), 0
	for i, end := range b.ends {
		row, index := slices.Grow((*scratch)[:0], int(end-start))[:end-start], uint32(0)
		for k := range row {
			index += binary.LittleEndian.Uint32(gaps[at:at+4]) & mask
			row[k] = index
			at += size
		}
		visit(first+i, row, b.value[start:end], b.labels[0].numbers[i])
		*scratch, start = row, end
	}
}
