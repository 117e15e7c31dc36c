package dataset

import "github.com/simdsgd/simdsgd"

// Size is the shape of data and the memory that it takes.
type Size struct {
	Rows, Columns int
	Nonzeros      int64
	Sparse        bool
	Bytes         float64
}

// denseIsFaster reports whether SGD takes more steps per second on dense rows than on sparse ones.
func denseIsFaster[T simdsgd.Float](columns int, meanNonzeros float64) bool {
	perNonzero := float64(12 + bitsOf[T]()/8) // the dense bytes that cost as much as one sparse element
	return simdsgd.DenseBytes[T](1, columns) <= 512+product(perNonzero, meanNonzeros)
}

// plan chooses the faster storage, or the other if only that fits in memory.
// held is the memory of the rows in their present form, and spare is needed beside the matrix.
func plan[T simdsgd.Float](j *job, rows, columns int, nonzeros, held int64, spare float64) (Size, error) {
	dense := Size{rows, columns, nonzeros, false, simdsgd.DenseBytes[T](rows, columns)}
	sparse := Size{rows, columns, nonzeros, true, simdsgd.SparseBytes[T](rows, nonzeros)}
	first, second := sparse, dense
	if j.Storage == StorageDense || j.Storage == StorageAuto && denseIsFaster[T](columns, float64(nonzeros)/float64(rows)) {
		first, second = dense, sparse
	}
	err := j.fit(first.Bytes+spare, held)
	if err != nil && j.Storage == StorageAuto && second.Bytes < first.Bytes {
		return second, j.fit(second.Bytes+spare, held)
	}
	return first, err
}
