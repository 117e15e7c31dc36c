package simdsgd

import (
	"fmt"
	"iter"
	"math"
	"sync/atomic"
	"unsafe"
)

// Matrix is labelled rows, stored for SGD: a [*DenseMatrix] or a [*SparseMatrix].
// Any number of goroutines may read one, or set different rows of it.
type Matrix[T Float] interface {
	// Rows returns the number of rows.
	Rows() int
	// Columns returns the number of columns.
	Columns() int
	// Width returns the columns with their padding: the length of the vectors
	// that [Kernels.Margins] and [Kernels.AddRows] take.
	Width() int
	// Bytes returns the memory that the rows and labels take.
	Bytes() int64
	// Label returns the label of row i.
	Label(i int) T
	// SetLabel changes the label of row i.
	SetLabel(i int, label T)
	// Values returns the stored values of row i, for reading only.
	Values(i int) []T
	// Entries yields the column and value of each stored element of row i.
	Entries(i int) iter.Seq2[int, T]

	stored() *storage[T]
}

// storage is what the kernels see of a matrix. Its shape never changes, even if
// the matrix that points at it is assigned to.
type storage[T Float] struct {
	rows, columns, width int
	sparse               bool
	rowBytes             int // on average, and at least a cache line
	pieceRows            int

	// Dense rows: width values each, and their labels.
	values, labels []T
	// oversized is set once a row's product with another row could overflow.
	oversized atomic.Bool

	// Sparse rows: heads locate them in groups.
	heads   []head[T]
	groups  []int32
	longest int // the most elements in a row, with padding
}

func (s *storage[T]) stored() *storage[T] { return s }

// Rows returns the number of rows.
func (s *storage[T]) Rows() int { return s.rows }

// Columns returns the number of columns.
func (s *storage[T]) Columns() int { return s.columns }

// Width returns the number of columns with their padding.
func (s *storage[T]) Width() int { return s.width }

// Bytes returns the memory that the rows and labels take.
func (s *storage[T]) Bytes() int64 {
	return int64((len(s.values)+len(s.labels))*sizeOf[T]() + len(s.heads)*sizeOf[head[T]]() + len(s.groups)*4)
}

// Label returns the label of row i.
func (s *storage[T]) Label(i int) T { return *s.label(i) }

// SetLabel changes the label of row i.
func (s *storage[T]) SetLabel(i int, label T) { *s.label(i) = label }

func (s *storage[T]) label(i int) *T {
	if s.sparse {
		return &s.heads[i].label
	}
	return &s.labels[i]
}

// Values returns the stored values of row i, for reading only.
func (s *storage[T]) Values(i int) []T {
	_, value := s.row(i)
	return value
}

// Entries yields the column and value of each stored element of row i.
func (s *storage[T]) Entries(i int) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		index, value := s.row(i)
		for j, v := range value {
			if s.sparse {
				j = int(index[j])
			}
			if !yield(j, v) {
				return
			}
		}
	}
}

// row returns row i without its padding. A dense row has no index.
func (s *storage[T]) row(i int) (index []int32, value []T) {
	if s.sparse {
		index, value = s.paddedRow(i)
		padding := len(index) - int(s.heads[i].count)
		return index[padding:], value[padding:]
	}
	_ = s.labels[i]
	return nil, s.values[i*s.width:][:s.columns:s.columns]
}

// measure sets what follows from the size of the rows.
func (s *storage[T]) measure() {
	s.rowBytes = max(lineBytes, int(s.Bytes())/max(1, s.rows))
	s.pieceRows = min(max(pieceBytes/s.rowBytes, 1), maxPiece)
}

// admit panics unless every draw is a row.
func (s *storage[T]) admit(draws []int32) {
	if err := s.check(draws); err != nil {
		panic("simdsgd: " + err.Error())
	}
}

// check makes sure that every draw is a row, and tells the race detector that those rows are read.
func (s *storage[T]) check(draws []int32) error {
	rows, rest := uint32(s.rows), draws
	for !raceEnabled && len(rest) >= 4 && uint32(rest[0]) < rows && uint32(rest[1]) < rows && uint32(rest[2]) < rows && uint32(rest[3]) < rows {
		rest = rest[4:]
	}
	for _, i := range rest {
		if uint32(i) >= rows {
			return fmt.Errorf("row %d of a matrix with %d rows", i, rows)
		}
		if raceEnabled {
			raceRead(s.Values(int(i)))
			raceRead(unsafe.Slice(s.label(int(i)), 1))
		}
	}
	return nil
}

// MaxDimension is the most rows, and the most columns, that a matrix can have.
const MaxDimension = math.MaxInt32 - lineBytes

func checkShape(rows, columns int, bytes float64) error {
	if rows < 0 || columns < 0 || rows > MaxDimension || columns > MaxDimension {
		return fmt.Errorf("a matrix cannot have %d rows and %d columns: each must be from 0 to %d", rows, columns, MaxDimension)
	}
	if bytes > maxBytes/2 {
		return fmt.Errorf("a matrix of %d rows and %d columns needs %.3g bytes, more than can be addressed", rows, columns, bytes)
	}
	return nil
}
