package parsed

import (
	"math"
	"slices"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/internal/mem"
)

// block is a batch that is rounded and packed tight.
type block[T simdsgd.Float] struct {
	first   int     // the number of its first row
	lengths []int32 // the nonzeros of each row
	gaps    gapList
	value   []T
	labels  labels
}

// pack returns the rows of b without the columns in drop, and empties b.
func pack[T simdsgd.Float](b *Batch, drop []Span) *block[T] {
	s := &b.summary
	if drop != nil {
		b.remove(func(index uint32, _ float64) bool {
			unwanted := false
			for _, span := range drop {
				if span.Has(index) {
					s.dropped[span], unwanted = true, true
				}
			}
			return unwanted
		})
	}
	s.watchRows(b)
	value, underflows := rounded[T](b.Value)
	if underflows {
		b.remove(func(index uint32, value float64) bool {
			if T(value) == 0 {
				s.underflowed[index] = true
			}
			return T(value) == 0
		})
		value, _ = rounded[T](b.Value)
	}
	packed := &block[T]{lengths: slices.Clone(b.lengths), gaps: packGaps(b.Index, b.lengths), value: value, labels: b.labels}
	packed.labels.numbers = slices.Clone(b.labels.numbers)
	b.Index, b.Value, b.RowStart = b.Index[:0], b.Value[:0], 0
	b.lengths, b.labels = b.lengths[:0], labels{numbers: b.labels.numbers[:0]}
	return packed
}

func rounded[T simdsgd.Float](exact []float64) (value []T, underflows bool) {
	value = make([]T, len(exact))
	for k, x := range exact {
		value[k] = T(x)
		if T(x) == 0 {
			underflows = true
		}
	}
	return value, underflows
}

func (b *block[T]) bytes() int64 {
	return int64(4*len(b.lengths) + b.gaps.bytes() + b.labels.bytes() + len(b.value)*mem.SizeOf[T]())
}

// packGaps returns the gaps of the rows in index, which it overwrites.
func packGaps(index []uint32, lengths []int32) gapList {
	var all uint32
	rest := index
	for _, length := range lengths {
		row, previous := rest[:length], uint32(0)
		for k, column := range row {
			gap := column - previous
			row[k], previous, all = gap, column, all|gap
		}
		rest = rest[length:]
	}
	switch {
	case all <= math.MaxUint8:
		return narrowed[uint8](index)
	case all <= math.MaxUint16:
		return narrowed[uint16](index)
	}
	return narrowed[uint32](index)
}

// gapList holds each index less the one before it in its row, in the narrowest type that
// will do. For dense rows that is a byte, which keeps a block little larger than its values.
type gapList interface {
	// unpack sets index to the row that begins at start.
	unpack(index []uint32, start int)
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

func (g gapsOf[G]) unpack(index []uint32, start int) {
	sum := uint32(0)
	for k, gap := range g[start:][:len(index)] {
		sum += uint32(gap)
		index[k] = sum
	}
}

func (g gapsOf[G]) bytes() int { return len(g) * mem.SizeOf[G]() }
