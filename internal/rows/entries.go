package rows

import (
	"iter"

	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/pure"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// Entries yields the caller's column and the value of each element of row i. Dense
// rows yield every column, and sparse ones that are packed yield no zeros.
func (s *Store[T]) Entries(i int) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		s.checkRow(i)
		r := s.row(i)
		switch {
		case s.counts != nil:
			index, value := s.plainTail(i)
			for k, j := range index {
				if !yield(int(j), value[k]) {
					return
				}
			}
		case s.format.Sparse():
			s.packedEntries(r, yield)
		default:
			for j := range s.columns {
				if !yield(j, decode[T](s.format.Values, r.dense, j)) {
					return
				}
			}
		}
	}
}

func (s *Store[T]) packedEntries(r row, yield func(int, T) bool) {
	for j, v := range mem.View[T](r.dense, s.denseColumns) {
		if v != 0 && !yield(s.callers(j), v) {
			return
		}
	}
	if s.format.IndexBytes == 2 {
		tailEntries[uint16](s, r, yield)
	} else {
		tailEntries[int32](s, r, yield)
	}
}

func tailEntries[I pure.Index, T Float](s *Store[T], r row, yield func(int, T) bool) {
	value := mem.View[T](r.values, r.count)
	for k, j := range mem.View[I](r.indices, r.count) {
		if value[k] != 0 && !yield(s.callers(int(j)), value[k]) {
			return
		}
	}
}

// Buffer is room in which to decode one row after another.
type Buffer[T Float] struct {
	index []int32
	value []T
}

// NewBuffer returns a buffer that no row of s makes grow.
func (s *Store[T]) NewBuffer() *Buffer[T] {
	if s.inPlace() {
		return &Buffer[T]{}
	}
	n := s.denseColumns + s.longestTail
	return &Buffer[T]{make([]int32, 0, n), make([]T, 0, n)}
}

// inPlace reports whether rows are stored just as [Store.Elements] returns them.
func (s *Store[T]) inPlace() bool {
	return s.counts != nil || s.format == abi.Format{Values: numberOf[T]()}
}

// Elements returns what [Store.Entries] yields, for reading only: in place if
// it can, and otherwise in b. Dense rows have no index.
func (s *Store[T]) Elements(i int, b *Buffer[T]) (index []int32, value []T) {
	s.checkRow(i)
	switch {
	case s.counts != nil:
		return s.plainTail(i)
	case s.inPlace():
		return nil, mem.View[T](s.row(i).dense, s.columns)
	}
	b.index, b.value = b.index[:0], b.value[:0]
	if !s.format.Sparse() {
		blocks := s.row(i).dense
		for j := range s.columns {
			b.value = append(b.value, decode[T](s.format.Values, blocks, j))
		}
		return nil, b.value
	}
	s.packedEntries(s.row(i), func(j int, v T) bool {
		b.index, b.value = append(b.index, int32(j)), append(b.value, v)
		return true
	})
	return b.index, b.value
}
