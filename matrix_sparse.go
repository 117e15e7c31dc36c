package simdsgd

import (
	"fmt"

	"github.com/simdsgd/simdsgd/internal/pure"
	"github.com/simdsgd/simdsgd/internal/rows"
)

// SparseMatrix is labelled sparse rows, checked once as they are set. A row's
// label, indices and values lie side by side, so that one run of cache lines holds it.
type SparseMatrix[T Float] struct{ *matrix[T] }

// SparseBytes returns about the memory that [NewSparseMatrix] would take for
// that many nonzeros in all.
func SparseBytes[T Float](rowCount int, nonzeros int64) float64 {
	return rows.SparseBytes[T](rowCount, nonzeros)
}

// NewSparseMatrix returns a matrix of zeros whose row i has room for exactly counts[i] elements.
func NewSparseMatrix[T Float](columns int, counts []int32) (*SparseMatrix[T], error) {
	store, err := rows.NewSparse[T](columns, counts)
	if err != nil {
		return nil, err
	}
	return &SparseMatrix[T]{&matrix[T]{store}}, nil
}

// SetRow copies a row in. It must have as many elements as [NewSparseMatrix] was told, with
// finite values and distinct indices below Columns. Ascending ones are the quickest to check.
func (m *SparseMatrix[T]) SetRow(i int, index []int32, value []T, label T) error {
	return m.store.SetSparse(i, index, value, SquaredNorm(value), label)
}

// Row returns row i. Unless the matrix is packed, it copies nothing.
func (m *SparseMatrix[T]) Row(i int) Sparse[T] {
	index, value := m.store.Elements(i, &rows.Buffer[T]{})
	return sparseOf(m.Columns(), index, value)
}

// Renumber moves each column j to to[j], which must be a permutation.
func (m *SparseMatrix[T]) Renumber(to []int32) error {
	if err := pure.CheckSparse(m.Columns(), to, m.Columns()); err != nil {
		return fmt.Errorf("not a permutation of the columns: %w", err)
	}
	m.store.Renumber(to)
	return nil
}
