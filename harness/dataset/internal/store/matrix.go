package store

import (
	"context"
	"slices"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/number"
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
	perNonzero := float64(12 + number.PrecisionOf[T]()/8)   // the dense bytes that cost as much as one sparse element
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

// builder has all that it takes to make the matrix of a source.
type builder[T simdsgd.Float] struct {
	src      *Source[T]
	shaper   shaper[T]
	lengths  []int32            // the nonzeros of each row
	kernels  simdsgd.Kernels[T] // for which it is packed
	numbers  []int64            // for each column, the source's number
	divisors []float64
	log      *message.Log
}

func (b *builder[T]) dense(ctx context.Context) (simdsgd.Matrix[T], error) {
	newMatrix := simdsgd.NewDenseMatrix[T]
	if b.shaper.BFloat16 {
		newMatrix = any(simdsgd.NewBFloat16Matrix).(func(int, int) (*simdsgd.DenseMatrix[T], error))
	}
	m, err := newMatrix(b.src.Rows, len(b.numbers))
	if err != nil {
		return nil, err
	}
	err = b.drain(ctx, func() setter[T] {
		shaper, whole := b.shaper, make([]T, len(b.numbers))
		return func(row int, slot []uint32, value []T, label T) error {
			value = shaper.values(slot, value)
			if len(value) < len(whole) {
				clear(whole)
				for k, column := range shaper.indices(slot) {
					whole[column] = value[k]
				}
				value = whole
			}
			m.SetRow(row, value, label)
			return nil
		}
	})
	if err == nil {
		b.kernels.Pack(m)
	}
	return m, err
}

// sparse numbers the columns in the order in which they are packed, and reorders b.numbers and b.divisors to match.
func (b *builder[T]) sparse(ctx context.Context) (simdsgd.Matrix[T], error) {
	m, err := simdsgd.NewSparseMatrix[T](len(b.numbers), b.lengths)
	if err != nil {
		return nil, err
	}
	err = b.drain(ctx, func() setter[T] {
		shaper := b.shaper
		return func(row int, slot []uint32, value []T, label T) error {
			return m.SetRow(row, shaper.indices(slot), shaper.rounded(shaper.values(slot, value)), label)
		}
	})
	if err != nil {
		return nil, err
	}
	order := b.kernels.Pack(m)
	reorder(b.numbers, order)
	reorder(b.divisors, order)
	return m, m.Renumber(order)
}

// reorder moves each values[j] to order[j].
func reorder[E any](values []E, order []int32) {
	for j, v := range slices.Clone(values) {
		values[order[j]] = v
	}
}
