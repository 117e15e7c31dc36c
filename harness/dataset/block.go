package dataset

import (
	"math"
	"slices"
	"unsafe"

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
	ends   []int32
	gaps   gapList
	value  []T
	labels [2]labelColumn[T]
	extent
}

// pack returns the rows of b, whose indices it destroys.
func (b *batch[T]) pack() *block[T] {
	var all uint32
	start := int32(0)
	for _, end := range b.ends {
		row, previous := b.index[start:end], uint32(0)
		for k, index := range row {
			gap := index - previous
			row[k], previous, all = gap, index, all|gap
		}
		b.highest, start = max(b.highest, previous), end
	}
	packed := &block[T]{ends: slices.Clone(b.ends), value: slices.Clone(b.value), labels: b.labels, extent: b.extent}
	switch {
	case all <= math.MaxUint8:
		packed.gaps = narrowed[uint8](b.index)
	case all <= math.MaxUint16:
		packed.gaps = narrowed[uint16](b.index)
	default:
		packed.gaps = narrowed[uint32](b.index)
	}
	for k := range packed.labels {
		packed.labels[k].numbers = slices.Clone(b.labels[k].numbers)
	}
	return packed
}

func (b *block[T]) bytes() int64 {
	numbers := len(b.value) + len(b.labels[0].numbers) + len(b.labels[1].numbers)
	return int64(4*len(b.ends)+b.gaps.bytes()+b.labels[0].wordBytes()+b.labels[1].wordBytes()) + int64(numbers)*int64(bitsOf[T]()/8)
}

// visit shows the rows of b, numbered from first. It unpacks their indices into scratch.
func (b *block[T]) visit(first int, scratch *[]uint32, visit visitor[T]) {
	start := int32(0)
	for i, end := range b.ends {
		if n := int(end - start); n > len(*scratch) {
			*scratch = make([]uint32, 2*n)
		}
		index := (*scratch)[:end-start]
		b.gaps.unpack(index, start)
		visit(first+i, index, b.value[start:end], b.labels[0].numbers[i])
		start = end
	}
}

// gapList holds each index less the one before it in its row, in the narrowest type that
// will do. For dense rows that is a byte, which keeps a block little larger than its values.
type gapList interface {
	// unpack sets index to the row that begins at start.
	unpack(index []uint32, start int32)
	bytes() int
}

type gapsOf[G uint8 | uint16 | uint32] []G

func narrowed[G uint8 | uint16 | uint32](wide []uint32) gapList {
	gaps := make(gapsOf[G], len(wide))
	for k, gap := range wide {
		gaps[k] = G(gap)
	}
	return gaps
}

func (g gapsOf[G]) unpack(index []uint32, start int32) {
	sum := uint32(0)
	for k, gap := range g[start:][:len(index)] {
		sum += uint32(gap)
		index[k] = sum
	}
}

func (g gapsOf[G]) bytes() int { return len(g) * int(unsafe.Sizeof(G(0))) }
