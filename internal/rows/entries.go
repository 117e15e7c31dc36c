package rows

import (
	"iter"
	"slices"

	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// Entries yields the caller's column and the value of each element of row i. Dense
// rows yield every column, and sparse ones that are packed may leave out zeros.
func (s *Store[T]) Entries(i int) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		var room struct { // enough that most rows allocate nothing
			index [128]int32
			value [128]T
		}
		index, value := s.elements(i, room.index[:0], room.value[:0])
		for k, v := range value {
			j := k
			if s.format.Sparse() {
				j = int(index[k])
			}
			if !yield(j, v) {
				return
			}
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
	return s.elements(i, b.index, b.value)
}

// elements decodes into the room of two empty slices, if that is enough.
func (s *Store[T]) elements(i int, index []int32, value []T) ([]int32, []T) {
	s.checkRow(i)
	r := s.row(i)
	switch {
	case s.counts != nil:
		return s.plainTail(i)
	case s.inPlace():
		return nil, mem.View[T](r.dense, s.columns)
	case !s.format.Sparse():
		value = slices.Grow(value, s.columns)[:s.columns]
		decode(s.format.Values, r.dense, value)
		return nil, value
	}
	for j, v := range mem.View[T](r.dense, s.denseColumns) {
		if v != 0 {
			index, value = append(index, int32(j)), append(value, v)
		}
	}
	tail, padding := mem.View[T](r.values, r.count), 0
	for padding < len(tail) && tail[padding] == 0 {
		padding++
	}
	if s.format.IndexBytes == 2 {
		index = appendWidened(index, mem.View[uint16](r.indices, r.count)[padding:])
	} else {
		index = append(index, mem.View[int32](r.indices, r.count)[padding:]...)
	}
	if s.columnOf != nil {
		for k, j := range index {
			index[k] = s.columnOf[j]
		}
	}
	if len(value) == 0 {
		return index, tail[padding:]
	}
	return index, append(value, tail[padding:]...)
}

func appendWidened(index []int32, short []uint16) []int32 {
	n := len(index)
	index = slices.Grow(index, len(short))[:n+len(short)]
	added := index[n:][:len(short)]
	for k, j := range short {
		added[k] = int32(j)
	}
	return index
}
