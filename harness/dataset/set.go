package dataset

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/store"
)

// Set is labelled rows and what is known about them.
type Set[T simdsgd.Float] struct {
	// Matrix holds the rows. It has only the columns that hold a nonzero.
	Matrix simdsgd.Matrix[T]
	// Name is the file's name without its directory, "stdin", or the generator as it was given.
	Name string
	// Reading holds the [Options] that shaped the rows, such as "scale": "rows". Defaults are left out.
	Reading map[string]string
	// SourceColumns is the number of feature columns in the source, stored or
	// not. For LIBSVM it is the highest index, plus one if index 0 occurs.
	SourceColumns int64
	// Nonzeros counts the values of Matrix that are not zero.
	Nonzeros int64
	// BFloat16 says that the values were rounded, by [Options.BFloat16].
	BFloat16 bool
	// Labels describes the labels as they were read.
	Labels Labels
	// Notes tell the user what was decided in reading: the label column, lines left out and the like.
	Notes []string
	// Warnings tell the user of trouble ahead, such as columns of very different scale.
	Warnings []string

	columns  []int64       // the source's number for each stored column
	divisors []T           // what [ScaleColumns] divided each of them by, or nil
	listed   store.Columns // every feature column, in order, of a source that lists them
	signed   bool          // whether two classes are now stored as ±1 in place of their values
}

// Column is a column as its source knows it.
type Column struct {
	// Number is the LIBSVM index, the position from 1 in a table or generator, or the
	// index in rows from memory. The column that [Options.Intercept] adds has 2³², above all others.
	Number int64
	// Name is the column's heading, if it has one.
	Name string
}

// String returns the column's number, or "intercept".
func (c Column) String() string {
	if c.Number == store.InterceptNumber {
		return "intercept"
	}
	return strconv.FormatInt(c.Number, 10)
}

// Sparse reports whether the rows are stored sparse.
func (s *Set[T]) Sparse() bool {
	_, sparse := s.Matrix.(*simdsgd.SparseMatrix[T])
	return sparse
}

// Column returns what the source calls column j of the matrix.
func (s *Set[T]) Column(j int) Column { return Column(s.listed.Find(s.columns[j])) }

// Weights yields x, which has a weight for each column of the matrix, in the
// source's order. A column of a table that is all zeros gets the weight 0.
// After [ScaleColumns] the weights are converted to apply to the source's own values.
func (s *Set[T]) Weights(x []float64) iter.Seq2[Column, float64] {
	return func(yield func(Column, float64) bool) {
		type weight struct {
			number int64
			value  float64
		}
		weights := make([]weight, 0, len(s.columns)+len(s.listed))
		for j, number := range s.columns {
			weights = append(weights, weight{number, x[j]})
		}
		for j, divisor := range s.divisors {
			weights[j].value /= float64(divisor)
		}
		for _, c := range s.listed {
			weights = append(weights, weight{c.Number, 0})
		}
		slices.SortStableFunc(weights, func(a, b weight) int { return cmp.Compare(a.number, b.number) })
		for _, w := range slices.CompactFunc(weights, func(a, b weight) bool { return a.number == b.number }) {
			if !yield(Column(s.listed.Find(w.number)), w.value) {
				return
			}
		}
	}
}
