package main

import (
	"log"

	"github.com/simdsgd/simdsgd"
)

//go:noinline
func selectedKernels[T simdsgd.Float]() entrant[T] {
	return entrant[T]{name: "simdsgd", loops: loops[T]{
		dot: func(w *work[T]) {
			for _, c := range w.calls {
				w.sink = simdsgd.Dot(c.x, c.y)
			}
		},
		axpy: func(w *work[T]) {
			for _, c := range w.calls {
				simdsgd.Axpy(factor, c.x, c.y)
			}
		},
		axpyDot: func(w *work[T]) {
			for _, c := range w.calls {
				w.sink = simdsgd.AxpyDot(factor, c.x, c.y, c.x)
			}
		},
		step: func(w *work[T]) {
			for _, c := range w.calls {
				simdsgd.Axpy(factor*(1-simdsgd.Dot(c.x, c.y)), c.x, c.y)
			}
		},
		scale: func(w *work[T]) {
			for _, c := range w.calls {
				simdsgd.Scale(-1, c.y)
			}
		},
		dots: func(w *work[T]) {
			for _, c := range w.calls {
				simdsgd.Dots(c.x, c.y, w.out)
			}
		},
		indexedDot: func(w *work[T]) {
			for i := range w.sparse {
				c := &w.sparse[i]
				w.sink = simdsgd.IndexedDot(c.index, c.value, w.y)
			}
		},
		indexedAxpy: func(w *work[T]) {
			for i := range w.sparse {
				c := &w.sparse[i]
				simdsgd.IndexedAxpy(factor, c.index, c.value, w.y)
			}
		},
		sparseDot: func(w *work[T]) {
			for i := range w.sparse {
				c := &w.sparse[i]
				w.sink = simdsgd.SparseDot(c.x, w.y)
			}
		},
		sparseAxpy: func(w *work[T]) {
			for i := range w.sparse {
				c := &w.sparse[i]
				simdsgd.SparseAxpy(factor, c.x, w.y)
			}
		},
	}}
}

//go:noinline
func avx2Kernels[T simdsgd.Float]() entrant[T] {
	avx2, err := simdsgd.For[T](simdsgd.AVX2)
	if err != nil {
		log.Fatal(err)
	}
	return entrant[T]{name: "avx2", loops: loops[T]{
		dot: func(w *work[T]) {
			for _, c := range w.calls {
				w.sink = avx2.Dot(c.x, c.y)
			}
		},
		axpy: func(w *work[T]) {
			for _, c := range w.calls {
				avx2.Axpy(factor, c.x, c.y)
			}
		},
		axpyDot: func(w *work[T]) {
			for _, c := range w.calls {
				w.sink = avx2.AxpyDot(factor, c.x, c.y, c.x)
			}
		},
		step: func(w *work[T]) {
			for _, c := range w.calls {
				avx2.Axpy(factor*(1-avx2.Dot(c.x, c.y)), c.x, c.y)
			}
		},
		scale: func(w *work[T]) {
			for _, c := range w.calls {
				avx2.Scale(-1, c.y)
			}
		},
		dots: func(w *work[T]) {
			for _, c := range w.calls {
				avx2.Dots(c.x, c.y, w.out)
			}
		},
	}}
}

//go:noinline
func dotOfEach[T simdsgd.Float]() entrant[T] {
	return entrant[T]{name: "Dot of each", loops: loops[T]{
		dots: func(w *work[T]) {
			for _, c := range w.calls {
				for i, row := range w.rows {
					w.out[i] = simdsgd.Dot(row, c.y)
				}
			}
		},
	}}
}
