package store

import (
	"cmp"
	"context"
	"errors"
	"runtime"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/internal/parallel"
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
	Numbers  []int64   // the source's number for each column of the matrix
	Divisors []float64 // what ScaleColumns divided each column by, or nil
}

// Store copies the rows of src into a matrix, without the columns that hold no nonzero. The rows count as progress.
func Store[T simdsgd.Float](ctx context.Context, src *Source[T], options Options, log *message.Log) (r Result[T], err error) {
	found, err := newSurvey(ctx, src, options.Scale == ScaleColumns)
	if err != nil {
		return r, err
	}
	used, nonzeros := found.used()
	b := builder[T]{src: src, log: log, lengths: found.lengths}
	b.kernels, err = simdsgd.For[T](options.ISA)
	if err != nil {
		return r, err
	}
	b.shaper = shaper[T]{Options: options, peaks: found.peaks, column: make([]int32, src.Slots)}
	b.numbers = make([]int64, len(used), len(used)+1)
	for column, slot := range used {
		b.shaper.column[slot], b.numbers[column] = int32(column), src.Number(int(slot))
		if options.Scale == ScaleColumns {
			r.Divisors = append(r.Divisors, found.peaks[slot])
		}
	}
	if options.Scale != "" {
		log.Note("scaled the %s", options.Scale)
	}
	if options.Scale != ScaleColumns {
		found.warnOfScale(used, func(slot int) Column { return src.Listed.Find(src.Number(slot)) }, log)
	}
	if options.Intercept {
		log.Note("added a column of ones, which counts among the nonzeros")
		b.numbers = append(b.numbers, InterceptNumber)
		if r.Divisors != nil {
			r.Divisors = append(r.Divisors, 1)
		}
		nonzeros += int64(src.Rows)
		for i := range b.lengths {
			b.lengths[i]++
		}
	}
	if options.BFloat16 {
		log.Note("rounded the values to bfloat16, so the optimum and the bounds are those of the rounded rows")
	}
	if nonzeros == 0 {
		return r, errors.New("every row is empty or all zeros, so there is nothing to learn")
	}
	b.shaper.columns = len(b.numbers)
	plan, err := NewPlan[T](options, src.Rows, len(b.numbers), nonzeros, src.Held, float64(src.Held)/8)
	if err != nil {
		return r, err
	}
	build := b.dense
	if plan.Sparse {
		build = b.sparse
	}
	r.Nonzeros, r.Numbers, b.divisors = nonzeros, b.numbers, r.Divisors
	r.Matrix, err = build(ctx)
	return r, err
}

// setter is a [Visitor] that can fail.
type setter[T simdsgd.Float] func(row int, slot []uint32, value []T, label T) error

// drain visits the rows of the source for the last time. Each goroutine gets its own setter.
func (b *builder[T]) drain(ctx context.Context, newSetter func() setter[T]) error {
	src, workers := b.src, runtime.GOMAXPROCS(0)
	// A task is a run of blocks, so that two cores seldom touch a new huge page at once: both would clear it.
	run := min(max(1, src.Blocks/(8*workers)), 64)
	return parallel.For(ctx, (src.Blocks+run-1)/run, workers, func() func(int) error {
		read, set := src.Open(true), newSetter()
		return func(task int) (err error) {
			for block := task * run; block < min((task+1)*run, src.Blocks) && err == nil; block++ {
				rows := 0
				read(block, func(row int, slot []uint32, value []T, label T) {
					rows++
					if err == nil {
						err = set(row, slot, value, label)
					}
				})
				if src.Release != nil {
					src.Release(block)
				}
				b.log.Advance(rows)
				err = cmp.Or(err, ctx.Err())
			}
			return err
		}
	})
}
