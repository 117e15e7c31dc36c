package simdsgd

import "math"

// DenseMatrix is labelled rows that each start on a cache line and are padded
// with zeros to the end of one.
type DenseMatrix[T Float] struct{ *storage[T] }

// DenseBytes returns the memory that [NewDenseMatrix] would take.
func DenseBytes[T Float](rows, columns int) float64 {
	return float64(rows) * (float64(denseWidth[T](columns)) + 1) * float64(sizeOf[T]())
}

func denseWidth[T Float](columns int) int { return roundUp(max(1, columns), lineLength[T]()) }

// NewDenseMatrix returns a matrix of zeros.
func NewDenseMatrix[T Float](rows, columns int) (*DenseMatrix[T], error) {
	if err := checkShape(rows, columns, DenseBytes[T](rows, columns)); err != nil {
		return nil, err
	}
	width := denseWidth[T](columns)
	m := &DenseMatrix[T]{&storage[T]{
		rows: rows, columns: columns, width: width,
		values: aligned[T](rows * width), labels: aligned[T](rows),
	}}
	m.measure()
	return m, nil
}

// SetRow copies value, which must have one element for each column, into row i.
func (m *DenseMatrix[T]) SetRow(i int, value []T, label T) {
	checkLengths(len(value), m.columns)
	copy(m.Row(i), value)
	m.labels[i] = label
	if norm := float64(2 * SquaredNorm(value)); math.IsInf(norm, 0) || math.IsNaN(norm) {
		m.oversized.Store(true)
	}
}

// Row returns row i, for reading only: change it with [DenseMatrix.SetRow].
func (m *DenseMatrix[T]) Row(i int) []T { return m.Values(i) }
