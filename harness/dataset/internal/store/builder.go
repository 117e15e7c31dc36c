package store

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/internal/parallel"
)

// builder turns the rows of a source into those of a matrix. Each goroutine has a copy.
type builder[T simdsgd.Float] struct {
	Options
	src      *Source[T]
	log      *message.Log
	columns  int
	columnOf []int32 // by slot
	peaks    []T     // by slot

	// Buffers for one row.
	index        []int32
	value, whole []T
}

func (b builder[T]) dense(ctx context.Context) (simdsgd.Matrix[T], error) {
	newMatrix := simdsgd.NewDenseMatrix[T]
	if b.BFloat16 {
		newMatrix = any(simdsgd.NewBFloat16Matrix).(func(int, int) (*simdsgd.DenseMatrix[T], error))
	}
	m, err := newMatrix(len(b.src.Lengths), b.columns)
	if err != nil {
		return nil, err
	}
	return m, b.fill(ctx, func(b *builder[T], row int, slot []uint32, value []T, label T) error {
		value = b.values(slot, value)
		if len(value) < b.columns {
			b.whole = append(b.whole[:0], make([]T, b.columns)...)
			for k, column := range b.indices(slot) {
				b.whole[column] = value[k]
			}
			value = b.whole
		}
		m.SetRow(row, value, label)
		return nil
	})
}

func (b builder[T]) sparse(ctx context.Context) (simdsgd.Matrix[T], error) {
	m, err := simdsgd.NewSparseMatrix[T](b.columns, b.src.Lengths)
	if err != nil {
		return nil, err
	}
	return m, b.fill(ctx, func(b *builder[T], row int, slot []uint32, value []T, label T) error {
		value = b.values(slot, value)
		if b.BFloat16 { // a dense matrix rounds its own values
			b.value = append(b.value[:0], value...)
			for k, v := range value {
				b.value[k] = T(simdsgd.RoundBFloat16(float32(v)))
			}
			value = b.value
		}
		return m.SetRow(row, b.indices(slot), value, label)
	})
}

// fill visits the rows of the source for the last time, and hands each to set.
func (b builder[T]) fill(ctx context.Context, set func(b *builder[T], row int, slot []uint32, value []T, label T) error) error {
	src, workers := b.src, runtime.GOMAXPROCS(0)
	// A task is a run of blocks, so that two cores seldom touch a new huge page at once: both would clear it.
	run := min(max(1, src.Blocks/(8*workers)), 64)
	return parallel.For(ctx, (src.Blocks+run-1)/run, workers, func() func(int) error {
		read, own := src.NewReader(), b
		return func(task int) (err error) {
			for block := task * run; block < min((task+1)*run, src.Blocks) && err == nil; block++ {
				rows := 0
				read(block, func(row int, slot []uint32, value []T, label T) {
					rows++
					if err == nil {
						err = set(&own, row, slot, value, label)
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

// indices returns the columns of a row.
func (b *builder[T]) indices(slot []uint32) []int32 {
	index, columnOf := slices.Grow(b.index[:0], len(slot)+1)[:len(slot)], b.columnOf
	for k, from := range slot {
		index[k] = columnOf[from]
	}
	b.index = index
	if b.Intercept {
		return append(index, int32(b.columns-1))
	}
	return index
}

// values returns the values of a row, scaled and with the intercept.
func (b *builder[T]) values(slot []uint32, value []T) []T {
	if b.Scale == "" && !b.Intercept {
		return value
	}
	b.value = append(b.value[:0], value...)
	switch b.Scale {
	case ScaleRows:
		normalise(b.value)
	case ScaleColumns:
		for k, v := range value {
			b.value[k] = T(float64(v) / float64(b.peaks[slot[k]]))
		}
	}
	if b.Intercept {
		b.value = append(b.value, 1)
	}
	return b.value
}

// normalise scales nonzeros to unit norm. Dividing by the largest first keeps the squares in range.
func normalise[T simdsgd.Float](value []T) {
	var peak, squares float64
	for _, v := range value {
		peak = max(peak, math.Abs(float64(v)))
	}
	for _, v := range value {
		share := float64(v) / peak
		squares += float64(share * share) // the conversion keeps the compiler from fusing it
	}
	norm := math.Sqrt(squares)
	for k, v := range value {
		value[k] = T(float64(v) / peak / norm)
	}
}
