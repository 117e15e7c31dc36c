package simdsgd

import (
	"fmt"
	"iter"

	"github.com/simdsgd/simdsgd/internal/rows"
)

// Matrix is labelled rows, stored for SGD: a [*DenseMatrix] or a [*SparseMatrix].
// Any number of goroutines may read one, or set different rows of it.
// Its values and labels are always finite.
type Matrix[T Float] interface {
	// Rows returns the number of rows.
	Rows() int
	// Columns returns the number of columns.
	Columns() int
	// Width returns the columns with their padding: the length of the vectors
	// that [Kernels.Margins] and [Kernels.AddRows] take without copying them.
	Width() int
	// Bytes returns the memory that the rows and labels take.
	Bytes() int64
	// Format says in words how the rows are stored, such as "dense bfloat16".
	Format() string
	// Label returns the label of row i.
	Label(i int) T
	// SetLabel changes the label of row i. It panics if the label is not finite.
	SetLabel(i int, label T)
	// Values returns the values that Entries yields, for reading only.
	// It allocates if the rows are packed or bfloat16.
	Values(i int) []T
	// Entries yields the column and value of each element of row i: of every column
	// in a dense matrix. A packed sparse one may leave out zeros, and keeps no order.
	Entries(i int) iter.Seq2[int, T]
	// RowReader returns a function that gives what Entries yields as two slices, which is
	// much faster and allocates nothing. They are for reading only, until its next call.
	// A dense matrix gives no index. Each goroutine needs a reader of its own.
	RowReader() func(i int) (index []int32, value []T)
	// SetPrefetch makes every kernel on the matrix prefetch that many times as far ahead as by
	// default, from 1/16 to 16. It changes no result. No other goroutine may use the matrix meanwhile.
	SetPrefetch(scale float64)
	// Pack is [Kernels.Pack] for the [Selected] instruction set.
	Pack() (order []int32)

	base() *matrix[T]
}

// MaxDimension is the most rows, and the most columns, that a matrix can have.
const MaxDimension = rows.MaxDimension

// matrix is what dense and sparse matrices have in common.
type matrix[T Float] struct{ store *rows.Store[T] }

func (m *matrix[T]) base() *matrix[T] { return m }

// Rows returns the number of rows.
func (m *matrix[T]) Rows() int { return m.store.Rows() }

// Columns returns the number of columns.
func (m *matrix[T]) Columns() int { return m.store.Columns() }

// Width returns the number of columns with their padding.
func (m *matrix[T]) Width() int { return m.store.Width() }

// Bytes returns the memory that the rows and labels take.
func (m *matrix[T]) Bytes() int64 { return m.store.Bytes() }

// Format says in words how the rows are stored.
func (m *matrix[T]) Format() string { return m.store.Describe() }

// Label returns the label of row i.
func (m *matrix[T]) Label(i int) T { return m.store.Label(i) }

// SetLabel changes the label of row i. It panics if the label is not finite.
func (m *matrix[T]) SetLabel(i int, label T) { panicOn(m.store.SetLabel(i, label)) }

// Values returns the values of row i, for reading only.
func (m *matrix[T]) Values(i int) []T {
	_, value := m.store.Elements(i, &rows.Buffer[T]{})
	return value
}

// Entries yields the column and value of each element of row i.
func (m *matrix[T]) Entries(i int) iter.Seq2[int, T] { return m.store.Entries(i) }

// RowReader returns a function that gives the columns and values of a row, until its next call.
func (m *matrix[T]) RowReader() func(i int) (index []int32, value []T) {
	store, buffer := m.store, m.store.NewBuffer()
	return func(i int) ([]int32, []T) { return store.Elements(i, buffer) }
}

// SetPrefetch makes the kernels prefetch that many times as far ahead as by default.
func (m *matrix[T]) SetPrefetch(scale float64) {
	if !(scale >= 1.0/16 && scale <= 16) {
		panic(fmt.Sprintf("simdsgd: the prefetch scale is %v, but must be from 1/16 to 16", scale))
	}
	m.store.SetPrefetch(scale)
}

// Pack is [Kernels.Pack] for the [Selected] instruction set.
func (m *matrix[T]) Pack() (order []int32) { return Best[T]().Pack(m) }

// Pack moves the rows of m, once they are all set, into the format that takes the fastest steps
// on the instruction set of k. No value changes, and every column keeps its number.
// Afterwards the labels can still be set, but the rows cannot. An [SGD], a [Panel], a row or a reader
// of rows from before must not be used. No other goroutine may use m meanwhile.
//
// Sparse columns are stored with the most frequent first, and column j is then at order[j].
// That matters only to [Kernels.Margins] and [Kernels.AddRows], which copy their vector
// into this order unless [SparseMatrix.Renumber] has made it the numbering.
func (k Kernels[T]) Pack(m Matrix[T]) (order []int32) {
	base := m.base()
	base.store = base.store.Pack(k.isa())
	return base.store.Order()
}

// panicOn panics if the caller has made a mistake for which there is no error to return.
func panicOn(err error) {
	if err != nil {
		panic("simdsgd: " + err.Error())
	}
}
