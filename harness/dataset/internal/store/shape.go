package store

import (
	"math"
	"slices"

	"github.com/simdsgd/simdsgd"
)

// shaper turns a row of a source into a row of the matrix. Each goroutine has a copy.
type shaper[T simdsgd.Float] struct {
	Options
	columns int
	column  []int32   // by slot
	peaks   []float64 // by slot

	index []int32
	value []T
}

func (s *shaper[T]) indices(slot []uint32) []int32 {
	index, column := slices.Grow(s.index[:0], len(slot)+1)[:len(slot)], s.column
	for k, from := range slot {
		index[k] = column[from]
	}
	s.index = index
	if s.Intercept {
		return append(index, int32(s.columns-1))
	}
	return index
}

func (s *shaper[T]) values(slot []uint32, value []T) []T {
	if s.Scale == "" && !s.Intercept {
		return value
	}
	s.value = append(s.value[:0], value...)
	switch s.Scale {
	case ScaleRows:
		normalise(s.value)
	case ScaleColumns:
		for k, v := range value {
			s.value[k] = T(float64(v) / s.peaks[slot[k]])
		}
	}
	if s.Intercept {
		s.value = append(s.value, 1)
	}
	return s.value
}

// rounded returns the values of a sparse row. A dense matrix rounds its own.
func (s *shaper[T]) rounded(value []T) []T {
	if !s.BFloat16 {
		return value
	}
	s.value = append(s.value[:0], value...)
	for k, v := range s.value {
		s.value[k] = T(simdsgd.RoundBFloat16(float32(v)))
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
		share := float64(v) / peak
		squares += float64(share * share) // the conversion keeps the compiler from fusing it
	}
	norm := math.Sqrt(squares)
	for k, v := range value {
		value[k] = T(float64(v) / peak / norm)
	}
}
