package dataset

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/simdsgd/simdsgd"
)

// store copies the surveyed rows of src into the matrix that suits them.
func store[T simdsgd.Float](ctx context.Context, j *job, src *source[T], found survey) (*Set[T], error) {
	if j.Scale != ScaleNone {
		j.note("scaled the %s", j.Scale)
	}
	if j.Intercept {
		j.note("added a column of ones, which counts among the nonzeros")
	}
	set := &Set[T]{SourceColumns: src.columns, Notes: j.notes, listed: src.listed}
	used, nonzeros := found.used()
	shape := shaper[T]{scale: j.Scale, intercept: j.Intercept, peaks: found.peaks, column: make([]int32, src.slots)}
	frequency := make([]int32, len(used), len(used)+1)
	set.columns = make([]int64, len(used), len(used)+1)
	for column, slot := range used {
		shape.column[slot], frequency[column], set.columns[column] = int32(column), found.rows[slot], src.number(int(slot))
	}
	if j.Intercept {
		frequency, set.columns = append(frequency, int32(src.rows)), append(set.columns, InterceptNumber)
		nonzeros += int64(src.rows)
		for i := range found.lengths {
			found.lengths[i]++
		}
	}
	if nonzeros == 0 {
		return nil, errors.New("every row is empty or all zeros, so there is nothing to learn")
	}
	shape.columns, set.Nonzeros = len(set.columns), nonzeros
	if j.Scale != ScaleColumns {
		set.Warnings = found.scaleWarning(used, func(slot int) Column { return set.numbered(src.number(slot)) })
	}

	size, err := plan[T](j, src.rows, shape.columns, nonzeros, src.held, float64(src.held)/8)
	if err != nil {
		return nil, err
	}
	if size.Sparse {
		place := byFrequency(frequency)
		for column, number := range slices.Clone(set.columns) {
			set.columns[place[column]] = number
		}
		set.Matrix, err = storeSparse(ctx, j, src, shape, found.lengths, place)
	} else {
		set.Matrix, err = storeDense(ctx, j, src, shape)
	}
	if err != nil {
		return nil, err
	}
	return set, set.settleLabels(src.words, j.Positive)
}

func storeDense[T simdsgd.Float](ctx context.Context, j *job, src *source[T], shape shaper[T]) (simdsgd.Matrix[T], error) {
	m, err := simdsgd.NewDenseMatrix[T](src.rows, shape.columns)
	if err != nil {
		return nil, err
	}
	return m, drain(ctx, j, src, func() setter[T] {
		shape, whole := shape, make([]T, shape.columns)
		return func(row int, slot []uint32, value []T, label T) error {
			if value = shape.values(slot, value); len(value) < len(whole) {
				clear(whole)
				for k, column := range shape.indices(slot) {
					whole[column] = value[k]
				}
				value = whole
			}
			m.SetRow(row, value, label)
			return nil
		}
	})
}

func storeSparse[T simdsgd.Float](ctx context.Context, j *job, src *source[T], shape shaper[T], lengths, place []int32) (simdsgd.Matrix[T], error) {
	m, err := simdsgd.NewSparseMatrix[T](shape.columns, lengths)
	if err != nil {
		return nil, err
	}
	err = drain(ctx, j, src, func() setter[T] {
		shape := shape
		return func(row int, slot []uint32, value []T, label T) error {
			return m.SetRow(row, shape.indices(slot), shape.values(slot, value), label)
		}
	})
	if err != nil {
		return nil, err
	}
	// Renumbering last lets SetRow check ascending indices, which needs no sort.
	return m, m.Renumber(place)
}

// setter is a [visitor] that can fail.
type setter[T simdsgd.Float] func(row int, slot []uint32, value []T, label T) error

// drain visits the rows of src for the last time.
func drain[T simdsgd.Float](ctx context.Context, j *job, src *source[T], newSetter func() setter[T]) error {
	advance := j.meter(ctx, src.phase, int64(src.rows))
	// A task is a run of blocks, so that two cores seldom touch a new huge page at once: both would clear it.
	run := min(max(1, src.blocks/(8*cores())), 64)
	return inParallel(ctx, (src.blocks+run-1)/run, cores(), func() func(int) error {
		read, set := src.open(), newSetter()
		return func(task int) (err error) {
			for block := task * run; block < min((task+1)*run, src.blocks) && err == nil; block++ {
				rows := 0
				read(block, func(row int, slot []uint32, value []T, label T) {
					if rows++; err == nil {
						err = set(row, slot, value, label)
					}
				})
				if src.release != nil {
					src.release(block)
				}
				advance(rows)
				err = cmp.Or(err, ctx.Err())
			}
			return err
		}
	})
}

// shaper turns a row of a source into a row of the matrix. Each goroutine has a copy.
type shaper[T simdsgd.Float] struct {
	scale     Scale
	intercept bool
	columns   int
	column    []int32   // by slot
	peaks     []float64 // by slot

	index []int32
	value []T
}

func (s *shaper[T]) indices(slot []uint32) []int32 {
	index, column := slices.Grow(s.index[:0], len(slot)+1)[:len(slot)], s.column
	for k, from := range slot {
		index[k] = column[from]
	}
	if s.index = index; s.intercept {
		return append(index, int32(s.columns-1))
	}
	return index
}

func (s *shaper[T]) values(slot []uint32, value []T) []T {
	if s.scale == ScaleNone && !s.intercept {
		return value
	}
	s.value = append(s.value[:0], value...)
	switch s.scale {
	case ScaleRows:
		normalise(s.value)
	case ScaleColumns:
		for k, v := range value {
			s.value[k] = T(float64(v) / s.peaks[slot[k]])
		}
	}
	if s.intercept {
		s.value = append(s.value, 1)
	}
	return s.value
}

// normalise scales nonzeros to unit norm. Dividing by the largest first keeps the squares in range.
func normalise[T simdsgd.Float](value []T) {
	var peak, squares float64
	for _, v := range value {
		peak = max(peak, math.Abs(float64(v)))
	}
	for _, v := range value {
		squares += product(float64(v)/peak, float64(v)/peak)
	}
	norm := math.Sqrt(squares)
	for k, v := range value {
		value[k] = T(float64(v) / peak / norm)
	}
}
