package main

import (
	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/f64"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/simdsgd/simdsgd"
)

// In these contests, the x of a call is all the rows.
//
//go:noinline
func manyDots[T simdsgd.Float]() []entrant[T] {
	return []entrant[T]{
		{"simdsgd", ours, func(w *work[T]) {
			for _, c := range w.calls {
				simdsgd.Dots(c.x, c.y, w.out)
			}
		}},
		{"avx2", lower, func(w *work[T]) {
			for _, c := range w.calls {
				w.lower.Dots(c.x, c.y, w.out)
			}
		}},
		{"Dot of each", reference, func(w *work[T]) {
			for _, c := range w.calls {
				for i, row := range w.rows {
					w.out[i] = simdsgd.Dot(row, c.y)
				}
			}
		}},
	}
}

func manyDots32() []entrant[float32] {
	return []entrant[float32]{
		{"gonum", goPeer, func(w *work[float32]) {
			for _, c := range w.calls {
				gonum.Implementation{}.Sgemv(blas.NoTrans, len(w.out), len(c.y), 1, c.x, len(c.y), c.y, 1, 0, w.out, 1)
			}
		}},
		{"tphakala batch", goPeer, func(w *work[float32]) {
			for _, c := range w.calls {
				f32.DotProductBatch(w.out, w.rows, c.y)
			}
		}},
		{"tphakala strided", goPeer, func(w *work[float32]) {
			for _, c := range w.calls {
				f32.DotProductStrided(w.out, c.x, c.y, len(w.out), len(c.y), len(c.y))
			}
		}},
	}
}

func manyDots64() []entrant[float64] {
	return []entrant[float64]{
		{"gonum", goPeer, func(w *work[float64]) {
			for _, c := range w.calls {
				gonum.Implementation{}.Dgemv(blas.NoTrans, len(w.out), len(c.y), 1, c.x, len(c.y), c.y, 1, 0, w.out, 1)
			}
		}},
		{"tphakala batch", goPeer, func(w *work[float64]) {
			for _, c := range w.calls {
				f64.DotProductBatch(w.out, w.rows, c.y)
			}
		}},
	}
}
