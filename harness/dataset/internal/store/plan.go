package store

import (
	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/internal/mem"
)

// Plan is a way to store some rows, and the memory that it takes.
type Plan struct {
	Sparse bool
	Bytes  float64
}

// denseIsFaster reports whether SGD takes more steps per second on dense rows of that size than on sparse ones.
func denseIsFaster[T simdsgd.Float](isa simdsgd.ISA, columns int, rowBytes, meanNonzeros float64) bool {
	if isa == simdsgd.Go { // which takes one element at a time in either
		return float64(columns) <= 8+2*meanNonzeros
	}
	perNonzero := float64(12 + mem.SizeOf[T]())             // the dense bytes that cost as much as one sparse element
	return rowBytes <= 512+float64(perNonzero*meanNonzeros) // the conversion keeps the compiler from fusing it
}

// NewPlan chooses the faster storage, or the other if only that fits in memory.
// held is the memory of the rows in their present form, and spare is needed beside the matrix.
func NewPlan[T simdsgd.Float](options Options, rows, columns int, nonzeros, held int64, spare float64) (Plan, error) {
	dense := Plan{false, simdsgd.DenseBytes[T](rows, columns)}
	if options.BFloat16 { // two values take the room of one
		dense.Bytes = simdsgd.DenseBytes[T](rows, (columns+1)/2)
	}
	sparse := Plan{true, simdsgd.SparseBytes[T](rows, nonzeros)}
	first, second := sparse, dense
	if options.Storage == StorageDense || options.Storage == "" && denseIsFaster[T](options.ISA, columns, dense.Bytes/float64(rows), float64(nonzeros)/float64(rows)) {
		first, second = dense, sparse
	}
	err := options.Limit.Fit(first.Bytes+spare, held)
	if err != nil && options.Storage == "" && second.Bytes < first.Bytes {
		return second, options.Limit.Fit(second.Bytes+spare, held)
	}
	return first, err
}
