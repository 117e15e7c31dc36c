package store

import (
	"context"
	"errors"
	"slices"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
)

// Options say how to shape and store rows. The strings are empty, or one of the constants below.
type Options struct {
	Scale, Storage string
	Intercept      bool
	Limit          Limit
	BFloat16       bool        // only for float32
	ISA            simdsgd.ISA // that the storage should suit
}

// The ways to scale and to store rows.
const (
	ScaleRows     = "rows"
	ScaleColumns  = "columns"
	StorageDense  = "dense"
	StorageSparse = "sparse"
)

// Result is stored rows.
type Result[T simdsgd.Float] struct {
	Matrix   simdsgd.Matrix[T]
	Nonzeros int64
	Numbers  []int64 // the source's number for each column of the matrix
	Divisors []T     // what ScaleColumns divided each column by, or nil
}

// Store copies the rows of src into a matrix, without the columns that hold no nonzero, and uses src up.
// The rows count as progress.
func Store[T simdsgd.Float](ctx context.Context, src *Source[T], options Options, log *message.Log) (r Result[T], err error) {
	kernels, err := simdsgd.For[T](options.ISA)
	if err != nil {
		return r, err
	}
	slotPeaks, err := findPeaks(ctx, src, options.Scale == ScaleColumns)
	if err != nil {
		return r, err
	}
	b := builder[T]{Options: options, src: src, log: log, columnOf: make([]int32, src.Slots), peaks: slotPeaks}
	peaks := slices.DeleteFunc(slices.Clone(slotPeaks), func(peak T) bool { return peak == 0 }) // by column
	r.Numbers = make([]int64, 0, len(peaks)+1)
	for slot, peak := range slotPeaks {
		if peak > 0 {
			b.columnOf[slot] = int32(len(r.Numbers))
			r.Numbers = append(r.Numbers, src.Number(slot))
		}
	}
	if options.Scale != "" {
		log.Note("scaled the %s", options.Scale)
	}
	if options.Scale != ScaleColumns {
		warnOfScale(peaks, r.Numbers, src.Listed, log)
	}
	if options.Intercept {
		log.Note("added a column of ones, which counts among the nonzeros")
		r.Numbers, peaks = append(r.Numbers, InterceptNumber), append(peaks, 1)
	}
	if options.Scale == ScaleColumns {
		r.Divisors = peaks
	}
	if options.BFloat16 {
		log.Note("rounded the values to bfloat16, so the optimum and the bounds are those of the rounded rows")
	}
	for row := range src.Lengths {
		if options.Intercept {
			src.Lengths[row]++
		}
		r.Nonzeros += int64(src.Lengths[row])
	}
	if r.Nonzeros == 0 {
		return r, errors.New("every row is empty or all zeros, so there is nothing to learn")
	}

	b.columns = len(r.Numbers)
	plan, err := NewPlan[T](options, len(src.Lengths), b.columns, r.Nonzeros, src.Held, float64(src.Held)/8)
	if err != nil {
		return r, err
	}
	build := b.dense
	if plan.Sparse {
		build = b.sparse
	}
	r.Matrix, err = build(ctx)
	if err != nil {
		return r, err
	}
	order := kernels.Pack(r.Matrix)
	if m, ok := r.Matrix.(*simdsgd.SparseMatrix[T]); ok { // number its columns as they are packed
		reorder(r.Numbers, order)
		reorder(r.Divisors, order)
		err = m.Renumber(order)
	}
	return r, err
}

// reorder moves each values[j] to order[j].
func reorder[E any](values []E, order []int32) {
	for j, v := range slices.Clone(values) {
		values[order[j]] = v
	}
}
