package simdsgd

import (
	"github.com/simdsgd/simdsgd/internal/pure"
	"github.com/simdsgd/simdsgd/internal/rows"
	"github.com/simdsgd/simdsgd/internal/rows/bfloat16"
)

// DenseMatrix is labelled rows that each start on a cache line and are padded
// with zeros to the end of one.
type DenseMatrix[T Float] struct{ *matrix[T] }

// DenseBytes returns the memory that [NewDenseMatrix] would take.
func DenseBytes[T Float](rowCount, columns int) float64 { return rows.DenseBytes[T](rowCount, columns) }

// NewDenseMatrix returns a matrix of zeros.
func NewDenseMatrix[T Float](rowCount, columns int) (*DenseMatrix[T], error) {
	return denseMatrix(rows.NewDense[T](rowCount, columns))
}

// NewBFloat16Matrix returns a matrix of zeros that keeps each value in 16 bits, as [RoundBFloat16]
// rounds it. It takes half the memory, and steps on rows beyond the cache take little more than
// half the time. Labels, weights and arithmetic are float32.
func NewBFloat16Matrix(rowCount, columns int) (*DenseMatrix[float32], error) {
	return denseMatrix(rows.NewBFloat16(rowCount, columns))
}

// RoundBFloat16 rounds x to the nearest number with 8 significant bits. A finite x stays finite.
func RoundBFloat16(x float32) float32 { return bfloat16.Round(x) }

func denseMatrix[T Float](store *rows.Store[T], err error) (*DenseMatrix[T], error) {
	if err != nil {
		return nil, err
	}
	return &DenseMatrix[T]{&matrix[T]{store}}, nil
}

// SetRow copies value, which must have one element for each column, into row i.
// It panics, and changes nothing, if a value or the label is not finite.
func (m *DenseMatrix[T]) SetRow(i int, value []T, label T) {
	pure.CheckLengths(len(value), m.Columns())
	panicOn(m.store.SetDense(i, value, SquaredNorm(value), label))
}

// Row returns row i, for reading only: change it with [DenseMatrix.SetRow].
func (m *DenseMatrix[T]) Row(i int) []T { return m.Values(i) }
