package main

import (
	sparseblas "github.com/james-bowman/sparse/blas"

	"github.com/simdsgd/simdsgd"
)

func plainIndexedDot[T simdsgd.Float](index []int32, value, y []T) (sum T) {
	value = value[:len(index)]
	for k, j := range index {
		sum += value[k] * y[j]
	}
	return sum
}

func plainIndexedAxpy[T simdsgd.Float](a T, index []int32, value, y []T) {
	value = value[:len(index)]
	for k, j := range index {
		y[j] += a * value[k]
	}
}

//go:noinline
func sparseDots[T simdsgd.Float]() []entrant[T] {
	return []entrant[T]{
		{"simdsgd", ours, func(w *work[T]) {
			for i := range w.sparse {
				c := &w.sparse[i]
				w.sink = simdsgd.SparseDot(c.x, w.y)
			}
		}},
		{"plain loop", goPeer, func(w *work[T]) {
			for i := range w.sparse {
				c := &w.sparse[i]
				w.sink = plainIndexedDot(c.index, c.value, w.y)
			}
		}},
	}
}

//go:noinline
func sparseAxpys[T simdsgd.Float]() []entrant[T] {
	return []entrant[T]{
		{"simdsgd", ours, func(w *work[T]) {
			for i := range w.sparse {
				c := &w.sparse[i]
				simdsgd.SparseAxpy(factor, c.x, w.y)
			}
		}},
		{"plain loop", goPeer, func(w *work[T]) {
			for i := range w.sparse {
				c := &w.sparse[i]
				plainIndexedAxpy(factor, c.index, c.value, w.y)
			}
		}},
	}
}

// indexedDots has the same peers as [sparseDots].
//
//go:noinline
func indexedDots[T simdsgd.Float]() []entrant[T] {
	return append([]entrant[T]{
		{"simdsgd", ours, func(w *work[T]) {
			for i := range w.sparse {
				c := &w.sparse[i]
				w.sink = simdsgd.IndexedDot(c.index, c.value, w.y)
			}
		}},
	}, sparseDots[T]()[1:]...)
}

//go:noinline
func indexedAxpys[T simdsgd.Float]() []entrant[T] {
	return append([]entrant[T]{
		{"simdsgd", ours, func(w *work[T]) {
			for i := range w.sparse {
				c := &w.sparse[i]
				simdsgd.IndexedAxpy(factor, c.index, c.value, w.y)
			}
		}},
	}, sparseAxpys[T]()[1:]...)
}

// james-bowman has only float64, and does not check its indices.
func sparseDots64() []entrant[float64] {
	return []entrant[float64]{
		{"james-bowman", goPeer, func(w *work[float64]) {
			for i := range w.sparse {
				c := &w.sparse[i]
				w.sink = sparseblas.Dusdot(c.value, c.indexes, w.y, 1)
			}
		}},
	}
}

func sparseAxpys64() []entrant[float64] {
	return []entrant[float64]{
		{"james-bowman", goPeer, func(w *work[float64]) {
			for i := range w.sparse {
				c := &w.sparse[i]
				sparseblas.Dusaxpy(factor, c.value, c.indexes, w.y, 1)
			}
		}},
	}
}
