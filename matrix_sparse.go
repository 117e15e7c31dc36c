package simdsgd

import (
	"fmt"
	"math"
	"unsafe"
)

// SparseMatrix is labelled sparse rows, checked once as they are set. A row's
// indices and values lie side by side, so that one run of cache lines holds it.
type SparseMatrix[T Float] struct{ *storage[T] }

// groupLength is the multiple to which a sparse row is padded, so that the loops
// over it need no tail. The padding comes first, as zeros in the column of the
// first element: stores go in order, so the real one lands last, and threads that
// share weights have no spare column to fight over.
const groupLength = 4

// head is all that a step must know before it can fetch a sparse row. On a
// 64-bit machine it takes 16 bytes in both precisions.
type head[T Float] struct {
	_     [0]float64
	start uint32 // in groups
	count uint32 // without padding
	label T
}

// groupWords returns how many int32 the indices and values of a group take.
func groupWords[T Float]() int { return groupLength * (1 + sizeOf[T]()/4) }

// SparseBytes returns about the memory that [NewSparseMatrix] would take for
// that many nonzeros in all.
func SparseBytes[T Float](rows int, nonzeros int64) float64 {
	elements := float64(nonzeros) + float64(rows)*(groupLength-1)
	return elements*float64(4+sizeOf[T]()) + float64(rows)*float64(sizeOf[head[T]]())
}

// NewSparseMatrix returns a matrix of zeros whose row i has room for exactly counts[i] elements.
func NewSparseMatrix[T Float](columns int, counts []int32) (*SparseMatrix[T], error) {
	var groups int64
	for i, count := range counts {
		if count < 0 || int(count) > columns {
			return nil, fmt.Errorf("row %d cannot have %d elements in %d columns", i, count, columns)
		}
		groups += (int64(count) + groupLength - 1) / groupLength
	}
	if groups >= math.MaxUint32 {
		return nil, fmt.Errorf("a sparse matrix cannot hold more than %d elements", int64(math.MaxUint32)*groupLength)
	}
	if err := checkShape(len(counts), columns, SparseBytes[T](len(counts), groups*groupLength)); err != nil {
		return nil, err
	}
	m := &SparseMatrix[T]{&storage[T]{
		rows: len(counts), columns: columns, width: max(1, columns), sparse: true,
		heads: aligned[head[T]](len(counts)),
		// A spare group at each end: even an empty row has a word before it and one after.
		groups: aligned[int32]((int(groups) + 2) * groupWords[T]()),
	}}
	m.measure()
	start := 1
	for i, count := range counts {
		m.heads[i] = head[T]{start: uint32(start), count: uint32(count)}
		padded := roundUp(int(count), groupLength)
		start += padded / groupLength
		m.longest = max(m.longest, padded)
	}
	return m, nil
}

// SetRow copies a row in. It must have as many elements as [NewSparseMatrix] was
// told, with distinct indices below Columns. Ascending ones are the quickest to check.
func (m *SparseMatrix[T]) SetRow(i int, index []int32, value []T, label T) error {
	if count := int(m.heads[i].count); len(index) != count {
		return fmt.Errorf("row %d has room for %d elements, not %d", i, count, len(index))
	}
	if err := checkSparse(m.columns, index, len(value)); err != nil {
		return fmt.Errorf("row %d: %w", i, err)
	}
	ownIndex, ownValue := m.paddedRow(i)
	padding := len(ownIndex) - len(index)
	for j := range padding {
		ownIndex[j] = index[0]
	}
	copy(ownIndex[padding:], index)
	copy(ownValue[padding:], value)
	m.heads[i].label = label
	return nil
}

// Row returns row i. It copies and checks nothing.
func (m *SparseMatrix[T]) Row(i int) Sparse[T] {
	index, value := m.row(i)
	return sparseOf(m.columns, index, value)
}

// Renumber moves each column j to to[j], which must be a permutation. SGD is
// fastest with the most frequent columns first, where they share cache lines.
func (m *SparseMatrix[T]) Renumber(to []int32) error {
	if err := checkSparse(m.columns, to, m.columns); err != nil {
		return fmt.Errorf("not a permutation of the columns: %w", err)
	}
	for i := range m.rows {
		index, _ := m.paddedRow(i)
		for k, j := range index {
			index[k] = to[j]
		}
	}
	return nil
}

func (s *storage[T]) paddedRow(i int) (index []int32, value []T) {
	h := &s.heads[i]
	n := roundUp(int(h.count), groupLength)
	words := s.groups[int(h.start)*groupWords[T]():]
	return words[:n:n], unsafe.Slice((*T)(unsafe.Pointer(&words[n])), n)
}
